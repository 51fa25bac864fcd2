/** The place of 0 on a log axis, beyond a break at its left. */
import { link, type Markish, text } from "@observablehq/plot";
import type { Axis, Layer } from "../figure.ts";
import { shareAt, valueAt } from "../scale.ts";

type Zero = Required<Axis>["zero"];

/** Half the length of a curve's piece at 0, as a share of the axis. */
const HALF_PIECE = 0.03;

const pieceAround = (x: Axis, { at }: Zero): number[] =>
  [-HALF_PIECE, HALF_PIECE].map((step) => valueAt(x, shareAt(x, at) + step));

/** The layer with each x of 0 moved to its place. A line or a band has a short level piece there, and then a gap. */
export function withZeroPlaced(layer: Layer, x: Axis): Layer {
  const { zero } = x;
  if (!zero) return layer;
  const placed = (at: number): number => (at === 0 ? zero.at : at);
  const widened = <T extends readonly number[]>(items: T[]): T[] =>
    items.flatMap((item) =>
      item[0] === 0 ? [...pieceAround(x, zero), Number.NaN].map((at) => item.with(0, at) as unknown as T) : [item],
    );
  if (layer.mark === "line") return { ...layer, points: widened(layer.points) };
  if (layer.mark === "band") return { ...layer, spans: widened(layer.spans) };
  if (layer.mark === "dots") return { ...layer, points: layer.points.map(([at, y]) => [placed(at), y]) };
  return layer;
}

/** The axis's line at the height `y`, in two parts with a stroke on each side of the break. */
export function brokenRule(x: Axis, zero: Zero, y: number): Markish {
  const ends = [x.domain[0], pieceAround(x, zero)[1], zero.resumes, x.domain[1]];
  return [
    link([0, 2], { x1: (i) => ends[i], x2: (i) => ends[i + 1], y: () => y, strokeOpacity: 0.7 }),
    text(ends.slice(1, 3), { x: (at) => at, y: () => y, text: () => "/", fillOpacity: 0.7 }),
  ];
}
