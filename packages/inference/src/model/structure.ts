/** What the form of a model says about how to maximise it. */
import {
  addOp,
  allNodes,
  cutAtPredictors,
  derivative,
  divOp,
  type Expr,
  expm1Op,
  expOp,
  hasParameter,
  inputsOf,
  invlogitOp,
  isAggregate,
  isCondition,
  isZero,
  mulOp,
  negOp,
  type Op,
  perExpression,
  pnormOp,
  stabilise,
  subOp,
  variablesOf,
} from "@thetahat/autodiff";
import { builtInDistribution, type Link } from "../distributions/index.ts";
import type { Model, Term } from "./model.ts";
import { type Parameter, referenceOf } from "./parameter.ts";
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

const isBare = (arg: Expr): boolean => referenceOf(arg) !== undefined;

/** The parameters in the slots other than the predictor's, or `undefined` if the term may have several peaks. */
function nuisanceOf({ observation }: Term): Parameter[] | undefined {
  const { distribution, args } = observation?.applied ?? {};
  if (!distribution?.singlePeak || !args || observation?.truncation) return undefined;
  const { slot, links } = distribution.singlePeak;
  const at = distribution.slots.findIndex(({ name }) => name === slot);
  const others = args.filter((arg, i) => i !== at && hasParameter(arg));
  const { link, predictor } = underLink(stabilise(args[at]));
  const fits = isBare(args[at]) || (links.includes(link) && isLinear(predictor));
  const nuisance = others.flatMap(parametersIn);
  return fits &&
    others.every((arg) => isBare(arg) && !arg.index) &&
    !nuisance.some((other) => parametersIn(args[at]).includes(other))
    ? nuisance
    : undefined;
}

function isUnimodal({ terms }: Model): boolean {
  const nuisances = terms.filter(({ kind }) => kind === "likelihood").map(nuisanceOf);
  if (nuisances.includes(undefined)) return false;
  // Two terms that pull a shared coefficient different ways can each win, if their scales are free.
  if (nuisances.some((nuisance) => nuisance?.length)) return terms.length === 1;
  const isConcavePrior = ({ observation }: Term): boolean =>
    observation?.applied.distribution === builtInDistribution("normal") &&
    !observation?.applied.args.some(hasParameter);
  return terms.every((term) => term.kind === "likelihood" || isConcavePrior(term));
}

const isSum = (node: Expr): boolean => node.op === addOp || node.op === subOp || node.op === negOp;

/** The scale of a normal regression, and as many parameters as its mean is jointly linear in. */
function projectedParameters({ terms }: Model): Set<Parameter> {
  const likelihood = terms.filter(({ kind }) => kind === "likelihood");
  const normal = builtInDistribution("normal");
  const easy = new Set<Parameter>();
  if (!likelihood.every(({ observation }) => observation?.applied.distribution === normal)) return easy;
  const [means, scales] = [0, 1].map((slot) =>
    likelihood.map(({ observation }) => observation?.applied.args[slot] as Expr),
  );
  const inputs = inputsOf(means).filter((input) => referenceOf(input));
  if (inputs.length > 100) return easy;
  const hard = new Set(scales.filter((scale) => !isBare(scale)).flatMap(parametersIn));
  for (const input of inputs) {
    const { parameter } = referenceOf(input) as { parameter: Parameter };
    const slopes = means.map((mean) => derivative(mean, input)).filter((slope) => !isZero(slope));
    const inSlopes = slopes.flatMap(parametersIn);
    if (inSlopes.some((other) => other === parameter || easy.has(other))) hard.add(parameter);
    else if (!hard.has(parameter)) easy.add(parameter);
  }
  for (const parameter of hard) easy.delete(parameter);
  for (const scale of scales.filter(isBare)) easy.add(parametersIn(scale)[0]);
  return easy;
}

/** The parameters that enter only through comparisons, so that the objective is a step function of them. */
function stepwiseParameters({ terms }: Model): Parameter[] {
  const values = terms.map(({ value }) => value);
  const nodes = allNodes(values);
  // The edge of a support is no jump in the model, and is fitted as a boundary.
  const written = allNodes(terms.flatMap(({ value, observation }) => observation?.applied.args ?? [value]));
  const compared = variablesOf(written.filter((node) => hasParameter(node) && isCondition(node))).filter((input) =>
    referenceOf(input),
  );
  const bodies = [...values, ...nodes.filter(isAggregate).map(({ args }) => args[0])];
  const smooth = new Set(
    compared.filter((input) => bodies.some((body) => !isZero(derivative(body, input)))).flatMap(parametersIn),
  );
  return [...new Set(compared.flatMap(parametersIn))].filter((parameter) => !smooth.has(parameter));
}

export interface Structure {
  /** Whether the objective has corners, or ends abruptly where an argument leaves its range. */
  needsSmoothing: boolean;
  stepwise: readonly Parameter[];
  unimodal: boolean;
  projected: ReadonlySet<Parameter>;
}

const structures = new WeakMap<Model, Structure>();

export function structureOf(model: Model): Structure {
  let structure = structures.get(model);
  if (!structure) {
    const unimodal = isUnimodal(model);
    structure = {
      needsSmoothing: isNonSmooth(model),
      stepwise: unimodal ? [] : stepwiseParameters(model),
      unimodal,
      projected: unimodal ? new Set() : projectedParameters(model),
    };
    structures.set(model, structure);
  }
  return structure;
}

/** A sum as its terms, each with its sign. A term that the sum reaches twice is listed once. */
export const termsOf: (sum: Expr) => { term: Expr; sign: number }[] = perExpression((sum) => {
  const terms: { term: Expr; sign: number }[] = [];
  const seen = new Set<Expr>();
  const pending = [{ term: sum, sign: 1 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { term, sign } = next;
    if (seen.has(term)) continue;
    seen.add(term);
    if (!isSum(term) || !hasParameter(term)) terms.push(next);
    else if (term.op === negOp) pending.push({ term: term.args[0], sign: -sign });
    else pending.push({ term: term.args[1], sign: term.op === subOp ? -sign : sign }, { term: term.args[0], sign });
  }
  return terms;
});
