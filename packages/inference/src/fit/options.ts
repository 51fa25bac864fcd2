import type { Rules } from "../base/options.ts";
import { type RunOptions, runRules } from "../base/watch.ts";
import { type IntervalOptions, intervalRules } from "../intervals/options.ts";
import { type LikelihoodOptions, likelihoodRules } from "../likelihood/options.ts";
import { type ModelOptions, modelRules } from "../model/options.ts";

export interface FitOptions extends IntervalOptions, RunOptions, ModelOptions, LikelihoodOptions {}

export const fitRules: Rules<FitOptions> = { ...intervalRules, ...runRules, ...modelRules, ...likelihoodRules };
