/**
 * The nodes are held as θ changes, so as in node-sums.ts L′ = E[h_θ] and L″ = E[h_θθ] + Cov(h_θ). The covariance is
 * summed layer by layer.
 */
import { Jet, type Order, Point } from "@thetahat/autodiff";
import type { Units } from "../../likelihood/likelihood.ts";
import { countClasses } from "../../model/effects/discrete.ts";
import type { Target } from "../../optimise/objective.ts";
import type { GroupedSum } from "../grouped-sum.ts";
import type { Grouping } from "../grouping.ts";
import { totalOf } from "../laplace.ts";
import { addProducts, unweighted } from "../node-sums.ts";
import { type Layer, layersOf, partOf } from "./layers.ts";
import { withMovingNodes } from "./moving-nodes.ts";
import { type Purpose, Summation } from "./summation.ts";
import { forEachNode, type Products, type SharedSum, type Sum, scoreTerms, weightedMeans, withShares } from "./sums.ts";

/** The terms are compiled for each combination of the effects' values, if there are at most this many. */
const MOST_COMPILED = 32;

/** The log-likelihood of the rows, with the effects summed out. */
export class SummedRows {
  readonly top: Layer;
  /** The rows that read no effect, if there are any. */
  private readonly ungrouped: GroupedSum | undefined;
  private readonly compiles: boolean;
  private last: { theta: Float64Array; purpose: Purpose; sum: Sum | undefined } | undefined;

  constructor(readonly grouping: Grouping) {
    const { joint, data } = grouping;
    this.top = layersOf(grouping);
    const { count, ofRow } = this.top;
    const included = data.frame.column(joint.model.included);
    const others = ofRow.map((group, row) => (group === count && included[row] ? 0 : 1));
    if (others.includes(0)) this.ungrouped = partOf(joint.rowTerm, grouping, { count: 1, ofRow: others })(new Map());
    this.compiles = countClasses(joint.model) <= MOST_COMPILED;
  }

  get hasUngrouped(): boolean {
    return this.ungrouped !== undefined;
  }

  /** `undefined` if some group's likelihood is 0, or its sum does not end. */
  sumAt(theta: Float64Array, purpose: Purpose = "likelihood"): Sum | undefined {
    const { last } = this;
    if (last?.purpose === purpose && last.theta.every((x, i) => x === theta[i])) return last.sum;
    this.last = undefined;
    const found = this.summed(theta, purpose);
    this.last = { theta: theta.slice(), purpose, sum: found?.logSums.every(Number.isFinite) ? found : undefined };
    return this.last.sum;
  }

  summed(theta: Float64Array, purpose: Purpose = "likelihood"): Sum | undefined {
    const { data, size } = this.grouping;
    const point = new Point(data.frame, data.layout, theta.slice());
    return new Summation(point, this.compiles, purpose).sum(this.top, new Float64Array(size + 1), new Map());
  }

  /** By outermost group, and last for the rows in none. */
  readonly terms: NonNullable<Units["terms"]> = (theta) => {
    const sum = this.sumAt(theta);
    if (!sum) return undefined;
    const { count } = this.top;
    const rest = (order: Order): Jet => this.expectedDerivatives(undefined, sum.nodes[0].point, order);
    return {
      values() {
        const values = new Float64Array(count + 1).fill(rest(0).value);
        values.set(sum.logSums);
        return values;
      },
      scores() {
        const scores = weightedMeans(withMovingNodes(withShares(sum)), theta.length, scoreTerms);
        for (const [i, slope] of rest(1).gradient.entries()) scores[i][count] = slope;
        return scores;
      },
    };
  };

  readonly target: Target = (theta, order) => {
    const sum = this.sumAt(theta);
    if (!sum) return Object.assign(new Jet(this.grouping.data.layout, order), { value: Number.NaN });
    const shared = order > 0 ? withMovingNodes(withShares(sum)) : undefined;
    const jet = this.expectedDerivatives(shared, sum.nodes[0].point, order);
    const products: Products = (weighted, { shares }, sign) =>
      addProducts(
        jet,
        weighted.map((values) => unweighted(values, shares)),
        weighted,
        sign,
      );
    if (shared && order > 1) weightedMeans(shared, theta.length, scoreTerms, products);
    jet.value += totalOf(sum.logSums);
    return jet;
  };

  /** E[h] at any θ, but for a constant, under the shares of one sum: what a step of the EM algorithm maximises. */
  expected(sum: Sum): Target {
    const shared = withMovingNodes(withShares(sum));
    const { frame, layout } = this.grouping.data;
    return (theta, order) => {
      const point = new Point(frame, layout, theta);
      const jet = this.expectedDerivatives(shared, point, order);
      forEachNode(shared, (node, { count }) => {
        for (const term of node.terms) {
          const values = term.values({ ...node, point });
          for (let g = 0; g < count; g++) if (node.shares[g]) jet.value += node.shares[g] * values[g];
        }
      });
      return jet;
    };
  }

  /** The derivatives of E[h] with the shares held. Its value is only that of the rows in no group. */
  private expectedDerivatives(shared: SharedSum | undefined, point: Point, order: Order): Jet {
    const { ungrouped, grouping } = this;
    const jet = new Jet(point.space, order);
    if (shared && order > 0)
      forEachNode(shared, (node) => {
        for (const term of node.terms) term.addJet("weighted", { ...node, point }, jet);
      });
    if (!ungrouped) return jet;
    const state = { point, effects: new Float64Array(grouping.size + 1), shares: Float64Array.of(1, 0) };
    if (order > 0) ungrouped.addJet("weighted", state, jet);
    jet.value = ungrouped.values(state)[0];
    return jet;
  }
}
