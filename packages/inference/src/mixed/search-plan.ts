/** The search for the maximum of a marginal likelihood, which is costly, starts from the maxima of a cheaper one. */

import type { Frame } from "@thetahat/autodiff";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { sampleOfSolutions } from "../model/ode/sample.ts";
import { SampledData } from "../model/sampled-data.ts";
import { isNextToBound } from "../optimise/diagnose/boundary.ts";
import { insidePoint } from "../optimise/diagnose/maximum.ts";
import { type Ascent, isStrictMaximum, maximise } from "../optimise/maximise.ts";
import type { Objective, Target } from "../optimise/objective.ts";
import { reusingHessian } from "../optimise/reuse-hessian.ts";
import { type SearchPlan, search } from "../optimise/search.ts";
import { sumOfTargets } from "../optimise/sum-of-targets.ts";
import { Grouping } from "./grouping.ts";
import { Integrand } from "./integrand.ts";
import { laplace } from "./laplace.ts";
import { ModeFinder } from "./mode.ts";
import type { AdaptiveRule } from "./nodes.ts";
import { refuseNonsmoothIntegral } from "./obstacles.ts";
import { refuseUndetermined } from "./reml.ts";
import { type Scores, startsOf } from "./start.ts";
import { maximiseTryingBounds } from "./towards-bound.ts";

export interface Integral {
  modes: ModeFinder;
  rule: AdaptiveRule | undefined;
  reml: boolean | undefined;
  objective: Objective;
  /** The same on fewer nodes, if they are a grid. */
  coarse: Objective | undefined;
  /** Laplace's approximation of the log integral, and one with a Hessian that is only good enough for a first ascent. */
  laplacian: Target;
  first: Target;
  scores: Scores;
  /** A better start for that ascent. */
  improved?(objective: Objective, start: Float64Array): Float64Array;
  /** The objective with another approximation of the log integral. */
  objectiveOf(integral: Target): Objective;
}

type Planned = Pick<Likelihood, "objective" | "search">;

/** A variance's likelihood can have a local maximum at 0 and another inside, but only with few groups. */
const MANY_GROUPS = 200;
/** From this many rows, a first ascent by an approximate Hessian saves time. */
const MANY_ROWS = 5_000;
/** That ascent only gives a start, so its tolerances are loose, and it is given up if it is slow. */
const FIRST_ASCENT = { tolerance: 1e-7, maxSteps: 15 };
const ROUGH_MODE_TOLERANCE = 1e-10;
/** A step of this many standard errors changes the Hessian in about its seventh digit, unless a bound is near. */
const SAME_HESSIAN = 2e-5;
/** In standard errors, how far a bound must be for that to hold. */
const FAR_FROM_BOUND = 3;
/** How far a start is taken off a bound. With several effects each step costs too much to walk back from afar. */
const OFF_BOUND = { one: 0.1, several: 1e-9 };
/** How many starts the quadrature gets, by what the search of Laplace's approximation found. */
const STARTS = { unimodal: 2, multimodal: 5 };

const startingFrom = (firsts: readonly Float64Array[], plan: SearchPlan): SearchPlan => ({
  ...plan,
  start: (attempt) => firsts[attempt]?.slice() ?? plan.start(attempt),
});

const laplaceObjective = ({ laplacian, objectiveOf }: Integral): Objective => objectiveOf(laplacian);

/** Laplace's, on about `size` rows of differential equations that are solved roughly. */
function roughObjective({ modes, objectiveOf }: Integral, size: number): Objective {
  const { joint, data } = modes.integrand.grouping;
  const sample = sampleOfSolutions(data, size) as Frame;
  const integrand = new Integrand(new Grouping(joint, new SampledData(data, sample)));
  const target = new ModeFinder(integrand).targetOf(laplace(integrand).jet, ROUGH_MODE_TOLERANCE);
  return objectiveOf(sumOfTargets(data.layout, [[target, data.frame.rows / sample.rows]]));
}

/** For many rows. `undefined` if it fails. */
function firstAscent({ first, coarse, improved, objectiveOf }: Integral, start: Float64Array): Ascent | undefined {
  const cheap = objectiveOf(first);
  const ascent = maximiseTryingBounds(
    { ...cheap, evaluate: reusingHessian(cheap.evaluate, 1) },
    improved?.(cheap, start) ?? start,
    FIRST_ASCENT,
  );
  if (!ascent || !isStrictMaximum(ascent)) return undefined;
  const nearer = coarse && !isNextToBound(cheap, ascent.iterate) && maximise(coarse, ascent.theta, FIRST_ASCENT);
  return nearer && isStrictMaximum(nearer) ? nearer : ascent;
}

/** The objective for an ascent that starts at the end of the first. */
function afterFirstAscent(objective: Objective, ascent: Ascent): Objective {
  const { theta, iterate } = ascent;
  const curvatures = theta.map((_, i) => iterate.jet.hessian.diagonal(i));
  const isInside = theta.every(
    (x, i) => Math.min(x - objective.lower[i], objective.upper[i] - x) ** 2 * -curvatures[i] > FAR_FROM_BOUND ** 2,
  );
  const evaluate = isInside ? reusingHessian(objective.evaluate, SAME_HESSIAN, curvatures) : objective.evaluate;
  return { ...objective, evaluate };
}

/** For quadrature and REML: a whole search of Laplace's approximation. */
function afterLaplace(plan: SearchPlan, integral: Integral): SearchPlan {
  const { modes, rule, reml } = integral;
  const { data } = modes.integrand.grouping;
  const hasSeveral = data.model.random.length > 1;
  const { maximum, others } = search(laplaceObjective(integral), plan);
  if (reml && maximum.flats.length) refuseUndetermined(data, maximum);
  const unimodal = maximum.converged && !others.length;
  if (!maximum.converged || maximum.flats.length) return { ...plan, unimodal };
  const firsts = [insidePoint(maximum, hasSeveral ? OFF_BOUND.several : OFF_BOUND.one)];
  for (const { theta, degenerate } of others)
    if (!degenerate) firsts.push(theta.map((x, i) => x + OFF_BOUND.several * (plan.start(0)[i] - x)));
  const isOnBound = maximum.boundaries.length > 0;
  // A grid of nodes costs too much to start from anywhere else.
  const mostStarts = rule && (hasSeveral || (unimodal && isOnBound)) ? firsts.length : undefined;
  return startingFrom(firsts, {
    ...plan,
    unimodal,
    mostStarts,
    leastStarts: firsts.length,
    subsample: undefined,
  });
}

/** `plain` is the likelihood of the same model without the integral. */
export function planSearch(plain: Likelihood, integral: Integral): Planned {
  const { modes, rule, reml, objective } = integral;
  const { random } = plain.data.model;
  const { rows, hasUserStarts, refuseInfeasible } = plain.search;
  const isNormal = random.every(({ standardDensity }) => !standardDensity);
  const isRegular = plain.search.unimodal && isNormal && modes.integrand.grouping.size >= MANY_GROUPS;
  const ascend = isRegular && rows >= MANY_ROWS ? (from: Float64Array) => firstAscent(integral, from) : undefined;
  const { start, rivals, first } = startsOf(
    plain,
    modes.integrand.grouping,
    integral.scores,
    ascend ? integral.objectiveOf(integral.first) : laplaceObjective(integral),
    ascend,
  );
  const unimodal = isRegular && !rivals;
  const plan: SearchPlan = { rows, hasUserStarts, refuseInfeasible, unimodal, start, leastStarts: 1 + rivals };
  if (isRegular && rivals) plan.mostStarts = plan.leastStarts;
  if (plain.search.isCostly)
    Object.assign(plan, { isCostly: true, subsample: (size: number) => roughObjective(integral, size) });
  let planned: Planned;
  if (unimodal && first) {
    if (isNextToBound(objective, first.iterate) || (rule && random.length > 1)) plan.mostStarts = 1;
    planned = { objective: afterFirstAscent(objective, first), search: plan };
  } else {
    refuseNonsmoothIntegral(modes, rule, objective, plan.start(0));
    const isCostly = reml || (rule && !random.some(({ hasKink }) => hasKink));
    planned = { objective, search: isCostly ? afterLaplace(plan, integral) : plan };
  }
  if (rule) planned.search.mostStarts ??= planned.search.unimodal ? STARTS.unimodal : STARTS.multimodal;
  return planned;
}
