/** A fitted curve and its band as layers, and the panel that holds them with the data. */
import type { Grid } from "@thetahat/inference";
import { bisector, range } from "d3-array";
import type { Axis, Layer, Panel, Point, Segment, Span } from "../figure.ts";
import { valueAt } from "../scale.ts";
import { clamp, domainOf } from "./common.ts";
import type { Heights } from "./sampling.ts";

export interface Fitted {
  /** Absent for credal bounds, which have no middle. */
  estimate?: ArrayLike<number>;
  lower: ArrayLike<number>;
  upper: ArrayLike<number>;
}

export interface Fitter {
  /** An expression at each row of a grid, or else of the data. */
  at(target: string, grid?: Grid): Fitted;
  /** What is drawn of a quantity, as in "the fitted mean with its 95% interval". */
  describe(quantity: string): string;
  /** The same with no limits. Absent for credal bounds. */
  estimates?(target: string, grid?: Grid): Float64Array;
}

/** What `placesAlong` follows: the estimate of an expression, or its two credal bounds. */
export const heightsOf =
  (fitter: Fitter, target: string, gridAt: (places: number[]) => Grid): Heights =>
  (places) => {
    if (fitter.estimates) return [fitter.estimates(target, gridAt(places))];
    const { lower, upper } = fitter.at(target, gridAt(places));
    return [lower, upper];
  };

const pointsOf = (xs: readonly number[], ys: ArrayLike<number>): Point[] => xs.map((x, i) => [x, ys[i]]);

type FitLayers = (xs: readonly number[], fitted: Fitted, tone: number, label?: string) => Layer[];

export const bandLayers: FitLayers = (xs, { estimate, lower, upper }, tone, label) => [
  { mark: "band", spans: xs.map((x, i): Span => [x, lower[i], upper[i]]), tone },
  ...(estimate ? [estimate] : [lower, upper]).map(
    (ys): Layer => ({ mark: "line", points: pointsOf(xs, ys), tone, size: 2, label }),
  ),
];

export const barLayers: FitLayers = (xs, { estimate, lower, upper }, tone, label) => {
  const segments = xs.map((x, i): Segment => [x, lower[i], x, upper[i]]);
  if (!estimate) return [{ mark: "segments", segments, tone, size: 6, caps: "level", label }];
  return [
    { mark: "segments", segments, tone, size: 2 },
    { mark: "dots", points: pointsOf(xs, estimate), tone, size: 4, label },
  ];
};

/** A line's heights at even places along the axis, so that a pole counts for no more than its width. */
const evenHeights = (points: Point[], x: Axis): number[] =>
  range(0, 1.001, 0.025).map((share) => points[bisector(([at]: Point) => at).center(points, valueAt(x, share))]?.[1]);

/** Fits the y axis to the data and the curves. A pole or a band that would dwarf them is cut at the edge. */
export function panelAround(x: Axis, label: string, layers: Layer[], floor?: number): Panel {
  const heights = layers.flatMap((layer) => {
    if (layer.mark === "line") return evenHeights(layer.points, x);
    if (layer.mark === "dots") return layer.points.map(([, y]) => y);
    return "boxes" in layer ? layer.boxes.map((box) => box[3]) : [];
  });
  const peaks = layers.flatMap((layer) => (layer.mark === "line" ? layer.points.map(([, y]) => y) : []));
  const bandEnds = layers.flatMap((layer) =>
    "spans" in layer ? layer.spans.flatMap(([, from, to]) => [from, to]) : [],
  );
  const barEnds = layers.flatMap((layer) =>
    "segments" in layer ? layer.segments.flatMap(([, from, , to]) => [from, to]) : [],
  );
  const widest = domainOf(heights, 1.5);
  const shownEnds = [...peaks, ...bandEnds].filter(Number.isFinite).map((y) => clamp(y, widest));
  const domain = domainOf([...heights, ...shownEnds, ...barEnds], 0.04);
  const cut = (y: number): number => clamp(y, domain);
  const kept = layers.map((layer): Layer => {
    if ("spans" in layer) return { ...layer, spans: layer.spans.map(([at, from, to]) => [at, cut(from), cut(to)]) };
    if (!("segments" in layer)) return layer;
    return { ...layer, segments: layer.segments.map(([x1, y1, x2, y2]) => [x1, cut(y1), x2, cut(y2)]) };
  });
  return { x, y: { label, domain: [floor ?? domain[0], domain[1]] }, layers: kept };
}
