/** Which argument is a location or a scale, by trial: a change of the outcome that one argument undoes. */
import { inputsOf, stabilise, Tape } from "@thetahat/autodiff";
import type { Roles } from "./distribution.ts";
import { FEWEST_TELLING, type Template, trialsOf } from "./trials.ts";

/** Any shift and any factor would do. */
const [SHIFT, FACTOR] = [0.7, 1.1];
/** Log densities that agree this well are equal: arguments of 10^±3.5 cost a formula half of its digits. */
const TOLERANCE = 1e-6;
/** Further out, a log density is mostly the rounding error of its largest term. */
const LARGEST_LOG_DENSITY = 50;

/** A change of variable t = to(x). */
export interface Axis {
  to(x: number): number;
  from(t: number): number;
}
export const linearAxis: Axis = { to: (x) => x, from: (t) => t };
export const logAxis: Axis = { to: Math.log, from: Math.exp };

export interface Equivariance {
  /** Whether the density of t depends on t and argument i only through t − axis.to(argument). */
  shifts(i: number, axis: Axis): boolean;
  /** Whether stretching t about a centre by c is undone by multiplying argument i by c^power. */
  stretches(i: number, power: number, centreOf: (values: readonly number[]) => number): boolean;
}

/** For t = y, or with `inLogs` for t = log y. Nothing holds of a density that reads the model's columns or parameters. */
export function equivarianceOf(template: Template, inLogs = false): Equivariance {
  const inputs = [template.y, ...template.args];
  const { logpdf, support } = template;
  if (inputsOf([logpdf, support.lo, support.hi]).some((input) => !inputs.includes(input)))
    return { shifts: () => false, stretches: () => false };
  const outcome = inLogs ? logAxis : linearAxis;
  const tape = new Tape([stabilise(logpdf)], inputs);
  const logDensity = (t: number, values: number[]): number =>
    tape.run([outcome.from(t), ...values])[0] + (inLogs ? t : 0);
  const trials = trialsOf(template, inputs).filter(({ log }) => Math.abs(log) < LARGEST_LOG_DENSITY);
  function keepsDensity(moved: (t: number, values: number[]) => number): boolean {
    const gaps = trials
      .map(({ at: [y, ...values] }) => moved(outcome.to(y), values) - logDensity(outcome.to(y), values))
      .filter(Number.isFinite);
    return gaps.length >= FEWEST_TELLING && gaps.every((gap) => Math.abs(gap) < TOLERANCE);
  }
  return {
    shifts: (i, { to, from }) =>
      keepsDensity((t, values) => logDensity(t + SHIFT, values.with(i, from(to(values[i]) + SHIFT)))),
    stretches: (i, power, centreOf) =>
      keepsDensity((t, values) => {
        const stretched = t + (FACTOR - 1) * (t - centreOf(values));
        return logDensity(stretched, values.with(i, values[i] * FACTOR ** power)) + Math.log(FACTOR);
      }),
  };
}

export function rolesByTrial(template: Template): Roles {
  const { shifts, stretches } = equivarianceOf(template);
  const location = template.args.findIndex((_, i) => shifts(i, linearAxis));
  const scale = template.args.findIndex((_, i) => i !== location && stretches(i, 1, (values) => values[location] ?? 0));
  return { location: template.args[location]?.name, scale: template.args[scale]?.name };
}
