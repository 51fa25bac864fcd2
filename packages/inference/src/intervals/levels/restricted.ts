/** A solution in some of the parameters, which keeps what is unusual about them: a boundary, divergence or aliasing. */
import { type Expr, type Frame, Jet, lazy } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { observedCovariance } from "../../likelihood/covariance/covariance.ts";
import type { Likelihood } from "../../likelihood/likelihood.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { type Boundary, type Flatness, insidePoint, type Maximum } from "../../optimise/diagnose/maximum.ts";
import { informationFactor, iterateAt, type Objective, type Target } from "../../optimise/objective.ts";
import type { SearchPlan } from "../../optimise/search.ts";

export const entriesAt = (whole: ArrayLike<number>, positions: readonly number[]): Float64Array =>
  Float64Array.from(positions, (position) => whole[position]);

export function withEntries(whole: Float64Array, positions: readonly number[], part: Float64Array): Float64Array {
  const result = whole.slice();
  for (const [k, position] of positions.entries()) result[position] = part[k];
  return result;
}

/** The estimates, with those on a boundary moved inside, and from where the approach to infinity began if any is divergent. */
export function awayFromEnds(maximum: Maximum): Float64Array {
  const start = maximum.flats.find((flat) => flat.approach)?.approach?.[0].theta;
  return insidePoint(maximum).map((x, i) => (start && x === maximum.theta[i] ? start[i] : x));
}

/** A function of some entries of θ, with the others as they are in `theta`. */
export const restrictedTarget =
  (target: Target, theta: Float64Array, positions: readonly number[]): Target =>
  (part, order) => {
    const whole = target(withEntries(theta, positions, part), order);
    const jet = Object.assign(new Jet({ size: part.length, lead: 0 }, order), { value: whole.value });
    if (order > 0) jet.gradient.set(entriesAt(whole.gradient, positions));
    for (let i = 0; order > 1 && i < part.length; i++)
      for (let j = 0; j <= i; j++) jet.hessian.add(i, j, whole.hessian.get(positions[i], positions[j]));
    return jet;
  };

/** The likelihood in the parameters that are kept. */
export interface Restriction extends Pick<Likelihood, "at" | "target"> {
  positions: readonly number[];
  evaluate: Target;
  frame: Frame;
  /** What becomes of a point of the whole θ that is not the maximum, such as a start. */
  place(whole: Float64Array): Float64Array;
}

/** By position, since each of many levels asks. */
const knownBoundaries = new WeakMap<Maximum, Map<number, Boundary>>();

function restrictedMaximum(
  whole: Maximum,
  objective: Objective,
  { positions, place }: Restriction,
): Maximum | undefined {
  const [theta, held] = [entriesAt(whole.theta, positions), Uint8Array.from(entriesAt(whole.held, positions))];
  const iterate = iterateAt(objective, theta, held);
  if (!iterate) return undefined;
  const onBounds = cached(knownBoundaries, whole, () => new Map(whole.boundaries.map((each) => [each.position, each])));
  const boundaries = positions.flatMap((from, position) =>
    onBounds.has(from) ? { ...(onBounds.get(from) as Boundary), position } : [],
  );
  const flats = whole.flats.flatMap((flat): Flatness[] => {
    const { cause, elsewhere } = flat;
    const directions = flat.directions.map((direction) => entriesAt(direction, positions));
    if (!directions.some((direction) => direction.some((x, i) => x && held[i]))) return [];
    const approach = lazy(() =>
      flat.approach
        ?.map((point) => place(point.theta))
        .map((at) => ({ theta: at, value: objective.evaluate(at, 0).value })),
    );
    return [
      {
        cause,
        directions,
        elsewhere: elsewhere && { ...elsewhere, theta: place(elsewhere.theta) },
        get approach(): Flatness["approach"] {
          return approach();
        },
      },
    ];
  });
  const factor = informationFactor(iterate, held);
  return { converged: true, theta, value: iterate.value, iterate, held, factor, boundaries, flats };
}

const starts = new WeakMap<SearchPlan, Float64Array>();

/** `undefined` if a derivative is not finite at the estimates. */
export function restrictedSolution(solution: Solution, restriction: Restriction): Solution | undefined {
  const { positions, evaluate, frame, at, target, place } = restriction;
  const whole = solution.likelihood;
  const { data, search } = whole;
  const [lower, upper] = [whole.objective.lower, whole.objective.upper].map((ends) => entriesAt(ends, positions));
  const objective = { lower, upper, evaluate };
  const maximum = restrictedMaximum(solution.maximum, objective, restriction);
  if (!maximum) return undefined;
  const coordinates = lazy(() =>
    data.layout.coordinates.flatMap((each) => {
      const position = positions.indexOf(each.position);
      return position < 0 ? [] : { ...each, position };
    }),
  );
  const positionOf = (parameter: Expr): number => positions.indexOf(data.layout.positionOf(parameter));
  const layout = Object.create({ size: positions.length, lead: 0, positionOf }, { coordinates: { get: coordinates } });
  const likelihood: Likelihood = {
    ...whole,
    objective,
    at,
    target,
    data: Object.create(data, { layout: { value: layout }, frame: { value: frame } }),
    search: {
      ...search,
      start: () => place(cached(starts, search, () => search.start(0))),
      projected: search.projected && Uint8Array.from(entriesAt(search.projected, positions)),
    },
  };
  const observed = observedCovariance(objective, maximum);
  return { ...solution, likelihood, maximum, observed, covariance: observed };
}

/** The same rows. The parameters that are left out are at their estimates, in all but an `evaluate` of the caller's own. */
export function withParameters(solution: Solution, positions: number[], evaluate?: Target): Solution | undefined {
  const { likelihood, maximum } = solution;
  const restrict = (target: Target): Target => restrictedTarget(target, maximum.theta, positions);
  return restrictedSolution(solution, {
    positions,
    evaluate: evaluate ?? restrict(likelihood.objective.evaluate),
    frame: likelihood.data.frame,
    at: (theta, rows) => likelihood.at(withEntries(maximum.theta, positions, theta), rows),
    target: (expr, rows) => restrict(likelihood.target(expr, rows)),
    place: (whole) => entriesAt(whole, positions),
  });
}
