/** Restricted maximum likelihood: the coefficients that enter the mean linearly are integrated out, under a flat prior. */
import {
  add,
  allNodes,
  derivative,
  type Expr,
  isAggregate,
  isZero,
  LOG_ROOT_TWO_PI,
  stabilise,
  substitute,
  total,
  variablesOf,
  ZERO,
} from "@thetahat/autodiff";
import { refuseUsage } from "../base/options.ts";
import { named } from "../base/wording.ts";
import { Conditioning } from "../likelihood/conditioning.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { plainLikelihood } from "../likelihood/plain.ts";
import { isFree } from "../likelihood/recentring.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Model } from "../model/model.ts";
import { isNormalOnSomeScale } from "../model/observation.ts";
import { type Parameter, referenceOf } from "../model/parameter.ts";
import { parametersIn, underLink } from "../model/structure.ts";
import { isOrdinary, type Maximum } from "../optimise/diagnose/maximum.ts";
import type { Target } from "../optimise/objective.ts";
import { search } from "../optimise/search.ts";
import { sumOfTargets } from "../optimise/sum-of-targets.ts";
import { Grouping } from "./grouping.ts";
import { Integrand } from "./integrand.ts";
import { jointOf } from "./joint.ts";
import { jetAtMode, laplace } from "./laplace.ts";
import { ModeFinder } from "./mode.ts";

/** The parameters that the means are jointly linear in, through a link if there is one, and that stand nowhere else. */
export function linearInMean({ terms, random, parameters }: Model): Parameter[] {
  const values = new Map(random.map(({ effect, value }) => [effect, value]));
  const means: Expr[] = [];
  const elsewhere = random.flatMap(({ scale, standardDensity }) => [scale, standardDensity ?? scale]);
  for (const { kind, observation, value, perRow, correlation } of terms) {
    if (kind === "prior") continue;
    if (!observation || !perRow) {
      elsewhere.push(value);
      continue;
    }
    const { distribution, args } = observation.applied;
    const at = distribution.slotOf("predictor") ?? 0;
    means.push(underLink(stabilise(substitute([args[at]], values)[0])).predictor);
    elsewhere.push(...args.filter((_, i) => i !== at), correlation?.written ?? ZERO);
  }
  const excluded = new Set([...elsewhere, ...allNodes(means).filter(isAggregate)].flatMap(parametersIn));
  const effects = random.map(({ standardised }) => standardised);
  const linear: Parameter[] = [];
  for (const parameter of parameters.filter((candidate) => !excluded.has(candidate))) {
    const inputs = variablesOf(means).filter((node) => referenceOf(node)?.parameter === parameter);
    const slopes = inputs
      .flatMap((input) => means.map((mean) => derivative(mean, input)))
      .filter((slope) => !isZero(slope));
    // What multiplies an effect is a loading, and so part of the variance.
    const isTied = variablesOf(slopes).some(
      (node) => effects.includes(node) || [parameter, ...linear].includes(referenceOf(node)?.parameter as Parameter),
    );
    if (slopes.length && !isTied) linear.push(parameter);
  }
  return linear;
}

/** Those that cannot be given a flat prior over all numbers. */
export function withRangeOrPrior({ terms }: Model, parameters: readonly Parameter[]): Parameter[] {
  const withPriors = terms.flatMap(({ kind, value }) => (kind === "prior" ? parametersIn(value) : []));
  return parameters.filter((parameter) => withPriors.includes(parameter) || !isFree(parameter));
}

/** The coefficients that REML integrates out. */
export function linearCoefficients(model: Model): Parameter[] {
  const linear = linearInMean(model);
  if (!linear.length)
    refuseUsage("`reml` integrates out the coefficients that enter the mean linearly, and this model has none");
  const bound = withRangeOrPrior(model, linear);
  if (bound.length) {
    refuseUsage(
      `\`reml\` gives each coefficient of the mean a flat prior over all numbers, so ${named(bound.map(({ name }) => name))} can have no range or prior`,
    );
  }
  return linear;
}

/** The integral over a coefficient that the data leave free is infinite. */
export function refuseUndetermined(
  { model, layout }: Dataset,
  { held, boundaries }: Pick<Maximum, "held" | "boundaries">,
): void {
  const linear = linearCoefficients(model);
  const isFlat = (position: number): boolean =>
    held[position] === 1 && boundaries.every((boundary) => boundary.position !== position);
  const free = layout.coordinates.filter(({ parameter, position }) => linear.includes(parameter) && isFlat(position));
  if (!free.length) return;
  refuseUsage(
    `\`reml\` integrates out the coefficients of the mean, and the data cannot determine ${named(free.map(({ name }) => name))}`,
    "drop a coefficient, or give a factor a `base` level; the fit without `reml` says more",
  );
}

/**
 * The restricted log-likelihood of the other parameters, plus how far the joint density at its mode falls when the
 * coefficients are held at their values in θ. That fall is 0 at the best coefficients, and its curvature gives their
 * covariance. `whole` finds the mode of the effects and coefficients together, and `given` that of the effects alone.
 * With no effects, `given` is the log-likelihood of the rows.
 */
export function restrictedLikelihood(whole: ModeFinder, given: ModeFinder | Target): Target {
  const flat = whole.integrand.grouping.size - (typeof given === "function" ? 0 : given.integrand.grouping.size);
  const { layout } = whole.integrand.grouping.data;
  return sumOfTargets(layout, [
    [whole.targetOf(laplace(whole.integrand).jet), (x) => [x + flat * LOG_ROOT_TWO_PI, 1, 0]],
    [whole.targetOf((mode, order) => jetAtMode(whole.integrand, mode, order)), -1],
    [typeof given === "function" ? given : given.targetOf((mode, order) => jetAtMode(given.integrand, mode, order)), 1],
  ]);
}

/** REML for independent rows. */
export function restrictedPlainLikelihood(data: Dataset): Likelihood {
  const { model, layout } = data;
  const other = model.terms.find(
    ({ kind, observation }) => kind === "likelihood" && !(observation && isNormalOnSomeScale(observation.applied)),
  );
  if (other)
    refuseUsage(
      `\`reml\` needs a normal response or a \`random\` statement, and the term on line ${other.place.span.line} has neither`,
    );
  const conditioning = new Conditioning(data);
  const plain = plainLikelihood(data, conditioning);
  const joint = jointOf(model, conditioning, linearCoefficients(model));
  const { maximum, others } = search(plain.objective, plain.search);
  if (maximum.flats.length) refuseUndetermined(data, maximum);
  const ofRows = plain.target(total(model.rowTerm));
  const restricted = restrictedLikelihood(new ModeFinder(new Integrand(new Grouping(joint, data))), ofRows);
  const plus = (expr: Expr): Target =>
    sumOfTargets(layout, [
      [restricted, 1],
      [plain.target(expr), 1],
    ]);
  // The restricted likelihood costs more, and has its maxima near those of the likelihood.
  const firsts = isOrdinary(maximum) ? [maximum, ...others.filter(({ degenerate }) => !degenerate)] : [];
  const { rows, hasUserStarts, isStepwise, start, refuseInfeasible } = plain.search;
  return {
    ...plain,
    objective: { ...plain.objective, evaluate: plus(add(model.onceTerm, model.logPrior)) },
    logLik: plus(model.onceTerm),
    search: {
      rows,
      hasUserStarts,
      isStepwise,
      refuseInfeasible,
      start: (attempt) => firsts[attempt]?.theta.slice() ?? start(attempt),
      unimodal: firsts.length === 1,
      leastStarts: firsts.length,
    },
  };
}
