/**
 * Each group's integral as a sum over nodes. Write E for the mean over them by their shares of the integral. While the
 * nodes are held as θ changes, L′ = E[h_θ] and L″ = E[h_θθ] + Cov(h_θ).
 */
import { dot, Jet, type Order } from "@thetahat/autodiff";
import type { State } from "./grouped-sum.ts";
import type { Integrand } from "./integrand.ts";
import { totalOf } from "./laplace.ts";
import type { Mode } from "./mode.ts";

/** A share of a group's integral that no derivative feels. */
const NEGLIGIBLE = 1e-13;

interface Node {
  /** In the rule's own coordinates. */
  x: number[];
  /** Its z, in a new array. */
  effects(): Float64Array;
  /** By group, the log of its term. */
  logs: Float64Array;
}

type NodeState = State & { shares: Float64Array };
export type Visit = (state: NodeState, x: readonly number[]) => void;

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
  return sums.map((sum, g) => (largest[g] === -Infinity ? largest[g] : Math.log(sum) + largest[g]));
}

export function addProducts(jet: Jet, left: Float64Array[], right: Float64Array[], scale: number): void {
  for (let i = 0; i < left.length; i++)
    for (let j = 0; j <= i; j++) jet.hessian.add(i, j, scale * dot(left[i], right[j]));
}

/** Each group's values, from their products with its share. */
export function unweighted(weighted: Float64Array, shares: Float64Array): Float64Array {
  const each = new Float64Array(shares.length - 1);
  for (let g = 0; g < each.length; g++) if (shares[g]) each[g] = weighted[g] / shares[g];
  return each;
}

export class NodeSums {
  readonly logSums: Float64Array;

  constructor(
    protected readonly integrand: Integrand,
    protected readonly mode: Mode,
    private readonly nodes: readonly Node[],
  ) {
    this.logSums = logSumsOf(nodes, integrand.grouping.components);
  }

  /** For each parameter, the derivative of each group's log integral. */
  scores(): Float64Array[] {
    const means = this.zeroScores();
    this.forEachNode((state) => this.addNode(state, [], means));
    return means;
  }

  jet(order: Order): Jet {
    const { integrand } = this;
    const { point, effects } = this.mode;
    const jet = new Jet(point.space, order);
    if (order === 1) this.forEachNode((state) => integrand.addDerivatives("weighted", state, [], jet));
    if (order === 2) {
      const means = this.zeroScores();
      this.forEachNode((state) => this.addNode(state, [], means, jet));
      addProducts(jet, means, means, -1);
    }
    if (order > 0) integrand.addDerivatives("weighted", { point, effects, shares: this.ungroupedShares() }, [], jet);
    jet.value = this.value();
    return jet;
  }

  protected value(): number {
    return totalOf(this.logSums) + this.mode.values[this.logSums.length];
  }

  /** Shares that count only the rows that read no effect, and those once. */
  protected ungroupedShares(): Float64Array {
    return new Float64Array(this.logSums.length + 1).with(-1, 1);
  }

  protected zeroScores(): Float64Array[] {
    return Array.from(this.mode.point.theta, () => new Float64Array(this.logSums.length));
  }

  /** Visits each node that matters to some group. The groups to which it does not are left at their mode. */
  protected forEachNode(visit: Visit): void {
    const { logSums, mode } = this;
    const { size, componentOf, components } = this.integrand.grouping;
    for (const node of this.nodes) {
      const shares = new Float64Array(components + 1);
      for (let g = 0; g < components; g++) {
        const share = Math.exp(node.logs[g] - logSums[g]);
        if (share > NEGLIGIBLE) shares[g] = share;
      }
      if (!shares.some(Boolean)) continue;
      const effects = node.effects();
      for (let i = 0; i < size; i++) if (!shares[componentOf[i]]) effects[i] = mode.effects[i];
      visit({ point: mode.point, effects, shares }, node.x);
    }
  }

  /** Adds a node's part of each group's E[ḣ] to `means`, and of E[ḣ] and E[ḧ + ḣ ḣᵀ] to a jet. Its dz/dθ is given. */
  protected addNode(state: NodeState, sensitivities: Float64Array[], means: Float64Array[], jet?: Jet): void {
    const { shares } = state;
    if (jet) this.integrand.addDerivatives("weighted", state, sensitivities, jet);
    const weighted = this.integrand.valueChanges(state, sensitivities);
    means.forEach((mean, i) => {
      for (let g = 0; g < mean.length; g++) if (shares[g]) mean[g] += weighted[i][g];
    });
    const each = (): Float64Array[] => weighted.map((values) => unweighted(values, shares));
    if (jet) addProducts(jet, each(), weighted, 1);
  }
}
