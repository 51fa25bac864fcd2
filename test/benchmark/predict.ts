/** What predictions and an average marginal effect cost, in fits of a logistic model to 1,000,000 rows. */
import { fit, predict } from "thetahat";
import { uniforms } from "../../packages/inference/src/base/random.ts";

const ROWS = 1_000_000;
const names = Array.from({ length: 10 }, (_, j) => `x${j + 1}`);
const model = `eta = b0 + ${names.map((name, j) => `b${j + 1} * ${name}`).join(" + ")}
y ~ bernoulli(invlogit(eta))
report ratio = b1 / b2`;

function logisticData(): Record<string, Float64Array> {
  const uniform = uniforms(1);
  const normal = (): number => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const columns = names.map(() => new Float64Array(ROWS).map(normal));
  const y = new Float64Array(ROWS).map((_, row) => {
    const eta = columns.reduce((sum, x, j) => sum + ((j % 2 ? -1 : 1) * x[row]) / Math.sqrt(2 * names.length), 0.3);
    return +(uniform() < 1 / (1 + Math.exp(-eta)));
  });
  return { y, ...Object.fromEntries(names.map((name, j) => [name, columns[j]])) };
}

function timed<T>(run: () => T): { value: T; time: number } {
  const start = performance.now();
  const value = run();
  return { value, time: performance.now() - start };
}

/** Each time is the best of five. Every round fits afresh, so that each includes parsing and compiling. */
export function predictRatios(): { name: string; ratio: number; limit: number }[] {
  const data = logisticData();
  const rounds = Array.from({ length: 5 }, () => {
    const fitted = timed(() => fit(model, data));
    const effect = timed(() => fitted.value.interval("mean(b1 * invlogit(eta) * invlogit(-eta))"));
    const predicted = timed(() => predict(fitted.value, "invlogit(eta)"));
    if (effect.value.se === null || predicted.value.lower.some(Number.isNaN)) throw new Error("an interval is missing");
    return { fit: fitted.time, effect: effect.time, predictions: predicted.time };
  });
  const best = (key: keyof (typeof rounds)[number]): number => Math.min(...rounds.map((round) => round[key]));
  return [
    { name: "predictions with intervals, in fits", ratio: best("predictions") / best("fit"), limit: 2 },
    { name: "an average marginal effect, in fits", ratio: best("effect") / best("fit"), limit: 0.5 },
  ];
}
