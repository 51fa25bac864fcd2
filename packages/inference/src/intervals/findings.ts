/** Words what was found at the maximum, naming the quantities that it concerns. */
import { type Expr, inputsOf, isAggregate, isZero, total, variesByRow } from "@thetahat/autodiff";
import type { Diagnostic } from "../base/diagnostic.ts";
import { brief, counted, listed, named } from "../base/wording.ts";
import { isDiscrete } from "../distributions/index.ts";
import { collapseAdvice } from "../likelihood/findings.ts";
import { rowDependence } from "../likelihood/likelihood.ts";
import type { Solution } from "../likelihood/solution.ts";
import { valuesOf } from "../model/effects/discrete.ts";
import { kinksIn } from "../model/kinks.ts";
import { missingIn } from "../model/missing.ts";
import { structureOf } from "../model/structure.ts";
import { columnsIn } from "../model/validate.ts";
import type { Answer } from "./answer.ts";
import { readsRows } from "./assess.ts";
import type { IntervalOptions } from "./options.ts";
import type { Quantity } from "./quantity.ts";

const verb = (names: readonly string[], one: string, several: string): string => (names.length === 1 ? one : several);

/** A quantity that moves with a divergent parameter, and has a value all the same, counts as `limiting`. */
const causeOf = ({ obstacle, row }: Answer): string | undefined =>
  obstacle === "divergent" && row.estimate !== null ? "limiting" : obstacle;

const namesWith = (cause: string, answers: readonly Answer[]): string[] =>
  answers.filter((answer) => causeOf(answer) === cause).map(({ row }) => row.name);

function divergenceMessage(names: string[], { likelihood }: Solution): string {
  const separable = likelihood.data.model.terms.some(
    ({ observation }) => observation && (isDiscrete(observation.applied) || !isZero(observation.censoredRight)),
  );
  const hasCount = likelihood.data.model.random.some((effect) => isDiscrete(effect.applied) && !valuesOf(effect));
  const cause = hasCount
    ? "The data favour a limiting form of the model, as where a count that is summed out grows while the chance of seeing each of it shrinks. Report what is determined, such as their product, or give the parameters a prior."
    : separable
      ? "The usual cause is separation: a predictor or a level whose outcomes are all alike. Otherwise the data favour a simpler, limiting form of the model. Merge or drop the term, or give its parameters a prior."
      : "The data favour a simpler, limiting form of the model. Fit that form, or give the parameters a prior.";
  return `${named(names)} ${verb(names, "has", "have")} no finite estimate: the likelihood keeps rising as a parameter runs to infinity. ${cause}`;
}

const flatWording: Record<string, { code: Diagnostic["code"]; say: (names: string[], solution: Solution) => string }> =
  {
    divergent: { code: "no-maximum", say: divergenceMessage },
    limiting: {
      code: "no-maximum",
      say: (names) =>
        `${named(names)} ${verb(names, "has a limiting value", "have limiting values")} as a parameter runs to infinity. That is the estimate, with a profile interval and no standard error.`,
    },
    aliased: {
      code: "not-identified",
      say: (names) =>
        `The data cannot determine ${named(names)}: ${verb(names, "it", "they")} can change ${verb(names, "", "together ")}with no change in the likelihood. Fix or drop a parameter, give a factor a \`base\` level, or report a combination that is determined.`,
    },
    unbounded: {
      code: "no-maximum",
      say: (names, solution) =>
        `The likelihood has no upper limit, so ${named(names)} ${verb(names, "has", "have")} no estimate. ${collapseAdvice(solution)}`,
    },
  };

/** `names` are the quantities that depend on a parameter at its bound. */
function boundaryFinding(names: string[], { likelihood, maximum }: Solution): Diagnostic {
  const { coordinates } = likelihood.data.layout;
  const bounds = new Map(maximum.boundaries.map(({ position, bound }) => [position, bound]));
  // A correlation of 1 at a column's centre may be one of −1 as written.
  const values = likelihood.valuesAt(maximum.theta.map((x, i) => bounds.get(i) ?? x));
  const where = coordinates.flatMap(({ name, position }) =>
    bounds.has(position) ? [`\`${name}\` = ${brief(values[position], 10)}`] : [],
  );
  const advice = names.length ? ` A profile interval is the one to use for ${named(names)}.` : "";
  const message = `The maximum is on a boundary, at ${listed(where)}. A standard error means nothing there, and the others hold ${verb(where, "that parameter", "those parameters")} fixed.${advice}`;
  return { code: "boundary", message, ...(names.length > 0 && { names }) };
}

/** A bound bears on every standard error of a fit, even if `only` leaves out the parameter that is on it. */
export const hiddenBoundaryFindings = (answers: readonly Answer[], solution: Solution): Diagnostic[] =>
  solution.maximum.converged && solution.maximum.boundaries.length && !namesWith("boundary", answers).length
    ? [boundaryFinding([], solution)]
    : [];

const searchFailures = {
  exhausted:
    "was still rising when it ran out of steps. Give the parameters starts and ranges with `param`, or simplify the model.",
  stalled:
    "reached a point where no step gains, but which is no smooth maximum. A jump in the likelihood, as from a comparison with a parameter in it, or the edge of where it is defined, is the usual cause. Smooth the jump, or give ranges and starts with `param`.",
  "not-invertible":
    "was still rising where a recursion stops forgetting its start, as a moving average does at a coefficient of ±1. Declare such a range, as in `param theta in (-1, 1)`, or take one difference fewer.",
};

/** About these quantities only, so that it also serves a later question. */
export function obstacleFindings(answers: readonly Answer[], solution: Solution): Diagnostic[] {
  const { converged, failure } = solution.maximum;
  if (failure === "stepwise") {
    const names = structureOf(solution.likelihood.data.model).stepwise.map(({ name }) => name);
    const message = `${named(names)} ${verb(names, "enters", "enter")} only through a comparison, so the likelihood moves in jumps and nothing is estimated. Smooth the step, as in invlogit((x - ${names[0]}) / width), or compare fits with \`${names[0]}\` held fixed by \`set\`.`;
    return [{ code: "not-converged", message, names }];
  }
  if (!converged) {
    const message = `No maximum was found, so nothing is estimated. The search ${searchFailures[failure ?? "stalled"]}`;
    return [{ code: "not-converged", message, names: answers.map(({ row }) => row.name) }];
  }
  if (answers.every(({ obstacle }) => !obstacle)) return [];
  const flat = Object.entries(flatWording).flatMap(([cause, { code, say }]) => {
    const names = namesWith(cause, answers);
    return names.length ? [{ code, message: say(names, solution), names }] : [];
  });
  const names = namesWith("degenerate", answers);
  const { model } = solution.likelihood.data;
  if (names.length && solution.maximum.smoothed && !kinksIn(model.objective).length) {
    const message = `The maximum is on a boundary, where a fitted probability or mean reaches the end of its range, or a support ends at a row, so ${named(names)} ${verb(names, "has", "have")} no standard error. A profile interval is the one to use.`;
    flat.push({ code: "boundary", message, names });
  } else if (names.length) {
    const message = `At the maximum the likelihood has a kink or no curvature, so ${named(names)} ${verb(names, "has", "have")} no standard error. A profile interval is the one to use.`;
    flat.push({ code: "no-curvature", message, names });
  }
  const onBoundary = namesWith("boundary", answers);
  return onBoundary.length ? [...flat, boundaryFinding(onBoundary, solution)] : flat;
}

/** What a reader should know about reports that are taken over the rows. */
export function aggregateFindings(
  quantities: readonly Quantity[],
  { likelihood }: Solution,
  { covariates }: IntervalOptions,
): Diagnostic[] {
  const { frame, model } = likelihood.data;
  const bodiesOf = ({ expr }: Quantity): Expr[] =>
    inputsOf([expr]).flatMap((input) => (isAggregate(input) ? input.args[0] : []));
  const overRows = quantities.filter((quantity) => readsRows(quantity) && bodiesOf(quantity).some(variesByRow));
  const dropped = overRows.flatMap((quantity): Diagnostic[] => {
    const missing = bodiesOf(quantity).map(missingIn);
    const count = Math.max(...missing.map((each) => frame.scalar(total(each, model.included))));
    if (!count) return [];
    const message = `\`${quantity.name}\` leaves out ${counted(count, "fitted row")} because ${named(columnsIn(missing)).replace(" and ", " or ")} is missing.`;
    return [{ code: "rows-dropped", message, names: [quantity.name] }];
  });
  const names = overRows.map(({ name }) => name);
  if (!names.length || covariates === "sampled") return dropped;
  const advice = rowDependence(likelihood)
    ? ""
    : ' For the population that it was drawn from, set `covariates` to "sampled".';
  const message = `${named(names)} ${verb(names, "holds", "hold")} the rows' own values fixed, and so ${verb(names, "speaks", "speak")} of this sample.${advice}`;
  return [...dropped, { code: "fixed-covariates", message, names }];
}

export const ownDiagnostics = (answers: readonly Answer[]): Diagnostic[] => [
  ...new Set(answers.flatMap(({ row }) => row.diagnostics ?? [])),
];

export const answerFindings = (answers: readonly Answer[], solution: Solution): Diagnostic[] =>
  obstacleFindings(answers, solution).concat(ownDiagnostics(answers));
