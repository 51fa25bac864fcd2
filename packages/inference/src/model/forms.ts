/** The calls whose arguments are not simply numbers. */
import {
  average,
  div,
  type Expr,
  eq,
  exp,
  ifElse,
  isMissing,
  isVariable,
  mul,
  nonNegative,
  not,
  ROW,
  sumOf,
  total,
  variesByRow,
} from "@thetahat/autodiff";
import type { Call } from "@thetahat/parser";
import { type Applied, logCdf, logDensity, logSf, meanOf, quantileOf, varianceOf } from "../distributions/index.ts";
import { withinGroups } from "./across/group-sums.ts";
import { lagForm, rowForm } from "./across/lags.ts";
import { otherForm } from "./correlation/other.ts";
import { dataVariable, isRowData } from "./data-variables.ts";
import { daysForm } from "./dates.ts";
import { marginalForm } from "./effects/averaging.ts";
import { linearPredictor } from "./linear.ts";
import { missingIn } from "./missing.ts";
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

/** The first argument of `sum` or `mean`. Any others are the columns that group the rows. */
function summedIn(node: Call, scope: Scope): Expr {
  scope.checkArity(node, { parameters: ["x"], variadic: true });
  return scope.number(node.args[0]);
}

function sum(node: Call, scope: Scope): Expr {
  const body = summedIn(node, scope);
  return node.args.length > 1
    ? withinGroups(node, body, node.args.slice(1), scope)
    : total(body, weightFor(body, scope));
}

function mean(node: Call, scope: Scope): Expr {
  if (node.args.length && scope.isDistribution(node.args[0])) return onDistribution(undefined, meanOf)(node, scope);
  const body = summedIn(node, scope);
  if (node.args.length > 1) return withinGroups(node, body, node.args.slice(1), scope);
  const weight = weightFor(body, scope);
  return variesByRow(body) ? average(body, div(weight, total(1, weight))) : body;
}

/** A column that is complete here may have gaps in new rows, so its test is kept. */
function missing(node: Call, scope: Scope): Expr {
  scope.checkArity(node, { parameters: ["x"] });
  const [subject] = node.args;
  const isText = subject.type === "name" && scope.isTextColumn(subject.name);
  const value = isText ? scope.factor([subject]) : scope.number(subject);
  if (!variesByRow(value)) scope.refuse(subject, "`missing` needs a column, and this has none in it");
  return isMissing(isVariable(value) && isRowData(value) ? value : ifElse(missingIn(value), Number.NaN, 0));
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
    sum,
    count: (node, scope) =>
      node.args.length ? withinGroups(node, undefined, node.args, scope) : total(1, rowWeightOf(scope)),
    lag: lagForm,
    row: rowForm,
    missing,
    level,
    other: otherForm,
    days: daysForm,
    marginal: marginalForm,
    spline: (node, scope) =>
      scope.refuse(
        node,
        "a spline can stand only as a term of `linear`, or as a factor in one",
        "write a + linear(b, spline(x, 4))",
      ),
    linear: (node, scope) => linearPredictor(node, scope),
  }),
);
