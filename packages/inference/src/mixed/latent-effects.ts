import { type Expr, perExpression } from "@thetahat/autodiff";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { effectsIn } from "../model/effects/statement.ts";
import { effectSpace } from "./effect-space.ts";
import { integralFindings, withRunawayScales } from "./findings.ts";
import type { ModeFinder } from "./mode.ts";
import { predictionOf } from "./named-effects.ts";
import type { AdaptiveRule, Integration } from "./nodes.ts";
import { randomSummary } from "./summary.ts";

/** What the random effects add to a likelihood: expressions that name them, and their summary. */
export function latentEffects(
  plain: Likelihood,
  modes: ModeFinder,
  rule: AdaptiveRule | undefined,
): Pick<Likelihood, "target" | "latent"> {
  const { grouping } = modes.integrand;
  const predictions = perExpression((expr) => predictionOf(expr, modes, (graph) => plain.compile(graph, (own) => own)));
  const namesEffect = (expr: Expr): boolean => effectsIn([expr]).length > 0;
  const integration = (theta: Float64Array): Integration => {
    const mode = rule && modes.at(theta);
    return mode ? rule.at(mode) : { nodes: 1, change: 0 };
  };
  return {
    target: (expr, rows) => (namesEffect(expr) ? predictions(expr).target : plain.target(expr, rows)),
    latent: {
      variance: (expr, theta) => (namesEffect(expr) ? predictions(expr).variance(theta) : undefined),
      space: (formula, maximum) => effectSpace(formula, modes, maximum),
      review: (solution) => withRunawayScales(solution, integration, grouping.components),
      findings: (solution) => integralFindings(solution, integration, grouping.components),
      summary: (solution) => randomSummary(solution, modes, integration(solution.maximum.theta).nodes),
    },
  };
}
