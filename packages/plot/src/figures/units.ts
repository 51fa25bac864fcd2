import { type CredalComparison, type CredalResult, counted, randomCounterpart, refuseUsage } from "@thetahat/inference";
import { sort } from "d3-array";
import type { Figure, Layer, Panel, Point, Segment } from "../figure.ts";
import { across, domainOf, dotLook, sentences } from "./common.ts";
import { withInterval } from "./credal.ts";

const MOST_NAMED = 30;
const MOST_UNITS = 500;

function panelOf(result: CredalResult, name: string, varied?: CredalComparison["varied"]): Panel {
  const counterpart = varied?.find((each) => each.name === name);
  const ranked = sort(
    result.units.filter(({ values }) => values[name] !== null),
    ({ peak, values }) => peak ?? values[name],
  );
  const stride = Math.ceil(ranked.length / MOST_UNITS);
  const units = ranked.filter((_, i) => i % stride === 0 || i === ranked.length - 1);
  const { lower, upper } = result.estimates.find((row) => row.name === name) as { lower: number; upper: number };
  const conditional = new Map(counterpart?.units.map(({ unit, value }) => [unit, value]));
  const ends = [counterpart?.lower, counterpart?.upper].filter((end): end is number => Number.isFinite(end));
  const modes = units.map(({ peak }) => peak);
  const padding = modes.some((mode) => Math.abs(mode ?? 0) === Infinity) ? 0.12 : 0.05;
  const y = { label: name, domain: domainOf([lower, upper, ...ends, ...modes, ...conditional.values()], padding) };
  const isNamed = units.length <= MOST_NAMED;
  const placeOf = (i: number): number => (isNamed ? i : Math.min(i * stride, ranked.length - 1) + 1);
  const x = isNamed
    ? { label: result.by ?? "Row", domain: [-0.7, units.length - 0.3] as const, names: units.map(({ unit }) => unit) }
    : { label: `Rank of ${result.by ?? "row"}`, domain: domainOf([1, ranked.length], 0.02), whole: true };
  const dots = (valueFor: (unit: (typeof units)[number]) => number | null | undefined, shift = 0): Point[] =>
    units.flatMap((unit, i): Point[] =>
      Number.isFinite(valueFor(unit)) ? [[placeOf(i) + shift, valueFor(unit) as number]] : [],
    );
  const pulls = (endless: boolean): Segment[] =>
    units.flatMap(({ peak, values }, i): Segment[] => {
      if (peak === null || peak === undefined || Number.isFinite(peak) === endless || peak === values[name]) return [];
      return [[placeOf(i), values[name] as number, placeOf(i), endless ? y.domain[peak > 0 ? 1 : 0] : peak]];
    });
  const { size } = dotLook(3 * units.length);
  const faint = { tone: "grey", size: 1, opacity: isNamed ? 1 : 0.3 } as const;
  const box: Segment = [x.domain[0], lower, x.domain[1], upper];
  const spread = { tone: 1, size: 1.5, dashed: true, label: "Random effects: mean ± 1.96 sd" };
  const shrunk = dots(({ unit }) => conditional.get(unit), isNamed ? 0.22 : 0);
  const layers: Layer[] = [
    { mark: "boxes", boxes: [box], tone: 0, opacity: 0.18, label: "Credal interval" },
    // An interval of width 0 has no area, so its ends are drawn too.
    ...[lower, upper].map((end): Layer => ({ ...across(x, end), tone: 0 })),
    ...ends.map((end): Layer => ({ ...across(x, end), ...spread })),
    { mark: "segments", segments: pulls(false), ...faint },
    { mark: "segments", segments: pulls(true), arrow: isNamed, ...faint },
    {
      mark: "dots",
      points: dots(({ peak }) => peak),
      hollow: true,
      tone: "grey",
      size: size + 1,
      label: "Unit's own mode",
    },
    { mark: "dots", points: dots(({ values }) => values[name]), tone: 0, size: size + 0.5, label: "Credal value" },
    { mark: "dots", points: shrunk, tone: 1, size, label: "Conditional mode" },
  ];
  return { x, y, layers: layers.filter((layer) => layer.mark !== "dots" || layer.points.length) };
}

export function unitsFigure(given: CredalResult, of: readonly string[]): Figure {
  const { result, setting } = withInterval(given);
  const stray = of.find((name) => !result.vary.includes(name));
  if (stray !== undefined) refuseUsage(`\`${stray}\` is not a varied parameter`);
  if (!result.units.length) refuseUsage("there are no units to draw, since the fit has no interval");
  const varied = randomCounterpart(result)?.varied;
  return {
    title: "Units",
    caption: sentences(
      `Each unit's value ${setting}: its own mode if that lies in the credal interval, and else the nearer end.`,
      result.units.some(({ peak }) => Math.abs(peak ?? 0) === Infinity) && "A line to the edge is a mode at infinity.",
      varied && "A fit with normal random effects shrinks every unit instead.",
      result.units.length > MOST_UNITS &&
        `Evenly spaced ranks among the ${counted(result.units.length, "unit")} are drawn.`,
    ),
    layout: "grid",
    panels: (of.length ? of : result.vary).map((name) => panelOf(result, name, varied)),
  };
}
