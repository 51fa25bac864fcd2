/** What a model of correlated rows must satisfy that can be seen only at some value of the parameters. */

import { Cholesky, derivative, type Expr, variablesOf } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { refuseUsage } from "../base/options.ts";
import { brief } from "../base/wording.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { linearCoefficients, refuseUndetermined } from "../mixed/reml.ts";
import type { CorrelatedTerm } from "../model/correlation/clause.ts";
import { correlatedGroups } from "../model/correlation/groups.ts";
import { readInRows } from "../model/correlation/other.ts";
import { pairFrame } from "../model/correlation/pairs.ts";
import type { Observation } from "../model/model.ts";
import { isPlainNormal } from "../model/observation.ts";
import { type Parameter, referenceOf } from "../model/parameter.ts";
import { columnsIn } from "../model/validate.ts";
import { incommensurate, PIVOT, withHeld } from "../optimise/diagnose/maximum.ts";
import { afterStep, type Target } from "../optimise/objective.ts";
import { factorOf, matrixOf, onPairs } from "./covariances.ts";
import { RowExpression } from "./row-expression.ts";

/** The two orders of a pair may differ by rounding alone, which is far below this. */
const SYMMETRY = 1e-9;
/** The step in the unconstrained coordinates that takes a start off any value at which parameters happen to agree. */
const OFF_START = 0.1;
const STARTS_TRIED = 6;

function refusePair({ data }: Likelihood, term: CorrelatedTerm, pair: number, fault: string, hint: string): never {
  const { first, second } = correlatedGroups(data, term).pairs;
  const { place, written } = term.correlation;
  const [earlier, later] = [first[pair], second[pair]].sort((a, b) => a - b);
  const { line } = data.columns.cell(earlier);
  throw new InputError({
    code: "data",
    place,
    cell: data.columns.cell(later, columnsIn(readInRows([written]))[0]),
    reason: `the correlation of this row and ${line === undefined ? `row ${earlier + 1}` : `the row on line ${line}`} ${fault}`,
    hint,
  });
}

export function refuseAsymmetric(likelihood: Likelihood, term: CorrelatedTerm, near: Float64Array): void {
  const { data, objective } = likelihood;
  const { value } = term.correlation;
  const { first, second } = correlatedGroups(data, term).pairs;
  const theta = afterStep(
    objective,
    near,
    near.map((_, i) => OFF_START * incommensurate(i)),
  );
  const [one, other] = [
    { first, second },
    { first: second, second: first },
  ].map((pairs) => new RowExpression(value, pairFrame(data, pairs, [value]), likelihood).values(theta));
  const pair = one.findIndex((x, at) => !Object.is(x, other[at]) && !(Math.abs(x - other[at]) <= SYMMETRY));
  if (pair >= 0)
    refusePair(
      likelihood,
      term,
      pair,
      `depends on which is \`other\`, being ${brief(one[pair])} one way and ${brief(other[pair])} the other`,
      "take a difference as abs(t - other(t)), and use alone only a column that is the same throughout a group",
    );
}

/** Says why a covariance matrix is not positive definite at any start, if one is not. */
export function refuseIndefinite(likelihood: Likelihood, term: CorrelatedTerm): void {
  const { data, search } = likelihood;
  const { patterns, pairs } = correlatedGroups(data, term);
  const correlation = onPairs(term.correlation.value, term, likelihood);
  const tried = Array.from({ length: STARTS_TRIED }, (_, attempt) => correlation.values(search.start(attempt)).slice());
  const pair = pairs.first.findIndex(
    (row, at) => row !== pairs.second[at] && tried.every((values) => !(Math.abs(values[at]) < 1)),
  );
  if (pair >= 0 && tried[0][pair] === 1)
    refusePair(
      likelihood,
      term,
      pair,
      "is 1, so their covariance matrix is singular",
      "they agree in all that the correlation reads: drop one, correct it or `within`, or multiply the correlation by (1 - nugget)",
    );
  if (pair >= 0)
    refusePair(likelihood, term, pair, `is ${brief(tried[0][pair])}`, "a correlation must be between -1 and 1");
  const indefinite = patterns.find((pattern) =>
    tried.every((values) => factorOf(matrixOf(values, pattern)).weak.length),
  );
  if (indefinite)
    throw new InputError({
      code: "data",
      place: term.correlation.place,
      cell: data.columns.cell(indefinite.groups[0][0]),
      reason: "the correlation matrix of this row's group is not positive definite at any start that was tried",
      hint: "check the formula, or give its parameters a range or a start",
    });
}

/** Refuses coefficients whose integral has no closed form, or is infinite. */
export function refuseUnintegrable(plain: Likelihood, logLik: Target, places: Int32Array, theta: Float64Array): void {
  const { data } = plain;
  const coefficients = linearCoefficients(data.model);
  const isCoefficient = (node: Expr): boolean => coefficients.includes(referenceOf(node)?.parameter as Parameter);
  for (const { kind, observation, value } of data.model.terms) {
    const inputs = kind === "likelihood" ? variablesOf([value]).filter(isCoefficient) : [];
    const isLinear = (input: Expr): boolean =>
      !variablesOf([derivative((observation as Observation).applied.args[0], input)]).some(isCoefficient);
    if (inputs.length && !(isPlainNormal(observation as Observation) && inputs.every(isLinear)))
      refuseUsage(
        `beside correlated rows, \`reml\` needs coefficients that enter a normal mean linearly, and \`${inputs[0].name}\` does not`,
        "leave `reml` out",
      );
  }
  const { value, hessian } = logLik(theta, 2);
  const omit = places.map((place) => +(place < 0));
  const { weak } = new Cholesky(hessian, { negate: true, omit, tolerance: PIVOT.linear });
  if (Number.isFinite(value))
    refuseUndetermined(data, { held: withHeld(new Uint8Array(omit.length), weak), boundaries: [] });
}
