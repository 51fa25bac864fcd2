/** The exact limits of a normal linear model: Student's t for its coefficients, and χ² for its scale. */
import {
  allNodes,
  constant,
  divOp,
  type Expr,
  expm1Op,
  expOp,
  hasParameter,
  type Interval,
  ifOp,
  invlogitOp,
  isAggregate,
  isConstant,
  isLinearStep,
  linearForm,
  mulOp,
  powOp,
  qnormOp,
  rangeOf,
  reals,
  sqrtOp,
  squareOp,
  total,
  variablesOf,
  variesByRow,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { builtInDistribution, type Distribution, logCdf, logSf } from "../distributions/index.ts";
import { isRobust, type Solution } from "../likelihood/solution.ts";
import type { Model, Term } from "../model/model.ts";
import { isPlainNormal } from "../model/observation.ts";
import { referenceOf } from "../model/parameter.ts";
import { responsesOf } from "../model/responses.ts";
import { parametersIn } from "../model/structure.ts";
import { freePositions, type Maximum } from "../optimise/diagnose/maximum.ts";
import type { Assessment } from "./assess.ts";
import { normalLimits } from "./delta.ts";
import type { Limits } from "./estimate.ts";
import { deltaStatistic } from "./hypothesis.ts";
import type { Request } from "./method.ts";
import { computed, knownQuantile, student, tailOf } from "./reference.ts";
import { scaleFor } from "./scale.ts";

/** A known multiple of base^power. */
interface Power {
  base: Expr;
  power: number;
}

export interface LinearModel {
  /** What the estimate of the variance divides by: the sum of the rows' frequency weights, or under REML `df`. */
  count: number;
  df: number;
  /** Each row's standard deviation. */
  sd: Power;
}

function powerOf(expr: Expr): Power {
  const varying = expr.args.filter(hasParameter);
  const [first, second] = expr.args;
  let power = Number.NaN;
  if (varying.length === 1 && expr.op === mulOp) power = 1;
  else if (varying.length === 1 && expr.op === divOp) power = hasParameter(first) ? 1 : -1;
  else if (expr.op === sqrtOp) power = 0.5;
  else if (expr.op === powOp && isConstant(second)) power = second.value;
  else if (expr.op === squareOp) power = 2;
  if (Number.isNaN(power)) return { base: expr, power: 1 };
  const inner = powerOf(varying[0]);
  return { base: inner.base, power: power * inner.power };
}

/** Whether an expression is a known amount plus known multiples of parameters, none of which is in `scale`. */
function isLinearBeside(expr: Expr, scale: Expr): boolean {
  const [excluded] = parametersIn(scale);
  return allNodes([expr]).every((node) => {
    if (!hasParameter(node)) return true;
    if (!node.op) return referenceOf(node)?.parameter !== excluded;
    if (isAggregate(node)) return !hasParameter(node.args[1]);
    return node.op === ifOp ? !hasParameter(node.args[0]) : isLinearStep(node);
  });
}

/** The standard deviation that every row shares but for a known factor, if the model has that form. */
function sharedSd(model: Model): Power | false {
  const slots = model.terms.map(({ kind, observation }) =>
    kind === "likelihood" && observation && isPlainNormal(observation) ? observation.applied.args : [],
  );
  if (model.dependence || !slots.length || !slots.every(([, sd]) => sd && hasParameter(sd))) return false;
  const powers = slots.map(([, sd]) => powerOf(sd));
  const [{ base, power }] = powers;
  const isShared =
    powers.every((each) => each.base === base && each.power === power) &&
    !variesByRow(base) &&
    variablesOf([base]).filter(hasParameter).length === 1;
  // An outcome among the predictors, as in an autoregression, makes the design random.
  const isLinear =
    isShared && slots.every(([mean]) => isLinearBeside(mean, base)) && !responsesOf(model).fedBack.length;
  return isLinear && { base, power };
}

const forms = new WeakMap<Model, Power | false>();
const freeCounts = new WeakMap<Maximum, number>();

export function linearModelOf(solution: Solution): LinearModel | undefined {
  const { likelihood, maximum } = solution;
  const { model, frame } = likelihood.data;
  const sd = cached(forms, model, () => sharedSd(model));
  if (!sd || isRobust(solution) || maximum.boundaries.length) return undefined;
  if (maximum.flats.some(({ cause }) => cause !== "aliased")) return undefined;
  const countOf = ({ weight, perRow }: Term): number =>
    variesByRow(weight) ? frame.scalar(total(weight)) : frame.scalar(weight) * (perRow ? frame.rows : 1);
  const count = likelihood.data.learnt("count", [], () => model.terms.reduce((sum, term) => sum + countOf(term), 0));
  const df = count - cached(freeCounts, maximum, () => freePositions(maximum.held).length - 1);
  return df > 0 ? { count: solution.options.reml ? df : count, df, sd } : undefined;
}

/** The range on whose scale an expression is linear in the coefficients, as exp(a + b * x) is on the log scale. */
export function linearRange(expr: Expr, { sd }: LinearModel): Interval | undefined {
  if (isLinearBeside(expr, sd.base)) return reals;
  const { terms } = linearForm(expr, { isFixed: isConstant });
  const { op, args } = terms[0].term;
  const isLink = op === expOp || op === expm1Op || op === invlogitOp || (op === powOp && args[0].value > 0);
  const inner = args[args.length - 1];
  if (terms.length > 1 || !isLink || !isLinearBeside(inner, sd.base)) return undefined;
  return rangeOf(expr, new Map([[inner, reals]]));
}

/** Maximum likelihood divides the variance by n, where t needs one that divides by the degrees of freedom. */
const stretchOf = ({ count, df }: LinearModel): number => Math.sqrt(count / df);

const criticalValues = new WeakMap<Request, number>();

/** The half-width of the t interval, in the standard errors of maximum likelihood. */
export const tCritical = (linear: LinearModel, request: Request): number =>
  cached(criticalValues, request, () => stretchOf(linear) * student(linear.df).critical(tailOf(request.options)));

type Ends = Pick<Limits, "lower" | "upper">;

/** Cutting exact limits at the ends of the quantity's range loses no coverage. */
const within = ({ lo, hi }: Interval, { lower, upper }: Ends): Ends => ({
  lower: lower === null ? null : Math.max(lo, lower),
  upper: upper === null ? null : Math.min(hi, upper),
});

/** The limits of `lm`. */
export function tLimits(assessment: Assessment, request: Request, linear: LinearModel): Limits | undefined {
  const { quantity, estimate, se } = assessment;
  const range = linearRange(quantity.expr, linear);
  if (!range || !(estimate > range.lo && estimate < range.hi)) return undefined;
  const scale = scaleFor(range);
  const limits = normalLimits(estimate, se, tCritical(linear, request), scale);
  const statisticAt = (value: number): number => {
    const t = deltaStatistic(assessment, scale, value) / stretchOf(linear);
    return Number.isFinite(t) ? -Math.sign(t) * qnormOp.evaluate(student(linear.df).tail(Math.abs(t))) : t;
  };
  return {
    ...within(quantity.range, limits),
    method: "t",
    df: linear.df,
    statisticAt,
    ...(range === reals && { testsBoundary: true }),
  };
}

/** For a constant plus a multiple of a power of σ, from n σ̂² / σ² ~ χ². */
export function chiSquaredLimits(
  { quantity, estimate }: Assessment,
  { options }: Request,
  { count, df, sd }: LinearModel,
): Limits | undefined {
  const { offset, terms } = linearForm(quantity.expr, { isFixed: isConstant });
  const { base, power } = powerOf(terms[0].term);
  if (terms.length > 1 || base !== sd.base || !(base.range.lo >= 0)) return undefined;
  const [size, ofVariance] = [estimate - offset.value, power / sd.power / 2];
  const law = { distribution: builtInDistribution("gamma") as Distribution, args: [df / 2, 0.5].map(constant) };
  const [lower, upper] = [tailOf(options), 1 - tailOf(options)]
    .map((p) => offset.value + size * (count / knownQuantile(law, p)) ** ofVariance)
    .sort((a, b) => a - b);
  const statisticAt = (value: number): number => {
    const x = count * (size / (value - offset.value)) ** (1 / ofVariance);
    const logTail = computed((x < df ? logCdf : logSf)(law, x));
    return (x < df ? 1 : -1) * Math.sign(size * ofVariance) * qnormOp.evaluate(Math.exp(logTail));
  };
  return { ...within(quantity.range, { lower, upper }), method: "chi-squared", df, statisticAt };
}
