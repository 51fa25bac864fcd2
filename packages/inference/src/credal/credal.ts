import { Watch } from "../base/watch.ts";
import { checkMass } from "../likelihood/check-mass.ts";
import { ModelCache } from "../model/model-cache.ts";
import { validate } from "../model/validate.ts";
import type { Data } from "../table/table.ts";
import { Analysis } from "./analysis.ts";
import { type CredalOptions, variedNames } from "./options.ts";
import { CredalProblem } from "./problem/problem.ts";
import { variedParameters } from "./problem/separable.ts";
import { CredalResult, resultOf } from "./result/result.ts";
import { emptySummary } from "./result/summary.ts";

/**
 * Credal maximum likelihood: each unit has its own value of the varied parameters, all within an interval no wider
 * than `width`, and the interval is the estimate. It describes heterogeneity, and is not a confidence interval.
 */
export function credal(text: string, data: Data, options: CredalOptions): CredalResult {
  const names = variedNames(options);
  const watch = new Watch(options);
  const cache = new ModelCache(text, data);
  const dataset = cache.bind(data, options, watch);
  const varied = variedParameters(dataset.model, names);
  if (options.by !== undefined) dataset.columns.require(options.by, "`by`");
  const result = watch.attempt("checking the data", () => {
    const checked = validate(dataset);
    const problem = new CredalProblem(dataset, varied, options.by, watch);
    checkMass({ likelihood: problem.likelihood, maximum: problem.ordinary.maximum });
    return resultOf(new Analysis(problem, cache.tree, { ...options }, checked), options);
  });
  watch.finish();
  if (result) return result;
  const summary = emptySummary(dataset, names, options);
  summary.diagnostics.push(watch.expiry("before a maximum was found"));
  return new CredalResult(summary);
}
