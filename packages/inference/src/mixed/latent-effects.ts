import { type Expr, Jet } from "@thetahat/autodiff";
import { lazy } from "../base/lazy.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { effectsIn } from "../model/effects/statement.ts";
import type { Target } from "../optimise/objective.ts";
import { effectSpace } from "./effect-space.ts";
import { integralFindings, withRunawayScales } from "./findings.ts";
import type { ModeFinder } from "./mode.ts";
import type { AdaptiveRule, Integration } from "./nodes.ts";
import { randomSummary } from "./summary.ts";

/** What the random effects add to a likelihood: expressions that name them, and their summary. */
export function latentEffects(
  plain: Likelihood,
  modes: ModeFinder,
  rule: AdaptiveRule | undefined,
): Pick<Likelihood, "target" | "latent"> {
  const { grouping } = modes.integrand;
  const space = lazy(() => effectSpace(plain, modes, grouping));
  /** The effects follow their mode as θ moves. It has no Hessian. */
  const atMode =
    (expr: Expr): Target =>
    (theta, order) => {
      const { value, gradient } = space().jet(expr, theta);
      const jet = Object.assign(new Jet(plain.data.layout, order), { value });
      if (order > 0) jet.gradient.set(space().at(theta).inTheta(gradient));
      return jet;
    };
  const integration = (theta: Float64Array): Integration => {
    const mode = rule && modes.at(theta);
    return mode ? rule.at(mode) : { nodes: 1, change: 0 };
  };
  return {
    target: (expr, rows) => (effectsIn([expr]).length ? atMode(expr) : plain.target(expr, rows)),
    latent: {
      space,
      review: (solution) => withRunawayScales(solution, integration, grouping.components),
      findings: (solution) => integralFindings(solution, integration, grouping.components),
      summary: (solution) => randomSummary(solution, space, grouping, integration(solution.maximum.theta).nodes),
    },
  };
}
