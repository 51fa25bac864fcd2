import { Jet } from "@thetahat/autodiff";
import type { Diagnostic } from "../base/diagnostic.ts";
import { type Solution, solve } from "../likelihood/solution.ts";
import { examine } from "../optimise/diagnose/examine.ts";
import { FLAT } from "../optimise/diagnose/flatness.ts";
import { hasFlatness, isOrdinary } from "../optimise/diagnose/maximum.ts";
import { maximise } from "../optimise/maximise.ts";
import { iterateAt, parameterNoise, type Target, valueNoise } from "../optimise/objective.ts";
import { type Answer, answer } from "./answer.ts";
import { type Method, requestFor } from "./method.ts";
import type { IntervalOptions } from "./options.ts";
import type { Quantity } from "./quantity.ts";
import { withSharedNotes } from "./shared-notes.ts";

const MAX_REFITS = 5;

/** The fit from a point that a profile found to be higher, if it leads to a proper maximum. */
function refit(solution: Solution, from: Float64Array): Solution | undefined {
  const { likelihood, options, watch, maximum: old, others } = solution;
  const ascent = maximise(likelihood.objective, from);
  // A point far along a divergence does not show the way there.
  const approach = old.flats.find((flat) => flat.approach)?.approach ?? [];
  const whole = ascent && { ...ascent, path: [...approach, ...ascent.path] };
  const maximum = whole && examine(likelihood.objective, whole, { design: likelihood.search.design });
  if (!maximum?.converged || hasFlatness(maximum, "unbounded")) return undefined;
  // The ascent may have gone on into a quadrature's error.
  const integralError = likelihood.latent?.errorAt?.(maximum.theta);
  if (integralError && maximum.value < old.value + NOISE_MARGIN * integralError) return undefined;
  const passed = isOrdinary(old) ? [{ theta: old.theta, value: old.value, degenerate: false }] : [];
  return solve(likelihood, options, watch, { maximum, others: [...others, ...passed] });
}

/** A point must be this far above the maximum, and well clear of its rounding error, to count as higher. */
const LEAST_EXCESS = 1e-5;
const NOISE_MARGIN = 100;

/** The same solution, which notes the first higher point that it is asked about. It then has no values, which ends any search. */
function watchedForHigher(solution: Solution): { watched: Solution; higher(): Float64Array | undefined } {
  const { likelihood, maximum } = solution;
  const excess = hasFlatness(maximum, "divergent") ? FLAT.onwardGain : LEAST_EXCESS;
  const ceiling = maximum.value + excess + NOISE_MARGIN * valueNoise(maximum.iterate);
  // Far along a divergence, θ itself is rounded by more, and a quadrature's integrand may be a step.
  const noiseAt = (theta: Float64Array): number => {
    const there = iterateAt(likelihood.objective, theta);
    const integralError = likelihood.latent?.errorAt?.(theta) ?? 0;
    return there ? NOISE_MARGIN * (parameterNoise(there) + there.jet.noise + integralError) : 0;
  };
  let higher: Float64Array | undefined;
  const evaluate: Target = (theta, order) => {
    const jet = higher ? undefined : likelihood.objective.evaluate(theta, order);
    if (jet && !(jet.value > ceiling && jet.value < Infinity && jet.value > ceiling + noiseAt(theta))) return jet;
    higher ??= theta;
    return Object.assign(new Jet(likelihood.data.layout, order), { value: Number.NaN });
  };
  const objective = { ...likelihood.objective, evaluate };
  return { watched: { ...solution, likelihood: { ...likelihood, objective } }, higher: () => higher };
}

/** Runs something that profiles, and again from the higher maximum whenever it meets one. */
export function withRefits<T>(first: Solution, run: (solution: Solution) => T): { solution: Solution; found: T } {
  for (let solution = first, refits = 0; ; refits++) {
    const { watched, higher } = watchedForHigher(solution);
    const [found, theta] = [run(watched), higher()];
    if (!theta) return { solution, found };
    const better = refits < MAX_REFITS && solution.watch.attempt("finding the maximum", () => refit(solution, theta));
    // The higher point is no better fit, as a mixture's spike is not, or the time limit has passed.
    if (!better) return { solution, found: run(solution) };
    solution = better;
  }
}

/** `moved` says so if the answers describe a higher maximum than `first`. */
export function answerAll(
  quantities: readonly Quantity[],
  first: Solution,
  options: IntervalOptions,
  method?: Method,
): { solution: Solution; answers: Answer[]; moved: Diagnostic[] } {
  const { solution, found } = withRefits(first, (current) => {
    const request = { method, ...requestFor(current, options) };
    return quantities.map((quantity, i) => answer(quantity, request, i / quantities.length));
  });
  const message =
    "A profile found a higher maximum than the fit's, and what was profiled describes that one. Fit with the profile method to move the whole fit there.";
  return {
    solution,
    answers: withSharedNotes(found),
    moved: solution === first ? [] : [{ code: "multiple-maxima", message }],
  };
}
