/** Which forms of r* a fit has, in order of preference, or why it has none. */
import { type Expr, hasParameter, isZero, variesByRow } from "@thetahat/autodiff";
import { limits } from "../../base/limits.ts";
import { isDiscrete } from "../../distributions/index.ts";
import { whyComposite } from "../../likelihood/composite.ts";
import { type Likelihood, rowDependence, tiesOf } from "../../likelihood/likelihood.ts";
import { isRobust, type Solution } from "../../likelihood/solution.ts";
import { sourceOf } from "../../model/data-variables.ts";
import type { Dataset } from "../../model/dataset.ts";
import type { Across, Term } from "../../model/model.ts";
import { isLag, responsesOf, rowReads, unlagged } from "../../model/responses.ts";
import { structureOf } from "../../model/structure.ts";
import { naturalParameter } from "./pieces.ts";

/** How a term's part of φ is found. pieces.ts has all but `summed`, which is over outcomes.ts, and `constant`, which has none. */
export type Kind = "constant" | "pivotal" | "censored" | "mean" | "summed" | "empirical";

/**
 * A kind for each term; or `recursive`, which follows pivots through observations that read one another's outcomes; or
 * one of those in dependent.ts.
 */
export type Form = readonly Kind[] | "recursive" | "linear" | "groups";

function kindOf({ observation, active, value }: Term, { frame }: Dataset): Kind {
  if (!hasParameter(value)) return "constant";
  if (!observation) return "empirical";
  const occurs = (condition: Expr): boolean => {
    if (!variesByRow(condition)) return frame.scalar(condition) !== 0;
    const [flags, rows] = frame.inMemory.columns([condition, active]);
    return flags.some((flag, row) => flag !== 0 && rows[row] !== 0);
  };
  const { applied, censoredLeft, censoredRight, interval } = observation;
  const isCensored = [censoredLeft, censoredRight, ...(interval ? [interval.when] : [])].some(occurs);
  // Between a mixture's components the density is near 0, and an outcome would have to move very far to keep its pivot.
  if (!isDiscrete(applied) && !applied.parts) return isCensored ? "censored" : "pivotal";
  return isCensored ? "empirical" : naturalParameter(observation) ? "mean" : "summed";
}

const isNumeric = (read?: Expr): boolean => read !== undefined && "column" in (sourceOf(unlagged(read)).plain ?? {});

const hasPivot = (kind: Kind): boolean => kind === "pivotal" || kind === "constant";

function whyNotFollowed({ model, frame, layout }: Dataset): { why: string } | undefined {
  const { ordered, fedBack } = responsesOf(model);
  if (![...fedBack, ...ordered.map(({ subject }) => subject)].every(isNumeric))
    return { why: "an observation reads the outcomes of another as labels, or has no column of its own" };
  if (frame.rows * layout.size * (fedBack.length + ordered.length) > limits.hessianCells)
    return { why: "observations read one another's outcomes, and there are too many rows and parameters to follow" };
  return undefined;
}

function whyRowless(terms: readonly Term[]): { why: string } | undefined {
  const rowless = terms.find(({ perRow }) => !perRow);
  return rowless && { why: `it compares independent rows, and the term on line ${rowless.place.span.line} has none` };
}

function formsFor(data: Dataset): Form[] | { why: string } {
  const { model } = data;
  const kinds = model.terms.map((term) => kindOf(term, data));
  const { fedBack, circular } = responsesOf(model);
  if (circular) return { why: "an observation's distribution depends on its own outcome" };
  if (fedBack.length && kinds.every(hasPivot)) return whyNotFollowed(data) ?? ["recursive"];
  const empirical = model.terms.filter((_, i) => kinds[i] === "empirical");
  const rowless = whyRowless(empirical);
  if (rowless) return rowless;
  const raw = empirical.flatMap(({ observation, value }) => (observation ? [] : [value]));
  if ([...fedBack, ...rowReads(raw)].some(isLag))
    return { why: "a discrete, censored, mixed or raw term needs independent rows, and `lag` ties them together" };
  const unsummed = kinds.map((kind, i) => (kind === "summed" && model.terms[i].perRow ? "empirical" : kind));
  return kinds.includes("summed") ? [kinds, unsummed] : [kinds];
}

/** Whether continuous outcomes feed a recursion, and can be followed through it. */
export function feedsRecursion(data: Dataset): boolean {
  const { model } = data;
  if (!model.dependence?.across?.isSequential || !responsesOf(model).fedBack.length) return false;
  return model.terms.every((term) => hasPivot(kindOf(term, data))) && !whyNotFollowed(data);
}

/** In a series each term is a density given the earlier ones, so the rows' covariances given those add up. */
function dependentForms({ data, units }: Likelihood, { isSequential }: Across): Form[] | { why: string } {
  const { model, layout } = data;
  const terms = model.terms.filter(({ value }) => hasParameter(value));
  const isLinear = structureOf(model).unimodal && terms.every(({ observation }) => !observation);
  const hasCox = terms.some(({ cox }) => cox);
  if (isLinear && !hasCox) return ["linear"];
  const rowless = whyRowless(terms);
  if (rowless) return rowless;
  const kinds = model.terms.map((term) => kindOf(term, data)).map((kind) => (kind === "summed" ? "empirical" : kind));
  if (feedsRecursion(data)) return ["recursive", kinds];
  if (hasCox) return isLinear ? [kinds, "linear"] : [kinds];
  if (isSequential || terms.every(({ observation }) => observation)) return [kinds];
  if ("why" in units) return units;
  return units.count * layout.size > limits.hessianCells
    ? { why: "there are too many groups and parameters" }
    : ["groups"];
}

/** Whether discrete effects leave independent groups that hold all the rows, with no parameter held at the maximum. */
function hasSummedGroups({ likelihood: { units, data }, maximum }: Solution): boolean {
  if (!("terms" in units) || maximum.held.includes(1) || !isZero(data.model.onceTerm)) return false;
  const included = data.frame.column(data.model.included);
  return !units.ofRow?.some((group, row) => group < 0 && included[row]);
}

/** Why the likelihood's own account of repeated sampling, row by row, is not the one that is wanted. */
export function whyNoRepeatedSampling(solution: Solution): { why: string } | undefined {
  const { likelihood } = solution;
  const prior = "it describes repeated sampling, in which a prior has no part; `marginal` is its Bayesian counterpart";
  if (!isZero(likelihood.data.model.logPrior)) return { why: prior };
  if (whyComposite(likelihood)) return { why: "the product of the rows' terms is no likelihood" };
  const dependence = rowDependence(likelihood);
  if (dependence && !tiesOf(likelihood) && !hasSummedGroups(solution)) return { why: dependence };
  if (solution.options.reml) return { why: "`reml` has integrated out the coefficients of the mean" };
  return isRobust(solution) ? { why: "it takes the model to be right, and a robust covariance does not" } : undefined;
}

export function formsOf(solution: Solution): Form[] | { why: string } {
  const { likelihood, maximum } = solution;
  const cause = whyNoRepeatedSampling(solution);
  if (cause) return cause;
  if (maximum.boundaries.length) return { why: "the maximum is on a boundary" };
  if (maximum.flats.some(({ cause }) => cause !== "aliased"))
    return { why: "the likelihood has no curvature in some direction" };
  if (hasSummedGroups(solution)) return ["groups"];
  const ties = tiesOf(likelihood);
  return ties ? dependentForms(likelihood, ties) : formsFor(likelihood.data);
}
