/** A divergent level's profile from its own rows, with a quadratic in the shared parameters for all other rows. */

import { dot, Jet, SymmetricMatrix } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Dataset } from "../../model/dataset.ts";
import type { Objective, Target } from "../../optimise/objective.ts";
import { sumOfTargets } from "../../optimise/sum-of-targets.ts";
import { type LevelRows, levelRowsOf, ownRows } from "../level-rows.ts";
import { schurComplement } from "../rstar/other-levels.ts";
import type { CutRegion } from "./newton.ts";

/** The search for a limit of `target`, from a maximum `theta` with ℓ's slope and curvature in the parameter at `position`. */
export interface CutProblem {
  region: CutRegion;
  target: Target;
  theta: Float64Array;
  position: number;
  slope: number;
  curvature: number;
}

/** Its θ holds the level and then the shared parameters. */
interface OwnRowsProblem extends CutProblem {
  /** The same point among all parameters, or `undefined` if it is too far out for the quadratic. */
  inWhole(theta: Float64Array): Float64Array | undefined;
}

/** With fewer levels the whole likelihood costs little more. */
const LEAST_LEVELS = 200;
/** In standard errors of the shared parameters. The quadratic's error is a sixth of its cube, times their small skewness. */
const MOST_SHIFT = 0.2;

/** The Hessian at the maximum, and that of the shared parameters once each finite level is at its best. */
function curvaturesOf({ likelihood, maximum }: Solution): { whole: SymmetricMatrix; shared: SymmetricMatrix } {
  const whole = likelihood.objective.evaluate(maximum.theta, 2).hessian;
  return { whole, shared: SymmetricMatrix.from(schurComplement(whole, likelihood.data.layout.lead, maximum.held)) };
}

const knownLevels = new WeakMap<Dataset, LevelRows | undefined>();
const knownCurvatures = new WeakMap<Objective, ReturnType<typeof curvaturesOf>>();

/** `line` is the linear target at the maximum. `undefined` unless it reads just one level of a large factor. */
export function ownRowsProblem(solution: Solution, problem: CutProblem, line: Jet): OwnRowsProblem | undefined {
  const { data, objective } = solution.likelihood;
  const { layout } = data;
  const { lead } = layout;
  const { position: level, region } = problem;
  if (lead < LEAST_LEVELS || level >= lead || region.held.includes(1, lead) || !line.hessian.lead) return undefined;
  if (line.gradient.some((slope, i) => slope !== 0 && i < lead && i !== level)) return undefined;
  const levels = cached(knownLevels, data, () => levelRowsOf(solution.likelihood));
  // A row that reads two levels ties them together.
  if (!levels || levels.inLargest > 1) return undefined;
  const { frame, space } = ownRows(data, levels, [level]);
  const kept = (all: Float64Array): Float64Array => Float64Array.of(all[level], ...all.subarray(lead));
  const [theta, slopes] = [kept(problem.theta), kept(line.gradient)];
  const shiftOf = (at: Float64Array): Float64Array => at.map((x, i) => x - theta[i]);
  const own = solution.likelihood.target(data.model.objective, frame, space);
  const { whole, shared } = cached(knownCurvatures, objective, () => curvaturesOf(solution));
  const rest: Target = (at, order) => {
    const [jet, shift] = [new Jet(space, order), shiftOf(at).subarray(1)];
    const bent = shared.times(shift);
    jet.value = dot(shift, bent) / 2;
    if (order > 0) jet.gradient.set(bent, 1);
    if (order > 1)
      shared.forEach((i, j, entry) => {
        jet.hessian.add(i + 1, j + 1, entry);
      });
    return jet;
  };
  const target: Target = (at, order) => {
    const jet = new Jet(space, order);
    jet.value = line.value + dot(slopes, shiftOf(at));
    if (order > 0) jet.gradient.set(slopes);
    return jet;
  };
  const fitted = own(theta, 2);
  // The objective may weight these rows, as it does for a mid-p limit.
  const weight = whole.diagonal(level) / fitted.hessian.diagonal(0);
  const evaluate = sumOfTargets(space, [
    [own, weight],
    [rest, 1],
  ]);
  return {
    ...problem,
    region: {
      objective: { lower: kept(objective.lower), upper: kept(objective.upper), evaluate },
      held: new Uint8Array(space.size),
      drop: region.drop,
      cut: weight * fitted.value - region.drop,
    },
    target,
    theta,
    position: 0,
    inWhole(at) {
      if (!(-2 * rest(at, 0).value < MOST_SHIFT ** 2)) return undefined;
      const all = problem.theta.with(level, at[0]);
      all.set(at.subarray(1), lead);
      return all;
    },
  };
}
