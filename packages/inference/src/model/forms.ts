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
  type Signature,
  sumOf,
  total,
  variesByRow,
} from "@thetahat/autodiff";
import type { Call } from "@thetahat/parser";
import { type Applied, logCdf, logDensity, logSf, meanOf, quantileOf, varianceOf } from "../distributions/index.ts";
import { withinGroups } from "./across/group-sums.ts";
import { lagForm, rowForm } from "./across/lags.ts";
import { otherForm } from "./correlation/other.ts";
import { computedFrom, dataVariable, isRowData } from "./data-variables.ts";
import { daysForm } from "./dates.ts";
import { marginalForm } from "./effects/averaging.ts";
import { linearPredictor } from "./linear.ts";
import { missingIn } from "./missing.ts";
import { atForm, integralForm } from "./ode/at.ts";
import type { Scope } from "./scope.ts";

interface Form extends Signature {
  readonly description: string;
  /** The number of arguments is checked first, unless some are `optional`. */
  readonly read: (node: Call, scope: Scope) => Expr;
}

/** What each row weighs in an aggregate. It is a variable because the rows are known only once every term is read. */
export function rowWeightOf(scope: Scope): Expr {
  return scope.data.once("row weight", () =>
    dataVariable(
      "weight",
      ROW,
      computedFrom((model) => model.rowWeight),
      nonNegative,
    ),
  );
}

const weightFor = (body: Expr, scope: Scope): Expr => mul(rowWeightOf(scope), not(missingIn(body)));

function onDistribution(
  second: string | undefined,
  build: (applied: Applied, x: Expr) => Expr,
): Omit<Form, "description"> {
  return {
    parameters: second ? ["distribution", second] : ["distribution"],
    read(node, scope) {
      const applied = scope.distribution(node.args[0]);
      const x = second ? scope.number(node.args[1]) : undefined;
      const result = build(applied, x as Expr);
      scope.uses.push({ applied, outcome: second === "x" ? x : undefined, result, place: scope.placeOf(node) });
      return result;
    },
  };
}

const meanOfDistribution = onDistribution(undefined, meanOf);

/** What `linear` reads for itself is refused anywhere else. */
const onlyInLinear =
  (what: string, example: string): Form["read"] =>
  (node, scope) =>
    scope.refuse(
      node,
      `${what} can stand only as a term of \`linear\`, or as a factor in one`,
      `write a + linear(b, ${example})`,
    );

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
  if (node.args.length && scope.isDistribution(node.args[0])) {
    scope.checkArity(node, meanOfDistribution);
    return meanOfDistribution.read(node, scope);
  }
  const body = summedIn(node, scope);
  if (node.args.length > 1) return withinGroups(node, body, node.args.slice(1), scope);
  const weight = weightFor(body, scope);
  return variesByRow(body) ? average(body, div(weight, total(1, weight))) : body;
}

/** A column that is complete here may have gaps in new rows, so its test is kept. */
function missing(node: Call, scope: Scope): Expr {
  const [subject] = node.args;
  const isText = subject.type === "name" && scope.isTextColumn(subject.name);
  const value = isText ? scope.factor([subject]) : scope.number(subject);
  if (!variesByRow(value)) scope.refuse(subject, "`missing` needs a column, and this has none in it");
  return isMissing(isVariable(value) && isRowData(value) ? value : ifElse(missingIn(value), Number.NaN, 0));
}

function level(node: Call, scope: Scope): Expr {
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
    logpdf: {
      ...onDistribution("x", logDensity),
      description: "The log density at x, or the log probability of a count",
    },
    logcdf: { ...onDistribution("x", logCdf), description: "log P(Y ≤ x)" },
    logsf: { ...onDistribution("x", logSf), description: "The log of the survival function, log P(Y > x)" },
    cdf: {
      ...onDistribution("x", (applied, x) => exp(logCdf(applied, x))),
      description: "The distribution function, P(Y ≤ x)",
    },
    quantile: {
      ...onDistribution("p", quantileOf),
      description: "The least y with P(Y ≤ y) ≥ p; the median at p = 0.5",
    },
    variance: { ...onDistribution(undefined, varianceOf), description: "The variance of a distribution" },
    mean: {
      parameters: ["x"],
      optional: ["g"],
      variadic: true,
      description: "The mean over the fitted rows, or over those of each row's level of g; or a distribution's mean",
      read: mean,
    },
    sum: {
      parameters: ["x"],
      optional: ["g"],
      variadic: true,
      description: "The sum over the fitted rows, or over those of each row's level of g",
      read: sum,
    },
    count: {
      parameters: [],
      optional: ["g"],
      variadic: true,
      description: "The number of fitted rows, or of those in each row's level of g",
      read: (node, scope) =>
        node.args.length ? withinGroups(node, undefined, node.args, scope) : total(1, rowWeightOf(scope)),
    },
    lag: {
      parameters: ["x"],
      optional: ["g", "steps"],
      description: "x one or more rows back, in the file or among the rows of the same level of g",
      read: lagForm,
    },
    row: {
      parameters: [],
      optional: ["g"],
      variadic: true,
      description: "The row's number from 1, in the file or in its level of g",
      read: rowForm,
    },
    missing: { parameters: ["x"], description: "1 where x reads a missing cell, and otherwise 0", read: missing },
    level: {
      parameters: ["column", '"first"', '"second"'],
      variadic: true,
      description: "1, 2, ... for these labels, and 0 for any other",
      read: level,
    },
    other: {
      parameters: ["x"],
      description: "In a correlated clause, x in the second row of the pair",
      read: otherForm,
    },
    days: { parameters: ["date"], description: "A date as days since 1970-01-01", read: daysForm },
    at: { parameters: ["x", "time"], description: "x at a time of the differential equations' clock", read: atForm },
    integral: {
      parameters: ["e", "x", "lo", "hi"],
      description: "The integral of e over x from lo to hi, either of which may be infinite",
      read: integralForm,
    },
    marginal: {
      parameters: ["x"],
      description: "The average of x over the distribution of its random effects",
      read: marginalForm,
    },
    linear: {
      parameters: ["b", "x1"],
      variadic: true,
      description:
        "A linear predictor with no intercept: a coefficient of b for each term, and for each level of a factor but its base",
      read: (node, scope) => linearPredictor(node, scope),
    },
    factor: {
      parameters: ["g"],
      optional: ["base"],
      description: "In linear, a column as a factor, whose base level is the first unless it is given",
      read: onlyInLinear("`factor`", "factor(g)"),
    },
    spline: {
      parameters: ["x", "df"],
      description: "In linear, a natural cubic spline with df coefficients, and knots at quantiles of x",
      read: onlyInLinear("a spline", "spline(x, 4)"),
    },
  }),
);
