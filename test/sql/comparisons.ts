// What every engine is held to: the fit in memory, with no row fetched but a sample.
import { constant, lazy } from "@thetahat/autodiff";
import { describe, expect, test } from "vitest";
import { builtInDistribution, builtInNames, quantileOf } from "../../packages/inference/src/distributions/index.ts";
import { event, expectSameFit, fit, fitSql, normal, rowsOf } from "./support.ts";

const ROWS = 6000;
export const IN_PLACE = { fetchRows: 0, sampleRows: 2000 };

const links = {
  real: ["a + b * x", (eta) => eta],
  positive: ["exp(a + b * x)", Math.exp],
  share: ["invlogit(a + b * x)", (eta) => 1 / (1 + Math.exp(-eta))],
};

/** Each argument is a link of the predictor, the true value of a parameter, or a column. */
const distributions = {
  normal: ["real", 2],
  lognormal: ["real", 0.5],
  student_t: [4, "real", 2],
  cauchy: ["real", 2],
  logistic: ["real", 2],
  exponential: ["positive"],
  gamma: [3, "positive"],
  inverse_gamma: [3, "positive"],
  weibull: [1.5, "positive"],
  loglogistic: [3, "positive"],
  gumbel: ["real", 2],
  gev: ["real", 2, 0.2],
  gpd: [[0], "positive", 0.2],
  beta: ["positive", 3],
  uniform: [[0], 3],
  inverse_gaussian: ["positive", 3],
  half_normal: ["positive"],
  half_cauchy: ["positive"],
  bernoulli: ["share"],
  binomial: [[12], "share"],
  beta_binomial: [[12], "positive", 3],
  poisson: ["positive"],
  negbinomial: ["positive", 2],
  geometric: ["share"],
};

function regressionOn(name) {
  const args = distributions[name];
  const text = args.map((arg, i) => links[arg]?.[0] ?? (Array.isArray(arg) ? arg[0] : `p${i}`));
  const rows = rowsOf(ROWS, (u) => {
    const x = 2 * u() - 1;
    const values = args.map((arg) => constant(links[arg]?.[1](0.4 + 0.7 * x) ?? Number(arg)));
    return { x, y: quantileOf({ distribution: builtInDistribution(name), args: values }, constant(u())).value };
  });
  return { model: `y ~ ${name}(${text.join(", ")})`, rows };
}

const survey = rowsOf(ROWS, (u, row) => {
  const [x, g, shop] = [normal(u), ["a", "b", "c"][Math.floor(3 * u())], Math.floor(20 * u() ** 2)];
  const eta = 0.3 + 0.5 * x + 0.4 * (g === "b");
  const time = Math.exp(eta) * (-Math.log(u())) ** 0.7;
  const y = eta + normal(u);
  return {
    x,
    g,
    shop,
    y,
    user: `user ${Math.floor(row / 3)}`,
    visit: `${["é", "e\u0301", "\té "][row % 3]}${Math.floor(row / 6)}`,
    h: `h${Math.floor(30 * u())}`,
    gap: u() < 0.1 ? null : normal(u),
    label: u() < 0.1 ? null : g,
    flag: u() < 0.4,
    price: row % 50 ? `${1 + (row % 9)}.${row % 7}00,5` : "n/a",
    year: 2000 + Math.floor(20 * u()),
    day: `2021-03-${10 + Math.floor(20 * u())}`,
    hit: event(u, eta),
    w: 1 + Math.floor(3 * u()),
    time: Math.min(time, 3),
    lost: +(time > 3),
    from: time < 1 ? null : Math.floor(time),
    to: time > 4 ? null : Math.ceil(time),
    count: u() < 0.3 ? 0 : Math.floor(-2 * Math.exp(0.3 * x) * Math.log(u())),
    grade: 1 + (y > 0) + (y > 1),
    peaks: normal(u) + 5 * (u() < 0.3),
  };
});

const line = "y ~ normal(a + b * x, s)";
const logistic = "hit ~ bernoulli(invlogit(a + b * x))";

const features = [
  ["a factor", "hit ~ bernoulli(invlogit(a[g] + b * x))"],
  ["crossed factors, one of many levels", "y ~ normal(a + linear(b, g, h, flag, x * g, g * flag), s)"],
  ["a factor of an expression, and a comparison of text", 'y ~ normal(a[floor(year / 10)] + b * (g == "b"), s)'],
  ["missing numbers and labels", "y ~ normal(a[label] + b * gap, s)"],
  ["where", `${line} where g != "c" and gap > -1`],
  ["two terms", `${line} where flag\n${logistic}`],
  ["numerals as text", "y ~ normal(a + b * price, s)"],
  ["dates", "y ~ normal(a + b * days(day), s)"],
  [
    "a quadratic in calendar years",
    "y ~ normal(a + b * year + c * year^2, s); report slope = b + 4020 * c",
    { only: ["slope", "s"] },
  ],
  ["a spline", "y ~ normal(a + linear(b, spline(gap, 3)), s) weight w"],
  ["a centred column", "y ~ normal(a + b * (x - mean(x)), s)"],
  ["right censoring", "time ~ weibull(k, exp(a + b * x)) censored right when lost == 1"],
  ["censoring of a normal tail", "time ~ lognormal(a + b * x, s) censored right when lost == 1"],
  ["censoring that no SQL expresses", "time ~ gamma(k, exp(a[g] + b * x)) censored right when lost == 1"],
  ["intervals with open ends", "time ~ weibull(k, exp(a + b * x)) censored in (from, to]"],
  ["truncation", `${line} truncated (-1, inf) where y > -1`],
  ["truncated counts", "count ~ poisson(exp(a + b * x)) truncated [1, inf) where count > 0"],
  ["frequency weights", `${logistic} weight w`],
  ["sampling weights", `${logistic} sampling weight w`],
  ["priors", "hit ~ bernoulli(invlogit(a[g] + b * x)); a[g] ~ normal(0, 0.1); b ~ normal(0, 1)"],
  ["aggregates in reports", `${logistic}; report effect = mean(invlogit(a + b * (x + 1)) - invlogit(a + b * x))`],
  [
    "sampled covariates",
    `${logistic}; report m = mean(invlogit(a + b * x))`,
    { covariates: "sampled", cluster: "user" },
  ],
  ["the sandwich", logistic, { vcov: "robust" }],
  ["many clusters", "y ~ normal(a[g] + b * x, s)", { cluster: "user" }],
  ["clusters that are spelt in several ways", line, { cluster: "visit" }],
  ["few clusters", "hit ~ bernoulli(invlogit(a[g] + b * x)) sampling weight w", { cluster: "shop" }],
  ["a loss", "loglik -huber(y - a - b * x, 1.345)"],
  ["a nonlinear mean", "time ~ normal(top * invlogit(b * x), s)"],
  ["zero inflation", "count ~ zero_inflated(p, poisson(exp(a + b * x)))", { only: ["b"] }],
  ["ordered outcomes", "grade ~ ordinal(b * x, c1, c2)"],
  ["categories", "grade ~ categorical(0, a + b * x, c + d * x)"],
  ["a mixture", "peaks ~ mixture(p, normal(m, s), normal(m + d, s)); param m, s > 0, d > 0, p in (0, 1)"],
  ["the profile", logistic, { method: "profile", only: ["b"] }],
  ["r*", "time ~ exponential(exp(a[g] + b * x))", { method: "rstar", only: ["b"] }],
];

/** `store` puts rows where the engine reads them, and says where that is. */
export function comparisons(store) {
  test("no distribution is left out", () => expect(Object.keys(distributions)).toEqual(builtInNames));

  test.each(Object.keys(distributions))("a regression with the distribution %s", async (name) => {
    const { model, rows } = regressionOn(name);
    const options = { method: "delta" };
    expectSameFit(await fitSql(model, { ...(await store(rows)), ...IN_PLACE }, options), fit(model, rows, options));
  });

  describe("a model with", () => {
    const stored = lazy(() => store(survey));
    // A search takes its last Hessian from just short of the maximum, which leaves 1e-7 in a standard error.
    test.each(features)("%s", async (_, model, options = {}) => {
      expectSameFit(
        await fitSql(model, { ...(await stored()), ...IN_PLACE }, options),
        fit(model, survey, options),
        1e-7,
      );
    });
  });
}

export function awkwardNames(store) {
  test("names and labels stay text in a query", async () => {
    const name = `it's "x"; -- $1`;
    const labels = ["O'Brien", "'); DROP TABLE t; --", "$1 $& ?1", "back\\", 'a "b"', "/* é 😀", "line\nbreak"];
    const many = labels.flatMap((label) => [label, `${label}!`]);
    const rows = rowsOf(ROWS, (u, row) => ({ [name]: u(), select: labels[row % 7], v1: many[row % 14], y: normal(u) }));
    const stored = await store(rows);
    // A few levels are written as CASE, and many as a join.
    for (const factor of ["select", "v1"]) {
      const [model, settings] = [`y ~ normal(a[${factor}] + b * \`${name}\`, s)`, { method: "delta" }];
      expectSameFit(await fitSql(model, { ...stored, ...IN_PLACE }, settings), fit(model, rows, settings), 1e-7);
    }
  });
}
