/**
 * The parts of the local canonical parameter φ(θ) = Σ aᵢ(θ) vᵢ. Each kind of term has its own way to reach
 * ∂/∂θ′ E[ℓ(θ); θ′] at the maximum, from which Skovgaard's (1996) covariances follow (Reid and Fraser, 2010).
 */
import {
  add,
  allOf,
  and,
  anyOf,
  derivative,
  div,
  type Expr,
  eq,
  exp,
  hasParameter,
  ifElse,
  isInput,
  isZero,
  log,
  lt,
  mulOrZero,
  not,
  ONE,
  postOrder,
  same,
  stabilise,
  sub,
  substitute,
  sumOf,
  ZERO,
} from "@thetahat/autodiff";
import { builtInDistribution, meanOf } from "../../distributions/index.ts";
import { logOdds, logRest } from "../../distributions/proportions.ts";
import type { Observation, Term } from "../../model/model.ts";
import { logTails, type Response } from "../../model/responses.ts";

/** aᵢ is `amount`, and vᵢ is `factor` times the gradient of `pivot` at the maximum. */
export interface Piece {
  amount: Expr;
  pivot: Expr;
  factor: Expr;
  active: Expr;
  perRow: boolean;
}

/** The first node through which alone a formula sees the outcome and the parameters, as Φ sees (y − μ) / σ. */
function standardisedIn(formula: Expr, y: Expr): Expr | undefined {
  const moves = (node: Expr): boolean => node === y || hasParameter(node);
  const isBypassed = (z: Expr): boolean =>
    postOrder([formula], (node) => node === z || isInput(node)).some((x) => x !== z && isInput(x) && moves(x));
  return postOrder([formula]).find((z) => moves(z) && !isBypassed(z));
}

/** Something that is constant where F(y; θ) is: a standardised outcome, or else the smaller tail, which holds the digits. */
export function pivotOf(observation: Observation, y: Expr): Expr {
  const { applied, truncation } = observation;
  const cdf = truncation || applied.parts ? undefined : applied.distribution.at(applied.args).logcdf(y);
  const z = cdf && standardisedIn(cdf, y);
  // One with a bounded range may be F itself, which rounds to 1 in the upper tail.
  if (z && z !== cdf && z.range.hi - z.range.lo === Infinity) return stabilise(z);
  const [below, above] = logTails(observation, y);
  return stabilise(ifElse(lt(below, -Math.LN2), below, above));
}

/** Fraser, Reid and Wu (1999): aᵢ = ∂ℓ/∂yᵢ, and vᵢ = dyᵢ/dθ with F(yᵢ; θ) held fixed. */
export function pivotalPiece(
  { term, observation, outcome, density }: Response,
  y = observation.response,
  when: Expr = ONE,
): Piece {
  const tail = pivotOf(observation, outcome);
  const [slope, pivot, factor] = substitute(
    [derivative(stabilise(density), outcome), tail, div(-1, derivative(tail, outcome))],
    new Map([[outcome, y]]),
  );
  return { amount: mulOrZero(term.weight, slope), pivot, factor, active: and(term.active, when), perRow: term.perRow };
}

/**
 * As θ′ moves, exact outcomes follow their pivots, and probability crosses each end c of a censored range, where ℓ jumps
 * from log f(c) to log P(range). The rows in that range stand for it, each with 1 / P(range) of it, so that the sum has
 * the right expectation whatever set the limits.
 */
export function censoredPieces(response: Response): Piece[] {
  const { term, observation, outcome, density } = response;
  const { response: y, censoredLeft, censoredRight, interval } = observation;
  const isPoint = interval ? and(interval.when, eq(interval.range.lo, interval.range.hi)) : ZERO;
  const isRange = interval ? and(interval.when, not(isPoint)) : ZERO;
  const endOr = (when: Expr, end: "lo" | "hi"): Expr => (interval ? ifElse(when, interval.range[end], y) : y);
  const ends = (["hi", "lo"] as const).flatMap((side, k): Piece[] => {
    const [when, end] = [anyOf([k ? censoredRight : censoredLeft, isRange]), endOr(isRange, side)];
    if (isZero(when)) return [];
    const pivot = stabilise(logTails(observation, end)[k]);
    const jump = sub(term.value, substitute([density], new Map([[outcome, end]]))[0]);
    const [amount, factor] = [mulOrZero(term.weight, jump), exp(sub(pivot, term.value))].map(stabilise);
    // Nothing crosses an end that has all the probability on one side.
    return [{ amount, pivot, factor, active: allOf([term.active, when, lt(pivot, 0)]), perRow: term.perRow }];
  });
  return [pivotalPiece(response, endOr(isPoint, "lo"), not(anyOf([censoredLeft, censoredRight, isRange]))), ...ends];
}

/** The coefficient of y in the log density of each exponential family of counts. */
const naturalParameters: Record<string, (args: readonly Expr[]) => Expr> = {
  bernoulli: ([p]) => logOdds(p),
  binomial: ([, p]) => logOdds(p),
  poisson: ([mean]) => log(mean),
  geometric: ([p]) => logRest(p),
};

export function naturalParameter({ applied, truncation }: Observation): Expr | undefined {
  const name = Object.keys(naturalParameters).find((known) => applied.distribution === builtInDistribution(known));
  return name && !truncation ? naturalParameters[name](applied.args) : undefined;
}

/** In an exponential family the expectation is the natural parameter times the gradient of the mean. */
export function meanPiece({ term: { weight, active, perRow }, observation }: Response): Piece {
  const amount = stabilise(mulOrZero(weight, naturalParameter(observation) as Expr));
  return { amount, pivot: stabilise(meanOf(observation.applied)), factor: ONE, active, perRow };
}

/**
 * Severini (1999) puts the rows' own scatter for the expectation: aᵢ is a unit's log-likelihood and vᵢ its score.
 * A row's statements are one unit, unless they stand for different numbers of rows. In a Cox model a row's part is
 * its influence on the partial likelihood, which counts what it does to the later risk sets.
 */
export function empiricalPieces(terms: readonly Term[]): Piece[] {
  const units = terms.map(({ frequency }) => terms.filter((term) => same(term.frequency, frequency)));
  return units
    .filter(([first], i) => first === terms[i])
    .map((unit) => {
      const parts = unit.map((term) => ({ ...term, influence: term.cox?.influence() ?? ZERO }));
      const amount = stabilise(
        sumOf(parts.map(({ weight, value, influence }) => add(mulOrZero(weight, value), influence))),
      );
      const pivot = stabilise(
        sumOf(parts.map(({ weight, value, influence }) => ifElse(weight, add(value, div(influence, weight)), 0))),
      );
      return { amount, pivot, factor: ONE, active: ONE, perRow: true };
    });
}
