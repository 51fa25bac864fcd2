/** The smallest problem that gives r* for a function of θ: the whole fit, or the rows of the few levels that it reads. */

import { dot, type Expr } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { LevelBlocks } from "../levels/blocks.ts";
import { type OtherLevels, otherLevelsOf, schurComplement } from "../levels/other-levels.ts";
import { ownLevelsFor } from "../levels/own-levels.ts";
import { type Adjustment, adjustmentFrom, type TangentModel } from "./adjustment.ts";
import { type Canonical, canonicalOf } from "./canonical.ts";

/** A maximum, and the adjustment along any profile from it. */
export interface Problem {
  solution: Solution;
  adjustment: Adjustment;
}

/** With the Jacobian of φ in the shared parameters' shift. */
type TangentLevels = OtherLevels & { jacobian: number[][] };

const known = new WeakMap<TangentModel, TangentLevels>();

const othersOf = (solution: Solution, blocks: LevelBlocks, tangent: TangentModel): TangentLevels =>
  cached(known, tangent, () => ({
    ...otherLevelsOf(solution, blocks, tangent),
    jacobian: schurComplement(tangent.atMaximum.jacobian, blocks, solution.maximum.held),
  }));

function ownProblem(expr: Expr, whole: Solution, tangent: TangentModel): Problem | undefined {
  if (tangent.form === "recursive") return undefined;
  const own = ownLevelsFor(expr, whole, (_, blocks) => othersOf(whole, blocks, tangent));
  const others = own && known.get(tangent);
  if (!others) return undefined;
  const { solution, shiftOf, restOf, logRest } = own;
  const { theta, iterate, factor } = solution.maximum;
  const ownCanonical = canonicalOf(whole.likelihood, tangent.form, solution.likelihood.at(theta).inputs);
  if (!ownCanonical) return undefined;
  const jacobian = restOf(others.jacobian, tangent.atMaximum.jacobian, ownCanonical(theta).jacobian);
  const count = theta.length - jacobian.length;
  const canonical: Canonical = (at) => {
    const [jet, shift] = [ownCanonical(at), shiftOf(at)];
    jacobian.forEach((row, i) => {
      jet.gradient[count + i] += dot(shift, row);
      for (let j = 0; j < row.length; j++) jet.jacobian.add(count + i, count + j, row[j]);
    });
    return jet;
  };
  const adjustment = adjustmentFrom({ canonical, atMaximum: canonical(theta), iterate }, factor, logRest);
  return adjustment && { solution, adjustment };
}

export const problemFor = (expr: Expr, solution: Solution, tangent: TangentModel): Problem =>
  ownProblem(expr, solution, tangent) ?? { solution, adjustment: tangent.adjustment };
