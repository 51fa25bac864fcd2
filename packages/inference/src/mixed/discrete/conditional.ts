/** The distribution of the groups' effects given the data: the means of functions of them, and draws. */
import { type Expr, lazy, postOrder, unitVector } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { isDiscrete } from "../../distributions/index.ts";
import { isJump, isKink } from "../../model/kinks.ts";
import type { RandomEffect } from "../../model/model.ts";
import type { Conditional, Predicted } from "../effect-space.ts";
import { unweighted } from "../node-sums.ts";
import type { Layer, Part } from "./layers.ts";
import type { SummedRows } from "./rows.ts";
import {
  forEachNode,
  type SharedNode,
  type SharedSum,
  scoreTerms,
  type Terms,
  weightedMeans,
  withShares,
} from "./sums.ts";

/** A function of one group's effects, in the innermost layer of their grouping column. */
interface Averaged {
  layer: Layer;
  part: Part;
  /** The place of its first group among all the means. */
  first: number;
}

function innermost(layer: Layer | undefined, factor: Expr | undefined): Layer | undefined {
  return layer && (innermost(layer.inner, factor) ?? (layer.effect.parameter.factor === factor ? layer : undefined));
}

/** For each group of `layer`, the one of `outer` that holds it. `undefined` if `outer` is further in. */
function holdersIn(outer: Layer | undefined, layer: Layer): Int32Array | undefined {
  if (outer === layer) return new Int32Array(layer.count).map((_, g) => g);
  return outer && holdersIn(outer.inner, layer)?.map((g) => outer.holders[g]);
}

type Visit = (place: number, share: number, value: number, group: number) => void;

function conditionalMeans(sum: SharedSum, functions: readonly Averaged[], size: number): Conditional {
  const zeros = (): Float64Array => new Float64Array(size + 1);
  /** Each function's values at the nodes of its layer. */
  const values = functions.map(() => new Map<SharedNode, Float64Array>());
  const valuesAt =
    (visit: Visit) =>
    (node: SharedNode, layer: Layer): void => {
      for (const [k, { first, part }] of functions.entries()) {
        if (functions[k].layer !== layer) continue;
        const own = cached(values[k], node, () => part(node.fixed).values(node));
        for (let g = 0; g < layer.count; g++) if (node.shares[g]) visit(first + g, node.shares[g], own[g], g);
      }
    };
  const forEachValue = (where: SharedSum, visit: Visit): void => forEachNode(where, valuesAt(visit));
  const [effects, variances] = [zeros(), zeros()];
  forEachValue(sum, (i, share, value) => {
    effects[i] += share * value;
  });
  forEachValue(sum, (i, share, value) => {
    variances[i] += share * (value - effects[i]) ** 2;
  });

  /** The covariances of all the functions with each of `count` sums of terms. */
  function covariances(count: number, terms: Terms): Float64Array[] {
    const found = Array.from({ length: count }, zeros);
    weightedMeans(sum, count, terms, (weighted, where, sign) => {
      const deviations = zeros();
      forEachValue(where, (i, share, value) => {
        deviations[i] += share * (value - effects[i]);
      });
      const means = weighted.map((each) => unweighted(each, where.shares));
      for (const { layer, first } of functions) {
        holdersIn(where.layer, layer)?.forEach((holder, g) => {
          for (let j = 0; j < count; j++) found[j][first + g] += sign * means[j][holder] * deviations[first + g];
        });
      }
    });
    return found;
  }
  function times(vector: Float64Array): Float64Array {
    if (!vector.some(Boolean)) return zeros();
    return covariances(1, ([totals], node, layer) =>
      valuesAt((i, share, value, g) => {
        totals[g] += vector[i] * share * (value - effects[i]);
      })(node, layer),
    )[0];
  }
  // The derivative of E[φ] is Cov(φ, h_θ) + E[φ_θ].
  const sensitivities = lazy(() => {
    const slopes = covariances(sum.nodes[0].point.theta.length, scoreTerms);
    forEachNode(sum, (node, at) => {
      for (const { layer, part, first } of functions) {
        const own = slopes.map((all) => all.subarray(first));
        if (layer === at) part(node.fixed).addSlopes("held", node, own, [], 1);
      }
    });
    return slopes;
  });
  return {
    effects,
    sensitivities,
    times,
    covariance: (i, j) => (i === j ? variances[i] : times(unitVector(size + 1, j))[i]),
  };
}

/** `effects` each stand for a conditional mean. */
export function predictedMeans(rows: SummedRows, effects: readonly RandomEffect[]): Predicted {
  const formulas = effects.map(({ meanOf }) => meanOf as Expr);
  let size = 0;
  const functions = effects.map(({ parameter }, k): Averaged => {
    const layer = innermost(rows.top, parameter.factor) as Layer;
    size += layer.count;
    return { layer, part: layer.byGroup(formulas[k]), first: size - layer.count };
  });
  const placesOf = ({ layer, first }: Averaged): number[] => Array.from(layer.coordinates, (_, g) => first + g);
  const isRough = postOrder(formulas).some((node) => isKink(node) || isJump(node));
  return {
    size,
    coordinates: new Map(effects.map((effect, k) => [effect, placesOf(functions[k])])),
    at(theta) {
      const sum = rows.sumAt(theta, isRough ? "any" : "smooth");
      return sum && conditionalMeans(withShares(sum), functions, size);
    },
  };
}

/** One draw of the discrete effects, by name and label. */
export function drawnEffects(
  rows: SummedRows,
  theta: Float64Array,
  uniform: () => number,
): Map<string, Map<string, number>> {
  const drawn = new Map<string, Map<string, number>>();
  function draw({ layer, nodes, shares }: SharedSum, isReached: (group: number) => boolean): void {
    const { effect, coordinates, holders } = layer;
    const chosen = Array.from(coordinates, (_, g) => {
      let left = isReached(g) ? uniform() * shares[g] : Infinity;
      return nodes.find((node) => {
        left -= node.shares[g];
        return left < 0;
      });
    });
    if (isDiscrete(effect.applied)) {
      const own = cached(drawn, effect.parameter.name, () => new Map<string, number>());
      const { labels } = rows.grouping.levelsOf(effect);
      for (const [g, node] of chosen.entries()) if (node) own.set(labels[g], node.effects[coordinates[g]]);
    }
    for (const node of new Set(chosen)) if (node?.inner) draw(node.inner, (g) => chosen[holders[g]] === node);
  }
  const sum = rows.sumAt(theta, "any");
  if (sum) draw(withShares(sum), () => true);
  return drawn;
}
