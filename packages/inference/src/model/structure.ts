/** What the form of a model says about how to maximise it. */
import {
  acrossNodesOf,
  allNodes,
  cutAtPredictors,
  derivative,
  divOp,
  type Expr,
  expm1Op,
  expOp,
  hasParameter,
  heldMaxByOp,
  inputsOf,
  invlogitOp,
  isAggregate,
  isCondition,
  isZero,
  linearForm,
  logOp,
  mulOp,
  negOp,
  type Op,
  perExpression,
  pnormOp,
  replacing,
  scaledExponential,
  stabilise,
  sumByOp,
  variablesOf,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { builtInDistribution, type Link } from "../distributions/index.ts";
import { PROJECTED } from "../optimise/projection.ts";
import type { Model, Term } from "./model.ts";
import { isParameter, type Parameter, referenceOf } from "./parameter.ts";
import { isNonSmooth } from "./smoothing.ts";

export const parametersIn: (expr: Expr) => Parameter[] = perExpression((expr) => [
  ...new Set(variablesOf([expr]).flatMap((node) => referenceOf(node)?.parameter ?? [])),
]);

function isLinear(expr: Expr): boolean {
  const { roots, predictors } = cutAtPredictors([expr]);
  return (
    !inputsOf([expr]).some((input) => isAggregate(input) && hasParameter(input)) &&
    predictors.every(({ variable }) => !hasParameter(derivative(roots[0], variable)))
  );
}

const linksByInverse = new Map<Op | undefined, Link>([
  [expOp, "log"],
  [invlogitOp, "logit"],
  [pnormOp, "probit"],
]);

/** A stabilised mean as the inverse link of a predictor. Under the log link, data such as an exposure may scale it. */
export function underLink(mean: Expr): { link: Link; predictor: Expr } {
  const varying = mean.args.filter(hasParameter);
  const [inner] = varying;
  if (varying.length === 1) {
    const link = linksByInverse.get(mean.op);
    if (link) return { link, predictor: inner };
    if ((mean.op === mulOp || mean.op === divOp) && inner.op === expOp) return underLink(inner);
    if (mean.op === negOp && inner.op === expm1Op && inner.args[0].op === negOp) {
      const hazard = underLink(inner.args[0].args[0]);
      if (hazard.link === "log") return { ...hazard, link: "cloglog" };
    }
  }
  return { link: "identity", predictor: mean };
}

/** Whether a term is linear but for multiples of −log Σ w exp(η), with η linear. Those are concave. */
function isConditionalLogit(value: Expr): boolean {
  const shifts = acrossNodesOf([stabilise(value)]).filter(({ op }) => op === heldMaxByOp);
  if (!shifts.length) return false;
  const unshifted = replacing(
    stabilise(value),
    shifts,
    shifts.map(() => ZERO),
  );
  return linearForm(unshifted).terms.every(({ term, coefficient }) => {
    const [sum] = term.op === logOp ? term.args : [];
    if (sum?.op !== sumByOp) return isLinear(term);
    const { scale, power } = scaledExponential(sum.args[0]) ?? {};
    return coefficient.range.hi <= 0 && scale && power && scale.range.lo >= 0 && isLinear(power);
  });
}

/** The parameters in the slots other than the predictor's, or `undefined` if the term may have several local maxima. */
function nuisanceOf({ observation, value, cox }: Term): Parameter[] | undefined {
  if (cox ? isLinear(cox.predictor) : !observation && isConditionalLogit(value)) return [];
  const { distribution, args } = observation?.applied ?? {};
  if (observation && distribution?.isLogConcave) {
    const { censoredLeft, censoredRight, interval, truncation } = observation;
    const isExact = isZero(censoredLeft) && isZero(censoredRight) && !interval && !truncation;
    return isExact && args?.every(isLinear) ? [] : undefined;
  }
  if (!distribution?.singlePeak || !args || observation?.truncation) return undefined;
  const { slot, links } = distribution.singlePeak;
  const at = distribution.slots.findIndex(({ name }) => name === slot);
  const others = args.filter((arg, i) => i !== at && hasParameter(arg));
  const { link, predictor } = underLink(stabilise(args[at]));
  const fits = isParameter(args[at]) || (links.includes(link) && isLinear(predictor));
  if (!fits || !others.every((arg) => isParameter(arg) && !arg.index)) return undefined;
  const nuisance = others.flatMap(parametersIn);
  return nuisance.some((other) => parametersIn(args[at]).includes(other)) ? undefined : nuisance;
}

function isUnimodal({ terms }: Model): boolean {
  const nuisances = terms.filter(({ kind }) => kind === "likelihood").map(nuisanceOf);
  if (nuisances.includes(undefined)) return false;
  // With free scales, two terms that disagree about a shared coefficient can each give a local maximum.
  if (nuisances.some((nuisance) => nuisance?.length)) return terms.length === 1;
  const isConcavePrior = ({ observation }: Term): boolean =>
    observation?.applied.distribution === builtInDistribution("normal") &&
    !observation?.applied.args.some(hasParameter);
  return terms.every((term) => term.kind === "likelihood" || isConcavePrior(term));
}

/** The test of joint linearity differentiates the mean once for each parameter, which costs too much past this many. */
const MAX_PROJECTED_INPUTS = 100;

/** For variable projection: the scale of a normal regression, and as many parameters as its mean is jointly linear in. */
function projectedParameters({ terms }: Model): Map<Parameter, number> {
  const laws = terms.filter(({ kind }) => kind === "likelihood").map(({ observation }) => observation?.applied);
  const projected = new Map<Parameter, number>();
  if (!laws.every((applied) => applied?.distribution === builtInDistribution("normal"))) return projected;
  const [means, scales] = [0, 1].map((slot) => laws.map((applied) => applied?.args[slot] as Expr));
  const inputs = inputsOf(means).filter((input) => referenceOf(input));
  if (inputs.length > MAX_PROJECTED_INPUTS) return projected;
  const nonlinear = new Set(scales.filter((scale) => !isParameter(scale)).flatMap(parametersIn));
  for (const input of inputs) {
    const { parameter } = referenceOf(input) as { parameter: Parameter };
    const slopes = means.map((mean) => derivative(mean, input)).filter((slope) => !isZero(slope));
    const inSlopes = slopes.flatMap(parametersIn);
    if (inSlopes.some((other) => other === parameter || projected.has(other))) nonlinear.add(parameter);
    else if (!nonlinear.has(parameter)) projected.set(parameter, PROJECTED.coefficient);
  }
  for (const parameter of nonlinear) projected.delete(parameter);
  for (const scale of scales.filter(isParameter)) projected.set(parametersIn(scale)[0], PROJECTED.sd);
  return projected;
}

/** The distributions' arguments and the raw terms: what the user wrote, without the distributions' own formulas. */
export const writtenFormulas = ({ terms }: Model): Expr[] =>
  terms.flatMap(({ value, observation }) => observation?.applied.args ?? [value]);

/** Whether each of those is a linear predictor under a link. */
export const isGeneralisedLinear = (model: Model): boolean =>
  writtenFormulas(model).every((formula) => isLinear(underLink(stabilise(formula)).predictor));

/** The parameters that enter only through comparisons, so that the objective is a step function of them. */
function stepwiseParameters(model: Model): Parameter[] {
  const values = model.terms.map(({ value }) => value);
  // The edge of a support is no jump in the model, and is fitted as a boundary.
  const written = allNodes(writtenFormulas(model));
  const compared = variablesOf(written.filter((node) => hasParameter(node) && isCondition(node))).filter(isParameter);
  const bodies = [
    ...values,
    ...allNodes(values)
      .filter(isAggregate)
      .map(({ args }) => args[0]),
  ];
  const smooth = new Set(
    compared.filter((input) => bodies.some((body) => !isZero(derivative(body, input)))).flatMap(parametersIn),
  );
  return [...new Set(compared.flatMap(parametersIn))].filter((parameter) => !smooth.has(parameter));
}

export interface Structure {
  /** Whether the objective has kinks, or ends abruptly where an argument leaves its range. */
  needsSmoothing: boolean;
  stepwise: readonly Parameter[];
  unimodal: boolean;
  projected: ReadonlyMap<Parameter, number>;
}

const structures = new WeakMap<Model, Structure>();

export const structureOf = (model: Model): Structure =>
  cached(structures, model, () => {
    const [needsSmoothing, unimodal] = [isNonSmooth(model), isUnimodal(model)];
    if (unimodal) return { needsSmoothing, unimodal, stepwise: [], projected: new Map() };
    return { needsSmoothing, unimodal, stepwise: stepwiseParameters(model), projected: projectedParameters(model) };
  });
