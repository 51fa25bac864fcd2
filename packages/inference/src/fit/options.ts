import { columnRule, flagRule, type Rules } from "../base/options.ts";
import { type RunOptions, runRules } from "../base/watch.ts";
import { type IntervalOptions, intervalRules } from "../intervals/options.ts";
import { targetsRule } from "../intervals/question.ts";
import { type LikelihoodOptions, likelihoodRules } from "../likelihood/options.ts";
import { type ModelOptions, modelRules } from "../model/options.ts";

export interface FitOptions extends IntervalOptions, RunOptions, ModelOptions, LikelihoodOptions {
  /** A column. Each of its levels gets a separate fit, and a row is named as in `ec50[A]`. */
  by?: string;
  /** The names of the rows to work out. That of a parameter with levels, or of a `linear`, stands for all its rows. */
  only?: readonly string[];
  /** Whether the reports' limits hold jointly, and their p-values are adjusted to match. */
  simultaneous?: boolean;
}

export interface PipelineOptions extends FitOptions {
  /** Over how many separate fits simultaneous limits are to hold. */
  jointFits?: number;
  /** Set if every row is to be worked out at once, as for a result that will be copied. */
  isEager?: boolean;
}

export const fitRules: Rules<FitOptions> = {
  ...intervalRules,
  ...runRules,
  ...modelRules,
  ...likelihoodRules,
  by: columnRule,
  only: targetsRule,
  simultaneous: flagRule,
};

/** A result answers later questions with its options, whatever the caller has since done to its own. */
export function copyOfOptions(options: FitOptions): FitOptions {
  const copy = { ...options };
  if (copy.set) copy.set = { ...copy.set };
  if (copy.start) copy.start = { ...copy.start };
  if (copy.only) copy.only = [...copy.only];
  if (typeof copy.null === "object") copy.null = { ...copy.null };
  return copy;
}
