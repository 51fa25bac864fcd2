/** The default method for a saved fit. It gives the fit's own limits where the saved numbers allow, and says where they do not. */
import type { Diagnostic } from "../base/diagnostic.ts";
import type { Solution } from "../likelihood/solution.ts";
import { isRobust } from "../likelihood/solution.ts";
import { isPlainNormal } from "../model/observation.ts";
import { isGeneralisedLinear, parametersIn } from "../model/structure.ts";
import type { Maximum } from "../optimise/diagnose/maximum.ts";
import { needRows } from "../table/outline.ts";
import type { Assessment } from "./assess.ts";
import { agreesWithDelta, scaledNormalLimits } from "./delta.ts";
import type { Limits } from "./estimate.ts";
import { mayBeCurved } from "./few-groups/limits.ts";
import { meanCoefficients } from "./few-groups/roles.ts";
import type { Satterthwaite } from "./few-groups/satterthwaite.ts";
import { studentLimits } from "./few-groups/student-limits.ts";
import type { Method, Request } from "./method.ts";
import { namesEffect } from "./question.ts";
import { student, tailOf } from "./reference.ts";

/** How a parameter's limits allowed for few groups or clusters: the factor on its standard error, and its degrees of freedom. */
export interface Widening {
  ratio: number;
  df: number;
}

interface Kept {
  isNeedless: boolean;
  satterthwaite?: Satterthwaite;
  widenings?: readonly Widening[];
}

const kept = new WeakMap<Maximum, Kept>();

export function keepCorrection({ maximum }: Solution, correction: Kept): void {
  kept.set(maximum, correction);
}

/** `where` may name some rows. */
export const approximateNote = (name: string, where = ""): Diagnostic => ({
  code: "needs-rows",
  message: `The limits of \`${name}\`${where} come from the normal approximation. The default would check or correct them with the fitted rows, which a saved fit does not hold: give those too, or set \`method\` to "delta-scaled".`,
  names: [name],
});

export const isApproximate = ({ diagnostics = [] }: Limits): boolean =>
  diagnostics.some(({ code }) => code === "needs-rows");

const noted = (limits: Limits, { quantity }: Assessment): Limits => ({
  ...limits,
  diagnostics: [approximateNote(quantity.name)],
});

const deltaOrRows: Method = (assessment, request) => scaledNormalLimits(assessment, request) ?? needRows();

export const uncorrectedLimits: Method = (assessment, request) => noted(deltaOrRows(assessment, request), assessment);

/** Each function's own correction needs the rows, so it gets the greatest among the parameters that it moves with. */
function widenedLimits(assessment: Assessment, request: Request, widenings: readonly Widening[]): Limits {
  const { likelihood, maximum } = request.solution;
  const { gradient } = likelihood.target(assessment.quantity.expr)(maximum.theta, 1);
  const used = widenings.filter((_, position) => gradient[position] !== 0);
  const ratio = used.reduce((most, each) => Math.max(most, each.ratio), 1);
  const df = used.reduce((least, each) => Math.min(least, each.df), Infinity);
  const [reference, se] = [student(df), ratio * assessment.se];
  const critical = reference.critical(tailOf(request.options));
  const limits = deltaOrRows({ ...assessment, se }, { ...request, critical });
  return noted({ ...limits, se, df: reference.df, reference }, assessment);
}

/** Then the profile of a linear function is not skewed, which is the one check that needs the rows. */
export const hasQuadraticMean = ({ likelihood: { data } }: Solution): boolean =>
  isGeneralisedLinear(data.model) &&
  data.model.terms.every(({ observation }) => observation && isPlainNormal(observation));

function keptLimits(assessment: Assessment, request: Request, { isNeedless, satterthwaite, widenings }: Kept): Limits {
  const { quantity } = assessment;
  const { solution } = request;
  const delta = deltaOrRows(assessment, request);
  if (assessment.se === 0 || (isNeedless && isRobust(solution))) return delta;
  if (widenings) return widenedLimits(assessment, request, widenings);
  const coefficients = meanCoefficients(solution.likelihood.data.model);
  const isEffect = namesEffect(quantity);
  if (!isNeedless && !satterthwaite) needRows();
  if (!isEffect && !parametersIn(quantity.expr).every((parameter) => coefficients.has(parameter)))
    return noted(delta, assessment);
  const corrected = satterthwaite && studentLimits(assessment, request, satterthwaite);
  const limits = corrected && !agreesWithDelta(delta, corrected, quantity, request) ? corrected : delta;
  const isExact = isEffect || ((isNeedless || hasQuadraticMean(solution)) && !mayBeCurved(quantity, solution));
  return isExact ? limits : noted(limits, assessment);
}

/** `undefined` unless the fit allowed for few groups or clusters. */
export function keptCorrection({ maximum }: Solution): { limits: Method; isNeedless(): boolean } | undefined {
  const own = kept.get(maximum);
  return (
    own && { limits: (assessment, request) => keptLimits(assessment, request, own), isNeedless: () => own.isNeedless }
  );
}
