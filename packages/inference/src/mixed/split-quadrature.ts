import { softplusOp } from "@thetahat/autodiff";
import type { Rule } from "../numerics/quadrature-rules.ts";
import type { Integrand } from "./integrand.ts";
import type { Mode } from "./mode.ts";
import { NodeSums } from "./node-sums.ts";

/**
 * Quadrature for an effect whose density has a kink at its centre, as the double exponential's does. Each side is
 * integrated alone: z = ± width · softplus(t), and the rule is in t, centred on the mode if that is on this side.
 */
export function splitQuadrature(integrand: Integrand, mode: Mode, { points, logWeights }: Rule): NodeSums {
  const { size } = integrand.grouping;
  const widths = Float64Array.from({ length: size }, (_, g) => Math.min(1, mode.factor.at(g) ** -0.5));
  const nodes = [1, -1].flatMap((side) =>
    Array.from(points, (x, k) => {
      const ts = widths.map((width, g) => Math.max(0, (side * mode.effects[g]) / width) + x);
      const effects = mode.effects.map((_, g) => (g < size ? side * widths[g] * softplusOp.evaluate(ts[g]) : 0));
      const values = integrand.values({ point: mode.point, effects });
      const logs = ts.map((t, g) => values[g] + logWeights[k] + Math.log(widths[g]) - softplusOp.evaluate(-t));
      return { x: [x], effects: () => effects.slice(), logs };
    }),
  );
  return new NodeSums(integrand, mode, nodes);
}
