/**
 * With θ split into the mean's coefficients β and the variance parameters ψ, the adjusted profile of ψ is
 * ℓ(β̂(ψ), ψ) − ½ log det j_ββ (Cox and Reid 1987). For a normal linear model it is the restricted likelihood.
 */

import type { Jet } from "@thetahat/autodiff";
import { type Covariance, observedCovariance } from "../../likelihood/covariance/covariance.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { linearCoefficients } from "../../mixed/reml.ts";
import type { Parameter } from "../../model/parameter.ts";
import { isStrictMaximum, maximise } from "../../optimise/maximise.ts";
import {
  afterStep,
  type Bounds,
  type Iterate,
  informationFactor,
  isBounded,
  iterateAt,
  jacobianAt,
  type Objective,
  type Target,
} from "../../optimise/objective.ts";
import { type Followed, followingDirections, profiledJet } from "../levels/following.ts";
import { entriesAt, restrictedTarget, withEntries } from "../levels/restricted.ts";
import { meanCoefficients, varianceCoordinates } from "./roles.ts";

/** The likelihood at one ψ, with β at its best. */
export interface Conditional extends Followed {
  /** −½ log det j_ββ */
  adjustment: number;
}

/** The adjustment's derivatives are differences of exact Hessians, over these steps in the unconstrained coordinates. */
const STEP = { forward: 1e-4, central: 1e-2 };
/** The ascent in β. Its last step is taken unevaluated, so the value is good to about the square of the tolerance. */
const COEFFICIENTS = { tolerance: 1e-6, maxSteps: 30 };

export class AdjustedProfile {
  /** Of ψ in θ. */
  readonly positions: readonly number[];
  readonly bounds: Bounds;
  /** What is profiled, as a function of all θ. */
  private readonly whole: Objective;
  /** The same, if the Hessian in ψ alone need not be exact. */
  private readonly rough: Objective;
  /** Marks all but the coefficients that the data determine. */
  private readonly held: Uint8Array;
  /** Marks all but those that the objective has integrated out already. */
  private readonly notIntegrated: Uint8Array | undefined;
  /** Where the last ascent in β ended, and the next starts. */
  private last: Float64Array;

  constructor(readonly solution: Solution) {
    const { likelihood, maximum, options } = solution;
    const { model, layout } = likelihood.data;
    const allBut = (parameters: ReadonlySet<Parameter>): Uint8Array => {
      const marks = maximum.held.slice();
      for (const { parameter, position } of layout.coordinates) if (!parameters.has(parameter)) marks[position] = 1;
      return marks;
    };
    this.held = allBut(meanCoefficients(model));
    this.whole = likelihood.restricted ?? likelihood.latent?.coarse ?? likelihood.objective;
    this.rough = likelihood.restricted?.rough ?? this.whole;
    if (likelihood.restricted) this.notIntegrated = this.held;
    else if (options.reml) this.notIntegrated = allBut(new Set(linearCoefficients(model)));
    this.positions = varianceCoordinates(likelihood.data).map(({ position }) => position);
    this.bounds = { lower: this.part(likelihood.objective.lower), upper: this.part(likelihood.objective.upper) };
    this.last = maximum.theta;
  }

  /** The entries for ψ of a vector like θ. */
  part(whole: Float64Array): Float64Array {
    return entriesAt(whole, this.positions);
  }

  /** A function of θ in which β does not stand, as a function of ψ. */
  restricted(target: Target): Target {
    return restrictedTarget(target, this.solution.maximum.theta, this.positions);
  }

  withPsi(theta: Float64Array, psi: Float64Array): Float64Array {
    return withEntries(theta, this.positions, psi);
  }

  /** At an iterate whose β is at its best. */
  conditional(iterate: Iterate | undefined): Conditional | undefined {
    const factor = iterate && informationFactor(iterate, this.held);
    if (!iterate || !factor || factor.weak.length) return undefined;
    const integrated = this.notIntegrated ? informationFactor(iterate, this.notIntegrated).logDeterminant() : 0;
    return { iterate, factor, adjustment: (integrated - factor.logDeterminant()) / 2 };
  }

  /** `undefined` where β has no strict maximum. */
  at(psi: Float64Array, curved = false): Conditional | undefined {
    const options = { ...COEFFICIENTS, held: this.held };
    const ascent = maximise(curved ? this.whole : this.rough, this.withPsi(this.last, psi), options);
    if (!ascent || !isStrictMaximum(ascent)) return undefined;
    this.last = ascent.theta;
    return this.conditional(ascent.iterate);
  }

  /** How much less settled the integral over the effects is where β was last found, than at the maximum. */
  addedError(): number {
    const { likelihood, maximum } = this.solution;
    const error = likelihood.latent?.errorAt?.(this.last) ?? 0;
    return error && error - (likelihood.latent?.errorAt?.(maximum.theta) ?? 0);
  }

  /** dθ/dψₖ for each k, as β follows its maximum. */
  directions(here: Conditional): Float64Array[] {
    return followingDirections(here, this.positions);
  }

  /** After a short step in the unconstrained coordinates of ψ, which β follows to first order. */
  beside({ iterate }: Conditional, directions: readonly Float64Array[], step: Float64Array): Conditional | undefined {
    const [theta, from] = [iterate.theta.slice(), this.part(iterate.theta)];
    for (const [k, to] of afterStep(this.bounds, from, step).entries())
      for (let i = 0; i < theta.length; i++) theta[i] += directions[k][i] * (to - from[k]);
    return this.conditional(iterateAt(this.rough, theta, this.held));
  }

  /** The length in each unconstrained coordinate that a difference is a share of: 1 if it is bounded, else a standard error. */
  unit({ iterate }: Conditional, k: number): number {
    return isBounded(this.bounds, k) ? 1 : Math.abs(iterate.jet.hessian.diagonal(this.positions[k])) ** -0.5;
  }

  /** Adds the adjustment's derivatives to a jet. Unless `curved`, it is taken as linear in the unconstrained coordinates. */
  private addAdjustment(jet: Jet, here: Conditional, curved: boolean): void {
    const directions = this.directions(here);
    const psi = this.part(here.iterate.theta);
    const { lower, upper } = this.bounds;
    const jacobian = jacobianAt(this.bounds, psi);
    const steps = psi.map((_, k) => this.unit(here, k) * (curved ? STEP.central : STEP.forward));
    const change = (sign: number, ...moved: number[]): number => {
      const step = steps.map((length, k) => (moved.includes(k) ? sign * length : 0));
      return (this.beside(here, directions, step)?.adjustment ?? Number.NaN) - here.adjustment;
    };
    const ahead = psi.map((_, k) => change(1, k));
    for (let k = 0; k < psi.length; k++) {
      const behind = curved ? change(-1, k) : -ahead[k];
      const length = steps[k] * jacobian[k];
      const slope = (ahead[k] - behind) / (2 * length);
      jet.gradient[k] += slope;
      if (jet.order < 2) continue;
      const ofTransform = slope * (1 / (psi[k] - lower[k]) - 1 / (upper[k] - psi[k]));
      jet.hessian.add(k, k, (ahead[k] + behind) / length ** 2 - ofTransform);
      for (let j = 0; curved && j < k; j++)
        jet.hessian.add(k, j, (change(1, k, j) - ahead[k] - ahead[j]) / (length * steps[j] * jacobian[j]));
    }
  }

  /** As a function of ψ. Without `curved`, its Hessian is cheap and only good enough for an ascent. */
  objective(curved = false): Objective {
    const isAdjusted = this.held.some((flag, i) => flag !== (this.notIntegrated?.[i] ?? 1));
    const evaluate: Target = (psi, order) => {
      const here = this.at(psi, curved);
      const jet = profiledJet(here, this.positions, order);
      if (!here) return jet;
      jet.value += here.adjustment;
      if (order > 0 && isAdjusted) this.addAdjustment(jet, here, curved);
      return jet;
    };
    return { ...this.bounds, evaluate };
  }

  /** The covariance of β̂ with ψ taken as known. */
  covariance({ iterate: { theta }, factor }: Conditional): Covariance {
    return observedCovariance(this.solution.likelihood.objective, { factor, theta, held: this.held });
  }
}
