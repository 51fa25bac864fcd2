/** What a workload is, and the seeded draws that make its data. SEED gives other data of the same kind. */
import type { FitOptions } from "thetahat";
import { seededDraws } from "../../inference/credal/data.ts";

export interface Workload {
  text: string;
  data: Record<string, Float64Array>;
  options?: FitOptions;
}

export function generator() {
  const { uniform, normal, poisson } = seededDraws(Number(process.env.SEED ?? 1));
  const exponential = (): number => -Math.log(uniform());
  /** Marsaglia and Tsang's method, with a scale of 1. */
  const gamma = (shape: number): number => {
    if (shape < 1) return gamma(shape + 1) * uniform() ** (1 / shape);
    for (const d = shape - 1 / 3; ; ) {
      const z = normal();
      const v = (1 + z / Math.sqrt(9 * d)) ** 3;
      if (v > 0 && -exponential() < (z * z) / 2 + d * (1 - v + Math.log(v))) return d * v;
    }
  };
  return {
    uniform,
    normal,
    poisson,
    exponential,
    gamma,
    gumbel: (): number => -Math.log(exponential()),
    coin: (eta: number): number => +(uniform() < invlogit(eta)),
    normals: (count: number, sd = 1): Float64Array => new Float64Array(count).map(() => sd * normal()),
  };
}

export const invlogit = (eta: number): number => 1 / (1 + Math.exp(-eta));

/** The number of each row's group, for groups of consecutive rows. */
export const groupsOf = (size: number, like: Float64Array): Float64Array =>
  like.map((_, row) => Math.floor(row / size));

type Outcomes = (eta: Float64Array, random: ReturnType<typeof generator>, x: Float64Array[]) => Workload["data"];

/** Standard normal columns with slopes of alternating sign, whose predictor `eta` has a variance of ½. */
export function regression(rows: number, slopes: number, statements: string, outcomes: Outcomes): Workload {
  const random = generator();
  const x = Array.from({ length: slopes }, () => random.normals(rows));
  const eta = new Float64Array(rows).fill(0.3);
  x.forEach((column, j) => {
    for (let row = 0; row < rows; row++) eta[row] += ((j % 2 ? -1 : 1) * column[row]) / Math.sqrt(2 * slopes);
  });
  const predictor = x.map((_, j) => ` + b${j + 1} * x${j + 1}`).join("");
  return {
    text: `eta = b0${predictor}\n${statements}\nreport ratio = b1 / b2`,
    data: { ...outcomes(eta, random, x), ...Object.fromEntries(x.map((column, j) => [`x${j + 1}`, column])) },
  };
}
