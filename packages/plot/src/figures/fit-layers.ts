/** A fitted curve and its band as layers, and the panel that holds them with the data. */
import type { Grid } from "@thetahat/inference";
import type { Axis, Layer, Panel, Point, Segment, Span } from "../figure.ts";
import { clamp, domainOf } from "./common.ts";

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
  if (!estimate) return [{ mark: "segments", segments, tone, size: 6, label }];
  return [
    { mark: "segments", segments, tone, size: 2 },
    { mark: "dots", points: pointsOf(xs, estimate), tone, size: 4, label },
  ];
};

/** Fits the y axis to the data and the curves. A band or a bar that would dwarf them is cut at the edge. */
export function panelAround(x: Axis, label: string, layers: Layer[], floor?: number): Panel {
  const heights = layers.flatMap((layer) => {
    if ("points" in layer) return layer.points.map(([, y]) => y);
    return "boxes" in layer ? layer.boxes.map((box) => box[3]) : [];
  });
  const bandEnds = layers.flatMap((layer) =>
    "spans" in layer ? layer.spans.flatMap(([, from, to]) => [from, to]) : [],
  );
  const barEnds = layers.flatMap((layer) =>
    "segments" in layer ? layer.segments.flatMap(([, from, , to]) => [from, to]) : [],
  );
  const widest = domainOf(heights, 1.5);
  const shownEnds = bandEnds.filter(Number.isFinite).map((y) => clamp(y, widest));
  const domain = domainOf([...heights, ...shownEnds, ...barEnds], 0.04);
  const cut = (y: number): number => clamp(y, domain);
  const kept = layers.map((layer): Layer => {
    if ("spans" in layer) return { ...layer, spans: layer.spans.map(([at, from, to]) => [at, cut(from), cut(to)]) };
    if (!("segments" in layer)) return layer;
    return { ...layer, segments: layer.segments.map(([x1, y1, x2, y2]) => [x1, cut(y1), x2, cut(y2)]) };
  });
  return { x, y: { label, domain: [floor ?? domain[0], domain[1]] }, layers: kept };
}
