/** Models of independent rows. */
import { generator, groupsOf, invlogit, regression, type Workload } from "./workload.ts";

export const logistic = (rows: number, slopes: number): Workload =>
  regression(rows, slopes, "y ~ bernoulli(invlogit(eta))", (eta, { coin }) => ({ y: eta.map(coin) }));

export const ols = (): Workload => ({
  ...regression(1e6, 20, "y ~ normal(eta, sigma)", (eta, { uniform, normal, normals }) => {
    const shocks = normals(1000, 0.5);
    const g = eta.map(() => Math.floor(shocks.length * uniform()));
    return { y: eta.map((x, row) => x + shocks[g[row]] + normal()), g };
  }),
  options: { cluster: "g" },
});

export const probit = (): Workload =>
  regression(5e5, 10, "y ~ bernoulli(pnorm(eta))", (eta, { normal }) => ({ y: eta.map((x) => +(x + normal() > 0)) }));

export const gamma = (): Workload =>
  regression(1e6, 10, "y ~ gamma(shape, shape / exp(eta))", (eta, random) => ({
    y: eta.map((x) => (Math.exp(x) * random.gamma(2.5)) / 2.5),
  }));

export const beta = (): Workload =>
  regression(
    2e5,
    5,
    "param b0, b1, b2, b3, b4, b5, phi > 0\ny ~ beta(phi * invlogit(eta), phi * (1 - invlogit(eta)))",
    (eta, random) => ({
      // The file has six digits, and 1 is outside the support.
      y: eta.map((x) => Math.min(0.999999, 1 / (1 + random.gamma(20 * invlogit(-x)) / random.gamma(20 * invlogit(x))))),
    }),
  );

export const student = (): Workload =>
  regression(2e5, 5, "y ~ student_t(df, eta, scale)", (eta, random) => ({
    y: eta.map((x) => x + (0.7 * random.normal()) / Math.sqrt(random.gamma(2) / 2)),
  }));

export const negbin = (): Workload =>
  regression(5e5, 5, "y ~ negbinomial(exp(eta), size)", (eta, random) => ({
    y: eta.map((x) => random.poisson((Math.exp(x + 1) * random.gamma(2)) / 2)),
  }));

export const zinb = (): Workload =>
  regression(
    2e5,
    5,
    "y ~ zero_inflated(invlogit(z0 + z1 * x1 + z2 * x2), negbinomial(exp(eta), size))",
    (eta, random, [x1, x2]) => ({
      y: eta.map((x, row) =>
        random.coin(-1 + (x1[row] - x2[row]) / 2) ? 0 : random.poisson((Math.exp(x + 1) * random.gamma(2)) / 2),
      ),
    }),
  );

export const ordinal = (): Workload =>
  regression(2e5, 10, "b0 = 0; y ~ ordinal(eta, c1, c2, c3, c4)", (eta, { gumbel }) => ({
    y: eta.map((x) => x + gumbel() - gumbel()).map((z) => 1 + [-1.2, -0.2, 0.7, 1.8].filter((cut) => z > cut).length),
  }));

export const multinomial = (): Workload => ({
  ...regression(2e5, 10, "", (eta, { normals, gumbel }, x) => {
    const slopes = [1, 2, 3, 4, 5].map(() => normals(x.length, 0.25));
    const y = eta.map((_, row) => {
      const utility = slopes.map((b, k) => b.reduce((sum, slope, j) => sum + slope * x[j][row], 0.1 * k + gumbel()));
      return 1 + utility.indexOf(Math.max(...utility));
    });
    return { y };
  }),
  text: `y ~ categorical(0, ${[2, 3, 4, 5].map((k) => `a${k} + linear(b${k}, "x*")`).join(", ")})`,
});

export const weibull = (): Workload =>
  regression(1e6, 5, "time ~ weibull(shape, exp(eta)) censored right when status == 0", (eta, { exponential }) => {
    const event = eta.map((x) => Math.exp(x) * exponential() ** (2 / 3));
    const time = event.map((at) => Math.min(at, 3 * exponential()));
    return { time, status: time.map((at, row) => +(at === event[row])) };
  });

/** Eight evenly spaced visits. An event before the first has no `lo`, and one after the last no `hi`. */
export const interval = (): Workload =>
  regression(2e5, 5, "hi ~ lognormal(eta, sigma) censored in (lo, hi]", (eta, { uniform, normal }) => {
    const gap = eta.map(() => 0.3 + 0.5 * uniform());
    const before = eta.map((x, row) => Math.min(8, Math.floor(Math.exp(x + 0.8 * normal()) / gap[row])));
    return {
      lo: before.map((visits, row) => (visits > 0 ? visits * gap[row] : NaN)),
      hi: before.map((visits, row) => (visits < 8 ? (visits + 1) * gap[row] : NaN)),
    };
  });

export function mixture(): Workload {
  const { uniform, normal } = generator();
  const y = new Float64Array(2e5)
    .map(uniform)
    .map((u) => (u < 0.3 ? -3 + 0.8 * normal() : u < 0.8 ? normal() : 4 + 1.5 * normal()));
  return { text: "y ~ mixture(w1, normal(m1, s1), w2, normal(m2, s2), normal(m3, s3))", data: { y } };
}

export function hill(): Workload {
  const { normal } = generator();
  const dose = new Float64Array(1e6).map(() => Math.exp(1 + 1.5 * normal()));
  const text = `param e0 start 0, emax start 5, ed50 > 0 start 1, h > 0 start 1, sigma > 0
y ~ normal(e0 + emax * dose^h / (ed50^h + dose^h), sigma)
report ed90 = ed50 * 9^(1 / h)`;
  return { text, data: { y: dose.map((x) => 1 + 8 / (1 + (3 / x) ** 1.7) + normal()), dose } };
}

/** Eight doses in triplicate for each of 2,000 curves. The peer gives only a covariance, so the method is `delta`. */
export function curves(): Workload {
  const { normal } = generator();
  const truth = Array.from({ length: 2000 }, () => [
    5 * normal(),
    100 + 10 * normal(),
    0.7 * normal(),
    Math.exp(0.2 * normal()),
  ]);
  const logdose = new Float64Array(24 * truth.length).map((_, row) => 1.2 * ((row % 8) - 3.5));
  const curve = groupsOf(24, logdose);
  const y = logdose.map((x, row) => {
    const [bottom, top, mid, slope] = truth[curve[row]];
    return bottom + (top - bottom) * invlogit(slope * (x - mid)) + 4 * normal();
  });
  return {
    text: "y ~ normal(bottom + (top - bottom) / (1 + exp(hill * (mid - logdose))), sigma)",
    data: { y, curve, logdose },
    options: { by: "curve", method: "delta" },
  };
}
