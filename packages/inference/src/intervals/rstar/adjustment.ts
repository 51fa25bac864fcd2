import { Cholesky, dot } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Maximum } from "../../optimise/diagnose/maximum.ts";
import { type Iterate, informationFactor, iterateAt } from "../../optimise/objective.ts";
import { logJacobian, type ProfilePoint } from "../profile/profile-point.ts";
import { type Canonical, canonicalOf } from "./canonical.ts";
import type { DirectedJet } from "./directed-sum.ts";
import { type Form, formsOf } from "./form.ts";

/** What r* is made from at a constrained maximum. */
export interface Factors {
  /** It has the sign of r wherever r* exists. */
  q: number;
  /** The factor of q that is due to the other parameters. The modified profile likelihood is the profile's divided by it. */
  nuisance(): number;
}

/** `origin` is the profile's point at the maximum. */
export type Adjustment = (point: ProfilePoint, origin: ProfilePoint) => Factors;

/** A fit's φ, with the derivatives of it and of the likelihood at the maximum. */
export interface TangentModel {
  form: Form;
  canonical: Canonical;
  atMaximum: DirectedJet;
  iterate: Iterate;
  adjustment: Adjustment;
}

/** Below this share of the information in some direction, the rows' scores are only rounding there. */
const LEAST_SCATTER = 1e-8;
/** A squared last step, per row, that changes the Hessian in its seventh digit. */
const STALE_STEP = 1e-14;

/**
 * q = |φ̂ − φ̃, φ̃_λ| / |φ̂_θ| · √(|ĵ| / |j̃_λλ|), where λ spans the surface g = constant. No λ is needed: the first
 * determinant is that of φ̃_θ bordered by φ̂ − φ̃ and ∇g, over −‖∇g‖, and |j̃_λλ| is that of the Lagrangian.
 * `logRest` is the log of the factor from any parameters that θ leaves out.
 */
export function adjustmentFrom(
  { canonical, atMaximum, iterate }: Pick<TangentModel, "canonical" | "atMaximum" | "iterate">,
  information: Cholesky,
  logRest: (theta: Float64Array) => number = () => 0,
): Adjustment | undefined {
  const logInformation = information.relativeLogDeterminant() - 2 * logJacobian(iterate.jacobian);
  const scales = iterate.jacobian.map((slope, i) => slope && slope / Math.sqrt(-iterate.hessian.diagonal(i)));
  const volume = atMaximum.jacobian.determinant(scales);
  if (!Number.isFinite(volume.log + logInformation)) return undefined;
  const normalAt = (point: ProfilePoint): Float64Array => point.gradient.map((x, i) => x / point.iterate.jacobian[i]);
  return (point, origin) => {
    const { theta } = point.iterate;
    const [{ gradient, jacobian }, row] = [canonical(theta), normalAt(point)];
    const logShared = logRest(theta) - point.logCurvature() / 2;
    const bordered = jacobian.determinant(scales, { column: atMaximum.gradient.map((x, i) => x - gradient[i]), row });
    const nuisance = (): number => {
      const column = normalAt(origin);
      const here = jacobian.determinant(scales, { column, row });
      const first = atMaximum.jacobian.determinant(scales, { column, row: column });
      return here.sign * first.sign * Math.exp(here.log - first.log + origin.logCurvature() / 2 + logShared);
    };
    return {
      q: -bordered.sign * volume.sign * Math.exp(bordered.log - volume.log + logInformation / 2 + logShared),
      nuisance,
    };
  };
}

function build({ likelihood, maximum }: Solution, form: Form): TangentModel | { why: string } {
  const { theta, held } = maximum;
  // The search's last Hessian is from one step before the maximum, and changes by about that step over √n.
  const lastStep = maximum.factor.forward(maximum.iterate.gradient);
  const isStale = dot(lastStep, lastStep) > STALE_STEP * likelihood.data.frame.rows;
  const iterate = (isStale && iterateAt(likelihood.objective, theta, held)) || maximum.iterate;
  const information = informationFactor(iterate, held);
  const canonical = canonicalOf(likelihood, form, likelihood.at(theta).inputs);
  if (!canonical) return { why: "the outcomes that a row might have had cannot be summed over" };
  const atMaximum = canonical(theta);
  if (form === "groups" || form.includes("empirical")) {
    const { pivots } = new Cholesky(atMaximum.jacobian.lower, { omit: held });
    const why = "it is measured by how the rows scatter, and some parameter rests on rows that are fitted exactly";
    if (iterate.jacobian.some((slope, i) => slope && !(pivots[i] * slope ** 2 > LEAST_SCATTER * information.pivots[i])))
      return { why };
  }
  const adjustment = adjustmentFrom({ canonical, atMaximum, iterate }, information);
  if (!adjustment) return { why: "the likelihood lacks the derivatives in the data that it is made from" };
  return { form, canonical, atMaximum, iterate, adjustment };
}

const known = new WeakMap<Maximum, TangentModel | { why: string }>();

/** By the first of the fit's forms that exists. It serves every quantity of the fit. */
export const tangentModelOf = (solution: Solution): TangentModel | { why: string } =>
  cached(known, solution.maximum, () => {
    const forms = formsOf(solution);
    if ("why" in forms) return forms;
    const first = build(solution, forms[0]);
    return "why" in first && forms[1] ? build(solution, forms[1]) : first;
  });
