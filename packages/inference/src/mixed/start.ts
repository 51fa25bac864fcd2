/** Starting values: the fit without the effects, and then each effect's scale from how much the groups differ. */
import { Point } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { flagsOf } from "../likelihood/plain.ts";
import { withoutEffects } from "../model/effects/statement.ts";
import type { RandomEffect } from "../model/model.ts";
import { referenceOf } from "../model/parameter.ts";
import { sampleRows } from "../model/row-sample.ts";
import { parametersIn } from "../model/structure.ts";
import { maximise } from "../optimise/maximise.ts";
import { afterStep } from "../optimise/objective.ts";
import type { Integrand } from "./integrand.ts";

/** The mean information that a group's rows give about its z, and what moments say its variance should be. */
type Moments = { information: number; variance: number };

function momentsOf({ grouping, parts: [rows] }: Integrand, theta: Float64Array, effect: RandomEffect): Moments {
  const { data, size, pattern } = grouping;
  const [effects, components, gradient] = Array.from({ length: 3 }, () => new Float64Array(size + 1));
  const pairs = new Float64Array(pattern.entries + 1);
  rows.addSums(
    "newton",
    { point: new Point(data.frame, data.layout, theta), effects },
    { components, gradient, pairs },
  );
  const coordinates = grouping.coordinatesOf(effect);
  let [information, excess, squares] = [0, 0, 0];
  for (const i of coordinates) {
    const own = Math.abs(pairs[pattern.entry(i, i)]);
    information += own;
    excess += gradient[i] ** 2 - own;
    squares += own * own;
  }
  return { information: information / coordinates.length, variance: excess / squares };
}

/** The fit without effects is only near the one with them, so more rows than this would not improve it. */
const ENOUGH_ROWS = 12_000;
/** With more parameters than this, a sample may miss the rows that determine one. */
const MANY_PARAMETERS = 50;
/** Nor would a tighter tolerance improve the start. */
const LOOSE = { tolerance: 0.1, maxSteps: 30 };
/** An effect's variance starts at no less than this share of a group's sampling variance, since 0 is stationary. */
const LEAST_VARIANCE = 0.3;
/** A scale that is a lower power than this of a parameter cannot be set through it. */
const LEAST_POWER = 0.01;
/** How the starts after the first vary the scales. */
const VARIATIONS = [1, 0.3, 3, 0.1, 1.5];

/** `plain` is the likelihood of the same model, whose start has not looked at the groups. */
export function startsOf(plain: Likelihood, integrand: Integrand): (attempt: number) => Float64Array {
  const { model, layout, frame } = plain.data;
  const isSampled = frame.rows >= 2 * ENOUGH_ROWS && layout.size <= MANY_PARAMETERS;
  const rows = isSampled ? frame.sample(sampleRows(frame.rows, ENOUGH_ROWS)) : frame;
  const objective = { ...plain.objective, evaluate: plain.target(withoutEffects(model.objective), rows) };
  const inRows = parametersIn(withoutEffects(model.logLik));
  const held = flagsOf(plain.data, (parameter) => !inRows.includes(parameter));
  const free = new Set(model.parameters.filter((one) => one.range.hi === Infinity && !inRows.includes(one)));
  const scales = model.random.flatMap((effect) => {
    const parameter = parametersIn(effect.scale).find((candidate) => free.delete(candidate));
    return parameter ? [{ effect, parameter, step: flagsOf(plain.data, (other) => other === parameter) }] : [];
  });

  const startAt = (attempt: number): Float64Array => {
    let theta = plain.search.start(attempt);
    for (const { parameter, position } of attempt ? [] : layout.coordinates)
      if (held[position] && !parameter.start && parameter.range.lo === -1 && parameter.range.hi === 1)
        theta[position] = 0;
    const fitted = maximise(objective, theta, { held, projected: plain.search.projected, ...LOOSE });
    if (fitted?.status === "converged" && !fitted.newton?.damped) theta = fitted.theta;
    for (const { effect, parameter, step } of scales) {
      if (parameter.start && attempt === 0) continue;
      const { information, variance } = momentsOf(integrand, theta, effect);
      // Information is proportional to the scale's square, which gives the scale's power of the parameter.
      const power = referenceOf(effect.scale)
        ? 1
        : Math.log(momentsOf(integrand, afterStep(objective, theta, step), effect).information / information) / 2;
      const wanted =
        Math.sqrt(Math.max(variance, LEAST_VARIANCE / information)) * VARIATIONS[attempt % VARIATIONS.length];
      if (Math.abs(power) > LEAST_POWER && Number.isFinite(Math.log(wanted)))
        theta = afterStep(objective, theta, step, Math.log(wanted) / power);
    }
    return theta;
  };
  const known = new Map<number, Float64Array>();
  return (attempt) => cached(known, attempt, () => startAt(attempt)).slice();
}
