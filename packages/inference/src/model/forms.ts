/** The calls whose arguments are not simply numbers. */
import {
  average,
  div,
  type Expr,
  eq,
  exp,
  fold,
  mul,
  nonNegative,
  not,
  ROW,
  sumOf,
  total,
  variesByRow,
  withArgs,
} from "@thetahat/autodiff";
import type { Call } from "@thetahat/parser";
import { type Applied, logCdf, logDensity, logSf, meanOf, quantileOf, varianceOf } from "../distributions/index.ts";
import { dataVariable } from "./data-variables.ts";
import { daysForm } from "./dates.ts";
import { marginalForm } from "./effects/averaging.ts";
import { linearPredictor } from "./linear.ts";
import { missingIn } from "./missing.ts";
import { referenceOf } from "./parameter.ts";
import type { Scope } from "./scope.ts";

type Form = (node: Call, scope: Scope) => Expr;

/** What each row weighs in an aggregate. It is a variable because the rows are known only once every term is read. */
export function rowWeightOf(scope: Scope): Expr {
  return scope.data.once("row weight", () =>
    dataVariable("weight", ROW, { columns: [], read: (data) => data.frame.column(data.model.rowWeight) }, nonNegative),
  );
}

const weightFor = (body: Expr, scope: Scope): Expr => mul(rowWeightOf(scope), not(missingIn(body)));

function onDistribution(second: string | undefined, build: (applied: Applied, x: Expr) => Expr): Form {
  return (node, scope) => {
    scope.checkArity(node, { parameters: second ? ["distribution", second] : ["distribution"] });
    const applied = scope.distribution(node.args[0]);
    const x = second ? scope.number(node.args[1]) : undefined;
    const result = build(applied, x as Expr);
    scope.uses.push({ applied, outcome: second === "x" ? x : undefined, result, place: scope.placeOf(node) });
    return result;
  };
}

function onRows(node: Call, scope: Scope): Expr {
  scope.checkArity(node, { parameters: ["x"] });
  return scope.number(node.args[0]);
}

function mean(node: Call, scope: Scope): Expr {
  if (node.args.length && scope.isDistribution(node.args[0])) return onDistribution(undefined, meanOf)(node, scope);
  const body = onRows(node, scope);
  const weight = weightFor(body, scope);
  return variesByRow(body) ? average(body, div(weight, total(1, weight))) : body;
}

/** lag(x), lag(x, g), lag(x, 2), lag(x, g, 2) */
function lag(node: Call, scope: Scope): Expr {
  const [subject, ...rest] = node.args;
  if (!subject || rest.length > 2)
    scope.refuse(
      node,
      "`lag` takes a column, and then a grouping column, a number of rows, or both",
      "write lag(x), lag(x, g), lag(x, 2) or lag(x, g, 2)",
    );
  const value = scope.number(subject);
  if (!variesByRow(value)) scope.refuse(subject, "`lag` needs a column, and this has none in it");
  const counts = rest.filter((arg) => scope.labelIfAny(arg) !== undefined);
  const groups = rest.filter((arg) => !counts.includes(arg));
  const steps = counts.length ? scope.number(counts[0]).value : 1;
  if (!Number.isInteger(steps) || steps < 1 || counts.length > 1)
    scope.refuse(counts[counts.length - 1], "a lag is one whole number of rows, 1 or more");
  const by = groups.length ? scope.factor(groups) : undefined;
  const shifted = (at: Expr, args: Expr[]): Expr => {
    if (at.op || !variesByRow(at)) return withArgs(at, args);
    const { parameter, factor } = referenceOf(at) ?? {};
    const moved = scope.data.lag(factor ?? at, steps, by);
    return parameter ? scope.gather(parameter, moved) : moved;
  };
  return fold([value], shifted, (at) => !variesByRow(at))[0];
}

/** level(y, "low", "mid", "high") is 1, 2 or 3, and 0 for any other label. */
function level(node: Call, scope: Scope): Expr {
  scope.checkArity(node, { parameters: ["column", '"first"', '"second"'], variadic: true });
  const [subject, ...labels] = node.args;
  const column = scope.number(subject);
  const written = labels.map((arg) => scope.label(arg));
  return sumOf(
    labels.map((arg, i) => {
      if (written.indexOf(written[i]) < i) scope.refuse(arg, `"${written[i]}" is listed twice`);
      return mul(i + 1, eq(...scope.codesFor(column, subject, written[i], scope.placeOf(arg))));
    }),
  );
}

export const forms: ReadonlyMap<string, Form> = new Map(
  Object.entries<Form>({
    logpdf: onDistribution("x", logDensity),
    logcdf: onDistribution("x", logCdf),
    logsf: onDistribution("x", logSf),
    cdf: onDistribution("x", (applied, x) => exp(logCdf(applied, x))),
    quantile: onDistribution("p", quantileOf),
    variance: onDistribution(undefined, varianceOf),
    mean,
    sum(node, scope) {
      const body = onRows(node, scope);
      return total(body, weightFor(body, scope));
    },
    count(node, scope) {
      scope.checkArity(node, { parameters: [] });
      return total(1, rowWeightOf(scope));
    },
    lag,
    level,
    days: daysForm,
    marginal: marginalForm,
    linear: (node, scope) => linearPredictor(node, scope),
  }),
);
