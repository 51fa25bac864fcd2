/** Values of θ that stand for its error: importance sampling of the likelihood, from a widened normal approximation. */
import { dot, qnormOp } from "@thetahat/autodiff";
import type { Solution } from "../likelihood/solution.ts";
import { afterStep } from "../optimise/objective.ts";

/** The weights are flattened until the effective sample size is this share of the draws, as with many parameters. */
const LEAST_EFFECTIVE_SHARE = 0.25;

function temperedWeights(logWeights: readonly number[]): number[] {
  const greatest = Math.max(...logWeights);
  const usable = logWeights.filter(Number.isFinite).length;
  for (let power = 1; ; power /= 2) {
    const weights = logWeights.map((x) => Math.exp(power * (x - greatest)));
    const sum = weights.reduce((a, b) => a + b);
    if (!(sum ** 2 < LEAST_EFFECTIVE_SHARE * usable * dot(weights, weights))) return weights.map((x) => x / sum);
  }
}

/** At most `count` values, each with its share of some `paths`. A parameter on a boundary stays there. */
export function plausibleValues(
  solution: Solution,
  { count, paths }: { count: number; paths: number },
  uniform: () => number,
): { theta: Float64Array; paths: number }[] {
  const { objective } = solution.likelihood;
  const { factor, held, theta: centre } = solution.maximum;
  const spread = Math.sqrt(1 + 1 / Math.max(1, centre.length));
  const draws = Array.from({ length: count >> 1 }).flatMap(() => {
    const normals = centre.map((_, i) => (held[i] ? 0 : qnormOp.evaluate(uniform())));
    const logProposal = -dot(normals, normals) / 2;
    const step = factor.backward(normals);
    return [spread, -spread].map((share) => {
      const theta = afterStep(objective, centre, step, share);
      const logWeight = objective.evaluate(theta, 0).value - logProposal;
      return { theta, logWeight: Number.isFinite(logWeight) ? logWeight : -Infinity };
    });
  });
  let [reached, given] = [0, 0];
  return temperedWeights(draws.map(({ logWeight }) => logWeight)).flatMap((weight, i) => {
    reached += weight * paths;
    const own = Math.round(reached) - given;
    given += own;
    return own > 0 ? [{ theta: draws[i].theta, paths: own }] : [];
  });
}
