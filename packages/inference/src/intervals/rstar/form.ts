/** Which forms of r* a fit has, in order of preference, or why it has none. */
import { type Expr, hasParameter, isZero, variesByRow } from "@thetahat/autodiff";
import { limits } from "../../base/limits.ts";
import { isDiscrete } from "../../distributions/index.ts";
import { rowDependence } from "../../likelihood/likelihood.ts";
import { isRobust, type Solution } from "../../likelihood/solution.ts";
import { sourceOf } from "../../model/data-variables.ts";
import type { Dataset } from "../../model/dataset.ts";
import type { Term } from "../../model/model.ts";
import { inflatesZero, isLag, responsesOf, rowReads, unlagged } from "../../model/responses.ts";
import type { Form } from "./canonical.ts";
import { eventsIn } from "./pieces.ts";

/** Whether every row of the term has a density, with no censoring. */
function isContinuous({ observation, active }: Term, { frame }: Dataset): boolean {
  if (!observation || isDiscrete(observation.applied) || inflatesZero(observation.applied)) return false;
  const occurs = (condition: Expr): boolean => {
    if (!variesByRow(condition)) return frame.scalar(condition) !== 0;
    const [flags, rows] = frame.columns([condition, active]);
    return flags.some((flag, row) => flag !== 0 && rows[row] !== 0);
  };
  const { censoredLeft, censoredRight, interval } = observation;
  return ![censoredLeft, censoredRight, ...(interval ? [interval.when] : [])].some(occurs);
}

const isNumeric = (read?: Expr): boolean => read !== undefined && "column" in (sourceOf(unlagged(read)).plain ?? {});

function formsFor(data: Dataset): Form[] | { why: string } {
  const { model, frame, layout } = data;
  const terms = model.terms.filter(({ value }) => hasParameter(value));
  const { ordered, fedBack, circular } = responsesOf(model);
  if (circular) return { why: "an observation's distribution depends on its own outcome" };
  if (terms.every((term) => isContinuous(term, data))) {
    if (!fedBack.length) return ["pivotal"];
    if (![...fedBack, ...ordered.map(({ subject }) => subject)].every(isNumeric))
      return { why: "an observation reads the outcomes of another as labels, or has no column of its own" };
    if (frame.rows * layout.size * (fedBack.length + ordered.length) > limits.hessianCells)
      return { why: "observations read one another's outcomes, and there are too many rows and parameters to follow" };
    return ["recursive"];
  }
  const rowless = terms.find((term) => !term.perRow && !eventsIn(term));
  if (rowless) return { why: `it compares independent rows, and the term on line ${rowless.place.span.line} has none` };
  const raw = terms.flatMap(({ observation, value }) => (observation ? [] : [value]));
  if ([...fedBack, ...rowReads(raw)].some(isLag))
    return { why: "a discrete, censored or raw term needs independent rows, and `lag` ties them together" };
  if (terms.some(({ perRow }) => !perRow)) return ["events"];
  return terms.some(eventsIn) ? ["rows", "events"] : ["rows"];
}

export function formsOf(solution: Solution): Form[] | { why: string } {
  const { likelihood, maximum } = solution;
  const prior = "it describes repeated sampling, in which a prior has no part; `marginal` is its Bayesian counterpart";
  if (!isZero(likelihood.data.model.logPrior)) return { why: prior };
  const dependence = rowDependence(likelihood);
  if (dependence) return { why: dependence };
  if (isRobust(solution)) return { why: "it takes the model to be right, and a robust covariance does not" };
  if (maximum.boundaries.length) return { why: "the maximum is on a boundary" };
  if (maximum.flats.some(({ cause }) => cause !== "aliased"))
    return { why: "the likelihood has no curvature in some direction" };
  return formsFor(likelihood.data);
}
