/**
 * The bias that the errors of all the other levels give a level, as they inflate every effect of a logistic model. To the first
 * order the bias of θ̂ is Σ E[F″(v, v)], where v has the covariance Σ and F = ½ ∇ℓ + φ (Cox and Snell, 1968).
 */
import { dot } from "@thetahat/autodiff";
import { cached } from "../../../base/cached.ts";
import type { Solution } from "../../../likelihood/solution.ts";
import type { Maximum } from "../../../optimise/diagnose/maximum.ts";
import { standardSteps } from "../../screen/probes.ts";
import { type BaseLevel, canonicalFor } from "./base-levels.ts";

/** That of a second difference, in standard errors. */
const STEP = 0.01;

/** From sets of steps. The sum of the sets' mean squares is the covariance that counts. */
function biasFrom(solution: Solution, sets: readonly Float64Array[][]): Float64Array {
  const { likelihood, maximum, observed } = solution;
  const { theta } = maximum;
  const [canonical, trace] = [canonicalFor(solution), new Float64Array(theta.length)];
  if (!canonical) return trace;
  const add = (at: Float64Array, weight: number): void => {
    const [slopes, { gradient }] = [likelihood.objective.evaluate(at, 1).gradient, canonical(at)];
    for (let i = 0; i < trace.length; i++) trace[i] += (weight * (slopes[i] / 2 + gradient[i])) / STEP ** 2;
  };
  add(theta, -2 * sets.length);
  for (const steps of sets)
    for (const step of steps)
      for (const size of [STEP, -STEP])
        add(
          theta.map((x, i) => x + size * step[i]),
          1 / steps.length,
        );
  return observed.times(trace).map((x) => x || 0);
}

/** Steps whose mean square is the covariance, as far as the whitened coordinates that are not `omitted` make it. */
const stepsOf = ({ factor, iterate }: Maximum, omitted: Uint8Array): Float64Array[] =>
  standardSteps(omitted).map((step) => factor.backward(step).map((x, i) => x * iterate.jacobian[i]));

const known = new WeakMap<Maximum, Float64Array>();

/** Without that of the base levels, whose r* has it. The blocks and the rest take turns, so that their products add no noise. */
function wholeBias(solution: Solution, bases: readonly BaseLevel[]): Float64Array {
  const { maximum } = solution;
  const { hessian } = maximum.iterate.jet;
  const blocks = solution.likelihood.data.layout.pattern?.blocks ?? 0;
  const sets = [true, false].map((isBlock) =>
    stepsOf(
      maximum,
      maximum.held.map((flag, i) => flag || +(i < blocks !== isBlock)),
    ),
  );
  for (const { direction, se } of bases.filter((base) => base.se < Infinity)) {
    const pull = hessian.times(direction);
    for (const step of sets.flat()) {
      const share = dot(pull, step) * se ** 2;
      for (let i = 0; i < step.length; i++) step[i] += share * direction[i];
    }
  }
  return biasFrom(solution, sets);
}

/** For a sum with this gradient in θ, and with `slopes` in its own levels, whose r* has the bias that they have alone. */
export function biasFromOthers(
  [whole, own]: readonly Solution[],
  [gradient, slopes]: readonly Float64Array[],
  bases: readonly BaseLevel[],
): number {
  const alone = biasFrom(own, [stepsOf(own.maximum, own.maximum.held)]);
  return (
    dot(
      gradient,
      cached(known, whole.maximum, () => wholeBias(whole, bases)),
    ) - dot(slopes, alone)
  );
}
