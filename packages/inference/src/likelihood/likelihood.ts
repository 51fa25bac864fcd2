import type { Dataset } from "../model/dataset.ts";
import type { Across } from "../model/model.ts";
import type { Objective, Target } from "../optimise/objective.ts";
import type { SearchPlan } from "../optimise/search.ts";
import type { Clusters } from "./covariance/clusters.ts";
import type { ScoreProducts } from "./covariance/score-products.ts";
import type { LatentEffects } from "./latent.ts";
import type { Parameterisation } from "./parameterisation.ts";

/** A model on a data set, as functions of θ. It is all that intervals, predictions and comparisons know of either. */
export interface Likelihood extends Parameterisation {
  readonly data: Dataset;
  /** What is maximised: the log-likelihood, plus any log prior. */
  readonly objective: Objective;
  readonly logLik: Target;
  /**
   * The objective with all the coefficients of the mean integrated out, where that has a closed form.
   * `rough` is the same, but its Hessian in the variances is only good enough for an ascent.
   */
  readonly restricted?: Objective & { rough?: Objective };
  /** The independent pieces of the data, or why it has none. */
  readonly units: Units | { why: string };
  /** Present if effects are integrated out. */
  readonly latent?: LatentEffects;
  readonly search: SearchPlan;
}

export interface Units {
  readonly kind: "row" | "group";
  readonly count: number;
  /** What ties the rows of one unit together. Absent if each unit is a row. */
  readonly dependence?: string;
  /** Each row's unit from 0, or −1 if it is in none. Absent if each unit is a row. */
  readonly ofRow?: Int32Array;
  /**
   * With discrete effects: each unit's log-likelihood, and its derivative in each parameter. A last entry is for the rows
   * in no unit. `undefined` where one is not finite.
   */
  terms?(theta: Float64Array): { values(): Float64Array; scores(): Float64Array[] } | undefined;
  /** Σ s sᵀ over the units, or over clusters of them, where s is one's part of the gradient of the log-likelihood. */
  scoreProducts(theta: Float64Array, clusters?: Clusters): ScoreProducts;
}

/** Why the rows cannot be treated as independent, if they cannot. */
export const rowDependence = ({ units }: Likelihood): string | undefined =>
  "why" in units ? units.why : units.dependence;

/** How sums within groups, recursions or risk sets tie the rows, if they do and nothing is integrated out. */
export const tiesOf = ({ data: { model }, latent }: Likelihood): Across | undefined =>
  latent || model.random.length ? undefined : model.dependence?.across;
