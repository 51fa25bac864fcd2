/** Newton's method on ∇ℓ = λ∇g together with one more equation: g = value, or ℓ = cut. */
import { dot } from "@thetahat/autodiff";
import { afterStep, isBounded, roundingFloor, type Target, valueNoise } from "../../optimise/objective.ts";
import { predictedGain } from "../../optimise/steps.ts";
import { type ProfilePoint, profilePointAt } from "./profile-point.ts";
import type { Extreme, Region } from "./region.ts";

/** Where the likelihood is regular it takes 3 to 5, and each caller has a slower method that is safer. */
const MAX_STEPS = 15;
/** After this many steps, the distance to the solution has to fall. */
const PATIENCE = 3;
/** The squared length of the last step to a limit. The error that it leaves is of that order. */
const LIMIT_TOLERANCE = 1e-7;
/** The relative change in λ that is allowed in that step. With far too large a λ, every step is short. */
const MULTIPLIER_TOLERANCE = 0.05;
/** A parameter that tends to its bound gains ever less, but its steps in the log stay longer than this. */
const STEP_TO_BOUND = 0.5;
/** A distance is rounding error within this multiple of its floor, or if it is this short and has stopped falling fast. */
const ROUNDING_MARGIN = 16;
const ROUNDING_DISTANCE = 1e-9;

/** What Newton's method needs of a region. */
export type CutRegion = Pick<Region, "objective" | "held" | "cut" | "drop">;

interface Equation {
  /** The change in g that solves it in the quadratic model. */
  change(point: ProfilePoint): number;
  /** To the solution, in squared standard errors. NaN if the model points away from it. */
  distance(point: ProfilePoint, change: number): number;
  isSolved(point: ProfilePoint, distance: number, before: number): boolean;
  accepts?(next: ProfilePoint, from: ProfilePoint): boolean;
}

const stepFrom = ({ correction, tangent }: ProfilePoint, change: number): Float64Array =>
  correction.map((x, i) => x + change * tangent[i]);

function solve(region: CutRegion, target: Target, start: ProfilePoint, equation: Equation): ProfilePoint | undefined {
  for (let steps = 1, point = start, before = Infinity; ; steps++) {
    const change = equation.change(point);
    const distance = equation.distance(point, change);
    if (equation.isSolved(point, distance, before)) return point;
    if (steps === MAX_STEPS || !(distance < (steps > PATIENCE ? before : Infinity))) return undefined;
    const theta = afterStep(region.objective, point.iterate.theta, stepFrom(point, change));
    const next = profilePointAt(region, target, theta, point.multiplierAfter(change));
    if (!next || equation.accepts?.(next, point) === false) return undefined;
    [point, before] = [next, distance];
  }
}

/** The constrained maximum at g = value, to within `tolerance` squared standard errors. `unit` is that of g. */
export function newtonToValue(
  region: Region,
  target: Target,
  start: ProfilePoint,
  goal: { value: number; unit: number; tolerance: number },
): ProfilePoint | undefined {
  return solve(region, target, start, {
    change: ({ value }) => goal.value - value,
    distance: ({ error }, change) => error + (change / goal.unit) ** 2,
    isSolved: (point, distance, before) =>
      point !== start &&
      !point.correction.some((step, i) => Math.abs(step) > STEP_TO_BOUND && isBounded(region.objective, i)) &&
      (distance <= goal.tolerance + ROUNDING_MARGIN * roundingFloor(point.iterate) ||
        (distance < ROUNDING_DISTANCE && distance > before / 4)),
    // If g now falls where it rose, the step has passed a turning point, to another point with the same value.
    accepts: (next, from) => dot(from.tangent, next.gradient) > 0,
  });
}

/** The limit of g on one side, where ℓ = cut (Venzon and Moolgavkar, 1988), from the maximum or from near the limit. */
export function newtonToCut(
  region: CutRegion,
  target: Target,
  side: number,
  start?: ProfilePoint,
): Extreme | undefined {
  const { objective, cut, drop } = region;
  const changeAt = ({ iterate, correction, tangent }: ProfilePoint): number => {
    const bent = iterate.hessian.times(tangent);
    const slack = iterate.value + predictedGain(iterate, correction) - cut;
    const slope = dot(tangent, iterate.gradient) + dot(correction, bent);
    const discriminant = slope * slope - 2 * dot(tangent, bent) * slack;
    return discriminant > 0 ? (2 * slack) / (side * Math.sqrt(discriminant) - slope) : -slack / slope;
  };
  const equation: Equation = {
    change: changeAt,
    distance({ iterate, correction, multiplierAfter }, change) {
      const multiplier = multiplierAfter(change);
      if (!(side * multiplier < 0)) return Number.NaN;
      return Math.abs(dot(correction, iterate.hessian.times(correction))) + (change * multiplier) ** 2 / drop;
    },
    isSolved: (point, distance) =>
      distance < LIMIT_TOLERANCE * Math.min(1, drop) + valueNoise(point.iterate) ** 2 &&
      Math.abs(1 - point.multiplier / point.multiplierAfter(changeAt(point))) < MULTIPLIER_TOLERANCE,
  };
  const point = start && solve(region, target, start, equation);
  if (!point) return undefined;
  const step = stepFrom(point, changeAt(point));
  const value = point.value + dot(step, point.gradient) + 0.5 * dot(step, point.hessian.times(step));
  return { value, theta: afterStep(objective, point.iterate.theta, step) };
}
