/** An effect that is the same throughout a choice set or a stratum cancels from its likelihood, and has no variance to estimate. */

import { type Expr, storing } from "@thetahat/autodiff";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { effectsIn } from "../model/effects/statement.ts";
import type { RandomEffect } from "../model/model.ts";
import { referenceOf } from "../model/parameter.ts";
import { incommensurate } from "../optimise/diagnose/maximum.ts";

/** A sum of log-likelihoods that changes by less than this share has changed only by rounding. */
const ROUNDING = 1e-12;

export function refuseCancelledEffects({ data, at, search }: Likelihood): void {
  const { model, frame } = data;
  if (!model.dependence?.across) return;
  // The second start is varied at random, so no coefficient of an effect is 0 there.
  const point = at(search.start(1)).inputs;
  const program = storing([model.rowTerm], false);
  const sumWith = (moved?: RandomEffect): number => {
    const table = (gathered: Expr): Float64Array => {
      const [own, { parameter } = {}] = [point.table(gathered), referenceOf(gathered)];
      return parameter?.random
        ? own.map((_, level) => (parameter === moved?.parameter ? incommensurate(level) : 1))
        : own;
    };
    return frame.run(program, { scalar: (input) => point.scalar(input), table }).stores[0].reduce((a, b) => a + b, 0);
  };
  const base = sumWith();
  for (const effect of model.random) {
    const isRead =
      effectsIn([model.rowTerm]).includes(effect.effect) &&
      !model.random.some(({ parents }) => parents.includes(effect));
    if (isRead && Math.abs(sumWith(effect) - base) < ROUNDING * Math.abs(base))
      model.scope.refuse(
        effect.place,
        `the likelihood is the same whatever \`${effect.effect.name}\` is, since it cancels within each set or stratum`,
        "drop the effect, or multiply it by a column that differs within them",
      );
  }
}
