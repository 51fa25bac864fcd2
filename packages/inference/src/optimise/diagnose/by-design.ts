/** The maximum of a model whose design shows aliasing or separation. */

import { dot } from "@thetahat/autodiff";
import { type Ascent, maximise } from "../maximise.ts";
import { afterStep, type Objective, valueNoise } from "../objective.ts";
import { CERTAIN, type Flatness, freePositions, incommensurate, isOrdinary, type Maximum } from "./maximum.ts";
import type { Design, NullSpace, Recession } from "./recession.ts";

/** The directions are exact but for rounding, so at this many standard errors they show any function that moves at all. */
const DIRECTION_SIZE = 1e3;
/** A second fit along them is as high as the first to within this, as two ascents to one supremum are. */
const LEVEL = 1e-6;
/** An ascent that has less than this to gain is at its supremum, to the digits that are printed. */
const NO_GAIN = 1e-10;
/** How far on that fit is, as a share of the way that the ascent came. The furthest may overflow. */
const ONWARD_SHARES = [0.5, 0.05];

/** Each coefficient's standard error with the others known, were every row as informative as those that are not separated. */
function naturalSteps(
  { iterate, held }: Maximum,
  { aliased, separated }: Recession,
  fixed: Uint8Array,
): (i: number) => number {
  const { gram } = separated?.space ?? aliased;
  const free = freePositions(held).filter((i) => !fixed[i]);
  const weight = free.reduce((sum, i) => sum - iterate.hessian.diagonal(i) / gram.diagonal(i), 0) / free.length;
  return (i) => (aliased.gram.diagonal(i) * (weight > 0 ? weight : 1) || 1) ** -0.5;
}

/** Where the design accounts for every parameter and shows no separation, what probes take for anything else is only a lack of curvature. */
const asDegenerate = ({ directions }: Flatness): Flatness => ({ cause: "degenerate", directions });

/** The change in the coefficients since a point of the ascent's path. */
const changeSince = (step: number, { iterate, path }: Ascent, fixed: Uint8Array): Float64Array =>
  iterate.theta.map((x, i) => (fixed[i] ? 0 : x - path[step].theta[i]));

/**
 * Holds one parameter for each direction of recession, and leaves the others to `examineRest`. It returns a point instead
 * if one turns out higher, and `undefined` if the design explains nothing.
 */
export function maximumByDesign(
  objective: Objective,
  first: Ascent,
  design: Design,
  examineRest: (ascent: Ascent, held: Uint8Array, ordinaryOnly: boolean) => Maximum,
): Maximum | Float64Array | undefined {
  const { path } = first;
  const { fixed } = design.margins;
  // The last steps may have overshot so far that the predictors are lost in rounding.
  const { theta } = path.find(({ value }) => value > path[path.length - 1].value - NO_GAIN) ?? first;
  const restOf = ({ aliased, separated }: Recession, ordinaryOnly = false): Maximum | undefined => {
    const held = (separated?.space ?? aliased).held.map((flag, i) => flag - fixed[i]);
    const ascent = maximise(objective, theta, { held });
    return ascent && examineRest({ ...ascent, path: [...path, ...ascent.path] }, held, ordinaryOnly);
  };
  const isTrivial = ({ aliased, separated }: Recession): boolean => !separated && !aliased.pinned.length;

  // If the rest has an ordinary maximum, no more is separated than the last step shows.
  const lastStep = changeSince(Math.max(0, path.length - 2), first, fixed);
  const shown = design.recessionAlong(lastStep);
  const plain = isTrivial(shown) ? undefined : restOf(shown, true);
  if (plain && isOrdinary(plain)) return withRecession(objective, first, plain, shown, fixed);

  const recession = design.recession(lastStep);
  const isComplete = !recession?.separated && !fixed.includes(1);
  const rest = recession && (isComplete || !isTrivial(recession)) ? restOf(recession) : undefined;
  if (!recession || !rest?.converged) return undefined;
  return withRecession(
    objective,
    first,
    isComplete ? { ...rest, flats: rest.flats.map(asDegenerate) } : rest,
    recession,
    fixed,
  );
}

/** Adds the flat directions of the design to those of the rest. */
function withRecession(
  objective: Objective,
  first: Ascent,
  rest: Maximum,
  recession: Recession,
  fixed: Uint8Array,
): Maximum | Float64Array | undefined {
  const { aliased, separated } = recession;
  const step = naturalSteps(rest, recession, fixed);
  const along = (space: NullSpace, size: number, k = 0): Float64Array =>
    space.direction((i) => size * step(i) * incommensurate(2 * i + k) ** 4);
  const spanOf = (space: NullSpace): Float64Array[] => [0, 1].map((k) => along(space, DIRECTION_SIZE, k));
  const refit = (start: Float64Array, direction: Float64Array, share = 1): Ascent | undefined =>
    maximise(objective, afterStep(objective, start, direction, share), { held: rest.held });
  const flats = [...rest.flats];
  const { pinned } = aliased;
  if (pinned.length)
    flats.unshift({
      cause: "aliased",
      directions: spanOf(aliased),
      pinned,
      elsewhere: refit(rest.theta, along(aliased, 1)),
    });
  if (!separated) return { ...rest, flats };

  // A scale or a shape may diverge as well. If every outcome is certain, nothing is left to determine one.
  const others = flats.filter((flat) => flat.cause === "divergent" || (!flat.pinned && Math.abs(rest.value) < CERTAIN));
  const { direction, space } = separated;
  const pull = aliased.gram.times(direction);
  const travel = Math.abs(dot(changeSince(0, first, fixed), pull) / dot(direction, pull)) || 1;
  let elsewhere: Ascent | undefined;
  for (const share of ONWARD_SHARES)
    elsewhere ??= refit(others[0]?.elsewhere?.theta ?? rest.theta, direction, share * travel);
  if (!elsewhere) return undefined;
  if (elsewhere.value > rest.value + LEVEL + valueNoise(rest.iterate)) return elsewhere.theta;
  const directions = [...spanOf(space), ...others.flatMap((flat) => flat.directions)];
  const divergent: Flatness = { cause: "divergent", directions, elsewhere, approach: first.path };
  return { ...rest, flats: [...flats.filter((flat) => !others.includes(flat)), divergent] };
}
