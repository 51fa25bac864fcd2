/**
 * Whether one fitted model is a special case of another, however the two are written: it is if some θ of the larger
 * gives every row the smaller's own log-likelihood, and every pair its correlation. Where that θ lies says whether the null is on a boundary.
 */
import {
  add,
  cutAtPredictors,
  type Expr,
  ifElse,
  mulOrZero,
  neg,
  newColumn,
  perExpression,
  ROW,
  reals,
  square,
  stabilise,
  sub,
  sumOf,
  total,
  variable,
} from "@thetahat/autodiff";
import type { Solution } from "../likelihood/solution.ts";
import { correlatedTerms } from "../model/correlation/clause.ts";
import { isSummed } from "../model/effects/discrete.ts";
import { withoutEffects } from "../model/effects/statement.ts";
import type { Model } from "../model/model.ts";
import type { Coordinate } from "../model/parameter-layout.ts";
import { parametersIn } from "../model/structure.ts";
import { columnsIn } from "../model/validate.ts";
import { insidePoint, redundantParameters } from "../optimise/diagnose/maximum.ts";
import { maximise } from "../optimise/maximise.ts";
import { afterStep, isBounded, iterateAt, type Objective, stepBetween } from "../optimise/objective.ts";
import { type Summand, sumOfTargets } from "../optimise/sum-of-targets.ts";
import { correlationMismatch } from "./correlations.ts";
import { groupMismatch, ofFurtherEffects } from "./group-match.ts";
import type { Irregularity } from "./test-result.ts";

/** Sums of squared differences between the two models' terms: small enough to stop at, and to call the models one. */
const EXACT = 1e-13;
const MATCHED = 1e-8;
/** A sum this large is clearly no match. */
const UNMATCHED = 100 * MATCHED;
/** A parameter has no effect if it keeps less than these shares of its curvature. A match stops short of a bound, so some is left. */
const IDLE_SHARE = { matching: 1e-5, fitting: 1e-2 };
/** The curvature that a bounded parameter is measured against, if its own vanishes because the fit is near the bound. */
const LEAST_BOUNDED_CURVATURE = 0.1;
/** This step in the unconstrained coordinates takes a parameter e¹⁵ times nearer its bound. */
const STEP_TO_BOUND = 15;

const wantedFor = perExpression(() => variable("wanted", reals, ROW));

function mismatch(small: Solution, large: Solution): Objective {
  const [from, to] = [small.likelihood.data, large.likelihood.data];
  const point = small.likelihood.at(small.maximum.theta);
  const [terms] = point.columns([withoutEffects(from.model.rowTerm)]);
  const [own, others] = [from, to].map(({ model }) =>
    model.terms
      .filter(({ kind, perRow }) => kind === "likelihood" && !perRow)
      .map(({ weight, value }) => stabilise(mulOrZero(weight, value))),
  );
  const pairs = own.length === others.length ? own.map((term, i) => [term, others[i]]) : [[sumOf(own), sumOf(others)]];
  const once = pairs.map(([term, other]) => square(sub(other, point.value(term))));
  const weights = [from, to].map(({ frame, model }) => frame.column(model.rowWeight));
  const fitted = terms.filter((_, row) => weights[0][row] > 0);
  const column = newColumn(to.frame.rows);
  for (let row = 0, next = 0; row < column.length; row++) if (weights[1][row] > 0) column[row] = fitted[next++];
  const { rowWeight } = to.model;
  const rowTerm = withoutEffects(to.model.rowTerm);
  const wanted = wantedFor(rowTerm);
  const frame = to.frame.with(new Map([[wanted, column]]));
  const squares = add(total(mulOrZero(ifElse(rowWeight, 1, 0), square(sub(rowTerm, wanted)))), sumOf(once));
  const parts = [large.likelihood.target(neg(squares), frame), ...correlationMismatch(small, large)];
  const evaluate = sumOfTargets(
    to.layout,
    parts.map((part): Summand => [part, 1]),
  );
  return { ...large.likelihood.objective, evaluate };
}

/** Marks the parameters that take no part in the match: redundant ones, and those that only spread the random effects. */
function unmatched({ likelihood, maximum }: Solution): Uint8Array {
  const { model, layout } = likelihood.data;
  const held = redundantParameters(maximum);
  if (!likelihood.latent || isSummed(model)) return held;
  const correlations = correlatedTerms(model).map(({ correlation }) => correlation.written);
  const matched = new Set([withoutEffects(model.logLik), ...correlations].flatMap(parametersIn));
  for (const { parameter, position } of layout.coordinates) if (!matched.has(parameter)) held[position] = 1;
  return held;
}

/** The larger model's further random effects, each of which the null gives a variance of 0. `undefined` if it lacks one. */
function furtherEffects(small: Solution, large: Solution): string[] | undefined {
  const [wanted, left] = [small, large].map(({ likelihood }) =>
    likelihood.data.model.random.map(({ parameter, effect }) => ({
      name: parameter.name,
      // An effect is known by its groups, and by the columns that multiply it.
      role: [parameter.factor?.name, ...columnsIn(multipliersOf(effect, likelihood.data.model)).sort()].join("\0"),
    })),
  );
  for (const { role } of wanted) {
    const at = left.findIndex((other) => other.role === role);
    if (at < 0) return undefined;
    left.splice(at, 1);
  }
  return left.map(({ name }) => `variance of ${name}`);
}

const multipliersOf = (effect: Expr, { terms }: Model): Expr[] =>
  cutAtPredictors(terms.map(({ value }) => value)).predictors.flatMap((predictor) =>
    predictor.terms.flatMap(({ input, coefficient }) => (input === effect ? coefficient : [])),
  );

/** The smaller model's estimates where the names agree, and 0 for the other coefficients. */
function startByName(small: Solution, large: Solution): Float64Array {
  const values = small.likelihood.valuesAt(small.maximum.theta);
  const known = new Map(small.likelihood.data.layout.coordinates.map(({ name, position }) => [name, values[position]]));
  const { objective, data, thetaFor } = large.likelihood;
  const theta = insidePoint(large.maximum);
  for (const { name, position } of data.layout.coordinates) {
    const value = known.get(name) ?? 0;
    if (value > objective.lower[position] && value < objective.upper[position]) theta[position] = value;
  }
  return thetaFor(theta);
}

/** The parameters that neither the rows' terms nor the likelihood's curvature depend on at θ, in the unconstrained coordinates. */
function idleAt(theta: Float64Array, objective: Objective, large: Solution): Coordinate[] {
  const held = unmatched(large);
  const [matching, fitting] = [objective, large.likelihood.objective].map(
    (each) => iterateAt(each, theta, held)?.hessian,
  );
  return large.likelihood.data.layout.coordinates.filter(({ position: i }) => {
    const usual = Math.max(
      isBounded(objective, i) ? LEAST_BOUNDED_CURVATURE : 0,
      Math.abs(large.maximum.iterate.hessian.diagonal(i)),
    );
    const isBelow = (hessian: typeof matching, share: number): boolean =>
      !!hessian && Math.abs(hessian.diagonal(i)) < share * usual;
    return !held[i] && isBelow(matching, IDLE_SHARE.matching) && (!fitting || isBelow(fitting, IDLE_SHARE.fitting));
  });
}

function irregularityAt(theta: Float64Array, objective: Objective, large: Solution): Irregularity {
  const inside = insidePoint(large.maximum);
  const idle = idleAt(theta, objective, large);
  // A parameter that is idle because it has run to an end spoils the match if it comes back.
  const atEnd = idle.filter(({ position: i }) => objective.evaluate(theta.with(i, inside[i]), 0).value < -UNMATCHED);
  // Only at the bound itself do others lose their effect, as a component's mean does when its weight is 0.
  const travel = stepBetween(objective, inside, theta);
  const onward = new Float64Array(theta.length);
  for (const { position: i } of atEnd)
    onward[i] = isBounded(objective, i) ? STEP_TO_BOUND * Math.sign(travel[i]) : travel[i];
  const idleAtEnd = atEnd.length ? idleAt(afterStep(objective, theta, onward), objective, large) : [];
  const lost = [...new Set([...idle, ...idleAtEnd])].filter((each) => !atEnd.includes(each));
  return { atEnd: atEnd.map(({ name }) => name), lost: lost.map(({ name }) => name) };
}

/** `undefined` if the smaller model is not found within the larger. */
export function nesting(small: Solution, large: Solution): Irregularity | undefined {
  const isByGroup = [small, large].some(({ likelihood }) => isSummed(likelihood.data.model));
  const further = isByGroup ? [] : furtherEffects(small, large);
  const objective = further && (isByGroup ? groupMismatch : mismatch)(small, large);
  if (!further || !objective) return undefined;
  const held = unmatched(large);
  const starts = [
    () => startByName(small, large),
    () => insidePoint(large.maximum),
    ...[0, 1, 2].map((attempt) => () => large.likelihood.search.start(attempt)),
  ];
  for (const start of starts) {
    const ascent = maximise(objective, start(), { held, maxSteps: 150, stop: ({ value }) => value > -EXACT });
    if (!(ascent && ascent.value > -MATCHED)) continue;
    const { atEnd, lost } = irregularityAt(ascent.iterate.theta, objective, large);
    return {
      atEnd: [...further, ...atEnd],
      lost: lost.length || atEnd.length ? lost : ofFurtherEffects(small, large),
    };
  }
  return undefined;
}
