/** Each group's likelihood as a sum over the values of its effects, one layer inside another, and means over those values. */
import { addByGroup } from "@thetahat/autodiff";
import type { GroupedSum, State } from "../grouped-sum.ts";
import type { Fixed, Layer } from "./layers.ts";

export interface Node extends State {
  fixed: Fixed;
  terms: GroupedSum[];
  /** By group, the log of its term. */
  logs: Float64Array;
  inner?: Sum;
}

export interface Sum {
  layer: Layer;
  nodes: Node[];
  logSums: Float64Array;
  /** The most terms that a group has. */
  length: number;
  /** For a large count: the groups whose nodes are evenly spaced, and not next to each other. */
  isMovable?: boolean[];
}

/** A node or a sum, with each group's probability of it and of the outer nodes that lead to it, given the data. */
export interface SharedNode extends Omit<Node, "inner"> {
  shares: Float64Array;
  inner?: SharedSum;
}

export interface SharedSum extends Pick<Sum, "layer" | "isMovable"> {
  nodes: SharedNode[];
  shares: Float64Array;
}

export function withShares(
  { layer, nodes, logSums, isMovable }: Sum,
  outer: Float64Array = new Float64Array(layer.count + 1).fill(1, 0, -1),
): SharedSum {
  const shared = nodes.flatMap((node): SharedNode[] => {
    const shares = new Float64Array(outer.length);
    for (let g = 0; g < layer.count; g++) if (outer[g]) shares[g] = outer[g] * Math.exp(node.logs[g] - logSums[g]);
    if (!shares.some(Boolean)) return [];
    const held = new Float64Array(layer.holders.length).map((_, g) => shares[layer.holders[g]]);
    return [{ ...node, shares, inner: node.inner && withShares(node.inner, held) }];
  });
  return { layer, isMovable, nodes: shared, shares: outer };
}

export function forEachNode(
  { layer, nodes }: Pick<SharedSum, "layer" | "nodes">,
  visit: (node: SharedNode, layer: Layer) => void,
): void {
  for (const node of nodes) {
    visit(node, layer);
    if (node.inner) forEachNode(node.inner, visit);
  }
}

/** Adds some functions' terms that belong to a layer, times the node's shares. */
export type Terms = (totals: Float64Array[], node: SharedNode, layer: Layer) => void;
/** A covariance is the sum of these: for each node and less for their sum, the products of the functions' means there. */
export type Products = (weighted: Float64Array[], where: SharedSum, sign: number) => void;

/** The means of `count` functions that are sums over the layers and their groups, by group, times the sum's shares. */
export function weightedMeans(sum: SharedSum, count: number, terms: Terms, products?: Products): Float64Array[] {
  const { layer } = sum;
  const zeros = (): Float64Array[] => Array.from({ length: count }, () => new Float64Array(layer.count + 1));
  const [means, own] = [zeros(), zeros()];
  for (const node of sum.nodes) {
    terms(own, node, layer);
    const inner = node.inner ? weightedMeans(node.inner, count, terms, products) : [];
    for (const [i, values] of inner.entries()) addByGroup(own[i], layer.holders, values);
    products?.(own, { layer, nodes: [node], shares: node.shares }, 1);
    own.forEach((values, i) => {
      const mean = means[i];
      for (let g = 0; g < layer.count; g++) mean[g] += values[g];
      values.fill(0);
    });
  }
  products?.(means, sum, -1);
  return means;
}

/** h_θ */
export const scoreTerms: Terms = (totals, node) => {
  for (const term of node.terms) term.addSlopes("held", node, totals, [], 1);
};
