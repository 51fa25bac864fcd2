import {
  divOp,
  type Expr,
  type Interval,
  ifOp,
  intersect,
  isConstant,
  isPositive,
  open,
  positive,
  reals,
  sqrtOp,
} from "@thetahat/autodiff";
import { type Applied, type Support, supportOf } from "../distributions/index.ts";
import type { RangeRestriction } from "./correlation/ranges.ts";
import { inEachClass } from "./effects/discrete.ts";
import type { Model } from "./model.ts";
import { referenceOf } from "./parameter.ts";

const constantPart = ({ lo, hi }: Support): Interval =>
  open(isConstant(lo) ? lo.value : -Infinity, isConstant(hi) ? hi.value : Infinity);

/**
 * The d of a positive shape that is written as c / d, with c positive. An infinite shape is often a simpler distribution, as
 * the Poisson is a negative binomial's, so the maximum may be at d = 0. A search finds it only if that is a bound.
 */
function dispersionsIn({ distribution, args }: Applied): Expr[] {
  const positives = args.filter((_, i) => distribution.slots[i].range.lo >= 0);
  const isShape = (i: number): boolean => i !== distribution.slotOf("scale") && i !== distribution.slotOf("predictor");
  return args.flatMap((arg, i) => {
    const [numerator, divisor] = arg.op === divOp && positives.includes(arg) && isShape(i) ? arg.args : [];
    return numerator && (isPositive(numerator.range) || positives.includes(numerator)) ? divisor : [];
  });
}

/** The ranges that parameters take from restricted slots and from priors, where those are narrower than their own. */
export function impliedRanges(
  model: Pick<Model, "uses" | "terms" | "random">,
  further: readonly RangeRestriction[],
): Map<string, Interval> {
  const { uses, terms, random } = model;
  const ranges = new Map<string, Interval>();
  const restrict = (subject: Expr, range: Interval): void => {
    const pending = [subject];
    const seen = new Set<Expr>();
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.op === ifOp && !seen.has(node)) pending.push(...node.args.slice(1));
      else if (!seen.has(node)) pending.push(...inEachClass(node));
      seen.add(node);
      const { parameter, level } = referenceOf(node) ?? {};
      // One level's use says nothing of the others.
      if (!parameter || level || parameter.random || (range.lo <= parameter.range.lo && range.hi >= parameter.range.hi))
        continue;
      ranges.set(parameter.name, intersect(ranges.get(parameter.name) ?? reals, range));
    }
  };
  for (const { applied } of uses) {
    for (const [i, { range }] of applied.distribution.slots.entries()) restrict(applied.args[i], range);
    for (const dispersion of dispersionsIn(applied)) restrict(dispersion, positive);
  }
  // A random effect's variance often has its maximum at 0, which a search finds only if that is a bound.
  for (const { args } of random.flatMap(({ applied }) => applied.args).filter(({ op }) => op === sqrtOp))
    restrict(args[0], positive);
  for (const [subject, range] of [...random.flatMap(({ restrictions }) => restrictions), ...further])
    restrict(subject, range);
  for (const { kind, observation } of terms) {
    if (kind !== "prior" || !observation) continue;
    restrict(observation.response, constantPart(supportOf(observation.applied)));
    if (observation.truncation) restrict(observation.response, constantPart(observation.truncation));
  }
  return ranges;
}
