/** The x axis of a curve: linear or logarithmic, and the stretch of it that the curve covers. */
import { median } from "d3-array";
import type { Axis, XScale } from "../figure.ts";
import { shareAt, valueAt } from "../scale.ts";
import { domainOf } from "./common.ts";

/** On a log axis, as shares of the positive values' stretch: how far below it 0 stands, and how far the curve runs towards 0. */
const ZERO_DISTANCE = 0.2;
const LEAD_IN = 0.08;
const PADDING = 0.04;

/** The ends of a curve, and the scale between them. */
export type Stretch = Pick<Axis, "domain" | "log">;

export interface NumberAxis {
  x: Axis;
  stretch: Stretch;
  /** The scale that was taken, if the values allow either. */
  xScale?: Exclude<XScale, "auto">;
  /** For the caption. */
  note?: string;
}

/** The distinct finite values, in order. */
export const distinctValues = (values: ArrayLike<number>): Float64Array =>
  Float64Array.from(values)
    .sort()
    .filter((x, i, all) => Number.isFinite(x) && x !== all[i - 1]);

/** Whether half of the distinct values lie in the first `share` of a linear axis, and a log axis would spread them better. */
export function isCrowded(values: Float64Array, share: number): boolean {
  const middle = median(values) as number;
  const [linear, logged] = [false, true].map((log) =>
    shareAt({ domain: [values[log && !values[0] ? 1 : 0], values[values.length - 1]], log }, middle),
  );
  return linear < share && Math.abs(logged - 0.5) < 0.5 - linear;
}

/** `values` are distinct and in order. `suitsLog` is asked only if the scale is left open, and either is possible. */
export function numberAxis(
  { label, dates }: Pick<Axis, "label" | "dates">,
  values: Float64Array,
  wanted: XScale,
  suitsLog: () => boolean,
): NumberAxis {
  const [low, high] = [values[0], values[values.length - 1]];
  const least = low === 0 ? values[1] : low;
  const allowsLog = !dates && least > 0 && high > least;
  if (!(allowsLog && (wanted === "auto" ? suitsLog() : wanted === "log")))
    return {
      x: { label, domain: domainOf([low, high], PADDING), ...(dates && { dates }) },
      stretch: { domain: [low, high] },
      ...(allowsLog && { xScale: "linear" }),
      ...(wanted === "log" && { note: `The values of ${label} cannot stand on a log axis, so it is linear.` }),
    };
  const at = (share: number): number => valueAt({ domain: [least, high], log: true }, share);
  const end = at(1 + PADDING);
  if (low > 0)
    return {
      x: { label, domain: [at(-PADDING), end], log: true },
      stretch: { domain: [low, high], log: true },
      xScale: "log",
    };
  const zero = { at: at(-ZERO_DISTANCE), resumes: at(-LEAD_IN) };
  return {
    x: { label, domain: [at(-ZERO_DISTANCE - 1.5 * PADDING), end], log: true, zero },
    stretch: { domain: [zero.resumes, high], log: true },
    xScale: "log",
    note: `The axis is logarithmic, and ${label} = 0 stands apart at its left.`,
  };
}
