/**
 * Adaptive quadrature for one grouping column: each group's integral is det C · Σ w exp h(ẑ + C x), where C Cᵀ = H⁻¹.
 *
 * Its derivatives are exact for any rule, since they follow the nodes as ẑ and C sensitivity with θ. Write E for the mean over
 * the nodes by their shares of the integral, G = E[Cᵀh_z xᵀ], and Φ for the lower triangle of CᵀḢC with its diagonal
 * halved, so that Ċ = −C Φᵀ. The nodes' movement then enters through Laplace's surrogate, with M = C (G̃ + I) Cᵀ for the
 * symmetric G̃ that has G's upper triangle, and with E[h_z] added to the gradient that its adjoint a solves for.
 */
import { dot, Jet, type Order } from "@thetahat/autodiff";
import type { Rule } from "../numerics/quadrature-rules.ts";
import { Blocks } from "./blocks.ts";
import type { State } from "./grouped-sum.ts";
import type { Integrand } from "./integrand.ts";
import { surrogateAt, totalOf } from "./laplace.ts";
import type { Mode } from "./mode.ts";

/** A share of a group's integral that no derivative feels. */
const NEGLIGIBLE = 1e-13;

export type NodeState = State & { shares: Float64Array };

interface Node {
  x: number[];
  /** By group, the log of its term. */
  logs: Float64Array;
}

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

/** By group, the log of the sum of the nodes' terms. Far out, where a formula overflows, there is no mass. */
export function logSumsOf(nodes: readonly Pick<Node, "logs">[], groups: number): Float64Array {
  const largest = new Float64Array(groups).fill(-Infinity);
  const sums = new Float64Array(groups);
  for (const { logs } of nodes) {
    for (let g = 0; g < groups; g++) {
      if (!(logs[g] < Infinity)) logs[g] = -Infinity;
      if (logs[g] > largest[g]) largest[g] = logs[g];
    }
  }
  for (const { logs } of nodes) for (let g = 0; g < groups; g++) sums[g] += Math.exp(logs[g] - largest[g]);
  return sums.map((sum, g) => Math.log(sum) + largest[g]);
}

/** A node's share of each group's integral, or `undefined` if it matters to none. */
export function sharesOf(logs: Float64Array, logSums: Float64Array): Float64Array | undefined {
  let shares: Float64Array | undefined;
  for (let g = 0; g < logSums.length; g++) {
    const share = Math.exp(logs[g] - logSums[g]);
    if (!(share > NEGLIGIBLE)) continue;
    shares ??= new Float64Array(logSums.length + 1);
    shares[g] = share;
  }
  return shares;
}

function addProducts(jet: Jet, left: readonly Float64Array[], right: readonly Float64Array[], scale: number): void {
  for (let i = 0; i < left.length; i++)
    for (let j = 0; j <= i; j++) jet.hessian.add(i, j, scale * dot(left[i], right[j]));
}

/** The mean over the nodes of each group's ḣ, and the sum over the groups of its covariance, which goes to a Hessian. */
export class ChangeMoments {
  readonly means: Float64Array[];

  constructor(parameters: number, groups: number) {
    this.means = Array.from({ length: parameters }, () => new Float64Array(groups));
  }

  /** `changes` are already multiplied by the shares. */
  add(changes: readonly Float64Array[], shares: Float64Array, jet?: Jet): void {
    const unweighted = this.means.map((mean, i) => {
      const each = new Float64Array(mean.length);
      for (let g = 0; g < mean.length; g++) {
        if (!shares[g]) continue;
        mean[g] += changes[i][g];
        each[g] = changes[i][g] / shares[g];
      }
      return each;
    });
    if (jet) addProducts(jet, unweighted, changes, 1);
  }

  centre(jet: Jet): void {
    addProducts(jet, this.means, this.means, -1);
  }
}

/** One rule's sums at one mode. */
export class Quadrature {
  readonly value: number;
  /** By group, the log of the sum over the nodes. */
  readonly logSums: Float64Array;
  private readonly nodes: Node[];
  private readonly whitening: Blocks;

  constructor(
    private readonly integrand: Integrand,
    private readonly mode: Mode,
    /** One for each effect. */
    rules: readonly Rule[],
  ) {
    const { components: groups, size } = integrand.grouping;
    const { point, effects, values, factor } = mode;
    this.whitening = Blocks.whitening(factor, groups, size / groups);

    this.nodes = productRule(rules).map(({ x, logWeight }) => {
      const logs = integrand.values({ point, effects: this.whitening.shifted(effects, x) });
      for (let g = 0; g < groups; g++) logs[g] += logWeight;
      return { x, logs };
    });
    this.logSums = logSumsOf(this.nodes, groups);
    this.value = totalOf(this.logSums) + values[groups] - factor.logDeterminant() / 2;
  }

  /** Visits the nodes that matter, and returns the surrogate for their movement, with G. */
  private sweep(visit: (state: NodeState, x: readonly number[]) => void): { surrogate: State; moments: Blocks } {
    const { integrand, mode, whitening, logSums } = this;
    const { count, width } = whitening;
    const { pattern, size } = integrand.grouping;
    const meanGradient = new Float64Array(size + 1);
    const products = new Blocks(count, width);
    for (const { x, logs } of this.nodes) {
      const shares = sharesOf(logs, logSums);
      if (!shares) continue;
      const effects = whitening.shifted(mode.effects, x);
      for (let i = 0; i < size; i++) if (!shares[(i / width) | 0]) effects[i] = mode.effects[i];
      const state = { point: mode.point, effects, shares };
      const slopes = integrand.gradientInEffects("weighted", state);
      for (let i = 0; i < size; i++) {
        meanGradient[i] += slopes[i];
        for (let b = 0; b < width; b++) products.data[i * width + b] += slopes[i] * x[b];
      }
      visit(state, x);
    }
    const moments = whitening.transposed().times(products);
    const middle = moments.map((g, a, b) => moments.get(g, Math.min(a, b), Math.max(a, b)) + +(a === b));
    const blocks = whitening.times(middle).times(whitening.transposed());
    const multipliers = new Float64Array(pattern.entries + 1);
    for (let i = 0; i < size; i++)
      for (let a = i % width, b = a; b < width; b++)
        multipliers[pattern.starts[i] + b - a] = blocks.data[i * width + b];
    // The rows that read no effect are counted here, once.
    const shares = new Float64Array(count + 1).with(count, 1);
    return { surrogate: surrogateAt(integrand, mode, shares, multipliers, meanGradient), moments };
  }

  /** For each parameter, the derivative of each group's log integral. */
  scores(): Float64Array[] {
    const { integrand, mode, logSums } = this;
    const changes = new ChangeMoments(mode.point.space.size, logSums.length);
    const { surrogate } = this.sweep((state) => changes.add(integrand.valueChanges(state, []), state.shares));
    return integrand.componentScores(surrogate).map((slopes, i) => changes.means[i].map((x, g) => x + slopes[g]));
  }

  jet(order: Order): Jet {
    const { integrand, mode } = this;
    const jet = new Jet(mode.point.space, order);
    if (order === 2) this.addBothOrders(jet);
    else if (order === 1) {
      const { surrogate } = this.sweep((state) => integrand.addDerivatives("weighted", state, [], jet));
      integrand.addDerivatives("surrogate", surrogate, [], jet);
    }
    jet.value = this.value;
    return jet;
  }

  /** L″ = Cov(ḣ) + E[h″ along the node] + the surrogate's curvature + that of C as a function of H. */
  private addBothOrders(jet: Jet): void {
    const { integrand, mode, whitening } = this;
    const { count } = whitening;
    const { starts } = integrand.grouping.pattern;
    const sensitivities = mode.sensitivities();
    const relative = integrand.curvatureChanges(mode, sensitivities).map((change) => {
      const blocks = whitening.map((g, a, b) => change[starts[g * whitening.width + Math.min(a, b)] + Math.abs(a - b)]);
      return whitening.transposed().times(blocks).times(whitening);
    });
    const halves = relative.map(lowerHalf);
    const rotations = halves.map((half) => whitening.times(half.transposed()));
    const changes = new ChangeMoments(sensitivities.length, count);
    const { surrogate, moments } = this.sweep((state, x) => {
      const atNode = sensitivities.map((sensitivity, i) => rotations[i].shifted(sensitivity, x, -1));
      integrand.addDerivatives("weighted", state, atNode, jet);
      changes.add(integrand.valueChanges(state, atNode), state.shares, jet);
    });
    changes.centre(jet);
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
