import { refuseUsage } from "../base/options.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { LikelihoodOptions } from "../likelihood/options.ts";
import { plainLikelihood } from "../likelihood/plain.ts";
import { marginalLikelihood } from "../mixed/likelihood.ts";
import type { Dataset } from "../model/dataset.ts";

/** Chooses the kind of likelihood that a model needs. */
export function likelihoodOf(data: Dataset, options: LikelihoodOptions): Likelihood {
  if (data.model.random.length) return marginalLikelihood(data, options);
  const idle = options.reml ? "reml" : options.nodes !== undefined && "nodes";
  if (idle)
    refuseUsage(`\`${idle}\` is about integrating out random effects, and this model has no \`random\` statement`);
  return plainLikelihood(data);
}
