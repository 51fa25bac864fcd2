/** The solution of differential equations against time, through its rows and its jumps. */
import { counted, type Grid, type Observed, refuseUsage } from "@thetahat/inference";
import type { Layer, Point, XScale } from "../figure.ts";
import { bandLayers, type Fitter, heightsOf, panelAround } from "./fit-layers.ts";
import { distinctValues, isCrowded, numberAxis } from "./number-axis.ts";
import type { Response } from "./response.ts";
import { placesAlong } from "./sampling.ts";
import { cellOf, dataLayers } from "./scene.ts";
import type { View } from "./view.ts";

type Courses = Required<Observed>["solution"];

const MOST_COURSES = 12;
const MOST_WITH_BANDS = 3;
const MOST_LABELLED = 8;
/** A course is usually read on a linear axis, so it gets a log axis only if half of its times lie in this share of one. */
const CROWDED = 1 / 30;

/** A place just before each jump, and one just after. */
const sidesOf = ({ from, to, jumps }: Courses["courses"][number]): number[] =>
  jumps.flatMap((time) => [time, time + 1e-9 * (Math.abs(time) + to - from)]);

export function againstTime(
  fitter: Fitter,
  response: Response,
  { clock, times, dates, courses }: Courses,
  of: readonly string[],
  wanted: XScale,
): View {
  const other = of.find((name, i) => (i ? !(name in courses[0].levels) : name !== clock));
  if (other !== undefined)
    refuseUsage(
      `the fit of ${response.label} is a curve along \`${clock}\`, and \`${other}\` cannot lay it out`,
      "name no column",
    );
  const memberOf = new Map(Array.from(response.rows, (row, i) => [row, i]));
  const seen = courses.filter(({ rows }) => rows.some((row) => memberOf.has(row)));
  const shown = seen.slice(0, MOST_COURSES);
  const xs = Float64Array.from(response.rows, (row) => times[row]);
  const all = distinctValues(shown.flatMap(({ rows }) => Array.from(rows, (row) => times[row])));
  // A log axis has no room for the start of the solutions, unless a row is there.
  const withStarts = distinctValues([...all, ...shown.map(({ from }) => from)]);
  const chosen = numberAxis({ label: clock, dates }, all, wanted, () => isCrowded(all, CROWDED));
  const { x, stretch } = chosen.x.log ? chosen : numberAxis({ label: clock, dates }, withStarts, "linear", () => false);
  const estimates = shown.length > MOST_WITH_BANDS ? fitter.estimates : undefined;
  const parts = shown.map((course, tone): Layer[][] => {
    const gridAt = (places: number[]): Grid => ({
      ...course.levels,
      [clock]: places.map((at) => cellOf({ dates }, at)),
    });
    const own = { ...stretch, domain: [Math.max(course.from, stretch.domain[0]), course.to] as const };
    const rowTimes = Array.from(course.rows, (row) => times[row]);
    const places = [
      ...(x.zero && course.from === 0 ? [0] : []),
      ...placesAlong(own, heightsOf(fitter, response.centre, gridAt), rowTimes, sidesOf(course)),
    ];
    const grid = gridAt(places);
    const names = Object.entries(course.levels).map(([name, level]) => `${name} = ${level}`);
    const label = shown.length > 1 && shown.length <= MOST_LABELLED ? names.join(", ") : undefined;
    const points = estimates && Array.from(estimates(response.centre, grid), (y, i): Point => [places[i], y]);
    const members = Array.from(course.rows).flatMap((row) => memberOf.get(row) ?? []);
    return [
      points
        ? [{ mark: "line", points, tone, size: 1.5, label }]
        : bandLayers(places, fitter.at(response.centre, grid), tone, label),
      dataLayers(response, members, xs, { tone: shown.length > 1 ? tone : "ink", log: x.log }),
    ];
  });
  const layers = [0, 1].flatMap((depth) => parts.flatMap((part) => part[depth]));
  return {
    panel: panelAround(x, response.label, layers),
    xScale: chosen.xScale,
    caption: [
      estimates
        ? `The data, and the fitted ${response.centreName} of each level.`
        : `The data, and ${fitter.describe(response.centreName)}.`,
      chosen.note,
      shown.length < seen.length && `The first ${shown.length} of ${counted(seen.length, "level")} are drawn.`,
      response.censored.includes(1) && "Censored rows are hollow.",
    ],
  };
}
