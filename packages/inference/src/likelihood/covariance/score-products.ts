import {
  add,
  crossProducts,
  div,
  dot,
  type Expr,
  type GroupScores,
  groupScores,
  gt,
  ifElse,
  SymmetricMatrix,
  scoreProducts,
  sqrt,
  sumOf,
  total,
} from "@thetahat/autodiff";
import { limits } from "../../base/limits.ts";
import { refuseUsage } from "../../base/options.ts";
import { grouped } from "../../base/wording.ts";
import type { Dataset } from "../../model/dataset.ts";
import type { Model } from "../../model/model.ts";
import type { Parameterisation } from "../parameterisation.ts";
import type { Clusters } from "./clusters.ts";
import { influenceOf } from "./influence.ts";

/** Σ s sᵀ over vectors of `size` numbers that lie one after another. */
export function outerProducts(vectors: Float64Array, size: number): SymmetricMatrix {
  const products = new SymmetricMatrix(size);
  const used = new Int32Array(size);
  for (let at = 0; at < vectors.length; at += size) {
    let count = 0;
    for (let i = 0; i < size; i++) {
      const x = vectors[at + i];
      if (x === 0) continue;
      used[count++] = i;
      for (let k = 0; k < count; k++) products.data[i * size + used[k]] += x * vectors[at + used[k]];
    }
  }
  return products;
}

/** Σ s sᵀ over clusters, kept as their scores s. With many levels, those are far fewer numbers. */
export class ClusterProducts {
  private readonly squares: Float64Array;
  private readonly sparse: number;

  constructor(
    readonly scores: GroupScores,
    size: number,
    readonly count: number,
  ) {
    const { positions, values, columns } = scores;
    [this.squares, this.sparse] = [new Float64Array(size), size - columns.length];
    for (let k = 0; k < values.length; k++) this.squares[positions[k]] += values[k] ** 2;
    this.squares.set(
      columns.map((column) => dot(column, column)),
      this.sparse,
    );
  }

  diagonal(i: number): number {
    return this.squares[i];
  }

  times(x: ArrayLike<number>): Float64Array {
    const { groups, positions, values, columns } = this.scores;
    const [along, y] = [new Float64Array(this.count), new Float64Array(this.squares.length)];
    for (let k = 0; k < values.length; k++) if (x[positions[k]] !== 0) along[groups[k]] += values[k] * x[positions[k]];
    for (const [j, column] of columns.entries()) {
      const weight = x[this.sparse + j];
      if (weight !== 0) for (let group = 0; group < along.length; group++) along[group] += weight * column[group];
    }
    for (let k = 0; k < values.length; k++) y[positions[k]] += values[k] * along[groups[k]];
    y.set(
      columns.map((column) => dot(along, column)),
      this.sparse,
    );
    return y;
  }
}

export type ScoreProducts = SymmetricMatrix | ClusterProducts;

/** With more parameters than this, the levels of large factors keep only the scores that are not 0. */
const MOST_DENSE = 200;

/** The log-likelihood, as a total in which each row's gradient is that row's score. */
export const scoredRows = ({ logLik, terms }: Model): Expr =>
  add(logLik, total(sumOf(terms.flatMap(({ cox }) => cox?.influence() ?? []))));

export function requireScoreRoom(clusters: number, parameters: number): void {
  const [size, most] = [`${grouped(clusters)} clusters by ${grouped(parameters)} parameters`, limits.hessianCells];
  if (Math.max(clusters, parameters) * parameters > most)
    refuseUsage(`${size} is past the limit of ${grouped(most)} numbers`);
}

/** Σ s sᵀ over the rows or their clusters, where s is one's part of the gradient of the log-likelihood. */
export function rowScoreProducts(
  { model, layout }: Dataset,
  { at, compile }: Parameterisation,
  theta: Float64Array,
  clusters?: Clusters,
): ScoreProducts {
  const [point, term] = [at(theta).inputs, compile(scoredRows(model), influenceOf)];
  // A row that stands for w rows has the score w·s, and must add w·s sᵀ.
  if (!clusters) return scoreProducts(point, term, ifElse(gt(model.frequency, 0), div(1, sqrt(model.frequency)), 0));
  if (clusters.remote) return clusters.remote.scoreProducts(point, term);
  const { size, lead, pattern } = layout;
  const sparse = size > MOST_DENSE ? (pattern?.size ?? lead) : 0;
  requireScoreRoom(clusters.count, size - sparse);
  const scores = groupScores(point, term, clusters, sparse);
  if (sparse) return new ClusterProducts(scores, size, clusters.count);
  const products = new SymmetricMatrix(size);
  products.data.set(crossProducts(scores.columns, scores.columns, clusters.count));
  return products;
}
