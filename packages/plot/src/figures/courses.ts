/** The solution of differential equations against time, through its rows and its jumps. */
import { counted, type Observed, refuseUsage } from "@thetahat/inference";
import { range, sort } from "d3-array";
import type { Layer, Point } from "../figure.ts";
import { domainOf } from "./common.ts";
import { bandLayers, type Fitter, panelAround } from "./fit-layers.ts";
import type { Response } from "./response.ts";
import { dataLayers } from "./scene.ts";
import type { View } from "./views.ts";

type Courses = Required<Observed>["solution"];

const MOST_COURSES = 12;
const MOST_WITH_BANDS = 3;
const MOST_LABELLED = 8;
/** The even places along a course, and those between each two of its rows if the rows are few. */
const PLACES = { even: 100, betweenRows: 6, mostRows: 40 };
/** Times get a log axis if the last is this many times the median. */
const WIDE = 30;

/** Rows are close where a solution is quick, so the places follow them. A jump has one just before it and one just after. */
function placesOn({ rows, from, to, jumps }: Courses["courses"][number], times: Float64Array): number[] {
  const between = (a: number, b: number, count: number): number[] => range(count).map((i) => a + ((b - a) * i) / count);
  const ends = rows.length > PLACES.mostRows ? [] : [from, ...Array.from(rows, (row) => times[row])];
  const near = ends.slice(1).flatMap((end, i) => between(ends[i], end, PLACES.betweenRows));
  const sides = jumps.flatMap((time) => [time, time + 1e-9 * (Math.abs(time) + to - from)]);
  return sort(new Set([...between(from, to, PLACES.even), to, ...near, ...sides]));
}

export function againstTime(
  fitter: Fitter,
  response: Response,
  { clock, times, courses }: Courses,
  of: readonly string[],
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
  const all = sort(shown.flatMap(({ rows }) => Array.from(rows, (row) => times[row])));
  const log = all[0] > 0 && all[all.length - 1] > WIDE * all[all.length >> 1];
  const estimates = shown.length > MOST_WITH_BANDS ? fitter.estimates : undefined;
  const parts = shown.map((course, tone): Layer[][] => {
    const places = placesOn(course, times).filter((time) => !log || time >= all[0]);
    const grid = { ...course.levels, [clock]: places };
    const names = Object.entries(course.levels).map(([name, level]) => `${name} = ${level}`);
    const label = shown.length > 1 && shown.length <= MOST_LABELLED ? names.join(", ") : undefined;
    const points = estimates && Array.from(estimates(response.centre, grid), (y, i): Point => [places[i], y]);
    const members = Array.from(course.rows).flatMap((row) => memberOf.get(row) ?? []);
    return [
      points
        ? [{ mark: "line", points, tone, size: 1.5, label }]
        : bandLayers(places, fitter.at(response.centre, grid), tone, label),
      dataLayers(response, members, xs, { tone: shown.length > 1 ? tone : "ink" }),
    ];
  });
  const ends = [log ? all[0] : Math.min(...shown.map(({ from }) => from)), all[all.length - 1]];
  const [low, high] = log ? domainOf(ends.map(Math.log), 0.03).map(Math.exp) : domainOf(ends, 0.03);
  const layers = [0, 1].flatMap((depth) => parts.flatMap((part) => part[depth]));
  return {
    panel: panelAround({ label: clock, domain: [low, high], log }, response.label, layers),
    caption: [
      estimates
        ? `The data, and the fitted ${response.centreName} of each level.`
        : `The data, and ${fitter.describe(response.centreName)}.`,
      shown.length < seen.length && `The first ${shown.length} of ${counted(seen.length, "level")} are drawn.`,
      response.censored.includes(1) && "Censored rows are hollow.",
    ],
  };
}
