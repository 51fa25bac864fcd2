/**
 * In the log of an sd, Newton's steps towards 0 have a constant length, and some thirty of them are needed to arrive. With
 * many groups each is costly, so an ascent that heads that way tries a point next to the bound instead.
 */
import { type Ascent, type AscentOptions, isStrictMaximum, maximise } from "../optimise/maximise.ts";
import { type Iterate, type Objective, stepBetween } from "../optimise/objective.ts";

/** With a longer Newton step in log sd, the quadratic in the variance has its maximum at 0. */
const LONG_STEP = 0.25;
/** How many such steps in a row prompt the trial, and the share of the distance to the bound that it leaves. */
const TRIAL = { steps: 3, share: 1e-6 };

/** The maximum with some parameters next to their bounds, if it is higher than `from` and still rises towards them. */
function atBounds(
  objective: Objective,
  from: Iterate,
  bounds: Float64Array,
  options: AscentOptions,
): Ascent | undefined {
  const isMoved = (i: number): boolean => Number.isFinite(bounds[i]);
  const start = from.theta.map((x, i) => (isMoved(i) ? bounds[i] + TRIAL.share * (x - bounds[i]) : x));
  const held = Uint8Array.from(bounds, (_, i) => +isMoved(i) | (options.held?.[i] ?? 0));
  const ascent = maximise(objective, start, { ...options, held });
  if (!ascent || !isStrictMaximum(ascent) || !(ascent.value > from.value)) return undefined;
  const { gradient } = ascent.iterate.jet;
  if (bounds.some((bound, i) => isMoved(i) && !(gradient[i] * (bound - start[i]) > 0))) return undefined;
  return maximise(objective, ascent.theta, options);
}

/** As `maximise`, for an objective that has one maximum. */
export function maximiseTryingBounds(
  objective: Objective,
  start: Float64Array,
  options: AscentOptions,
): Ascent | undefined {
  // For each parameter, how many long steps in a row it has taken upwards, or minus those downwards.
  const runs = new Int32Array(start.length);
  let last = start;
  let found: Ascent | undefined;
  const stop = (iterate: Iterate): boolean => {
    const { theta } = iterate;
    for (const [i, step] of stepBetween(objective, last, theta).entries()) {
      const side = Math.abs(step) > LONG_STEP ? Math.sign(theta[i] - last[i]) : 0;
      runs[i] = side * runs[i] > 0 ? runs[i] + side : side;
    }
    last = theta;
    const boundOf = (run: number, i: number): number => (run < 0 ? objective.lower : objective.upper)[i];
    const bounds = Float64Array.from(runs, (run, i) => (Math.abs(run) === TRIAL.steps ? boundOf(run, i) : Infinity));
    if (bounds.some(Number.isFinite)) found = atBounds(objective, iterate, bounds, options);
    return found !== undefined;
  };
  const ascent = maximise(objective, start, { ...options, stop });
  return found ?? ascent;
}
