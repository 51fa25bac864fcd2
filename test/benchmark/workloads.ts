/** Seeded data and models to time. SEED gives other data of the same kind. */
import { uniforms } from "../../packages/inference/src/base/random.ts";

export interface Workload {
  text: string;
  data: Record<string, Float64Array>;
}

function generator() {
  const uniform = uniforms(Number(process.env.SEED ?? 1));
  const exponential = (): number => -Math.log(uniform());
  const poisson = (mean: number): number => {
    let count = 0;
    for (let time = exponential(); time < mean; time += exponential()) count++;
    return count;
  };
  const normal = (): number => Math.sqrt(2 * exponential()) * Math.cos(2 * Math.PI * uniform());
  return {
    uniform,
    exponential,
    poisson,
    normal,
    coin: (eta: number): number => +(uniform() * (1 + Math.exp(-eta)) < 1),
  };
}

type Outcomes = (eta: Float64Array, random: ReturnType<typeof generator>) => Workload["data"];

/** Standard normal columns with slopes of alternating sign, whose predictor `eta` has a variance of ½. */
function regression(rows: number, slopes: number, statements: string, outcomes: Outcomes): Workload {
  const random = generator();
  const eta = new Float64Array(rows).fill(0.3);
  const columns = Array.from({ length: slopes }, (_, j): [string, Float64Array] => {
    const x = new Float64Array(rows).map(random.normal);
    for (let row = 0; row < rows; row++) eta[row] += ((j % 2 ? -1 : 1) * x[row]) / Math.sqrt(2 * slopes);
    return [`x${j + 1}`, x];
  });
  const predictor = columns.map(([name], j) => ` + b${j + 1} * ${name}`).join("");
  return {
    text: `eta = b0${predictor}\n${statements}\nreport ratio = b1 / b2`,
    data: { ...outcomes(eta, random), ...Object.fromEntries(columns) },
  };
}

export const logistic = (rows: number, slopes: number): Workload =>
  regression(rows, slopes, "y ~ bernoulli(invlogit(eta))", (eta, { coin }) => ({ y: eta.map(coin) }));

/** A logistic model with an effect for each level of `g`, and of `h` if there are two counts of levels. */
export function grouped(rows: number, slopes: number, levels: number[], statements: string): Workload {
  return regression(rows, slopes, statements, (eta, { uniform, normal, coin }) => {
    const factors = levels.map((count, k): [string, Float64Array] => {
      const effects = Array.from({ length: count }, () => (k ? 0.5 : 0.8) * normal());
      const level = eta.map((_, row) => (k ? Math.floor(count * uniform()) : row % count));
      for (let row = 0; row < rows; row++) eta[row] += effects[level[row]];
      return ["gh"[k], level];
    });
    return { y: eta.map(coin), ...Object.fromEntries(factors) };
  });
}

export const workloads: Record<string, () => Workload> = {
  small: () => logistic(200, 3),
  logistic: () => logistic(1e6, 10),
  wide: () => logistic(1e5, 100),
  weibull: () =>
    regression(1e6, 5, "time ~ weibull(shape, exp(eta)) censored right when status == 0", (eta, { exponential }) => {
      const event = eta.map((x) => Math.exp(x) * exponential() ** (2 / 3));
      const time = event.map((at) => Math.min(at, 3 * exponential()));
      return { time, status: time.map((at, row) => +(at === event[row])) };
    }),
  negbin: () =>
    regression(5e5, 5, "y ~ negbinomial(exp(eta), size)", (eta, { exponential, poisson }) => ({
      y: eta.map((x) => poisson(0.5 * Math.exp(x + 1) * (exponential() + exponential()))),
    })),
  hill() {
    const { normal } = generator();
    const dose = new Float64Array(1e6).map(() => Math.exp(1 + 1.5 * normal()));
    const text = `param e0 start 0, emax start 5, ed50 > 0 start 1, h > 0 start 1, sigma > 0
y ~ normal(e0 + emax * dose^h / (ed50^h + dose^h), sigma)
report ed90 = ed50 * 9^(1 / h)`;
    return { text, data: { y: dose.map((x) => 1 + 8 / (1 + (3 / x) ** 1.7) + normal()), dose } };
  },
  glmm: () => grouped(1e5, 3, [5000], "random u[g] ~ normal(0, tau)\ny ~ bernoulli(invlogit(eta + u[g]))"),
  crossed: () =>
    grouped(
      5e4,
      3,
      [2000, 200],
      "random u[g] ~ normal(0, tau)\nrandom v[h] ~ normal(0, omega)\ny ~ bernoulli(invlogit(eta + u[g] + v[h]))",
    ),
};

/** The predictor plus errors that are a moving average. */
function movingAverage(eta: Float64Array, normal: () => number): Float64Array {
  const shocks = eta.map(normal);
  return eta.map((x, row) => x + shocks[row] + 0.5 * (shocks[row - 1] ?? 0));
}

const groupsOf = (size: number, like: Float64Array): Float64Array => like.map((_, row) => Math.floor(row / size));

/** Models whose rows depend on each other, for any number of rows. */
export const dependent: Record<string, (rows: number) => Workload> = {
  "random effects": (rows) =>
    grouped(rows, 3, [rows / 20], "random u[g] ~ normal(0, tau)\ny ~ bernoulli(invlogit(eta + u[g]))"),
  cox: (rows) =>
    regression(rows, 5, "b0 = 0; time ~ cox(eta) censored right when status == 0", (eta, { exponential, coin }) => ({
      time: eta.map((x) => exponential() / Math.exp(x)),
      status: eta.map(() => coin(1)),
    })),
  choice: (rows) =>
    regression(rows, 5, "b0 = 0; loglik eta - log(sum(exp(eta), set)) where chosen", (eta, { exponential }) => {
      const utility = eta.map((x) => x - Math.log(exponential()));
      const best = (row: number): number => Math.max(...utility.subarray(row - (row % 4), row - (row % 4) + 4));
      return { set: groupsOf(4, eta), chosen: utility.map((value, row) => +(value === best(row))) };
    }),
  recursion: (rows) =>
    regression(rows, 3, "m = eta + theta * lag(y - m) start eta; y ~ normal(m, s)", (eta, { normal }) => ({
      y: movingAverage(eta, normal),
    })),
  correlated: (rows) =>
    regression(rows, 3, "y ~ normal(eta, s) correlated rho^abs(t - other(t)) within id", (eta, { normal }) => ({
      y: movingAverage(eta, normal),
      id: groupsOf(8, eta),
      t: eta.map((_, row) => row % 8),
    })),
  occupancy: (rows) =>
    regression(rows, 2, "random z[site] ~ bernoulli(psi); y ~ bernoulli(z[site] * invlogit(eta))", (eta, { coin }) => ({
      site: groupsOf(4, eta),
      y: eta.map((x, row) => (row % 12 < 4 ? 0 : coin(x))),
    })),
};
