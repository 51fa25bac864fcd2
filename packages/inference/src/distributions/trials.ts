/** What a formula is can be learnt by trying it: two smooth formulas that agree at many scattered points are one function. */
import { type Expr, type Interval, postOrder, stabilise, Tape } from "@thetahat/autodiff";
import { uniforms } from "../base/random.ts";
import type { Support } from "./distribution.ts";

/** A log density in variables that stand for the outcome and the arguments. */
export interface Template {
  readonly y: Expr;
  readonly args: readonly Expr[];
  readonly logpdf: Expr;
  readonly support: Support;
}

/** Most trials fall where the density underflows, and a conclusion needs a tenth of them to be usable. */
const TRIALS = 120;
export const FEWEST_TELLING = 12;

/** Trials say nothing of a branch that they do not take. */
export const hasBranches = (roots: readonly Expr[]): boolean =>
  postOrder(roots).some(({ op }) => op?.jumps || op?.kink);

/** A value inside a range: `share` of the way along it, or if it has no two ends, `size` from its one end or from 0. */
export function valueIn({ lo, hi }: Pick<Interval, "lo" | "hi">, share: number, size: number): number {
  if (Number.isFinite(hi - lo)) return lo + share * (hi - lo);
  return Number.isFinite(lo) ? lo + Math.abs(size) : Number.isFinite(hi) ? hi - Math.abs(size) : size;
}

/** Draws values inside ranges, of either sign, and up to `orders` powers of 10 from 1. The draws are always the same. */
export function scattered(): (range: Pick<Interval, "lo" | "hi">, orders: number) => number {
  const random = uniforms(1);
  return (range, orders) => valueIn(range, random(), (random() < 0.3 ? -1 : 1) * 10 ** (orders * (2 * random() - 1)));
}

/** Values of the inputs, y first, at which the density is neither undefined nor near underflow, with its log there. */
export function trialsOf({ logpdf, support }: Template, inputs: readonly Expr[]): { at: number[]; log: number }[] {
  const draw = scattered();
  const [ends, density] = [new Tape([support.lo, support.hi], inputs), new Tape([stabilise(logpdf)], inputs)];
  return Array.from({ length: TRIALS }, (_, i) => {
    const orders = i % 3 ? 3.5 : 0.5;
    const at = inputs.map(({ range }) => draw(range, orders));
    const [lo, hi] = ends.run(at);
    at[0] = draw({ lo, hi }, orders);
    return { at, log: lo < hi ? density.run(at)[0] : Number.NaN };
  }).filter(({ log }) => Math.abs(log) < 500);
}
