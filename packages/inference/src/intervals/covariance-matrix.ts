import { add, div, dot } from "@thetahat/autodiff";
import { refuseUsage } from "../base/options.ts";
import { grouped } from "../base/wording.ts";
import type { Covariance } from "../likelihood/covariance/covariance.ts";
import { samplingVariance } from "../likelihood/covariance/sampled-rows.ts";
import { effectSpaceFor } from "../likelihood/latent.ts";
import type { Solution } from "../likelihood/solution.ts";
import type { Assessment } from "./assess.ts";

const MOST_QUANTITIES = 3000;

/** G Σ Gᵀ, with NaN in the row and column of a quantity that has no standard error. */
export function covarianceMatrix(
  assessments: readonly Assessment[],
  solution: Solution,
  covariance: Covariance = solution.covariance,
): number[][] {
  const { likelihood, maximum, watch } = solution;
  if (assessments.length > MOST_QUANTITIES)
    refuseUsage(
      `a covariance of ${grouped(assessments.length)} quantities is past the limit of ${grouped(MOST_QUANTITIES)}`,
      "name the ones that are wanted",
    );
  const measured = assessments.flatMap(({ quantity, se }) => (Number.isFinite(se) ? quantity.expr : []));
  const space = effectSpaceFor(measured, likelihood);
  const whole = space?.at(maximum.theta).covariance(covariance) ?? covariance;
  const parts = assessments.map(({ quantity: { expr }, se, sampled }) => {
    if (!Number.isFinite(se)) return undefined;
    const { gradient } = likelihood.target(expr)(maximum.theta, 1);
    const own = sampled ? samplingVariance(solution, expr, gradient) : 0;
    return { expr, gradient, inSpace: space?.jet(expr, maximum.theta).gradient ?? gradient, se, sampled, own };
  });
  type Part = NonNullable<(typeof parts)[number]>;
  // cov(a, b) = (var(a + b) − var(a) − var(b)) / 2, with each in units of its standard error so that neither is lost.
  const fromSampling = (a: Part, b: Part): number => {
    if (!(a.sampled || b.sampled) || a.se * b.se === 0) return 0;
    const gradient = a.gradient.map((x, i) => x / a.se + b.gradient[i] / b.se);
    const both = samplingVariance(solution, add(div(a.expr, a.se), div(b.expr, b.se)), gradient);
    return (a.se * b.se * (both - a.own / a.se ** 2 - b.own / b.se ** 2)) / 2;
  };
  const matrix = parts.map(() => parts.map(() => Number.NaN));
  parts.forEach((a, i) => {
    watch.poll?.();
    if (!a) return;
    const column = whole.times(a.inSpace);
    parts.slice(0, i + 1).forEach((b, j) => {
      if (b) matrix[i][j] = matrix[j][i] = dot(b.inSpace, column) + fromSampling(a, b);
    });
  });
  return matrix;
}
