import {
  add,
  div,
  type Expr,
  gt,
  ifElse,
  SymmetricMatrix,
  scoreProducts,
  scoresByGroup,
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
): SymmetricMatrix {
  const [point, term] = [at(theta).inputs, compile(scoredRows(model), influenceOf)];
  // A row that stands for w rows has the score w·s, and must add w·s sᵀ.
  if (!clusters) return scoreProducts(point, term, ifElse(gt(model.frequency, 0), div(1, sqrt(model.frequency)), 0));
  if (clusters.remote) return clusters.remote.scoreProducts(point, term);
  const { count, ofRow } = clusters;
  requireScoreRoom(count, layout.size);
  return outerProducts(scoresByGroup(point, term, count, ofRow), layout.size);
}
