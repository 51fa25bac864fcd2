/**
 * Adaptive quadrature for one grouping column: each group's integral is det C · Σ w exp h(ẑ + C x), where C Cᵀ = H⁻¹.
 *
 * Its derivatives are exact for any rule, since they follow the nodes as ẑ and C sensitivity with θ. Write E for the mean over
 * the nodes by their shares of the integral, G = E[Cᵀh_z xᵀ], and Φ for the lower triangle of CᵀḢC with its diagonal
 * halved, so that Ċ = −C Φᵀ. The nodes' movement then enters through Laplace's surrogate, with M = C (G̃ + I) Cᵀ for the
 * symmetric G̃ that has G's upper triangle, and with E[h_z] added to the gradient that its adjoint a solves for.
 */
import { Jet, type Order, softplusOp } from "@thetahat/autodiff";
import type { Rule } from "../numerics/quadrature-rules.ts";
import { Blocks } from "./blocks.ts";
import type { State } from "./grouped-sum.ts";
import type { Integrand } from "./integrand.ts";
import { surrogateAt } from "./laplace.ts";
import type { Mode } from "./mode.ts";
import { addProducts, NodeSums, type Visit } from "./node-sums.ts";

function productRule(rules: readonly Rule[]): { x: number[]; logWeight: number }[] {
  let nodes = [{ x: [] as number[], logWeight: 0 }];
  for (const { points, logWeights } of rules)
    nodes = nodes.flatMap(({ x, logWeight }) =>
      Array.from(points, (point, i) => ({ x: [...x, point], logWeight: logWeight + logWeights[i] })),
    );
  return nodes;
}

const lowerHalf = (blocks: Blocks): Blocks =>
  blocks.map((g, a, b) => (a < b ? 0 : a === b ? 0.5 : 1) * blocks.get(g, a, b));

/** One rule's sums at one mode. */
export class Quadrature extends NodeSums {
  private readonly whitening: Blocks;

  /** `rules` has one for each effect. */
  constructor(integrand: Integrand, mode: Mode, rules: readonly Rule[]) {
    const { components: groups, size } = integrand.grouping;
    const whitening = Blocks.whitening(mode.factor, groups, size / groups);
    const nodes = productRule(rules).map(({ x, logWeight }) => {
      const effects = (): Float64Array => whitening.shifted(mode.effects, x);
      const logs = integrand.values({ point: mode.point, effects: effects() });
      for (let g = 0; g < groups; g++) logs[g] += logWeight;
      return { x, effects, logs };
    });
    super(integrand, mode, nodes);
    this.whitening = whitening;
  }

  /** Visits the nodes, and returns the surrogate for their movement, with G. */
  private follow(visit: Visit): { surrogate: State; moments: Blocks } {
    const { integrand, mode, whitening } = this;
    const { count, width } = whitening;
    const { pattern, size } = integrand.grouping;
    const meanGradient = new Float64Array(size + 1);
    const products = new Blocks(count, width);
    this.forEachNode((state, x) => {
      const slopes = integrand.gradientInEffects("weighted", state);
      for (let i = 0; i < size; i++) {
        meanGradient[i] += slopes[i];
        for (let b = 0; b < width; b++) products.data[i * width + b] += slopes[i] * x[b];
      }
      visit(state, x);
    });
    const moments = whitening.transposed().times(products);
    const middle = moments.map((g, a, b) => moments.get(g, Math.min(a, b), Math.max(a, b)) + +(a === b));
    const blocks = whitening.times(middle).times(whitening.transposed());
    const multipliers = new Float64Array(pattern.entries + 1);
    for (let i = 0; i < size; i++)
      for (let a = i % width, b = a; b < width; b++)
        multipliers[pattern.starts[i] + b - a] = blocks.data[i * width + b];
    return { surrogate: surrogateAt(integrand, mode, this.ungroupedShares(), multipliers, meanGradient), moments };
  }

  override scores(): Float64Array[] {
    const movement = this.integrand.slopes("surrogate value", this.follow(() => {}).surrogate);
    return super.scores().map((means, i) => means.map((x, g) => x + movement[i][g]));
  }

  override jet(order: Order): Jet {
    const { integrand, mode } = this;
    const jet = new Jet(mode.point.space, order);
    if (order === 2) this.addBothOrders(jet);
    else if (order === 1) {
      const { surrogate } = this.follow((state) => integrand.addDerivatives("weighted", state, [], jet));
      integrand.addDerivatives("surrogate", surrogate, [], jet);
    }
    jet.value = this.value() - mode.factor.logDeterminant() / 2;
    return jet;
  }

  /** L″ = Cov(ḣ) + E[h″ along the node] + the surrogate's curvature + that of C as a function of H. */
  private addBothOrders(jet: Jet): void {
    const { integrand, mode, whitening } = this;
    const { starts } = integrand.grouping.pattern;
    const sensitivities = mode.sensitivities();
    const relative = integrand.slopes("curvature", mode, sensitivities).map((change) => {
      const blocks = whitening.map((g, a, b) => change[starts[g * whitening.width + Math.min(a, b)] + Math.abs(a - b)]);
      return whitening.transposed().times(blocks).times(whitening);
    });
    const halves = relative.map(lowerHalf);
    const rotations = halves.map((half) => whitening.times(half.transposed()));
    const means = this.zeroScores();
    const { surrogate, moments } = this.follow((state, x) => {
      const atNode = sensitivities.map((sensitivity, i) => rotations[i].shifted(sensitivity, x, -1));
      this.addNode(state, atNode, means, jet);
    });
    addProducts(jet, means, means, -1);
    integrand.addDerivatives("surrogate", surrogate, sensitivities, jet);

    // ½ tr(AᵢAⱼ) + Gᵀ : (lowerHalf(ΦᵢΦⱼᵀ + ΦⱼΦᵢᵀ) + ΦᵢΦⱼ + ΦⱼΦᵢ), where A = CᵀḢC, written as products with Φⱼ.
    const dataOf = (list: readonly Blocks[]): Float64Array[] => list.map(({ data }) => data);
    const flipped = moments.transposed();
    const symmetric = moments.map((g, a, b) => moments.get(g, Math.min(a, b), Math.max(a, b)));
    addProducts(jet, dataOf(relative), dataOf(relative), 0.5);
    for (const factorOf of [
      (half: Blocks): Blocks => symmetric.times(half),
      (half: Blocks): Blocks => half.transposed().times(flipped),
      (half: Blocks): Blocks => flipped.times(half.transposed()),
    ])
      addProducts(jet, dataOf(halves.map(factorOf)), dataOf(halves), 1);
  }
}

/**
 * Quadrature for an effect whose density has a kink at its centre, as the double exponential's does. Each side is
 * integrated alone: z = ± width · softplus(t), and the rule is in t, centred on the mode if that is on this side.
 */
export function splitQuadrature(integrand: Integrand, mode: Mode, { points, logWeights }: Rule): NodeSums {
  const { size } = integrand.grouping;
  const widths = Float64Array.from({ length: size }, (_, g) => Math.min(1, mode.factor.lower[g] ** -0.5));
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
