/** Models whose rows depend on each other. */
import { generator, groupsOf, regression, type Workload } from "./workload.ts";

/** Times are whole days, so that many are tied. */
export const cox = (rows = 2e5): Workload =>
  regression(rows, 10, "b0 = 0; time ~ cox(eta) censored right when status == 0", (eta, { exponential }) => {
    const event = eta.map((x) => (exponential() / Math.exp(x)) ** (2 / 3));
    const time = event.map((at) => Math.min(at, 2 * exponential()));
    return { time: time.map((at) => Math.ceil(365 * at)), status: time.map((at, row) => +(at === event[row])) };
  });

export const choice = (rows = 5e5): Workload =>
  regression(rows, 8, "b0 = 0; loglik eta - log(sum(exp(eta), set)) where chosen == 1", (eta, { gumbel }) => {
    const [set, utility] = [groupsOf(5, eta), eta.map((x) => x + gumbel())];
    const best = (row: number): number => Math.max(...utility.subarray(5 * set[row], 5 * set[row] + 5));
    return { chosen: utility.map((value, row) => +(value === best(row))), set };
  });

export function garch(rows = 1e5): Workload {
  const { normal } = generator();
  let [variance, error] = [1, 0];
  const y = new Float64Array(rows).map(() => {
    variance = 0.02 + 0.08 * error ** 2 + 0.9 * variance;
    error = Math.sqrt(variance) * normal();
    return 0.05 + error;
  });
  const text = `param mu, omega > 0, alpha in (0, 1), beta in (0, 1)
h = omega + alpha * lag(y - mu)^2 + beta * lag(h) start omega + (alpha + beta) * mean((y - mean(y))^2)
y ~ normal(mu, sqrt(h))`;
  return { text, data: { y } };
}

export function hmm(): Workload {
  const { uniform, normal } = generator();
  let second = false;
  const y = new Float64Array(1e5).map(() => {
    if (uniform() < (second ? 0.1 : 0.05)) second = !second;
    return second ? 2 + 1.5 * normal() : normal();
  });
  const text = `param m1 start -0.5, m2 start 2, s1 > 0, s2 > 0, stay1 in (0, 1) start 0.9, stay2 in (0, 1) start 0.9
before = lag(after) * stay1 + (1 - lag(after)) * (1 - stay2) start 0.5
D = mixture(before, normal(m1, s1), normal(m2, s2))
after = before * exp(logpdf(normal(m1, s1), y) - logpdf(D, y))
loglik logpdf(D, y)`;
  return { text, data: { y } };
}

/** Eight visits a subject, with AR(1) errors. */
function visits(rows: number, sd: string, correlation: string): Workload {
  const statement = `y ~ normal(eta + linear(c, visit, arm, visit * arm), ${sd}) correlated ${correlation} within id`;
  return regression(rows, 3, statement, (eta, { normal }) => {
    const [id, visit] = [groupsOf(8, eta), eta.map((_, row) => (row % 8) + 1)];
    const arm = id.map((subject) => subject % 2);
    let error = 0;
    const y = eta.map((x, row) => {
      error = visit[row] === 1 ? normal() : 0.6 * error + 0.8 * normal();
      return x + (0.1 + 0.05 * arm[row]) * visit[row] + error;
    });
    return { y, id, visit, arm };
  });
}

export const ar1 = (rows = 4e4): Workload => visits(rows, "sigma", "rho^abs(visit - other(visit))");
export const unstructured = (): Workload => visits(4e4, "sigma[visit]", "r[visit, other(visit)]");

export const occupancy = (rows: number): Workload =>
  regression(rows, 2, "random z[site] ~ bernoulli(psi); y ~ bernoulli(z[site] * invlogit(eta))", (eta, { coin }) => ({
    site: groupsOf(4, eta),
    y: eta.map((x, row) => (row % 12 < 4 ? 0 : coin(x))),
  }));

const TIMES = [0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 18, 24];

/** The concentrations at `TIMES` after an oral dose with Michaelis–Menten elimination, by the midpoint rule. */
function concentrations(dose: number, vmax: number, volume: number): number[] {
  const [ka, km, step] = [1.2, 4, 1 / 1024];
  const rate = (t: number, body: number): number =>
    ka * dose * Math.exp(-ka * t) - (vmax * body) / (km * volume + body);
  let [t, body] = [0, 0];
  return TIMES.map((time) => {
    for (; t < time; t += step) body += step * rate(t + step / 2, body + (step / 2) * rate(t, body));
    return body / volume;
  });
}

/** `spread` is the sd of log vmax and of log v between subjects. */
function oral(subjects: number, spread: number, declarations: string): Workload {
  const { uniform, normal } = generator();
  const doses = Array.from({ length: subjects }, () => Math.round(100 + 500 * uniform()));
  const varied = (typical: number): number => typical * Math.exp(spread * normal());
  const exact = doses.flatMap((dose) => concentrations(dose, varied(20), varied(30)));
  const conc = Float64Array.from(exact, (value) => value * Math.exp(0.15 * normal()));
  const id = groupsOf(TIMES.length, conc);
  const text = `param ka > 0 start 1, vmax > 0 start 10, km > 0 start 2, v > 0 start 20, sigma > 0
${declarations}
time time within id
d/dt(gut) = -ka * gut start dose
d/dt(body) = ka * gut - top * body / (km * volume + body)
log(conc) ~ normal(log(body / volume), sigma)`;
  const time = conc.map((_, row) => TIMES[row % TIMES.length]);
  return { text, data: { conc, id: id.map((k) => k + 1), time, dose: id.map((k) => doses[k]) } };
}

const VARIED = `param sd_u > 0, sd_w > 0
random u[id] ~ normal(0, sd_u)
random w[id] ~ normal(0, sd_w)
top = vmax * exp(u[id]); volume = v * exp(w[id])`;

export const ode = (): Workload => oral(200, 0, "top = vmax; volume = v");
export const nlme = (): Workload => ({ ...oral(100, 0.25, VARIED), options: { nodes: 1 } });
