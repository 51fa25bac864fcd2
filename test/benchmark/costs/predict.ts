/** What predictions and an average marginal effect cost, in fits of a logistic model to 1,000,000 rows. */
import { fit, predict } from "thetahat";
import { logistic } from "../workloads/regression.ts";
import type { Ratio } from "./timing.ts";

function timed<T>(run: () => T): { value: T; time: number } {
  const start = performance.now();
  const value = run();
  return { value, time: performance.now() - start };
}

/** Each time is the best of five. Every round fits afresh, so that each includes parsing and compiling. */
export function predictRatios(): Ratio[] {
  const { text, data } = logistic(1e6, 10);
  const rounds = Array.from({ length: 5 }, () => {
    const fitted = timed(() => fit(text, data));
    const effect = timed(() => fitted.value.interval("mean(b1 * invlogit(eta) * invlogit(-eta))"));
    const predicted = timed(() => predict(fitted.value, "invlogit(eta)"));
    if (effect.value.se === null || predicted.value.lower.some(Number.isNaN)) throw new Error("an interval is missing");
    return { fit: fitted.time, effect: effect.time, predictions: predicted.time };
  });
  const best = (key: keyof (typeof rounds)[number]): number => Math.min(...rounds.map((round) => round[key]));
  return [
    { name: "predictions with intervals, in fits", ratio: best("predictions") / best("fit") },
    { name: "an average marginal effect, in fits", ratio: best("effect") / best("fit") },
  ];
}
