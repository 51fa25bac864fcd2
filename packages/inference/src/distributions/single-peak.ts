/**
 * If t = y or t = log y has the density g((t − μ) / σ) / σ with log g concave, the log-likelihood is concave in μ / σ and
 * 1 / σ, censored or not (Pratt 1981). So a regression on μ has one local maximum.
 */
import { add, derivative, log, mul, stabilise, Tape } from "@thetahat/autodiff";
import type { Distribution, Link } from "./distribution.ts";
import { type Axis, equivarianceOf, linearAxis, logAxis } from "./roles.ts";
import { hasBranches, type Template, valueIn } from "./trials.ts";

/** μ may be a slot, or the log of a scale or of a rate. */
const locations: readonly (Axis & { link: Link })[] = [
  { link: "identity", ...linearAxis },
  { link: "log", ...logAxis },
  { link: "log", to: (x) => -Math.log(x), from: (t) => Math.exp(-t) },
];
/** A slot may be σ, a shape 1 / σ, a variance or a precision. */
const POWERS = [1, -1, 2, -2];
/** A slope that rises by less than this share has only been rounded. */
const SLOPE_TOLERANCE = 1e-9;
/** Beyond this log y, the powers of y in a formula overflow. */
const LARGEST_LOG_OUTCOME = 50;

/** For a density with one or two arguments. */
export function singlePeakOf(template: Template): Distribution["singlePeak"] {
  const { y, args, logpdf, support } = template;
  const inLogs = support.lo.value === 0;
  if (support.hi.value !== Infinity || !(inLogs || support.lo.value === -Infinity) || hasBranches([logpdf]))
    return undefined;
  const { shifts, stretches } = equivarianceOf(template, inLogs);

  /** With one location and scale the slope falls for all. Each step is 4% further from μ, from 0.001 to 1000. */
  function isConcave(values: readonly number[], centre: number): boolean {
    const density = stabilise(inLogs ? add(logpdf, log(y)) : logpdf);
    const tape = new Tape([mul(inLogs ? y : 1, derivative(density, y))], [y, ...args]);
    let last = Infinity;
    for (let step = -350; step <= 350; step++) {
      const t = centre + Math.sign(step) * 1e-3 * 1.04 ** Math.abs(step);
      const [slope] = tape.run([inLogs ? Math.exp(t) : t, ...values]);
      if (!Number.isFinite(slope) || (inLogs && Math.abs(t) > LARGEST_LOG_OUTCOME)) continue;
      if (slope > last + SLOPE_TOLERANCE * (1 + Math.abs(slope))) return false;
      last = slope;
    }
    return true;
  }

  for (const [i, { name, range }] of args.entries()) {
    const other = 1 - i;
    // A scale that may be negative has a local maximum on each side of 0.
    if (args.length === 2 && args[other].range.lo < 0) continue;
    for (const axis of locations) {
      if ((axis.link === "log" && range.lo < 0) || !shifts(i, axis)) continue;
      const centreOf = (values: readonly number[]): number => axis.to(values[i]);
      if (args.length === 2 && !POWERS.some((power) => stretches(other, power, centreOf))) continue;
      const values = args.map((arg) => valueIn(arg.range, 0.5, 1));
      return isConcave(values, centreOf(values)) ? { slot: name, links: [axis.link] } : undefined;
    }
  }
  return undefined;
}
