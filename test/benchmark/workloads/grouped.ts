/** Models with random effects, or with large factors. */
import { groupsOf, regression, type Workload } from "./workload.ts";

/** A logistic model with an effect for each level of `g`, and of `h` if there are two counts of levels. */
export function grouped(rows: number, slopes: number, levels: number[], statements: string, sd = 0.8): Workload {
  return regression(rows, slopes, statements, (eta, { uniform, normals, coin }) => {
    const factors = levels.map((count, k): [string, Float64Array] => {
      const effects = normals(count, k ? 0.5 : sd);
      const level = eta.map((_, row) => (k ? Math.floor(count * uniform()) : row % count));
      for (let row = 0; row < rows; row++) eta[row] += effects[level[row]];
      return ["gh"[k], level];
    });
    return { y: eta.map(coin), ...Object.fromEntries(factors) };
  });
}

const INTERCEPTS = "random u[g] ~ normal(0, tau)\ny ~ bernoulli(invlogit(eta + u[g]))";
const CROSSED =
  "random u[g] ~ normal(0, tau)\nrandom v[h] ~ normal(0, omega)\ny ~ bernoulli(invlogit(eta + u[g] + v[h]))";

export const glmm = (rows = 1e5): Workload => ({ ...grouped(rows, 3, [rows / 20], INTERCEPTS), options: { nodes: 1 } });
export const quadrature = (): Workload => grouped(3e4, 3, [3000], INTERCEPTS, 1.2);
export const crossed = (): Workload => ({ ...grouped(5e4, 3, [2000, 200], CROSSED), options: { nodes: 1 } });

export const lmm = (): Workload => ({
  ...regression(
    1e5,
    3,
    "random u[g], v[g] ~ correlated(sd_u, sd_v, rho)\ny ~ normal(eta + u[g] + (slope + v[g]) * t, sigma)",
    (eta, { uniform, normal, normals }) => {
      const u = normals(1e4);
      const v = u.map((z) => 0.3 * (0.4 * z + Math.sqrt(1 - 0.4 ** 2) * normal()));
      const [g, t] = [groupsOf(10, eta), eta.map((_, row) => (row % 10) + uniform())];
      return { y: eta.map((x, row) => x + u[g[row]] + (0.5 + v[g[row]]) * t[row] + normal()), g, t };
    },
  ),
  options: { reml: true },
});

/** The rows are lme4's `InstEval`, which R writes. */
export const insteval = (): Workload => ({
  text: `random u[s] ~ normal(0, sd_s)
random v[d] ~ normal(0, sd_d)
random w[dept] ~ normal(0, sd_dept)
y ~ normal(a + b * service + u[s] + v[d] + w[dept], sigma)`,
  data: {},
});

export const fepois = (levels: number): Workload => ({
  ...regression(5e5, 5, "", (eta, { uniform, normals, poisson }) => {
    const [first, second] = [normals(1e4, 0.5), normals(levels, 0.3)];
    const [g, h] = [eta.map((_, row) => row % first.length), eta.map(() => Math.floor(levels * uniform()))];
    return { y: eta.map((x, row) => poisson(Math.exp(x + first[g[row]] + second[h[row]]))), g, h };
  }),
  text: 'param a[g], c[h] base 0, b\ny ~ poisson(exp(a[g] + c[h] + linear(b, "x*")))',
});
