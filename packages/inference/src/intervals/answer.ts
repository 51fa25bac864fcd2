import { InputError } from "@thetahat/parser";
import { finiteOrNull } from "../base/finite.ts";
import { brief, rangeText } from "../base/wording.ts";
import { unwrapped } from "./angles.ts";
import { type Assessment, assess } from "./assess.ts";
import { hasDivergentLimits, limitingValue } from "./divergent.ts";
import { Estimate, type Limits } from "./estimate.ts";
import { onSide, tested } from "./hypothesis.ts";
import { noLimits, type Request } from "./method.ts";
import { methods } from "./methods.ts";
import type { Obstacle } from "./obstacles.ts";
import { correctsByDefault, methodTraits } from "./options.ts";
import type { Quantity } from "./quantity.ts";

/** An estimate, with the obstacle that it met, for the diagnostics that speak of several quantities at once. */
export interface Answer {
  row: Estimate;
  obstacle?: Obstacle;
  /** Set while the row has only its name and its estimate. To read any more is to work it out. */
  isUnread?: boolean;
}

export const blank = (name: string): Estimate =>
  new Estimate(name, null, null, { lower: null, upper: null, method: "none" });

/** The data do not determine a function with one of these, so it has no estimate either. */
export const isUndetermined = (obstacle: Obstacle | undefined): obstacle is "aliased" | "divergent" | "unbounded" =>
  obstacle === "aliased" || obstacle === "divergent" || obstacle === "unbounded";

/** An estimate may pass an end of its range by this relative amount, through rounding alone. */
const RANGE_ROUNDING = 1e-9;

function refuseOutOfRange({ quantity: { name, range, place }, estimate }: Assessment): void {
  const slack = RANGE_ROUNDING * Math.abs(estimate);
  if (!(estimate < range.lo - slack || estimate > range.hi + slack)) return;
  throw new InputError({
    code: "model",
    place,
    reason: `\`${name}\` is declared ${rangeText(range)}, but its estimate is ${brief(estimate, 6)}`,
    hint: "a report's range restricts nothing: correct it, or give the parameters ranges",
  });
}

const unanswerable: Partial<Record<Obstacle, string>> = {
  undefined: "its formula has no finite value at the estimates",
  underflow:
    "it rests on an amplitude at 0 that is too small for double precision. Report its log, or measure the column from a nearer origin",
  "few-scores":
    "it rests on rows or clusters that the model fits exactly, so the robust covariance has no scatter to measure",
};

function limitsOf(assessment: Assessment, request: Request): Limits {
  const why = assessment.obstacle && unanswerable[assessment.obstacle];
  if (why) return noLimits("none", assessment.quantity.name, why);
  refuseOutOfRange(assessment);
  const { options, reference } = request;
  const { method = "auto" } = options;
  // A prediction of a random effect has no likelihood of its own to profile.
  const used = assessment.predicted && !methodTraits[method].fromDelta ? "delta-scaled" : method;
  const limits = tested((request.method ?? methods[used])(assessment, request), assessment, request);
  const sided = onSide(limits, options.side, limits.ignoresRange ? undefined : assessment.quantity.range);
  return reference.df === undefined ? sided : { ...sided, df: reference.df };
}

function divergentAnswer(assessment: Assessment, request: Request, share?: number): Answer {
  const { quantity, obstacle } = assessment;
  const { options } = request;
  const method = correctsByDefault(options) || options.method === "rstar" ? "rstar" : "profile";
  const profiled: Request = { ...request, options: { ...options, method } };
  const find = (): Estimate => {
    const limits = limitsOf(assessment, profiled);
    return new Estimate(quantity.name, limitingValue(assessment, profiled, limits), null, limits);
  };
  const row = request.solution.watch.attempt("finding intervals", find, share);
  return { row: row ?? blank(quantity.name), obstacle };
}

/** `share` is how many of the call's quantities are done. */
export function answer(written: Quantity, asked: Request, share?: number): Answer {
  const { name } = written;
  const { solution, options } = asked;
  const { watch } = solution;
  if (!solution.maximum.converged) return { row: blank(name) };
  const [quantity, request] = unwrapped(written, asked);
  const assessment = watch.attempt("finding intervals", () => assess(quantity, solution, options), share);
  const { estimate = Number.NaN, se = Number.NaN, obstacle } = assessment ?? {};
  if (assessment?.obstacle === "divergent" && hasDivergentLimits(quantity.expr, request))
    return divergentAnswer(assessment, request, share);
  if (isUndetermined(obstacle)) return { row: blank(name), obstacle };
  const limits = assessment && watch.attempt("finding intervals", () => limitsOf(assessment, request), share);
  const shown = obstacle === "boundary" ? estimate : finiteOrNull(estimate);
  if (limits) return { row: new Estimate(name, shown, limits.se ?? finiteOrNull(se), limits), obstacle };
  const diagnostics = [{ ...watch.expiry(`before the interval for \`${name}\` was found`), names: [name] }];
  return { row: new Estimate(name, finiteOrNull(estimate), finiteOrNull(se), { ...blank(name), diagnostics }) };
}
