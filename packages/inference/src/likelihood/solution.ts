import { InputError } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import { refuseUsage } from "../base/options.ts";
import type { Watch } from "../base/watch.ts";
import { type SearchResult, search } from "../optimise/search.ts";
import { type Clusters, clustersOf } from "./covariance/clusters.ts";
import { type Covariance, observedCovariance } from "./covariance/covariance.ts";
import { robustCovariance } from "./covariance/sandwich.ts";
import { withSmoothedKinks } from "./covariance/smoothed-kinks.ts";
import { type Likelihood, rowDependence } from "./likelihood.ts";
import { isLoss, isPenalty } from "./loss.ts";
import type { LikelihoodOptions } from "./options.ts";
import { withOutcomeVerdict } from "./outcomes.ts";

/** A likelihood with its maximum and the normal approximation there: all that intervals are made from. */
export interface Solution extends SearchResult {
  likelihood: Likelihood;
  options: LikelihoodOptions;
  /** Set if `options` name a cluster column. */
  clusters?: Clusters;
  watch: Watch;
  /** The one that the user asked for. */
  covariance: Covariance;
  /** The inverse of the observed information. It is the same object unless the covariance is robust. */
  observed: Covariance;
}

export const isRobust = ({ covariance, observed }: Solution): boolean => covariance !== observed;

/** Sampling weights make the observed information meaningless, so they imply the sandwich, as clusters do. */
function wantsSandwich({ data }: Likelihood, { vcov, cluster }: LikelihoodOptions): boolean {
  const isWeighted = data.model.terms.some(({ sampling }) => sampling.value !== 1);
  const cause = cluster !== undefined ? "`cluster`" : isWeighted && "a sampling weight";
  if (cause && vcov === "observed") refuseUsage(`${cause} needs the robust covariance, but \`vcov\` is "observed"`);
  return vcov === "robust" || cause !== false;
}

/** Beside a loss, a term with no rows is a penalty, which has curvature and no score. Beside a likelihood it may be data. */
function refuseRowlessData({ likelihood, maximum }: Solution): void {
  const rowless = likelihood.data.model.terms.find(isPenalty);
  if (!rowless || rowDependence(likelihood) || isLoss(likelihood, maximum)) return;
  throw new InputError({
    code: "usage",
    place: rowless.place,
    reason: "a robust covariance compares independent rows, and this term has none",
    hint: "give its data as rows, or use the observed covariance",
  });
}

function withSandwich(solution: Solution): Solution {
  const { likelihood, clusters } = solution;
  refuseRowlessData(solution);
  const maximum = withSmoothedKinks(likelihood, solution.maximum);
  const observed = observedCovariance(likelihood.objective, maximum);
  return { ...solution, maximum, observed, covariance: robustCovariance(likelihood, maximum, observed, clusters) };
}

const sandwiched = new WeakMap<Covariance, Solution | undefined>();

/**
 * The solution with the sandwich that a loss needs. There is none if the user asked for the observed covariance, or if
 * the rows cannot give one.
 */
export function sandwichOfLoss(solution: Solution): Solution | undefined {
  const { likelihood, maximum, options, covariance } = solution;
  if (options.vcov || !likelihood.data.hasRows || !isLoss(likelihood, maximum)) return undefined;
  return cached(sandwiched, covariance, () => {
    try {
      return withSandwich(solution);
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  });
}

/** `found` stands in for the search when the maximum is already known. Only the `auto` method chooses a covariance. */
export function solve(
  likelihood: Likelihood,
  options: LikelihoodOptions & { method?: string },
  watch: Watch,
  found?: SearchResult,
): Solution {
  const robust = wantsSandwich(likelihood, options);
  const { cluster, method = "auto" } = options;
  if (cluster !== undefined) likelihood.data.columns.require(cluster, "`cluster`");
  watch.enter("finding the maximum");
  const { maximum: reached, others: beside } =
    found ?? likelihood.latent?.search(likelihood) ?? search(likelihood.objective, likelihood.search);
  const maximum = withOutcomeVerdict(reached, likelihood);
  const clusters = cluster === undefined ? undefined : clustersOf(likelihood.data, cluster);
  const observed = observedCovariance(likelihood.objective, maximum);
  const others = maximum === reached ? beside : [];
  const solution = { likelihood, maximum, others, options, clusters, watch, covariance: observed, observed };
  if (robust && maximum.converged) return withSandwich(solution);
  return (method === "auto" && sandwichOfLoss(solution)) || solution;
}
