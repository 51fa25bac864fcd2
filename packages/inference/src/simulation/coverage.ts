import { isZero } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { Diagnostic } from "../base/diagnostic.ts";
import { checkOptions, countRule, type Rules, refuseUsage } from "../base/options.ts";
import { uniforms } from "../base/random.ts";
import { Watch } from "../base/watch.ts";
import { alternatives, counted, named } from "../base/wording.ts";
import { fitDataset } from "../fit/fit.ts";
import { type FitResult, optionsFor, solutionOf } from "../fit/result.ts";
import { onOwnBranch } from "../intervals/angles.ts";
import { isUndetermined } from "../intervals/answer.ts";
import { assess } from "../intervals/assess.ts";
import { requestFor } from "../intervals/method.ts";
import {
  type IntervalOptions,
  intervalRules,
  type MethodName,
  methodNames,
  methodTraits,
} from "../intervals/options.ts";
import { requirePosterior } from "../intervals/posterior/marginal.ts";
import { targetsOf, targetsRule } from "../intervals/question.ts";
import { answerAll } from "../intervals/refit.ts";
import type { Solution } from "../likelihood/solution.ts";
import { Dataset } from "../model/dataset.ts";
import { Columns } from "../table/columns.ts";
import type { Table } from "../table/table.ts";
import { Simulator } from "./simulator.ts";
import { type CoverageRow, Tally } from "./tally.ts";
import { type TruthOptions, truthOf, truthRules } from "./truth.ts";

export interface CoverageOptions extends TruthOptions, Pick<IntervalOptions, "level" | "side" | "df"> {
  /** By default 1,000. */
  samples?: number;
  /** By default `delta`, `auto`, `profile` and `rstar`, or `marginal` in its place if the model has a prior. */
  methods?: readonly MethodName[];
  /** Any functions of the parameters. By default, every parameter and report. */
  targets?: readonly string[];
}

export interface Coverage {
  /** How many were drawn and fitted. */
  samples: number;
  level: number;
  rows: CoverageRow[];
  diagnostics: Diagnostic[];
}

const rules: Rules<CoverageOptions> = {
  ...truthRules,
  level: intervalRules.level,
  side: intervalRules.side,
  df: intervalRules.df,
  samples: countRule,
  methods: [
    `a list of ${alternatives(methodNames)}`,
    (value) => Array.isArray(value) && value.length > 0 && value.every(intervalRules.method[1]),
  ],
  targets: targetsRule,
};

/** A sample that a fit would refuse gives no interval, as it would give the user none. */
function unlessRefused<T>(run: () => T, refusals: string[]): T | undefined {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    refusals.push(error.message);
    return undefined;
  }
}

function refit({ likelihood, options, watch: { threads } }: Solution, table: Table): Solution {
  const { vcov, cluster, nodes, reml } = options;
  const watch = new Watch({ threads });
  const data = new Dataset(likelihood.data.model, new Columns(table), watch);
  return solutionOf(fitDataset(data, { vcov, cluster, nodes, reml, method: "delta" }, watch));
}

/** How often each method's intervals hold the truth, over samples drawn from the fitted model on its own design. */
export function coverage(result: FitResult, options: CoverageOptions = {}): Coverage {
  checkOptions(options, rules);
  const solution = solutionOf(result);
  const { likelihood, watch } = solution;
  const { samples = 1000, seed = 1, targets, at } = options;
  const { methods = ["delta", "auto", "profile", isZero(likelihood.data.model.logPrior) ? "rstar" : "marginal"] } =
    options;
  const { level = 0.95, side, df, covariates } = optionsFor(result, options);
  if (covariates === "sampled")
    refuseUsage('the samples all have the same covariates, so `covariates` cannot be "sampled"');
  if (methods.includes("marginal")) requirePosterior(solution);
  const requests = [...new Set(methods)].map((method) => ({
    method,
    level,
    side,
    df: methodTraits[method].refusesDf ? undefined : df,
  }));
  for (const request of requests) requestFor(solution, request);
  const theta = truthOf(solution, at);
  const simulator = new Simulator(likelihood, theta, uniforms(seed));

  const wanted = targetsOf(likelihood.data, targets);
  const truths = wanted.map((quantity) =>
    !at && isUndetermined(assess(quantity, solution).obstacle)
      ? Number.NaN
      : likelihood.target(quantity.expr)(theta, 0).value,
  );
  const quantities = wanted.filter((_, i) => Number.isFinite(truths[i]));
  const tallies = truths
    .filter(Number.isFinite)
    .map((truth, i) => requests.map(({ method }) => new Tally(quantities[i].name, method, truth)));
  const diagnostics: Diagnostic[] = [];
  const unknown = wanted.filter((quantity) => !quantities.includes(quantity)).map(({ name }) => name);
  if (unknown.length) {
    const message = `The fit gives ${named(unknown)} no value to take as the truth, so no coverage is measured there.`;
    diagnostics.push({ code: "not-identified", message, names: unknown });
  }

  const refusals: string[] = [];
  const tallySample = (): true => {
    watch.poll();
    const table = simulator.draw();
    const fitted = unlessRefused(() => refit(solution, table), refusals);
    requests.forEach((request, m) => {
      const found = fitted && unlessRefused(() => answerAll(quantities, fitted, request), refusals);
      for (const [i, { [m]: tally }] of tallies.entries())
        tally.add(found?.answers[i].row, found ? onOwnBranch(tally.truth, quantities[i], found.solution) : tally.truth);
    });
    return true;
  };
  let done = 0;
  while (done < samples && watch.attempt("fitting the samples", tallySample, done / samples)) done++;
  if (done < samples) diagnostics.push(watch.expiry(`after ${counted(done, "sample")}`));
  if (refusals.length) {
    const message = `Some samples were refused, and count as giving no interval. The first: ${refusals[0]}`;
    diagnostics.push({ code: "samples-refused", message });
  }
  return { samples: done, level, rows: tallies.flat().map((tally) => tally.row()), diagnostics };
}
