/** The data's own distribution, to lay a fitted one over. */
import { bin, bisectLeft, extent, quantile, range, rollups, sum } from "d3-array";
import type { Point, Segment } from "../figure.ts";
import type { Response } from "./response.ts";

const MOST_BARS = 60;

/** A heavy tail would leave the rest one bar wide, so rows past this many interquartile ranges from the middle half get none. */
const FAR = 10;

export function histogram(response: Response): { boxes: Segment[]; outliers: number } {
  const values = response.response;
  const [first = 0, third = 0] = [0.25, 0.75].map((share) => quantile(values, share));
  const margin = FAR * (third - first) || Infinity;
  const near = range(values.length).filter((i) => values[i] >= first - margin && values[i] <= third + margin);
  return { boxes: bars(response, near, third - first), outliers: values.length - near.length };
}

/** A bar's area is its rows' share of the data. A count has bars of whole widths, centred on the whole numbers. */
function bars({ response, weight, discrete }: Response, all: number[], spread: number): Segment[] {
  const [low = 0, high = 0] = extent(all, (i) => response[i]);
  const total = sum(weight);
  if (discrete) {
    const width = Math.ceil((high - low + 1) / MOST_BARS);
    return rollups(
      all,
      (members) => sum(members, (i) => weight[i]),
      (i) => Math.floor((response[i] - low) / width),
    ).map(([at, count]) => [low + at * width - 0.45, 0, low + (at + 1) * width - 0.55, count / total / width]);
  }
  // Freedman and Diaconis's width, but no fewer bars than the square-root rule gives a small sample.
  const count = Math.max(
    ((high - low) * Math.cbrt(all.length)) / (2 * spread) || 0,
    Math.min(20, Math.sqrt(all.length)),
  );
  return bin<number, number>()
    .value((i) => response[i])
    .thresholds(Math.min(MOST_BARS, Math.ceil(count)))(all)
    .map((members): Segment => {
      const { x0 = low, x1 = high } = members;
      const inset = 0.03 * (x1 - x0);
      return [x0 + inset, 0, x1 - inset, sum(members, (i) => weight[i]) / total / (x1 - x0)];
    });
}

/** The vertices of the Kaplan–Meier curve from `start`, and the censored rows' places on it. Steps too small to see are merged. */
export function kaplanMeier(
  { response, weight, censored }: Response,
  members: readonly number[],
  start: number,
): { steps: Point[]; lost: Point[] } {
  const times = new Float64Array(members)
    .map((i) => response[i])
    .sort()
    .filter((time, at, all) => time !== all[at - 1]);
  const [events, losses] = [new Float64Array(times.length), new Float64Array(times.length)];
  for (const i of members) (censored[i] ? losses : events)[bisectLeft(times, response[i])] += weight[i];
  const steps: Point[] = [[start, 1]];
  const lost: Point[] = [];
  let [atRisk, surviving, drawn] = [sum(members, (i) => weight[i]), 1, 1];
  for (const [at, time] of times.entries()) {
    surviving *= 1 - events[at] / atRisk;
    atRisk -= events[at] + losses[at];
    if (drawn - surviving > 0.002 || at === times.length - 1) {
      steps.push([time, drawn], [time, surviving]);
      drawn = surviving;
    }
    if (members.length <= 300 && losses[at]) lost.push([time, surviving]);
  }
  return { steps, lost };
}
