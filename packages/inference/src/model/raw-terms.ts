/** What the form of a `loglik` says of whether it is a log-likelihood. */
import {
  cutAtPredictors,
  type Expr,
  expOp,
  gt,
  hasParameter,
  ifOp,
  inputsOf,
  isAggregate,
  isConstant,
  isLinearStep,
  isProduct,
  lgammaOp,
  linearForm,
  log1mexpOp,
  log1pOp,
  logOp,
  logsumexpOp,
  mul,
  type ScaledTerm,
  softplusOp,
  sumByOp,
  totalOp,
} from "@thetahat/autodiff";
import { isRowData } from "./data-variables.ts";
import type { Model, Term } from "./model.ts";

const logarithms = new Set([logOp, log1pOp, softplusOp, log1mexpOp, logsumexpOp, lgammaOp]);

/** The parts of a sum that hold parameters, each with the number that multiplies it. */
const partsOf = (expr: Expr, whole?: ReadonlySet<Expr>): ScaledTerm[] =>
  linearForm(expr, { isFixed: isConstant, opens: (node) => !whole?.has(node) }).terms.filter(({ term }) =>
    hasParameter(term),
  );

/** The terms of the log-likelihood that are sums over the rows, with `loglik -sum(e^2)` read as `loglik -e^2`. */
export const rowTermsOf = ({ terms }: Model): Term[] =>
  terms.flatMap((term) => {
    if (term.kind !== "likelihood") return [];
    if (term.perRow) return [term];
    const parts = partsOf(term.value);
    if (!parts.every((part) => isAggregate(part.term))) return [];
    return parts.map(({ term: aggregate, coefficient }) => {
      const [body, weight] = aggregate.args;
      return { ...term, perRow: true, value: mul(coefficient, body), weight, active: gt(weight, 0) };
    });
  });

/** Whether an expression adds, once, the logarithm of a distribution's density or tail. */
export function addsLogDensity(expr: Expr, { uses }: Model): boolean {
  const results = new Set(uses.map(({ result }) => result));
  return partsOf(expr, results).some(({ term, coefficient }) => results.has(term) && coefficient.value === 1);
}

/**
 * Whether an expression adds what normalises a density, with the multiple that it would have there: a logarithm, or half
 * of one, as in −log(sd) and k · log(p), or an exponential beside other parts, as a Poisson mean or a cumulative hazard is.
 */
export function addsNormaliser(expr: Expr, multiple = 1, isAlone = true): boolean {
  const parts = partsOf(expr);
  return parts.some(({ term: { op, args }, term, coefficient }) => {
    const size = Math.abs(multiple * coefficient.value);
    const alone = isAlone && parts.length === 1;
    if (op && logarithms.has(op)) return size === 1 || size === 0.5;
    if (op === expOp) return size === 1 && !alone;
    if (op !== totalOp && op !== sumByOp && op !== ifOp && !isLinearStep(term)) return false;
    // A number may stand in a factor of data, as in count() / 2.
    const factor = isProduct(term) ? args.find((arg) => !hasParameter(arg)) : undefined;
    const numbers = factor ? linearForm(factor, { isFixed: isConstant }).terms : [];
    const scaled = numbers.length === 1 ? size * numbers[0].coefficient.value : size;
    return args.some((arg) => hasParameter(arg) && addsNormaliser(arg, scaled, alone));
  });
}

/** The columns that a row's term may be a density of: those that multiply no coefficient of a linear predictor. */
export function possibleResponses(expr: Expr): Expr[] {
  const { predictors } = cutAtPredictors([expr]);
  const covariates = inputsOf(predictors.flatMap(({ terms }) => terms.map(({ coefficient }) => coefficient)));
  return inputsOf([expr]).filter((input) => isRowData(input) && !covariates.includes(input));
}
