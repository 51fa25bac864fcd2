import type { Cholesky } from "@thetahat/autodiff";
import type { Ascent } from "../maximise.ts";
import type { Objective } from "../objective.ts";

/** A parameter whose estimate is an end of its range. */
export interface Boundary {
  position: number;
  bound: number;
  /** A value inside the range at which the objective is only a little lower. */
  inside: number;
}

/** Directions in which the maximum has no curvature, and why. */
export interface Flatness {
  /**
   * `divergent`: the objective rises towards a limit at infinity. `aliased`: it is constant along a ridge.
   * `unbounded`: it rises without limit. `degenerate`: the maximum is unique, but has no second derivative to measure it by.
   */
  cause: "divergent" | "aliased" | "unbounded" | "degenerate";
  /** Changes of θ, of a natural size, along those directions. */
  directions: Float64Array[];
  /** Set if the directions are straight lines, known from the design: the parameters that are held for them. */
  pinned?: readonly number[];
  /** The best fit at another place along those directions, if there is one. */
  elsewhere?: Ascent;
  /** For a divergence, the points by which the ascent came, the lowest first. */
  approach?: Ascent["path"];
}

/** Where an ascent ended, and what kind of place that is. */
export interface Maximum extends Pick<Ascent, "theta" | "value" | "iterate"> {
  /** If not, nothing here is an answer. */
  converged: boolean;
  /** The parameters on a boundary, and one for each flat direction. */
  held: Uint8Array;
  /** Of minus the Hessian in the unconstrained coordinates, without the held parameters. */
  factor: Cholesky;
  boundaries: Boundary[];
  flats: Flatness[];
  /** Set where kinks meet at the maximum: the objective with them smoothed. `iterate` and `factor` are then of that. */
  smoothed?: (width: number) => Objective;
  /** For a search that failed: it ran out of steps, no step gained, or some parameter acts only by jumps. */
  failure?: "exhausted" | "stalled" | "stepwise" | "not-invertible";
}

/** A Cholesky pivot below this share of its diagonal entry is taken for 0. */
export const PIVOT = {
  general: 1e-13, // Rounding error alone, since a nonlinear model may truly be ill-conditioned.
  linear: 1e-10, // Linear predictors have been orthogonalised, so a small pivot means aliasing.
  earlier: 1e-11, // Short of the maximum, what is left of the gradient adds to the error.
};

/** A log-likelihood this near 0 gives every outcome probability 1. */
export const CERTAIN = 1e-6;

/** The positions of the parameters that are not held. */
export const freePositions = (held: Uint8Array): number[] => [...held.keys()].filter((i) => !held[i]);

export const isOrdinary = ({ converged, boundaries, flats }: Maximum): boolean =>
  converged && !boundaries.length && !flats.length;

/** Whether it is a single finite point inside the ranges, with or without curvature. */
export const isIsolated = ({ converged, boundaries, flats }: Maximum): boolean =>
  converged && !boundaries.length && flats.every(({ cause }) => cause === "degenerate");

export const hasFlatness = ({ flats }: Maximum, cause: Flatness["cause"]): boolean =>
  flats.some((flat) => flat.cause === cause);

export const withHeld = (held: Uint8Array, positions: readonly number[]): Uint8Array => {
  const more = held.slice();
  for (const position of positions) more[position] = 1;
  return more;
};

/** Numbers in (0.5, 1) with no simple relation between them, so that no contrast cancels a displacement by chance. */
export const incommensurate = (i: number): number =>
  0.5 + 0.5 * (((i + 1) ** 2 * 0.6180339887498949 + i * Math.SQRT2) % 1);

/** Marks one parameter for each flat direction whose cause passes the test. */
export function heldFor(
  { held, flats }: Maximum,
  test: (cause: Flatness["cause"], flat: Flatness) => boolean,
): Uint8Array {
  const moved = ({ directions }: Flatness): number[] =>
    [...held.keys()].filter((i) => held[i] && directions.some((direction) => direction[i] !== 0));
  const positions = flats.flatMap((flat) => (test(flat.cause, flat) ? (flat.pinned ?? moved(flat)) : []));
  return withHeld(new Uint8Array(held.length), positions);
}

/** The likelihood is constant along their directions, so holding them loses nothing. */
export const redundantParameters = (maximum: Maximum): Uint8Array => heldFor(maximum, (cause) => cause === "aliased");

/** The maximum with every parameter that is on a boundary moved a little inside, unequally, so that no contrast cancels. */
export function insidePoint(maximum: Maximum, share = 1, pattern = 0): Float64Array {
  const theta = maximum.theta.slice();
  maximum.boundaries.forEach(({ position, bound, inside }, k) => {
    theta[position] = bound + share * (k ? incommensurate(k + pattern) : 1) * (inside - bound);
  });
  return theta;
}
