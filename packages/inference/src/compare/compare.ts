import type { Diagnostic } from "../base/diagnostic.ts";
import { checkOptions, flagRule, refuseUsage } from "../base/options.ts";
import { listed } from "../base/wording.ts";
import { FitResult, solutionOf } from "../fit/result.ts";
import { hasPriors } from "../intervals/auto.ts";
import { whyComposite } from "../likelihood/composite.ts";
import { hasRawTerms, type NamedFit, refuseIncomparable } from "./comparable.ts";
import { type Criteria, hasSamplingWeights, informationCriteria } from "./criteria.ts";
import { ratioObstacle } from "./likelihood-ratio.ts";
import { nesting } from "./nesting.ts";
import { ratioTest, type TestResult } from "./test-result.ts";

export interface CompareOptions {
  /** Test each fit against the one before it even if the smaller is not found within the larger. */
  nested?: boolean;
}

export interface ComparedFit extends Criteria {
  name: string;
  /** Present if every parameter has a prior. */
  logEvidence?: number | null;
  /** The likelihood-ratio test against the fit before it, if one of the two is a special case of the other. */
  test?: Omit<TestResult, "diagnostics"> & { against: string };
}

export interface Comparison {
  nobs: number;
  fits: ComparedFit[];
  diagnostics: Diagnostic[];
}

/** How far two searches may differ in the log-likelihood of one maximum: by their stopping rule, and by rounding. */
const FIT_ERROR = { absolute: 1e-6, relative: 1e-10 };

interface Entry extends NamedFit {
  row: ComparedFit;
}

function testBetween(pair: readonly Entry[], { nested }: CompareOptions): TestResult | Diagnostic {
  const [small, large] = pair.toSorted((a, b) => a.row.parameters - b.row.parameters);
  const names = pair.map(({ name }) => name);
  const skipped = (code: Diagnostic["code"], why: string): Diagnostic => ({
    code,
    message: `There is no likelihood-ratio test between "${names[0]}" and "${names[1]}": ${why}.`,
    names,
  });
  const obstacle = ratioObstacle(small.solution) ?? ratioObstacle(large.solution);
  if (obstacle) return skipped("not-tested", obstacle);
  if (small.row.logLik === null || large.row.logLik === null) return skipped("not-tested", "one has no maximum");
  const [gain, df] = [large.row.logLik - small.row.logLik, large.row.parameters - small.row.parameters];
  if (df === 0) return skipped("not-nested", "they have as many parameters as each other");
  const place = nesting(small.solution, large.solution);
  if (gain < -FIT_ERROR.absolute - FIT_ERROR.relative * Math.abs(small.row.logLik)) {
    const cause = place
      ? "its search ended at a lower local maximum; give it starts"
      : "it does not contain the smaller";
    return skipped(place ? "not-converged" : "not-nested", `the larger fits worse, so ${cause}`);
  }
  if (!place && !nested)
    return skipped(
      "not-nested",
      `no values of the parameters of "${large.name}" were found that make it "${small.name}". Compare them by AIC or BIC, or set \`nested\` if one is a special case of the other`,
    );
  return ratioTest(gain, df, place ?? { atEnd: [], lost: [] });
}

function notesOn(entries: readonly Entry[]): Diagnostic[] {
  const notes: Diagnostic[] = [];
  const note = (code: Diagnostic["code"], about: readonly Entry[], say: (which: string) => string): void => {
    const names = about.map(({ name }) => name);
    if (names.length) notes.push({ code, message: say(listed(names.map((name) => `"${name}"`))), names });
  };
  const failed = entries.filter(({ row }) => row.logLik === null);
  const penalised = entries.filter(({ solution }) => hasPriors(solution));
  const raw = entries.filter(({ data }) => entries.length > 1 && hasRawTerms(data));
  note("no-maximum", failed, (which) => `No maximum was found for ${which}. Fit it alone to see why.`);
  note(
    "priors",
    penalised,
    (which) =>
      `There is no AIC or BIC for ${which}: with priors, a fit is no maximum of the likelihood. If every parameter has a prior, a difference in log evidence is a log Bayes factor.`,
  );
  note(
    "unchecked",
    raw,
    (which) =>
      `A \`loglik\` in ${which} may leave out constants or change the response's scale, which cannot be checked. The comparison holds only if each model is the whole log density of the same values.`,
  );
  return notes;
}

/** The criteria of several fits to the same data, and a test between each and the one before it. */
export function compare(
  fits: readonly FitResult[] | Readonly<Record<string, FitResult>>,
  options: CompareOptions = {},
): Comparison {
  const named = Object.entries(fits ?? {}).map(([key, result], i) => ({
    name: Array.isArray(fits) ? `model ${i + 1}` : key,
    result,
  }));
  if (!named.length || !named.every(({ result }) => result instanceof FitResult))
    refuseUsage("`compare` takes an array of fits, or an object of them by name", "write compare([small, large])");
  checkOptions(options, { nested: flagRule });
  const entries = named.map(({ name, result }): Entry => {
    const { logEvidence } = result;
    const row = { name, ...informationCriteria(result), ...(logEvidence !== undefined && { logEvidence }) };
    const solution = solutionOf(result);
    return { name, row, solution, data: solution.likelihood.data };
  });
  const weighted = entries.find(({ solution }) => hasSamplingWeights(solution));
  if (weighted)
    refuseUsage(
      `"${weighted.name}" has sampling weights, so what it maximises is no likelihood and cannot be compared`,
      "use a Wald test",
    );
  for (const { name, solution } of entries) {
    const cause = whyComposite(solution.likelihood);
    if (cause) refuseUsage(`"${name}" has no likelihood to compare. ${cause}`, "use a Wald test");
  }
  for (const [i, entry] of entries.entries())
    for (const earlier of entries.slice(0, i)) refuseIncomparable(earlier, entry);
  const diagnostics = notesOn(entries);
  entries.slice(1).forEach((entry, i) => {
    entry.solution.watch.enter("comparing the fits");
    const outcome = testBetween([entries[i], entry], options);
    if ("code" in outcome) diagnostics.push(outcome);
    else {
      const { diagnostics: own, ...test } = outcome;
      entry.row.test = { against: entries[i].name, ...test };
      const between = `Between "${entries[i].name}" and "${entry.name}"`;
      diagnostics.push(...own.map((note) => ({ ...note, message: `${between}: ${note.message}` })));
    }
  });
  return { nobs: named[0].result.nobs, fits: entries.map(({ row }) => row), diagnostics };
}
