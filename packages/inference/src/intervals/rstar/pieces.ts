/**
 * The parts of the local canonical parameter φ(θ) = Σ aᵢ(θ) vᵢ. For Fraser, Reid and Wu (1999), aᵢ = ∂ℓ/∂yᵢ and
 * vᵢ = dyᵢ/dθ at the maximum with F(yᵢ; θ) held fixed. For Severini (1999), aᵢ is a unit's log-likelihood and vᵢ its score.
 */
import {
  derivative,
  div,
  type Expr,
  hasParameter,
  ifElse,
  isInput,
  isZero,
  log,
  lt,
  mulOrZero,
  ONE,
  postOrder,
  same,
  stabilise,
  sub,
  substitute,
  sumOf,
} from "@thetahat/autodiff";
import { builtInDistribution } from "../../distributions/index.ts";
import type { Model, Observation, Term } from "../../model/model.ts";
import { logTails, responsesOf } from "../../model/responses.ts";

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

export function pivotalPieces(model: Model): Piece[] {
  return responsesOf(model).ordered.map(({ term: { weight, active, perRow }, observation, outcome, density }) => {
    const tail = pivotOf(observation, outcome);
    const [slope, pivot, factor] = substitute(
      [derivative(stabilise(density), outcome), tail, div(-1, derivative(tail, outcome))],
      new Map([[outcome, observation.response]]),
    );
    return { amount: mulOrZero(weight, slope), pivot, factor, active, perRow };
  });
}

/** Severini's piece for a unit whose log-likelihood is the weighted sum of these values. */
function unitPiece(parts: readonly Pick<Term, "weight" | "value">[], perRow: boolean): Piece {
  const amount = stabilise(sumOf(parts.map(({ weight, value }) => mulOrZero(weight, value))));
  const pivot = stabilise(sumOf(parts.map(({ weight, value }) => ifElse(weight, value, 0))));
  return { amount, pivot, factor: ONE, active: ONE, perRow };
}

/** A row's statements are one unit, unless they stand for different numbers of rows. */
export function rowPieces({ terms }: Pick<Model, "terms">): Piece[] {
  const varying = terms.filter(({ value }) => hasParameter(value));
  const units = varying.map(({ frequency }) => varying.filter((term) => same(term.frequency, frequency)));
  return units.filter(([first], i) => first === varying[i]).map((unit) => unitPiece(unit, true));
}

/** A binomial row as its successes and failures, or a Poisson row as its events: how many there are, and the chance of each. */
export function eventsIn({ observation }: Term): { count: Expr; chance: Expr }[] | undefined {
  if (!observation) return undefined;
  const { response: y, applied, censoredLeft, censoredRight, interval, truncation } = observation;
  if (interval || truncation || !isZero(censoredLeft) || !isZero(censoredRight)) return undefined;
  const [first, p] = applied.args;
  if (applied.distribution === builtInDistribution("poisson")) return [{ count: y, chance: first }];
  if (applied.distribution !== builtInDistribution("binomial")) return undefined;
  return [
    { count: y, chance: p },
    { count: sub(first, y), chance: sub(1, p) },
  ];
}

/** Severini's form with each trial or event as a unit. An empty stretch of a Poisson process adds nothing in the limit. */
export function eventPieces({ terms }: Model): Piece[] {
  const divided = terms.flatMap((term) =>
    (eventsIn(term) ?? []).map(({ count, chance }) =>
      unitPiece([{ weight: mulOrZero(term.weight, count), value: log(chance) }], term.perRow),
    ),
  );
  return [...divided, ...rowPieces({ terms: terms.filter((term) => !eventsIn(term)) })];
}
