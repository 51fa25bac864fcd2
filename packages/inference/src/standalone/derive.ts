import {
  add,
  allNodes,
  apply,
  derivative,
  div,
  type Expr,
  exp,
  fold,
  hasParameter,
  heldMaxByOp,
  inputsOf,
  isAggregate,
  isSolution,
  isState,
  LOG_ROOT_TWO_PI,
  lgamma,
  log,
  log1p,
  mul,
  ONE,
  type Op,
  pnorm,
  stabilise,
  sub,
  sumOf,
  toFactoredTrees,
  variablesOf,
  withArgs,
  ZERO,
} from "@thetahat/autodiff";
import { freeNames, printExpression, type Model as Tree } from "@thetahat/parser";
import { checkOptions, refuseUsage } from "../base/options.ts";
import { Watch } from "../base/watch.ts";
import { suggestion } from "../base/wording.ts";
import { correlatedTerms } from "../model/correlation/clause.ts";
import { sourceOf } from "../model/data-variables.ts";
import { ModelCache } from "../model/model-cache.ts";
import { type ModelOptions, modelRules } from "../model/options.ts";
import { referenceOf } from "../model/parameter.ts";
import type { Data } from "../table/table.ts";
import { assumedColumns, declaredNames } from "./free-scope.ts";

/** One term's derivatives, as text. For a term that is summed over rows, they are those of one row. */
export interface Derivation {
  /** The statement, as it was written. */
  statement: string;
  variables: string[];
  /** Shared parts, which the expressions below and later definitions use by name. */
  definitions: { name: string; value: string }[];
  value: string;
  gradient: string[];
  hessian: string[][];
}

export interface DeriveOptions extends ModelOptions {
  /** The names to differentiate in. Without data, all others are taken to be columns. */
  wrt?: readonly string[];
}

/** A shared part with more nodes than this gets a name. */
const LARGEST_REPEATED = 6;

/** Operations that exist to keep digits, written out as the formulas that they stand for, for a person to read. */
const formulas = new Map<string | undefined, (...args: Expr[]) => Expr>(
  Object.entries({
    asPositive: (x: Expr) => x,
    asLogProbability: (x: Expr) => x,
    undefinedWhere: (_: Expr, x: Expr) => x,
    logpnorm: (x: Expr) => log(pnorm(x)),
    log1mexp: (x: Expr) => log(sub(1, exp(x))),
    stirlingError0: (x: Expr) => sumOf([sub(lgamma(x), mul(sub(x, 0.5), log(x))), x, -LOG_ROOT_TWO_PI]),
    logRisingRatio0: (r: Expr, y: Expr) => sub(sub(lgamma(add(r, y)), lgamma(r)), mul(y, log(r))),
    compounded: (x: Expr, r: Expr) => mul(r, log1p(div(x, r))),
    lbeta: (a: Expr, b: Expr) => sub(add(lgamma(a), lgamma(b)), lgamma(add(a, b))),
  }),
);

/** A group's sum is shown over all its rows, and without the shift that keeps it within range. */
function inTextbookForm(node: Expr, args: Expr[]): Expr {
  if (node.op === heldMaxByOp) return ZERO;
  if (sourceOf(node)?.role === "counted") return ONE;
  return formulas.get(node.op?.name)?.(...args) ?? withArgs(node, args);
}

/** The chain rule through aggregates, which the graph's own derivative treats as independent inputs. */
function slopeIn(expr: Expr, input: Expr): Expr {
  const through = inputsOf([expr])
    .filter((node) => isAggregate(node) && hasParameter(node))
    .map((node) => mul(derivative(expr, node), apply(node.op as Op, slopeIn(node.args[0], input), node.args[1])));
  return sumOf([derivative(expr, input), ...through]);
}

/** With nothing else to go by, the left sides of ~ and the clauses are data. */
function likelyParameters(tree: Tree): string[] {
  const responses = tree.statements.flatMap((node) => (node.type === "distributed" ? [node.left] : []));
  const clauses = tree.statements.flatMap((node) => ("clauses" in node ? node.clauses : []));
  const data = [...responses, ...clauses].flatMap(freeNames);
  return freeNames(tree).filter((name) => !data.includes(name));
}

/** The gradient and Hessian of each term of a model, or of one bare expression. */
export function derive(text: string, data?: Data, options: DeriveOptions = {}): Derivation[] {
  checkOptions(options, { ...modelRules, wrt: ["a list of names", Array.isArray] });
  const { wrt } = options;
  const cache = new ModelCache(text, data);
  const declared = declaredNames(cache.tree);
  const parameters = declared.length ? declared : (wrt ?? likelyParameters(cache.tree));
  const { model } = cache.bind(data ?? assumedColumns(cache.tree, parameters), options, new Watch({}));
  for (const { correlation } of correlatedTerms(model))
    model.scope.refuse(correlation.place, "correlated rows have no term of their own to differentiate");
  const known = model.parameters.map(({ name }) => name);
  for (const name of wrt?.filter((wanted) => !known.includes(wanted)) ?? []) {
    refuseUsage(`\`${name}\` is not a parameter of the model`, suggestion(name, [...known, ...freeNames(cache.tree)]));
  }
  const rank = (input: Expr): number => (wrt ?? known).indexOf(referenceOf(input)?.parameter.name as string);
  return model.terms.map(({ value, cox, place }) => {
    const { source, span } = place;
    if (cox) model.scope.refuse(place, "the risk sets of `cox` cannot be written as a formula");
    if (allNodes([value]).some(isState))
      model.scope.refuse(place, "the derivatives of a recursion are recursions too, and no formula of one row");
    if (allNodes([value]).some(isSolution))
      model.scope.refuse(place, "the solution of differential equations has no formula");
    const [term] = fold([stabilise(value)], inTextbookForm, () => false);
    const inputs = variablesOf([value])
      .filter((input) => rank(input) >= 0)
      .sort((a, b) => rank(a) - rank(b));
    const first = inputs.map((input) => slopeIn(term, input));
    const second = first.flatMap((slope, i) => inputs.slice(0, i + 1).map((input) => slopeIn(slope, input)));
    const { definitions, roots } = toFactoredTrees([term, ...first, ...second], LARGEST_REPEATED);
    const [own, ...texts] = roots.map(printExpression);
    const lower = (i: number, j: number): string => texts[inputs.length + (i * (i + 1)) / 2 + j];
    return {
      statement: source.slice(span.start, span.end),
      variables: inputs.map(({ name }) => name),
      definitions: definitions.map(({ name, value: tree }) => ({ name, value: printExpression(tree) })),
      value: own,
      gradient: texts.slice(0, inputs.length),
      hessian: inputs.map((_, i) => inputs.map((_, j) => (j <= i ? lower(i, j) : lower(j, i)))),
    };
  });
}
