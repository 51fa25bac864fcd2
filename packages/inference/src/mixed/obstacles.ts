/**
 * Three forms of model can leave the integral not smooth enough to maximise. A search from many starts would take minutes to find
 * that out, so a model of such a form gets one trial ascent first, and is refused with the cause if that fails.
 */
import { type Expr, type Jet, Point, variablesOf } from "@thetahat/autodiff";
import { isBuiltIn } from "../model/effects/standard-form.ts";
import { kinksIn, withoutHuber } from "../model/kinks.ts";
import type { RandomEffect } from "../model/model.ts";
import { maximise } from "../optimise/maximise.ts";
import type { Iterate, Objective, Target } from "../optimise/objective.ts";
import { UNCONVERGED } from "./findings.ts";
import type { Integrand } from "./integrand.ts";
import type { Mode, ModeFinder } from "./mode.ts";
import type { AdaptiveRule } from "./nodes.ts";

/** The trial's limits. A smooth objective has hardly any rejected step, and one that is not has some at every iterate. */
const TRIAL = { steps: 60, rejections: 20, unconvergedIntegrals: 10 };

/** A standardised effect that some group can be expected to have. */
const ORDINARY_Z = 3;
/** Effects this close coincide. Over such a step, a fourth difference of h is all rounding: above `noise`, half its digits. */
const COLLAPSE = { distance: 1e-5, step: 1e-7, noise: 1e-8 };

/** The first effect that shifts a kink of the rows' term. */
function effectInKink({ grouping: { joint } }: Integrand): RandomEffect | undefined {
  const read = variablesOf(kinksIn(withoutHuber(joint.rowTerm)));
  const isRead = (z: Expr): boolean => read.includes(z);
  return joint.memberships.flatMap(
    ({ standardised, groupingFactor }) => groupingFactor.effects[standardised.findIndex(isRead)] ?? [],
  )[0];
}

/** Whether effects of an ordinary size make some row impossible. */
function meetsEdge(integrand: Integrand, theta: Float64Array): boolean {
  const { data, size } = integrand.grouping;
  const point = new Point(data.frame, data.layout, theta);
  const isPossible = (z: number): boolean =>
    integrand.values({ point, effects: new Float64Array(size + 1).fill(z, 0, size) }).every(Number.isFinite);
  return isPossible(0) && !(isPossible(-ORDINARY_Z) && isPossible(ORDINARY_Z));
}

/** Whether the groups' effects coincide, and their density is so narrow that its formula has lost half its digits. */
function hasCollapsed(integrand: Integrand, { point, effects }: Mode): boolean {
  const { grouping } = integrand;
  const coincides = (effect: RandomEffect): boolean =>
    grouping.coordinatesOf(effect).every((i, _, [first]) => Math.abs(effects[i] - effects[first]) < COLLAPSE.distance);
  if (!grouping.data.model.random.filter(isCentred).some(coincides)) return false;
  const terms = [1, -4, 6, -4, 1].map((weight, k) => {
    const shifted = effects.map((z, i) => (i < grouping.size ? z + COLLAPSE.step * k : z));
    return integrand.values({ point, effects: shifted }).map((h) => weight * h);
  });
  return terms[0].some((_, g) => Math.abs(terms.reduce((sum, term) => sum + term[g], 0)) > COLLAPSE.noise);
}

/** A user's distribution in which no scale was found narrows within its own formula. */
const isCentred = ({ applied, scale }: RandomEffect): boolean => !isBuiltIn(applied) && scale.value === 1;

/** The objective, until too many of the points tried have been no gain; then it has no value anywhere. */
function withRejectionLimit(objective: Objective): Objective {
  let [best, rejections] = [-Infinity, 0];
  let nothing: Jet | undefined;
  const evaluate: Target = (theta, order) => {
    const jet = nothing ?? objective.evaluate(theta, order);
    if (jet.value > best) best = jet.value;
    else if (++rejections > TRIAL.rejections) nothing = Object.assign(jet, { value: Number.NaN });
    return jet;
  };
  return { ...objective, evaluate };
}

export function refuseNonsmoothIntegral(
  modes: ModeFinder,
  rule: AdaptiveRule | undefined,
  objective: Objective,
  start: Float64Array,
): void {
  const { integrand } = modes;
  const { scope, random } = integrand.grouping.joint.model;
  if (integrand.isGaussian && !random.some(isCentred)) return;
  const [kinked, centred] = [effectInKink(integrand), random.find(isCentred)];
  if (!kinked && !centred && !meetsEdge(integrand, start)) return;
  // Nodes that straddle a kink miss its curvature, so even an ascent that succeeds has the wrong standard errors.
  const straddles = ({ theta }: Iterate): boolean => !!(kinked && rule?.errorAbove(UNCONVERGED, modes.at(theta)));
  const collapses = ({ theta }: Iterate): boolean => {
    const mode = centred && modes.at(theta);
    return mode !== undefined && hasCollapsed(integrand, mode);
  };
  let unconverged = 0;
  const stop = (at: Iterate): boolean => collapses(at) || (straddles(at) && ++unconverged > TRIAL.unconvergedIntegrals);
  const trial = maximise(withRejectionLimit(objective), start, { maxSteps: TRIAL.steps, stop });
  if (!trial) return;
  if (centred && collapses(trial.iterate))
    scope.refuse(
      centred.place,
      `the groups differ no more than chance predicts, so the variance of \`${centred.effect.name}\` runs to 0, where the formula of its density loses all its digits`,
      "drop the effect, or use a built-in distribution, which can reach a variance of 0",
    );
  const hasFailed = trial.status !== "converged";
  if (kinked && (hasFailed || straddles(trial.iterate)))
    scope.refuse(
      kinked.place,
      `the likelihood has a kink that moves with \`${kinked.effect.name}\`, which leaves its integral not smooth enough to maximise`,
      "smooth it, with huber(x, k) / k for abs(x), or k * softplus(x / k) for max(x, 0)",
    );
  if (hasFailed && meetsEdge(integrand, trial.theta))
    scope.refuse(
      random[0].place,
      "the random effects can take a distribution's argument out of its range, and the fit runs into that edge",
      "add them on a scale that has no edge, as in poisson(exp(a + u[g])) or bernoulli(invlogit(a + u[g]))",
    );
}
