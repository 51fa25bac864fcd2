/**
 * Quadrature for an effect whose density has a kink at its centre, as the double exponential's does. Each side of the
 * kink is integrated alone. The nodes are held as θ moves, so L′ = E[h_θ] and L″ = E[h_θθ] + Cov(h_θ).
 */
import { Jet, type Order, softplusOp } from "@thetahat/autodiff";
import type { Rule } from "../numerics/quadrature-rules.ts";
import type { Integrand } from "./integrand.ts";
import { totalOf } from "./laplace.ts";
import type { Mode } from "./mode.ts";
import { ChangeMoments, logSumsOf, type NodeState, sharesOf } from "./quadrature.ts";

export class SplitQuadrature {
  readonly value: number;
  readonly logSums: Float64Array;
  private readonly nodes: { effects: Float64Array; logs: Float64Array }[];

  /** On each side z = ± width · softplus(t), and the rule is in t, centred on the mode if that is on this side. */
  constructor(
    private readonly integrand: Integrand,
    private readonly mode: Mode,
    { points, logWeights }: Rule,
  ) {
    const { size } = integrand.grouping;
    const widths = Float64Array.from({ length: size }, (_, g) => Math.min(1, mode.factor.at(g) ** -0.5));
    this.nodes = [1, -1].flatMap((side) =>
      Array.from(points, (x, k) => {
        const ts = widths.map((width, g) => Math.max(0, (side * mode.effects[g]) / width) + x);
        const effects = mode.effects.map((_, g) => (g < size ? side * widths[g] * softplusOp.evaluate(ts[g]) : 0));
        const values = integrand.values({ point: mode.point, effects });
        const logs = ts.map((t, g) => values[g] + logWeights[k] + Math.log(widths[g]) - softplusOp.evaluate(-t));
        return { effects, logs };
      }),
    );
    this.logSums = logSumsOf(this.nodes, size);
    this.value = totalOf(this.logSums) + mode.values[size];
  }

  private *states(): Generator<NodeState> {
    const { point, effects: centre } = this.mode;
    for (const node of this.nodes) {
      const shares = sharesOf(node.logs, this.logSums);
      if (shares) yield { point, shares, effects: node.effects.map((z, g) => (shares[g] ? z : centre[g])) };
    }
  }

  scores(): Float64Array[] {
    const moments = new ChangeMoments(this.mode.point.space.size, this.logSums.length);
    for (const state of this.states()) moments.add(this.integrand.valueChanges(state, []), state.shares);
    return moments.means;
  }

  jet(order: Order): Jet {
    const { integrand, mode, logSums } = this;
    const jet = new Jet(mode.point.space, order);
    if (order > 0) {
      const moments = new ChangeMoments(jet.gradient.length, logSums.length);
      for (const state of this.states()) {
        integrand.addDerivatives("weighted", state, [], jet);
        if (order > 1) moments.add(integrand.valueChanges(state, []), state.shares, jet);
      }
      if (order > 1) moments.centre(jet);
      const shares = new Float64Array(logSums.length + 1).with(logSums.length, 1);
      integrand.addDerivatives("weighted", { point: mode.point, effects: mode.effects, shares }, [], jet);
    }
    jet.value = this.value;
    return jet;
  }
}
