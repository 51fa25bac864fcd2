/** What a shell, a plot or an editor needs beside a result. */
import { lift, qnormOp } from "@thetahat/autodiff";
import type { Comparison } from "../credal/result/compare.ts";
import { analysisOf, CredalResult } from "../credal/result/result.ts";
import { quantileOf } from "../distributions/index.ts";
import { beta } from "../distributions/proportions.ts";
import { type FitResult, solutionOf } from "../fit/result.ts";
import { coxTermsOf } from "../model/across/cox.ts";
import type { Dataset } from "../model/dataset.ts";
import { soleCoxTerm } from "../predict/survival/curve.ts";
import { modelTextIn, type Observed, observedIn } from "./observed.ts";

export { checkOptions, numberRule, oneOf, type Rule, type Rules, refuseUsage } from "../base/options.ts";
export { uniforms } from "../base/random.ts";
export { splitLabels, splitList, splitNames, unquoted } from "../base/split-list.ts";
export { OutOfTime } from "../base/watch.ts";
export { brief, counted, listed } from "../base/wording.ts";
export { percent } from "../fit/table.ts";
export { explainedByColumns } from "../model/unquoted-columns.ts";
export { vocabulary, type Word } from "../model/vocabulary.ts";
export { sharedSources } from "../standalone/draft.ts";
export { type ColumnSummary, summariseColumn } from "./columns.ts";
export type { Covariate, Observed } from "./observed.ts";

const dataOf = (result: FitResult | CredalResult): Dataset =>
  result instanceof CredalResult ? analysisOf(result).problem.data : solutionOf(result).likelihood.data;

export const observed = (result: FitResult | CredalResult): Observed[] => observedIn(dataOf(result));
/** Whether a fit has a maximum, and its one statement about the data is a `cox`. */
export const isCoxFit = (result: FitResult): boolean => result.logLik !== null && !!soleCoxTerm(dataOf(result));

export const observedCox = (result: FitResult): Observed[] =>
  observedIn(dataOf(result), coxTermsOf(dataOf(result).model));

export const modelText = (result: FitResult | CredalResult): string => modelTextIn(dataOf(result));

/** The fit with normal random effects that `compare` gives, whether or not it was asked for. Rows as units have none. */
export const randomCounterpart = (result: CredalResult): Comparison | undefined =>
  result.by === undefined ? undefined : analysisOf(result).comparison();

export const betaQuantile = (p: number, a: number, b: number): number =>
  quantileOf({ distribution: beta, args: [lift(a), lift(b)] }, lift(p)).value;
export const normalQuantile = (p: number): number => qnormOp.evaluate(p);
