/** The marginal likelihood as a `Likelihood`, so that all that is done with a likelihood is done with it by the same code. */
import { add, type Expr, isZero } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { limits } from "../base/limits.ts";
import { refuseUsage } from "../base/options.ts";
import { grouped, named } from "../base/wording.ts";
import { Conditioning } from "../likelihood/conditioning.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { LikelihoodOptions } from "../likelihood/options.ts";
import { plainLikelihood } from "../likelihood/plain.ts";
import type { Dataset } from "../model/dataset.ts";
import { insidePoint } from "../optimise/diagnose/maximum.ts";
import { maximise } from "../optimise/maximise.ts";
import type { Objective, Target } from "../optimise/objective.ts";
import { reusingHessian } from "../optimise/reuse-hessian.ts";
import { search } from "../optimise/search.ts";
import { sumOfTargets } from "../optimise/sum-of-targets.ts";
import { Grouping } from "./grouping.ts";
import { Integrand } from "./integrand.ts";
import { type Joint, jointOf } from "./joint.ts";
import { type Integrator, laplace } from "./laplace.ts";
import { latentEffects } from "./latent-effects.ts";
import { type Mode, ModeFinder } from "./mode.ts";
import { AdaptiveRule } from "./nodes.ts";
import { refuseRoughIntegral } from "./obstacles.ts";
import { linearCoefficients, refuseUndetermined, restrictedLikelihood } from "./reml.ts";
import { groupUnits } from "./scores.ts";
import { startsOf } from "./start.ts";

/** A variance's likelihood can have a peak at 0 and another inside, but only with few groups. */
const MANY_GROUPS = 200;
/** From this many rows, climbing by a rough Hessian saves time. */
const MANY_ROWS = 5_000;

function modesOf(joint: Joint, data: Dataset): ModeFinder {
  const grouping = new Grouping(joint, data);
  const { size } = data.layout;
  if (size * Math.max(grouping.pattern.entries, size) > limits.hessianCells) {
    throw new InputError({
      code: "model",
      place: data.model.random[0].place,
      reason: `${grouped(size)} parameters with ${grouped(grouping.size)} random effects, tied as these are, need more than ${grouped(limits.hessianCells)} numbers at once`,
      hint: "make the factor with the most levels `random` too, or merge rare levels",
    });
  }
  return new ModeFinder(new Integrand(grouping));
}

function ruleFor({ integrand }: ModeFinder, { nodes, reml }: LikelihoodOptions): AdaptiveRule | undefined {
  const { joint } = integrand.grouping;
  const cornered = joint.model.random.find(({ hasKink }) => hasKink);
  if (cornered && (nodes !== undefined || reml || !joint.isGrouped || joint.model.random.length > 1)) {
    throw new InputError({
      code: nodes !== undefined || reml ? "usage" : "model",
      place: cornered.place,
      reason: `the density of \`${cornered.effect.name}\` has a corner, where Laplace's method and Gauss–Hermite nodes fail`,
      hint: "it can be the model's only random effect, without `nodes` or `reml`; else round the corner, as sqrt(x^2 + 0.01) does for abs(x)",
    });
  }
  if (!cornered && (nodes === 1 || integrand.isGaussian)) return undefined;
  if (joint.isGrouped && !reml) return new AdaptiveRule(integrand, nodes, cornered !== undefined);
  if (nodes === undefined) return undefined;
  const factors = named(joint.links.map(({ factor, level }) => factor?.name ?? `"${level?.label}"`));
  return refuseUsage(
    `\`nodes\` above 1 needs groups that are independent, but ${reml ? "`reml` ties them together" : `the effects are grouped by ${factors}`}`,
    "leave `nodes` out, for the Laplace approximation",
  );
}

export function marginalLikelihood(data: Dataset, options: LikelihoodOptions): Likelihood {
  const { model, layout } = data;
  const conditioning = new Conditioning(data);
  const plain = plainLikelihood(data, conditioning);
  const { rewrite } = conditioning;
  const modes = modesOf(jointOf(model, rewrite), data);
  const { integrand } = modes;
  const { grouping } = integrand;
  const rule = ruleFor(modes, options);
  const integrator = rule ?? laplace(integrand);
  const integral = (by: Integrator, settled?: number): Target => modes.targetOf(by.jet, settled);
  const plus = (target: Target, expr: Expr): Target =>
    isZero(expr)
      ? target
      : sumOfTargets(layout, [
          [target, 1],
          [plain.target(expr), 1],
        ]);
  const objectiveOf = (target: Target): Objective => ({
    ...plain.objective,
    evaluate: plus(target, add(model.onceTerm, model.logPrior)),
  });
  const marginal = options.reml
    ? restrictedLikelihood(modesOf(jointOf(model, rewrite, linearCoefficients(model)), data), modes)
    : integral(integrator);

  const start = startsOf(plain, integrand);
  const plan = {
    rows: plain.search.rows,
    hasUserStarts: plain.search.hasUserStarts,
    refuseInfeasible: plain.search.refuseInfeasible,
    start,
    unimodal:
      plain.search.unimodal &&
      model.random.every(({ standardDensity }) => !standardDensity) &&
      grouping.size >= MANY_GROUPS,
  };
  // The costly objective starts from the maximum of a cheaper one.
  let objective = objectiveOf(marginal);
  let firsts: Float64Array[] = [];
  let { unimodal } = plan;
  let isNearBound = false;
  const hasSeveral = model.random.length > 1;
  if (unimodal && plain.search.rows >= MANY_ROWS) {
    const rough = objectiveOf(integral(laplace(integrand, !grouping.joint.isGrouped), 1e-14));
    const ascent = maximise({ ...rough, evaluate: reusingHessian(rough.evaluate, 1) }, start(0), {
      tolerance: 1e-7,
      maxSteps: 15,
    });
    if (ascent?.status === "converged" && !ascent.newton?.damped) {
      const first = ascent.theta;
      firsts = [first];
      const curvatures = first.map((_, i) => ascent.iterate.jet.hessian.diagonal(i));
      // A step as short as this changes the Hessian in about its seventh digit, unless it is a long way towards a bound.
      const isInside = first.every(
        (x, i) => Math.min(x - rough.lower[i], rough.upper[i] - x) ** 2 * -curvatures[i] > 9,
      );
      if (isInside) objective = { ...objective, evaluate: reusingHessian(objective.evaluate, 2e-5, curvatures) };
    }
  }
  if (!firsts.length) refuseRoughIntegral(modes, rule, objective, start(0));
  if (!firsts.length && (options.reml || (rule && !model.random.some(({ hasKink }) => hasKink)))) {
    const { maximum, others } = search(objectiveOf(integral(laplace(integrand))), plan);
    if (options.reml && maximum.flats.length) refuseUndetermined(data, maximum);
    if (maximum.converged && !maximum.flats.length) {
      const first = insidePoint(maximum, hasSeveral ? 1e-9 : 0.1);
      // With few rows a group, Laplace's method can have a peak where the likelihood has none.
      if (!rule?.isPoor(modes.at(first))) firsts = [first];
      const offBounds = ({ theta }: { theta: Float64Array }): Float64Array =>
        theta.map((x, i) => x + 1e-9 * (start(0)[i] - x));
      if (firsts.length && hasSeveral) firsts.push(...others.filter(({ degenerate }) => !degenerate).map(offBounds));
    }
    isNearBound = firsts.length > 0 && maximum.boundaries.length > 0;
    unimodal = maximum.converged && !others.length;
  }
  // A grid of nodes costs too much to climb from anywhere but the peaks of Laplace's method.
  const mostStarts = (hasSeveral && firsts.length) || (unimodal ? (isNearBound ? 1 : 2) : 5);

  return {
    ...plain,
    objective,
    logLik: plus(marginal, model.onceTerm),
    units: groupUnits(integrand, (theta) => integrator.scores(modes.at(theta) as Mode)),
    ...latentEffects(plain, modes, rule),
    search: {
      ...plan,
      ...(rule && { mostStarts }),
      // An ascent from near a bound can converge like one to an ordinary maximum, and must not be trusted as one.
      unimodal: unimodal && !(rule && isNearBound),
      start: (attempt) => firsts[attempt]?.slice() ?? start(attempt),
    },
  };
}
