/** The marginal likelihood as a `Likelihood`, so that all that is done with a likelihood is done with it by the same code. */
import { add, type Expr, isZero, lazy } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { limits } from "../base/limits.ts";
import { refuseUsage } from "../base/options.ts";
import { grouped, named } from "../base/wording.ts";
import { Conditioning } from "../likelihood/conditioning.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { LikelihoodOptions } from "../likelihood/options.ts";
import { plainLikelihood } from "../likelihood/plain.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Objective, Target } from "../optimise/objective.ts";
import { type Summand, sumOfTargets } from "../optimise/sum-of-targets.ts";
import { refuseCancelledEffects } from "./cancelled.ts";
import { effectSpace, predictedByMode, targetWithEffects } from "./effect-space.ts";
import { integralFindings, UNCONVERGED } from "./findings.ts";
import { Grouping } from "./grouping.ts";
import { Integrand } from "./integrand.ts";
import { type Joint, jointOf } from "./joint.ts";
import { type Integrator, laplace } from "./laplace.ts";
import { LinearMixedModel } from "./linear/likelihood.ts";
import { profiledStart } from "./linear/start.ts";
import { type Mode, ModeFinder } from "./mode.ts";
import { AdaptiveRule } from "./nodes.ts";
import { linearCoefficients, linearInMean, restrictedLikelihood, withRangeOrPrior } from "./reml.ts";
import { groupUnits } from "./scores.ts";
import { type Integral, planSearch } from "./search-plan.ts";
import { searchWithSeparation } from "./separation.ts";
import { scoresByRows } from "./start.ts";
import { randomSummary } from "./summary.ts";

export function groupingOf(joint: Joint, data: Dataset): Grouping {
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
  return grouping;
}

const modesOf = (joint: Joint, data: Dataset): ModeFinder => new ModeFinder(new Integrand(groupingOf(joint, data)));

/** A function of θ, plus an expression that reads no effect. */
export function plusTerm(plain: Likelihood, target: Target, expr: Expr): Target {
  if (isZero(expr)) return target;
  const summands = [target, plain.target(expr)].map((summand): Summand => [summand, 1]);
  return sumOfTargets(plain.data.layout, summands);
}

function ruleFor({ integrand }: ModeFinder, { nodes, reml }: LikelihoodOptions): AdaptiveRule | undefined {
  const { joint, isGrouped, ties } = integrand.grouping;
  const kinked = joint.model.random.find(({ hasKink }) => hasKink);
  if (kinked && (nodes !== undefined || reml || !isGrouped || joint.model.random.length > 1)) {
    throw new InputError({
      code: nodes !== undefined || reml ? "usage" : "model",
      place: kinked.place,
      reason: `the density of \`${kinked.effect.name}\` has a kink, where Laplace's method and Gauss–Hermite nodes fail`,
      hint: "it can be the model's only random effect, without `nodes` or `reml`; else smooth the kink, as sqrt(x^2 + 0.01) does for abs(x)",
    });
  }
  if (!kinked && (nodes === 1 || integrand.isGaussian)) return undefined;
  if (isGrouped && !reml) return new AdaptiveRule(integrand, nodes, kinked !== undefined);
  if (nodes === undefined) return undefined;
  const factors = named(joint.memberships.map(({ factor, level }) => factor?.name ?? `"${level?.label}"`));
  const cause = ties ? joint.model.dependence?.why : `the effects are grouped by ${factors}`;
  return refuseUsage(
    `\`nodes\` above 1 needs groups that are independent, but ${reml ? "`reml` ties them together" : cause}`,
    "leave `nodes` out, for the Laplace approximation",
  );
}

/** A first ascent only gives a start, so it needs its modes less closely. */
const FIRST_MODE_TOLERANCE = 1e-14;

/** The log integral over the effects, and its relatives. Each is in closed form if the model is linear and normal. */
function integralsOf(
  modes: ModeFinder,
  integrator: Integrator,
  conditioning: Conditioning,
  reml = false,
): Pick<Integral, "laplacian" | "first" | "scores" | "improved"> & {
  integral: Target;
  restricted?(isRough: boolean): Target;
} {
  const { integrand } = modes;
  const { grouping } = integrand;
  const { data } = grouping;
  const { model } = data;
  const coefficients = reml ? linearCoefficients(model) : linearInMean(model);
  const laplacian = modes.targetOf(laplace(integrand).jet);
  const restricted = lazy(() => restrictedLikelihood(modesOf(jointOf(model, conditioning, coefficients), data), modes));
  const integral = reml ? restricted : () => modes.targetOf(integrator.jet);
  const linear = LinearMixedModel.of(grouping);
  if (!linear) {
    const { jet } = laplace(integrand, !grouping.isGrouped && !grouping.ties);
    return {
      integral: integral(),
      laplacian,
      first: modes.targetOf(jet, FIRST_MODE_TOLERANCE),
      scores: scoresByRows(integrand),
    };
  }
  const canRestrict = linear.canIntegrate(coefficients) && !withRangeOrPrior(model, coefficients).length;
  const isRestricted = reml && canRestrict;
  return {
    integral: reml && !canRestrict ? restricted() : linear.target(integral, isRestricted),
    laplacian: linear.target(() => laplacian, false),
    first: linear.target(isRestricted ? restricted : () => laplacian, isRestricted, { isRough: true }),
    scores: (theta, effect) => linear.scores(theta, effect),
    improved: (objective, start) => profiledStart(linear, objective, start, isRestricted),
    restricted:
      canRestrict && coefficients.length
        ? (isRough) => linear.target(restricted, true, { isRough, isForProfile: true })
        : undefined,
  };
}

export function marginalLikelihood(data: Dataset, options: LikelihoodOptions): Likelihood {
  const { model } = data;
  const conditioning = new Conditioning(data);
  const plain = plainLikelihood(data, conditioning);
  refuseCancelledEffects(plain);
  const modes = modesOf(jointOf(model, conditioning), data);
  const { grouping, parts } = modes.integrand;
  const rule = ruleFor(modes, options);
  const integrator = rule ?? laplace(modes.integrand);
  const { integral, restricted, ...cheaper } = integralsOf(modes, integrator, conditioning, options.reml);
  const objectiveOf = (target: Target): Objective => ({
    ...plain.objective,
    evaluate: plusTerm(plain, target, add(model.onceTerm, model.logPrior)),
  });
  const coarseRule = rule?.coarse();
  const coarse = coarseRule && objectiveOf(modes.targetOf(coarseRule.jet));
  const space = lazy(() =>
    effectSpace(
      plain,
      grouping,
      predictedByMode(grouping, (theta) => modes.at(theta)),
    ),
  );
  const byDefault = options.nodes ? () => marginalLikelihood(data, { ...options, nodes: undefined }) : undefined;
  return {
    ...plain,
    ...planSearch(plain, {
      modes,
      rule,
      reml: options.reml,
      objective: objectiveOf(integral),
      coarse,
      objectiveOf,
      ...cheaper,
    }),
    restricted: restricted && { ...objectiveOf(restricted(false)), rough: objectiveOf(restricted(true)) },
    logLik: plusTerm(plain, integral, model.onceTerm),
    units: groupUnits(grouping, parts[0].components, (theta) => integrator.scores(modes.at(theta) as Mode)),
    target: targetWithEffects(plain, space),
    latent: {
      space,
      search: (likelihood) => searchWithSeparation(likelihood, modes, rule, byDefault),
      coarse,
      errorAt: (theta) => rule?.errorAbove(UNCONVERGED, modes.at(theta)) ?? 0,
      findings: (solution) => (rule ? integralFindings(solution, modes, rule) : []),
      summary: (solution) => {
        const mode = rule && modes.at(solution.maximum.theta);
        return randomSummary(solution, space, grouping, mode ? rule.at(mode).nodes : 1);
      },
    },
  };
}
