/** Where terms cancel, as in (exp(−a t) − exp(−b t)) / (b − a) at a ≈ b, an ascent can gain by choosing among rounding errors. */
import { incommensurate, isOrdinary, type Maximum } from "./diagnose/maximum.ts";
import { SAME } from "./ends.ts";
import { type Ascent, isStrictMaximum } from "./maximise.ts";
import type { Objective } from "./objective.ts";

/** Each parameter is moved by up to this share, a few units in its last place, in so many ways. */
const NUDGE = { share: 4e-15, ways: 8 };

function staysAbove(objective: Objective, theta: Float64Array, least: number): boolean {
  for (let way = 0; way < NUDGE.ways; way++) {
    const nudged = theta.map((x, i) => x * (1 + NUDGE.share * (4 * incommensurate(way * theta.length + i) - 3)));
    if (!(objective.evaluate(nudged, 0).value > least)) return false;
  }
  return true;
}

/** Whether a maximum, and the ascent to it, are above the highest ordinary one among the `ends` only by the last digits of θ. */
export function isRoundingError(
  objective: Objective,
  maximum: Maximum,
  { path }: Ascent,
  ends: readonly Ascent[],
): boolean {
  if (isOrdinary(maximum)) return false;
  const ordinary = ends.filter((end) => isStrictMaximum(end) && end.quadratic);
  const least = Math.max(...ordinary.map(({ value }) => value)) + SAME.value;
  const isHigher = ({ theta, value }: Ascent["path"][number]): boolean =>
    value > least && staysAbove(objective, theta, least);
  return ordinary.length > 0 && maximum.value > least && !isHigher(maximum) && !path.some(isHigher);
}
