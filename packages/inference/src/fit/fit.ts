import { cached } from "../base/cached.ts";
import type { Diagnostic } from "../base/diagnostic.ts";
import { checkOptions, refuseUsage } from "../base/options.ts";
import { Watch } from "../base/watch.ts";
import { correlatedLikelihood } from "../correlated/likelihood.ts";
import type { Answer } from "../intervals/answer.ts";
import type { Quantity } from "../intervals/quantity.ts";
import { answerAll } from "../intervals/refit.ts";
import { withSharedNotes } from "../intervals/shared-notes.ts";
import { answerJointly } from "../intervals/simultaneous/joint-answers.ts";
import { checkMass } from "../likelihood/check-mass.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { LikelihoodOptions } from "../likelihood/options.ts";
import { plainLikelihood } from "../likelihood/plain.ts";
import { type Solution, solve } from "../likelihood/solution.ts";
import { summedLikelihood } from "../mixed/discrete/likelihood.ts";
import { marginalLikelihood } from "../mixed/likelihood.ts";
import { restrictedPlainLikelihood } from "../mixed/reml.ts";
import { correlatedTerms } from "../model/correlation/clause.ts";
import type { Dataset } from "../model/dataset.ts";
import { isSummed } from "../model/effects/discrete.ts";
import { ModelCache } from "../model/model-cache.ts";
import { type Validated, validate } from "../model/validate.ts";
import type { SearchResult } from "../optimise/search.ts";
import type { Data } from "../table/table.ts";
import { chosenQuantities, jointMembers } from "./chosen-rows.ts";
import { LevelRows, putOffTest } from "./level-rows.ts";
import { copyOfOptions, type FitOptions, fitRules, type PipelineOptions } from "./options.ts";
import { FitResult } from "./result.ts";
import { fitSeparately, type LevelFitter } from "./separate-fits.ts";
import { diagnosticsOf, summarise, unfinishedSummary } from "./summary.ts";

/** The pipeline of a fit. A stage gives `undefined` if the time limit passes. */
export function fitDataset(data: Dataset, options: PipelineOptions, watch: Watch): FitResult {
  const checked = watch.attempt("checking the data", () => validate(data));
  const likelihood = checked && watch.attempt("finding the maximum", () => likelihoodOf(data, options));
  const quantities = likelihood && watch.attempt("checking the data", () => chosenQuantities(data, options));
  const members = quantities && options.simultaneous ? jointMembers(quantities, options) : [];
  const solution = quantities && watch.attempt("finding the maximum", () => solve(likelihood, options, watch));
  const result =
    solution &&
    watch.attempt("finding intervals", () => {
      checkMass(solution);
      const isPutOff = putOffTest(data, options);
      if (isPutOff) return resultWithLevelRows(solution, quantities, isPutOff, checked, options);
      // A profile may lead to a higher maximum, which the answers then describe.
      const { solution: highest, ...found } =
        members.length && solution.maximum.converged
          ? answerJointly(quantities, { members, fits: options.jointFits ?? 1 }, solution, options)
          : answerAll(quantities, solution, options);
      watch.restart();
      return new FitResult(summarise(highest, quantities, found, checked, options), {
        solution: () => highest,
        options,
      });
    });
  return result ?? new FitResult(unfinishedSummary(data, checked, options, watch));
}

/** Its diagnostics take in those of each row that was put off, once that is read. */
function resultWithLevelRows(
  first: Solution,
  quantities: readonly Quantity[],
  isPutOff: (quantity: Quantity) => boolean,
  checked: Validated,
  options: FitOptions,
): FitResult {
  const { solution, answers: others } = answerAll(
    quantities.filter((quantity) => !isPutOff(quantity)),
    first,
    options,
  );
  const [levels, next] = [new LevelRows(solution, options), others.values()];
  const answers = quantities.map((quantity) =>
    isPutOff(quantity) ? levels.answerFor(quantity) : (next.next().value as Answer),
  );
  const result = new FitResult(
    summarise(solution, quantities, { answers: withSharedNotes(answers) }, checked, options),
    { solution: () => solution, options },
  );
  const known = new Map([[levels.revision, result.diagnostics]]);
  const current = (): Diagnostic[] =>
    diagnosticsOf(solution, quantities, { answers: withSharedNotes(answers) }, checked, options);
  return Object.defineProperty(result, "diagnostics", { get: () => cached(known, levels.revision, current) });
}

/** Chooses the kind of likelihood that a model needs. */
function likelihoodOf(data: Dataset, options: LikelihoodOptions): Likelihood {
  if (isSummed(data.model)) return summedLikelihood(data, options);
  const hasCorrelation = correlatedTerms(data.model).length > 0;
  if (data.model.random.length && !hasCorrelation) return marginalLikelihood(data, options);
  if (options.nodes !== undefined) {
    const why = data.model.random.length
      ? "those of correlated rows need none"
      : "this model has no `random` statement";
    refuseUsage(`\`nodes\` is about integrating out random effects, and ${why}`);
  }
  if (hasCorrelation) return correlatedLikelihood(data, options);
  return options.reml ? restrictedPlainLikelihood(data) : plainLikelihood(data);
}

/** With `by`, starts and summary rows are for each level's own fit to check. */
export const bound = (cache: ModelCache, data: Data | undefined, options: FitOptions, watch: Watch): Dataset =>
  cache.bind(data, options.by === undefined ? options : { ...options, start: undefined, keepSummaryRows: true }, watch);

export const levelFitter =
  (cache: ModelCache): LevelFitter =>
  (rows, options, watch) => {
    const { logLik, logEvidence, nobs, censored, vcov, estimates, diagnostics } = fitModel(cache, rows, options, watch);
    return { logLik, logEvidence, nobs, censored, vcov, estimates, diagnostics };
  };

export function fitModel(cache: ModelCache, data: Data | undefined, options: PipelineOptions, watch: Watch): FitResult {
  options.signal?.throwIfAborted();
  const { by } = options;
  const dataset = watch.attempt("reading the model", () => bound(cache, data, options, watch));
  const result = !dataset
    ? new FitResult(unfinishedSummary(undefined, undefined, options, watch))
    : by === undefined
      ? fitDataset(dataset, options, watch)
      : new FitResult(fitSeparately({ text: cache.source, whole: dataset, options, watch }, by, levelFitter(cache)));
  watch.finish();
  return result;
}

/** The solution of a fit that was made elsewhere. The maximum is searched for again unless `known` gives it. */
export function solvedAgain(
  text: string,
  data: Data,
  options: FitOptions,
  known: (likelihood: Likelihood) => SearchResult | undefined,
): Solution {
  const watch = new Watch(options);
  const likelihood = likelihoodOf(new ModelCache(text).bind(data, options, watch), options);
  return solve(likelihood, options, watch, known(likelihood));
}

/** A model that is parsed once, and whose kernels serve every data set with the same kinds of column. */
export class CompiledModel {
  private readonly cache: ModelCache;

  constructor(
    text: string,
    private readonly defaults: FitOptions,
  ) {
    checkOptions(defaults, fitRules);
    this.cache = new ModelCache(text);
  }

  fit(data?: Data, options?: FitOptions): FitResult {
    if (options !== undefined) checkOptions(options, fitRules);
    const settings = copyOfOptions({ ...this.defaults, ...options });
    return fitModel(this.cache, data, settings, new Watch(settings));
  }
}

/** `options` serve every fit of the model, unless that fit gives its own. */
export const compile = (text: string, options: FitOptions = {}): CompiledModel => new CompiledModel(text, options);

export function fit(text: string, data?: Data, options: FitOptions = {}): FitResult {
  checkOptions(options, fitRules);
  const watch = new Watch(options);
  return fitModel(new ModelCache(text, data), data, copyOfOptions(options), watch);
}
