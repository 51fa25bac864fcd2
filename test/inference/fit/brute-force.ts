/** Small awkward problems, each with the profile log-likelihoods of some parameters, by closed forms and grids alone. */
import type { seededDraws } from "../credal/data.ts";

type Draws = ReturnType<typeof seededDraws>;
type Curve = (x: number) => number;

export interface Profile {
  at: Curve;
  /** Values, in order, that are close enough to show every local maximum. A linear coefficient needs none. */
  grid?: number[];
  /** The upper end of the range, if that is finite. */
  end?: number;
}

export interface Problem {
  model: string;
  data: Record<string, number[]>;
  profiles: Record<string, Profile>;
}

const sum = (values: number[]): number => values.reduce((total, x) => total + x, 0);
const mean = (values: number[]): number => sum(values) / values.length;
function dot(a: number[], b: number[]): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}
const list = (length: number, entry: Curve): number[] => Array.from({ length }, (_, i) => entry(i));
const evenly = (lo: number, hi: number, steps: number): number[] =>
  list(steps + 1, (i) => lo + ((hi - lo) * i) / steps);
const geometric = (lo: number, hi: number, steps: number): number[] =>
  evenly(Math.log(lo), Math.log(hi), steps).map(Math.exp);
const sorted = (values: number[]): number[] => [...new Set(values)].sort((a, b) => a - b);

/** Stirling's series, after shifting the argument past 10. */
const logGamma: Curve = (x) =>
  x < 10
    ? logGamma(x + 1) - Math.log(x)
    : (x - 0.5) * Math.log(x) -
      x +
      0.5 * Math.log(2 * Math.PI) +
      1 / (12 * x) -
      1 / (360 * x ** 3) +
      1 / (1260 * x ** 5);

/** The place and height of the maximum of a function that has only one in an interval, by golden sections. */
function sectioned(f: Curve, lo: number, hi: number, steps = 45): [number, number] {
  const share = (3 - Math.sqrt(5)) / 2;
  let [near, far, best] = [lo, hi, lo + share * (hi - lo)];
  let height = f(best);
  for (let i = 0; i < steps; i++) {
    const tried = best + share * (far - best);
    const value = f(tried);
    if (value > height) [near, best, height] = [best, tried, value];
    else [near, far] = [tried, near];
  }
  return [best, height];
}

/** The same on a grid, or beside one of its `kept` highest local maxima. */
export function maximumOf(f: Curve, grid: number[], kept = 3, steps = 18): [number, number] {
  const values = grid.map(f);
  return [...grid.keys()]
    .filter((i) => !(values[i] <= values[i - 1] || values[i] < values[i + 1]))
    .sort((a, b) => values[b] - values[a])
    .slice(0, kept)
    .flatMap((i): [number, number][] => [
      [grid[i], values[i]],
      sectioned(f, grid[i - 1] ?? grid[i], grid[i], steps),
      sectioned(f, grid[i], grid[i + 1] ?? grid[i], steps),
    ])
    .reduce((a, b) => (b[1] > a[1] ? b : a));
}

const highest = (...search: Parameters<typeof maximumOf>): number => maximumOf(...search)[1];

const normalLogLik = (squares: number, n: number): number => (-n / 2) * (Math.log((2 * Math.PI * squares) / n) + 1);

/** The log-likelihood of a linear regression, by Gram–Schmidt. */
function regression(y: number[], columns: number[][]): number {
  const basis: number[][] = [];
  const residual = (column: number[]): number[] => {
    const left = column.slice();
    for (const other of basis) {
      const share = dot(left, other) / dot(other, other);
      for (let i = 0; i < left.length; i++) left[i] -= share * other[i];
    }
    return left;
  };
  for (const column of columns) {
    const left = residual(column);
    if (dot(left, left) > 1e-20 * dot(column, column)) basis.push(left);
  }
  const errors = residual(y);
  return normalLogLik(dot(errors, errors), y.length);
}

/** The log-likelihood of a linear regression in which one column's coefficient has a given value. */
const regressionGiven = (y: number[], columns: number[][], column: number, value: number): number =>
  regression(
    y.map((response, i) => response - value * columns[column][i]),
    columns.toSpliced(column, 1),
  );

/** The profiles of a normal model that is linear given one parameter. `coefficients` names the columns, or leaves them out. */
function separable(
  y: number[],
  [name, grid]: [string, number[]],
  columnsAt: (value: number) => number[][],
  coefficients: (string | undefined)[],
): Problem["profiles"] {
  const profiles: Problem["profiles"] = { [name]: { at: (value) => regression(y, columnsAt(value)), grid } };
  for (const [column, own] of coefficients.entries())
    if (own) profiles[own] = { at: (b) => highest((value) => regressionGiven(y, columnsAt(value), column, b), grid) };
  return profiles;
}

const pick = <T>({ uniform }: Draws, choices: T[]): T => choices[Math.floor(uniform() * choices.length)];
const unitOf = (draws: Draws): number => pick(draws, [1, 1, 1e-3, 1e4]);

/** Uneven places t in (0, 1), and a column x = origin + unit · t. */
function design(draws: Draws, sizes: number[], origins = [0, 0, -0.5, 100, 1e5]) {
  const [n, unit] = [pick(draws, sizes), unitOf(draws)];
  const origin = unit * pick(draws, origins);
  const t = list(n, (i) => (i + 0.9 * draws.uniform()) / n);
  return { t, unit, origin, x: t.map((at) => origin + unit * at), ones: t.map(() => 1) };
}

function responses(draws: Draws, means: number[], sds: number[], origins = [0, 0, 1000]): number[] {
  const [unit, sd, origin] = [unitOf(draws), pick(draws, sds), pick(draws, origins)];
  return means.map((mu) => unit * (origin + mu + sd * draws.normal()));
}

const exponential = ({ uniform }: Draws): number => -Math.log(uniform());
const poissonLogLik = (y: number[], means: number[]): number =>
  sum(y.map((count, i) => (count && count * Math.log(means[i])) - means[i] - logGamma(count + 1)));

export const families: Record<string, (draws: Draws) => Problem> = {
  line(draws) {
    const { t, x, unit, ones } = design(draws, [4, 6, 20]);
    const y = responses(draws, t, [0.01, 1]);
    const size = Math.max(...y.map(Math.abs)) / unit;
    const profile: Curve = (b) =>
      regression(
        y.map((value, i) => value - b * unit * t[i]),
        [ones],
      );
    return {
      model: "y ~ normal(a + b * x, s)",
      data: { x, y },
      profiles: { b: { at: profile, grid: evenly(-20 * size, 20 * size, 20) } },
    };
  },
  growth(draws) {
    const { t, x, unit } = design(draws, [6, 15], [0, 0, 2, 30, 130]);
    const rate = pick(draws, [-3, 1, 3]);
    const y = responses(
      draws,
      t.map((at) => Math.exp(rate * (at - 0.5))),
      [0.02, 0.2],
      [0],
    );
    const profile: Curve = (b) => regression(y, [t.map((at) => Math.exp(b * unit * (at - +(b > 0))))]);
    const grid = evenly(-30 / unit, 30 / unit, 120);
    // Given `a`, the curve is near the data only where it is as high as they are at their middle.
    const givenA: Curve = (a) => {
      const heights = evenly(-8, 3, 40).map((power) => Math.log(Math.max(...y)) + power);
      const near = heights.map((height) => (height - Math.log(Math.abs(a))) / mean(x));
      const means = (b: number): number[] => x.map((at) => Math.sign(a) * Math.exp(Math.log(Math.abs(a)) + b * at));
      return highest((b) => regressionGiven(y, [means(b)], 0, 1) || -Infinity, sorted([...grid, ...near]));
    };
    return {
      model: "y ~ normal(a * exp(b * x), s)",
      data: { x, y },
      profiles: { b: { at: profile, grid }, a: { at: givenA } },
    };
  },
  saturation(draws) {
    const { t, x, unit } = design(draws, [5, 12], [0]);
    const half = pick(draws, [0.05, 0.3, 2]);
    const y = responses(
      draws,
      t.map((at) => at / (half + at)),
      [0.01, 0.1],
      [0],
    );
    const grid = geometric(1e-9 * unit, 1e9 * unit, 100);
    const profiles = separable(y, ["k", grid], (k) => [x.map((at) => at / (k + at))], ["top"]);
    return { model: "param top, k > 0, s > 0; y ~ normal(top * x / (k + x), s)", data: { x, y }, profiles };
  },
  "four-parameter logistic"(draws) {
    const [unit, doses, copies] = [unitOf(draws), pick(draws, [6, 8]), pick(draws, [2, 3])];
    const x = list(doses * copies, (i) => unit * 1000 ** ((i % doses) / (doses - 1)));
    const logs = x.map((dose) => Math.log(dose / unit));
    // Midpoints are on the scale of `logs`.
    const shares = (middle: number, hill: number): number[] =>
      logs.map((at) => 1 / (1 + Math.exp(hill * (middle - at))));
    const means = shares(Math.log(1000) * (0.2 + 0.7 * draws.uniform()), pick(draws, [0.7, 1, 2]));
    const y = responses(draws, means, [0.03, 0.1], [0, 0.2, 10]);
    // The smaller of a share and its complement keeps its digits when the midpoint is far outside the doses.
    const logLik = (middle: number, hill: number): number =>
      regression(y, [x.map(() => 1), shares(middle, middle > 3.5 ? hill : -hill)]);
    const [middles, slopes] = [[-60, -20, -8, -3, ...evenly(-1, 8, 27), 10, 15, 27, 67], geometric(1e-4, 1e3, 24)];
    // A steep curve has local maxima within 1 / hill of each dose, and a shallow one becomes a power law that far away.
    const overMiddles = (f: typeof logLik, hill: number): number => {
      const [from, steps] = hill > 4 ? [logs.slice(0, doses), [-3, -1, 1, 3]] : [[3.5], [-20, -3, -1, 1, 3, 20]];
      const own = from.flatMap((at) => steps.map((step) => at + step / hill));
      return highest((middle) => f(middle, hill), sorted([...middles, ...own]));
    };
    const givenTop = (top: number) => (middle: number, hill: number) =>
      regressionGiven(y, [shares(middle, hill), shares(middle, -hill)], 0, top);
    const steeper = [...geometric(1e-4, 1e3, 72), ...geometric(3e3, 1e11, 12)];
    const profiles: Problem["profiles"] = {
      hill: { at: (hill) => overMiddles(logLik, hill), grid: slopes },
      ec50: {
        at: (ec50) => highest((hill) => logLik(Math.log(ec50 / unit), hill), steeper, 2, 10),
        grid: middles.map((middle) => unit * Math.exp(middle)),
      },
      top: { at: (top) => highest((hill) => overMiddles(givenTop(top), hill), slopes, 2, 14) },
    };
    const curve = pick(draws, ["1 / (1 + (ec50 / x)^hill)", "invlogit(hill * (log(x) - log(ec50)))"]);
    const model = `param bottom, top, ec50 > 0, hill > 0, s > 0; y ~ normal(bottom + (top - bottom) * ${curve}, s)`;
    return { model, data: { x, y }, profiles };
  },
  hinge(draws) {
    const { t, x, ones, origin, unit } = design(draws, [10, 25]);
    const knot = 0.2 + 0.6 * draws.uniform();
    const y = responses(
      draws,
      t.map((at) => at - 3 * Math.max(at - knot, 0)),
      [0.03, 0.3],
    );
    // A profile can rise on both sides of a row, and a coefficient grows without limit as the knot nears the first or last.
    const gaps = x.slice(1).flatMap((to, i) => {
      const shares = i === 0 || i === x.length - 2 ? geometric(1e-5, 0.1, 8) : [1e-3];
      return [...shares, ...shares.map((share) => 1 - share), ...evenly(0, 1, 4)].map(
        (share) => x[i] + share * (to - x[i]),
      );
    });
    const grid = sorted([origin, x[0], ...gaps.filter((k) => k < x.at(-1)), x.at(-1), origin + unit]);
    const columnsAt = (k: number): number[][] => [ones, x.map((at) => at - origin), x.map((at) => Math.max(at - k, 0))];
    const profiles = separable(y, ["k", grid], columnsAt, [undefined, "b", "c"]);
    return { model: "y ~ normal(a + b * x + c * max(x - k, 0), s)", data: { x, y }, profiles };
  },
  step(draws) {
    const { t, x, ones, unit } = design(draws, [15, 40]);
    const [place, width] = [0.2 + 0.6 * draws.uniform(), unit * pick(draws, [2e-4, 2e-3, 0.02])];
    const y = responses(
      draws,
      t.map((at) => +(at > place)),
      [0.1, 0.5],
    );
    const profile: Curve = (k) => regression(y, [ones, x.map((at) => 1 / (1 + Math.exp((k - at) / width)))]);
    const grid = sorted(x.flatMap((at) => evenly(at - 6 * width, at + 6 * width, 8)));
    return {
      model: `y ~ normal(a + b * invlogit((x - k) / ${width}), s)`,
      data: { x, y },
      profiles: { k: { at: profile, grid } },
    };
  },
  wave(draws) {
    const { t, x, ones, unit } = design(draws, [20, 50], [0, 0, -0.5, 100]);
    const [omega, phase] = [6 + draws.uniform() * 2 * t.length, 7 * draws.uniform()];
    const y = responses(
      draws,
      t.map((at) => 2 + Math.sin(omega * at + phase)),
      [0.1, 0.5],
    );
    const profile: Curve = (w) =>
      regression(y, [ones, ...[Math.sin, Math.cos].map((f) => t.map((at) => f(w * unit * at)))]);
    const grid = evenly(1 / unit, (2.5 * t.length) / unit, 4 * t.length);
    return {
      model: "y ~ normal(m + a * sin(w * x + phase), s)",
      data: { x, y },
      profiles: { w: { at: profile, grid } },
    };
  },
  poisson(draws) {
    const { t, x, unit } = design(draws, [5, 12]);
    const level = pick(draws, [0.5, 5]);
    const y = t.map((at) => draws.poisson(level * Math.exp(at)));
    const profile: Curve = (b) => {
      const shares = t.map((at) => Math.exp(b * unit * (at - +(b > 0))));
      return poissonLogLik(
        y,
        shares.map((share) => (share * sum(y)) / sum(shares)),
      );
    };
    return {
      model: "y ~ poisson(exp(a + b * x))",
      data: { x, y },
      profiles: { b: { at: profile, grid: evenly(-200 / unit, 200 / unit, 20) } },
    };
  },
  logistic(draws) {
    const { t, x, unit } = design(draws, [8, 20]);
    const y = t.map((at) => +(draws.uniform() < 1 / (1 + Math.exp(2 - 4 * at))));
    const profile: Curve = (b) => {
      const logLik: Curve = (a) => -sum(t.map((at, i) => Math.log1p(Math.exp((1 - 2 * y[i]) * (a + b * unit * at)))));
      return sectioned(logLik, -Math.abs(b * unit) - 10, Math.abs(b * unit) + 10)[1];
    };
    return {
      model: "y ~ bernoulli(invlogit(a + b * x))",
      data: { x, y },
      profiles: { b: { at: profile, grid: evenly(-200 / unit, 200 / unit, 20) } },
    };
  },
  gamma(draws) {
    const [unit, power] = [unitOf(draws), pick(draws, [0.1, 1, 4])];
    const y = list(pick(draws, [2, 4, 10]), () => unit * exponential(draws) ** power);
    const profile: Curve = (k) =>
      y.length * (k * Math.log(k / mean(y)) - logGamma(k) + (k - 1) * mean(y.map(Math.log)) - k);
    return {
      model: "y ~ gamma(k, rate)",
      data: { y },
      profiles: { k: { at: profile, grid: geometric(1e-3, 1e8, 30) } },
    };
  },
  "censored Weibull"(draws) {
    const [unit, end] = [unitOf(draws), pick(draws, [0.5, 2])];
    const lives = list(pick(draws, [5, 12]), () => exponential(draws) ** 0.7);
    const [y, failed] = [lives.map((life) => unit * Math.min(life, end)), lives.map((life) => +(life < end))];
    const top = Math.max(...y);
    const profile: Curve = (k) => {
      if (!sum(failed)) return 0;
      const rate = sum(failed) / sum(y.map((time) => (time / top) ** k));
      return dot(
        failed,
        y.map((time) => Math.log((k * rate) / time) + k * Math.log(time / top) - 1),
      );
    };
    const model = "y ~ weibull(k, scale) censored right when failed == 0";
    return { model, data: { y, failed }, profiles: { k: { at: profile, grid: geometric(1e-3, 1e5, 30) } } };
  },
  "negative binomial"(draws) {
    const [level, power] = [pick(draws, [1, 5]), pick(draws, [0, 0.5, 1])];
    const y = list(pick(draws, [4, 12]), () => draws.poisson(level * exponential(draws) ** power));
    const logLik = (mu: number, size: number): number =>
      sum(
        y.map(
          (count) =>
            sum(list(count, (j) => Math.log((mu * (size + j)) / (size + mu) / (j + 1)))) - size * Math.log1p(mu / size),
        ),
      );
    const profile: Curve = (mu) => highest((logSize) => logLik(mu, Math.exp(logSize)), evenly(-10, 26, 18));
    return {
      model: "y ~ negbinomial(mu, size)",
      data: { y },
      profiles: {
        mu: { at: profile, grid: [0.9 * mean(y), mean(y), 1.1 * mean(y)] },
        size: { at: (size) => logLik(mean(y), size), grid: geometric(1e-4, 1e9, 26) },
      },
    };
  },
  "zero-inflated Poisson"(draws) {
    const [extra, level] = [pick(draws, [0, 0.3]), pick(draws, [1, 4])];
    const y = list(pick(draws, [8, 25]), () => (draws.uniform() < extra ? 0 : draws.poisson(level)));
    const logLik = (p: number, mu: number): number =>
      sum(y.map((count) => Math.log((count ? 0 : p) + (1 - p) * Math.exp(poissonLogLik([count], [mu])))));
    const profile: Curve = (p) => sectioned((mu) => logLik(p, mu), 0, 20)[1];
    return {
      model: "y ~ zero_inflated(p, poisson(mu))",
      data: { y },
      profiles: { p: { at: profile, grid: evenly(0, 0.99, 10), end: 1 } },
    };
  },
  Cauchy(draws) {
    const [unit, origin] = [unitOf(draws), pick(draws, [0, 1e3])];
    const y = list(pick(draws, [5, 9]), () => unit * (origin + draws.normal() / draws.normal()));
    const logLik = (m: number, s: number): number =>
      sum(y.map((value) => Math.log(s / Math.PI / (s ** 2 + (value - m) ** 2))));
    const profile: Curve = (m) => sectioned((logScale) => logLik(m, unit * Math.exp(logScale)), -12, 12)[1];
    return { model: "y ~ cauchy(m, s)", data: { y }, profiles: { m: { at: profile, grid: sorted(y) } } };
  },
  "random intercept"(draws) {
    const [unit, apart, between] = [unitOf(draws), pick(draws, [0.3, 3, 10]), pick(draws, [-1, 3])];
    const [origin, tau] = [pick(draws, [0, 2000]), pick(draws, [0, 1])];
    const groups = list(pick(draws, [4, 10]), () => pick(draws, [2, 3, 6])).map((size) => {
      const [centre, effect] = [apart * draws.normal(), tau * draws.normal()];
      const t = list(size, () => centre + draws.normal());
      return { t, y: t.map((at) => between * centre - (at - centre) + effect + 0.5 * draws.normal()) };
    });
    const g = groups.flatMap(({ t }, i) => t.map(() => i));
    // Generalised least squares, at a ratio of the variances between and within groups.
    const profile: Curve = (b) => {
      const residuals = groups.map(({ t, y }) => y.map((value, i) => value - b * unit * t[i]));
      const means = residuals.map(mean);
      const within = sum(residuals.flatMap((own, i) => own.map((r) => (r - means[i]) ** 2)));
      const logLik: Curve = (logRatio) => {
        const inflations = residuals.map(({ length }) => 1 + length * Math.exp(logRatio));
        const weights = residuals.map(({ length }, i) => length / inflations[i]);
        const a = dot(weights, means) / sum(weights);
        return (
          normalLogLik(
            within +
              dot(
                weights,
                means.map((m) => (m - a) ** 2),
              ),
            g.length,
          ) -
          sum(inflations.map(Math.log)) / 2
        );
      };
      return highest(logLik, evenly(-20, 16, 18));
    };
    const data = {
      g,
      x: groups.flatMap(({ t }) => t.map((at) => unit * (origin + at))),
      y: groups.flatMap(({ y }) => y),
    };
    const model = "random u[g] ~ normal(0, tau); y ~ normal(a + b * x + u[g], s)";
    return { model, data, profiles: { b: { at: profile, grid: evenly(-5 / unit, 7 / unit, 60) } } };
  },
};
