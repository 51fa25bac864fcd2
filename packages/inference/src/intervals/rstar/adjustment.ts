import { Cholesky, dot, lazy } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Maximum } from "../../optimise/diagnose/maximum.ts";
import { informationFactor, iterateAt } from "../../optimise/objective.ts";
import { logJacobian, type ProfilePoint } from "../profile/profile-point.ts";
import { canonicalOf } from "./canonical.ts";
import { type Form, formsOf } from "./form.ts";

/** q at a constrained maximum. It has the sign of r wherever r* exists. */
export type Adjustment = (point: ProfilePoint) => number;

/** Below this share of the information in some direction, the rows' scores are only rounding there. */
const LEAST_SCATTER = 1e-8;
/** A squared last step, per row, that changes the Hessian in its seventh digit. */
const STALE_STEP = 1e-14;

/**
 * q = |φ̂ − φ̃, φ̃_λ| / |φ̂_θ| · √(|ĵ| / |j̃_λλ|), where λ spans the surface g = constant. No λ is needed: the first
 * determinant is that of φ̃_θ bordered by φ̂ − φ̃ and ∇g, over −‖∇g‖, and |j̃_λλ| is that of the Lagrangian.
 */
function build(solution: Solution, form: Form): Adjustment | { why: string } {
  const { likelihood, maximum } = solution;
  const { theta, held } = maximum;
  // The search's last Hessian is from one step before the maximum, and changes by about that step over √n.
  const lastStep = maximum.factor.forward(maximum.iterate.gradient);
  const isStale = dot(lastStep, lastStep) > STALE_STEP * likelihood.data.frame.rows;
  const iterate = (isStale && iterateAt(likelihood.objective, theta, held)) || maximum.iterate;
  const information = informationFactor(iterate, held);
  const logInformation = information.logDeterminant() - 2 * logJacobian(iterate.jacobian);
  const scales = iterate.jacobian.map((slope, i) => slope && slope / Math.sqrt(-iterate.hessian.diagonal(i)));
  const canonical = canonicalOf(likelihood, form, likelihood.at(theta).inputs);
  if (!canonical) return { why: "the outcomes that a row might have had cannot be summed over" };
  const atMaximum = canonical(theta);
  if (form.includes("empirical")) {
    const { pivots } = new Cholesky(atMaximum.jacobian.lower, { omit: held });
    const why = "it is measured by how the rows scatter, and some parameter rests on rows that are fitted exactly";
    if (iterate.jacobian.some((slope, i) => slope && !(pivots[i] * slope ** 2 > LEAST_SCATTER * information.pivots[i])))
      return { why };
  }
  const volume = atMaximum.jacobian.determinant(scales);
  if (!Number.isFinite(volume.log + logInformation))
    return { why: "the likelihood lacks the derivatives in the data that it is made from" };
  return (point) => {
    const { iterate: here, gradient } = point;
    const jet = canonical(here.theta);
    const bordered = jet.jacobian.determinant(scales, {
      column: atMaximum.gradient.map((x, i) => x - jet.gradient[i]),
      row: gradient.map((slope, i) => slope / here.jacobian[i]),
    });
    const logSize = bordered.log - volume.log + (logInformation - point.logCurvature()) / 2;
    return -bordered.sign * volume.sign * Math.exp(logSize);
  };
}

const known = new WeakMap<Maximum, (() => Adjustment | { why: string })[]>();

/** Each of the fit's forms in turn, built when it is first asked for. It then serves every quantity of the fit. */
export const adjustmentsOf = (solution: Solution): (() => Adjustment | { why: string })[] =>
  cached(known, solution.maximum, () => {
    const forms = formsOf(solution);
    return "why" in forms ? [() => forms] : forms.map((form) => lazy(() => build(solution, form)));
  });
