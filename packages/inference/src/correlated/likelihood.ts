/** A model with correlated rows as a `Likelihood`. Any random effects are part of the rows' covariance. */

import { type Expr, isZero, mulOrZero, sumOf, total } from "@thetahat/autodiff";
import { Conditioning } from "../likelihood/conditioning.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { LikelihoodOptions } from "../likelihood/options.ts";
import { plainLikelihood } from "../likelihood/plain.ts";
import { linearCoefficients } from "../mixed/reml.ts";
import { correlatedTerms } from "../model/correlation/clause.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Model } from "../model/model.ts";
import { parametersIn } from "../model/structure.ts";
import type { Objective, Target } from "../optimise/objective.ts";
import { type Summand, sumOfTargets } from "../optimise/sum-of-targets.ts";
import { refuseAsymmetric, refuseIndefinite, refuseUnintegrable } from "./checks.ts";
import { withEffects } from "./effects.ts";
import { JointNormal } from "./joint-normal.ts";
import { coefficientPlaces, IntegratedCoefficients, restrictedByDifferences } from "./restricted.ts";
import { correlatedUnits } from "./scores.ts";
import { correlatedStarts, independentFits } from "./start.ts";

/** With this many groups, a linear mean's likelihood has one maximum that matters. */
const MANY_GROUPS = 200;
/** An evaluation costs about Σ size³ over the patterns. Past this, only the best few starts are followed. */
const COSTLY = { work: 3e7, starts: 2 };
/** The closed form costs the cube of the coefficients, so with more than this many it is not offered unasked. */
const MOST_INTEGRATED = 100;

/** The sum of the terms that have no correlated rows. */
function otherTerms({ terms }: Model): Expr {
  const others = terms.filter(({ kind, correlation }) => kind === "likelihood" && !correlation);
  const parts = others.map(({ weight, value, perRow }) => (perRow ? total(value, weight) : mulOrZero(weight, value)));
  return sumOf(parts);
}

export function correlatedLikelihood(data: Dataset, { reml }: LikelihoodOptions): Likelihood {
  const { model, layout, frame } = data;
  const conditioning = new Conditioning(data);
  const plain = plainLikelihood(data, conditioning);
  const independent = independentFits(plain);
  const joints = correlatedTerms(model).map((term) => new JointNormal(term, plain, independent[0]));
  const [first] = joints;
  const plus = (targets: Target[], expr: Expr): Target => {
    const all = isZero(expr) ? targets : [...targets, plain.target(expr)];
    const summands = all.map((target): Summand => [target, 1]);
    return all.length > 1 ? sumOfTargets(layout, summands) : all[0];
  };
  const others = otherTerms(model);
  const densities = joints.map((joint): Target => joint.jet.bind(joint));
  const whole = plus(densities, others);
  const objectiveOf = (logLik: Target): Objective => ({ ...plain.objective, evaluate: plus([logLik], model.logPrior) });
  const { start, rivals } = correlatedStarts(plain, conditioning, independent, objectiveOf(whole));
  for (const { term } of joints) refuseAsymmetric(plain, term, start(0));

  const isLinear = first.residual.isLinear && joints.length === 1 && isZero(others);
  const restricted = (places: Int32Array): Target =>
    isLinear
      ? (theta, order) => first.jet(theta, order, new IntegratedCoefficients(places))
      : restrictedByDifferences(whole, places, Math.sqrt(frame.rows));
  const places = reml ? coefficientPlaces(data, linearCoefficients(model)) : undefined;
  if (places) refuseUnintegrable(plain, whole, places, start(0));
  const logLik = places ? restricted(places) : whole;
  const inMean = parametersIn(first.term.correlation.mean);
  const all = coefficientPlaces(data, inMean);
  const hasClosedForm =
    isLinear &&
    all.filter((place) => place >= 0).length <= MOST_INTEGRATED &&
    !parametersIn(first.term.correlation.covariance).some((parameter) => inMean.includes(parameter));

  const work = joints.flatMap(({ groups }) => groups.patterns).reduce((sum, { size }) => sum + size ** 3, 0);
  const isRegular = isLinear && first.groups.count >= MANY_GROUPS;
  const likelihood: Likelihood = {
    ...plain,
    objective: objectiveOf(logLik),
    logLik,
    restricted: hasClosedForm ? objectiveOf(restricted(all)) : undefined,
    units: correlatedUnits(data, first),
    search: {
      ...plain.search,
      start,
      unimodal: isRegular && !rivals,
      leastStarts: 1 + rivals,
      mostStarts: isRegular && rivals ? 1 + rivals : work > COSTLY.work ? COSTLY.starts : undefined,
      projected: undefined,
      smoothing: undefined,
      design: undefined,
      refuseInfeasible() {
        for (const { term } of joints) refuseIndefinite(likelihood, term);
        return plain.search.refuseInfeasible();
      },
    },
  };
  return model.random.length ? withEffects(likelihood, first, conditioning) : likelihood;
}
