/** A maximum on a boundary, or at infinity, is an ordinary one of the parameters that remain. */
import type { Expr } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Coordinate } from "../../model/parameter-layout.ts";
import { type Boundary, type Flatness, heldFor, type Maximum } from "../../optimise/diagnose/maximum.ts";
import { meanCoefficients } from "../few-groups/roles.ts";
import { hasCertainRows } from "./extreme.ts";

/** The maximum of the model in which every held parameter is a constant. A profile keeps an aliased parameter so. */
export function withHeldFixed(maximum: Maximum): Maximum {
  const flats: Flatness[] = maximum.held.includes(1)
    ? [{ cause: "aliased", directions: [Float64Array.from(maximum.held)] }]
    : [];
  return { ...maximum, boundaries: [], flats };
}

/** The boundaries that the data set and the parameter's own range does not, as a uniform's end must clear every outcome. */
function supportEnds({ likelihood, maximum }: Solution): Boundary[] {
  return maximum.boundaries.filter(({ position, bound }) => {
    const { lower, upper } = likelihood.objective;
    const { range } = (likelihood.data.layout.coordinates.find((each) => each.position === position) as Coordinate)
      .parameter;
    return (bound === lower[position] && bound > range.lo) || (bound === upper[position] && bound < range.hi);
  });
}

export interface Held {
  /** The maximum with them fixed, or the fit's own where that would be no ordinary one. */
  maximum: Maximum;
  /** The parameters that are on a boundary or divergent. */
  positions: number[];
  ends: Boundary[];
}

const known = new WeakMap<Maximum, Held>();

export const heldIn = (solution: Solution): Held =>
  cached(known, solution.maximum, () => {
    const { maximum } = solution;
    const divergent = heldFor(maximum, (cause) => cause === "divergent");
    const positions = [
      ...maximum.boundaries.map(({ position }) => position),
      ...[...divergent.keys()].filter((i) => divergent[i]),
    ];
    const ends = supportEnds(solution);
    const isSmooth =
      !maximum.smoothed && maximum.flats.every(({ cause }) => cause === "aliased" || cause === "divergent");
    return {
      maximum: positions.length && isSmooth && !ends.length ? withHeldFixed(maximum) : maximum,
      positions,
      ends,
    };
  });

export const slopesAt = (expr: Expr, { likelihood, maximum }: Solution): Float64Array =>
  likelihood.target(expr)(maximum.theta, 1).gradient;

/** Whether the rows that read a parameter read no other. */
export function isIsolated(position: number, { maximum }: Solution): boolean {
  const { hessian } = maximum.iterate.jet;
  for (let i = position < hessian.lead ? hessian.lead : 0; i < hessian.size; i++)
    if (i !== position && hessian.get(position, i) !== 0) return false;
  return true;
}

const returning = new WeakMap<Maximum, boolean>();

/**
 * Whether a held parameter may leave its end at another quantity's limit, as a dispersion does once the mean fits less well.
 * One that only keeps some rows certain has no reason to.
 */
export const mayComeBack = (solution: Solution): boolean =>
  cached(returning, solution.maximum, () => {
    const { positions } = heldIn(solution);
    if (!positions.length) return false;
    const { model, layout } = solution.likelihood.data;
    const [held, bounded] = [new Set(positions), new Set(solution.maximum.boundaries.map(({ position }) => position))];
    const keepsCertain = ({ position, parameter }: Coordinate): boolean =>
      isIsolated(position, solution) || (!bounded.has(position) && meanCoefficients(model).has(parameter));
    return (
      !hasCertainRows(solution) || !layout.coordinates.filter((each) => held.has(each.position)).every(keepsCertain)
    );
  });
