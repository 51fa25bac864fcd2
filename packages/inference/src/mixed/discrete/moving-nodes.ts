/**
 * With its nodes held, a Poisson count of mean m has E[h″] and Cov(h′) of size m, whose sum may be of size 1 / m. A
 * strided sum is also an integral, so its nodes can keep their distances from the mean as θ changes, and nothing cancels.
 */
import type { SharedSum } from "./sums.ts";

/** Each node of an innermost large count, as one for the groups in which it moves and one for the rest. */
export function withMovingNodes(sum: SharedSum): SharedSum {
  const { layer, nodes, isMovable } = sum;
  if (layer.inner)
    return { ...sum, nodes: nodes.map((node) => ({ ...node, inner: withMovingNodes(node.inner as SharedSum) })) };
  if (!isMovable || !nodes.length) return sum;
  const centres = layer.centres(nodes[0]);
  const split = nodes.flatMap((node) => {
    const held = node.shares.slice();
    const [effects, shares] = [node.effects.slice(), new Float64Array(held.length)];
    layer.coordinates.forEach((i, g) => {
      // The value 0 is no part of the lattice.
      if (!isMovable[g] || effects[i] === 0) return;
      effects[i] -= centres[g];
      [shares[g], held[g]] = [held[g], 0];
    });
    return [
      { ...node, shares: held },
      { ...node, effects, shares, terms: layer.terms(node.fixed, "centred") },
    ];
  });
  return { ...sum, nodes: split.filter(({ shares }) => shares.some(Boolean)) };
}
