/** Summaries of the posterior beyond its limits. A parameter with no prior is flat as it is written. */
import { contains, type Expr, hasParameter, log, mul, pnormOp, sub } from "@thetahat/autodiff";
import { parseExpression } from "@thetahat/parser";
import type { Diagnostic } from "../base/diagnostic.ts";
import { checkOptions, oneOf, refuseUsage } from "../base/options.ts";
import { type FitResult, solutionOf } from "../fit/result.ts";
import { isUndetermined } from "../intervals/answer.ts";
import { assess } from "../intervals/assess.ts";
import { distanceFromZero } from "../intervals/delta.ts";
import { deltaStatistic } from "../intervals/hypothesis.ts";
import { requestFor } from "../intervals/method.ts";
import { IMPROPER, localNotes, marginalOf, requirePosterior } from "../intervals/posterior/marginal.ts";
import { logJacobian } from "../intervals/profile/profile-point.ts";
import type { Quantity } from "../intervals/quantity.ts";
import { NO_PARAMETER, namesEffect, quantityFor } from "../intervals/question.ts";
import { withRefits } from "../intervals/refit.ts";
import { scaleFor } from "../intervals/scale.ts";
import { allHavePriors } from "../likelihood/evidence.ts";
import type { Solution } from "../likelihood/solution.ts";
import { isOrdinary } from "../optimise/diagnose/maximum.ts";
import { maximise } from "../optimise/maximise.ts";
import { informationFactor, iterateAt } from "../optimise/objective.ts";
import { sumOfTargets } from "../optimise/sum-of-targets.ts";

export interface PosteriorMean {
  name: string;
  mean: number | null;
  sd: number | null;
  /** `ratio` for a quantity of one sign, and `mgf`, its limit under a large shift, for any other. */
  method: "ratio" | "mgf";
  diagnostics: Diagnostic[];
}

export interface PosteriorProbability {
  event: string;
  probability: number | null;
  method: "marginal" | "normal";
  diagnostics: Diagnostic[];
}

const unanswered = (name: string, what: string, why: string): Diagnostic[] => [
  { code: "no-interval", message: `\`${name}\` has no ${what}: ${why}.`, names: [name] },
];

/** Laplace's approximation to log ∫ exp(objective + tilt), but for a constant. NaN if that has no regular mode. */
function logTilted({ likelihood, maximum }: Solution, tilt: Expr, power: number): number {
  const evaluate = sumOfTargets(likelihood.data.layout, [
    [likelihood.objective.evaluate, 1],
    [likelihood.target(tilt), power],
  ]);
  const objective = { ...likelihood.objective, evaluate };
  const ascent = maximise(objective, maximum.theta, { maxSteps: 40 });
  const iterate = ascent?.status === "converged" && !ascent.newton?.damped && iterateAt(objective, ascent.theta);
  if (!iterate) return Number.NaN;
  const factor = informationFactor(iterate);
  return factor.weak.length ? Number.NaN : iterate.value - factor.logDeterminant() / 2 + logJacobian(iterate.jacobian);
}

/** A denominator nearer to 0 than this, in standard errors, gives the quantity tails that have no mean. */
const NEAREST_POLE = 5;
/** The step of the differences of the cumulant generating function, which moves the mode by this many standard errors. */
const TILT_STEP = 0.01;

/** The posterior mean and standard deviation of any g(θ), to second order (Tierney and Kadane, 1986). */
export function posteriorMean(result: FitResult, target: string): PosteriorMean {
  const solution = solutionOf(result);
  requirePosterior(solution);
  const quantity = quantityFor(target, solution.likelihood.data);
  const { name, expr, range, denominators } = quantity;
  const sign = contains(range, 0) ? 0 : range.lo >= 0 ? 1 : -1;
  const method = sign ? "ratio" : "mgf";
  const none = { name, mean: null, sd: null, method } as const;
  const fail = (why: string): PosteriorMean => ({ ...none, diagnostics: unanswered(name, "posterior mean", why) });
  if (namesEffect(quantity)) return fail(NO_PARAMETER);
  if (!isOrdinary(solution.maximum))
    return fail("Laplace's approximation needs one mode, inside the parameters' ranges");
  const { estimate, se, obstacle } = assess(quantity, solution);
  if (obstacle) return fail("it has no gradient to measure it by at the mode; `draws` can describe it");
  if (se === 0) return { name, mean: estimate, sd: 0, method, diagnostics: [] };
  const request = requestFor(solution, {});
  if (denominators.some((denominator) => distanceFromZero(denominator, request) < NEAREST_POLE))
    return fail("it divides by something that may be 0; use its median, or its marginal limits");
  // The cumulant generating function of log |g| at 0, 1 and 2, or of g itself about 0.
  const step = TILT_STEP / se;
  const tilt = sign ? log(mul(sign, expr)) : sub(expr, estimate);
  const [a, b, c] = (sign ? [0, 1, 2] : [-step, 0, step]).map((power) => logTilted(solution, tilt, power));
  const mean = sign ? sign * Math.exp(b - a) : estimate + (c - a) / (2 * step);
  const sd = sign ? Math.abs(mean) * Math.sqrt(Math.expm1(a - 2 * b + c)) : Math.sqrt(a - 2 * b + c) / step;
  if (!Number.isFinite(mean)) return fail("the posterior times it has no mode, so the mean may be infinite");
  // The approximation looks only near the mode, and a flat prior can leave infinite mass far from it.
  const whole = allHavePriors(solution.likelihood.data) ? undefined : marginalOf(solution, quantity, 0.025);
  const diagnostics = localNotes(name, whole && ("why" in whole ? whole.why : whole.caveat));
  return { name, mean, sd: Number.isFinite(sd) ? sd : null, method, diagnostics };
}

/** An event as g < value (side −1) or g > value (side 1). */
function readEvent(event: string, { likelihood }: Solution): { quantity: Quantity; value: number; side: number } {
  if (typeof event !== "string") refuseUsage("an event must be text, such as `b > 0`");
  const tree = parseExpression(event);
  const message = `an event is one comparison, such as \`b > 0\`, and \`${event}\` is not`;
  if (tree.type !== "binary" || !["<", "<=", ">", ">="].includes(tree.operator))
    refuseUsage(message, "for any other, count among `draws`");
  const side = tree.operator.startsWith("<") ? -1 : 1;
  // As written, since printing would respell a label such as `m[1.10]`.
  const texts = [tree.left, tree.right].map(({ span }) => event.slice(span.start, span.end));
  const [left, right] = texts.map((text) => quantityFor(text, likelihood.data));
  const fixed = ({ expr }: Quantity): number => likelihood.data.frame.scalar(expr);
  if (!hasParameter(right.expr)) return { quantity: left, value: fixed(right), side };
  if (!hasParameter(left.expr)) return { quantity: right, value: fixed(left), side: -side };

  return { quantity: quantityFor(`(${texts[0]}) - (${texts[1]})`, likelihood.data), value: 0, side };
}

function chanceOf(event: string, solution: Solution, method: PosteriorProbability["method"]): PosteriorProbability {
  const { quantity, value, side } = readEvent(event, solution);
  const { range, expr } = quantity;
  if (!hasParameter(expr) || Number.isNaN(value)) refuseUsage(`\`${event}\` compares no parameter with a number`);
  const none = { event, probability: null, method, diagnostics: [] };
  const fail = (why: string): PosteriorProbability => ({ ...none, diagnostics: unanswered(event, "probability", why) });
  if (!solution.maximum.converged) return fail("no mode was found");
  const assessment = assess(quantity, solution);
  if (isUndetermined(assessment.obstacle)) return fail(IMPROPER);
  if (value <= range.lo || value >= range.hi) return { ...none, probability: +(side < 0 === value >= range.hi) };
  if (method === "normal") {
    if (assessment.obstacle) return fail("it has no standard error");
    return { ...none, probability: pnormOp.evaluate(side * deltaStatistic(assessment, scaleFor(range), value)) };
  }
  requirePosterior(solution);
  const marginal = namesEffect(quantity) ? { why: NO_PARAMETER } : marginalOf(solution, quantity, 0.025, value);
  if ("why" in marginal) return fail(marginal.why);
  return { ...none, probability: marginal.tail(value, side), diagnostics: localNotes(event, marginal.caveat) };
}

/** The posterior probability of a comparison such as `b > 0`: from the marginal posterior, or its normal approximation. */
export function probability(
  result: FitResult,
  event: string,
  options: { method?: PosteriorProbability["method"] } = {},
): PosteriorProbability {
  checkOptions(options, { method: oneOf("marginal", "normal") });
  const { method = "marginal" } = options;
  return withRefits(solutionOf(result), (solution) => chanceOf(event, solution, method)).found;
}
