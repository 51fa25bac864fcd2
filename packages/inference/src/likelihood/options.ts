import { columnRule, countRule, flagRule, oneOf, type Rules } from "../base/options.ts";

/** Which likelihood is maximised, and which covariance describes its maximum. */
export interface LikelihoodOptions {
  vcov?: "observed" | "robust";
  /** A column. It implies the robust covariance. */
  cluster?: string;
  /** Adaptive Gauss–Hermite nodes for each random effect; 1 is the Laplace approximation. By default, as many as matter. */
  nodes?: number;
  /** Integrate out, with any random effects, the coefficients that enter the mean linearly. */
  reml?: boolean;
}

export const likelihoodRules: Rules<LikelihoodOptions> = {
  vcov: oneOf("observed", "robust"),
  cluster: columnRule,
  nodes: countRule,
  reml: flagRule,
};
