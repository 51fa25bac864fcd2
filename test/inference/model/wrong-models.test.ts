import { compile, fit, InputError, limits } from "thetahat";
import { renderError } from "thetahat/parser";
import { expect, test } from "vitest";

const data = {
  y: [1.5, 2, 4.5, 3],
  k: [0, 2, -1, 4],
  n: [5, 5, 5, 3],
  dose: [0, 1, 2, 4],
  SE: [1, 1, 2, 2],
  sex: ["F", "M", "F", "M"],
  age: ["31", "forty", "28", "55"],
  "Dose (M)": [0, 1, 2, 4],
  "IL-6": [3, 1, 2, 4],
  "% dead": [10, 30, 50, 90],
  site: [1, 1, null, 2],
};

const gallery = [
  "y ~ binomal(n, p)",
  "y ~ dnorm(mu, sigma)",
  "loglik log(dnorm(y, mu, sigma))",
  "y ~ normal(mu, s)\nreport q = qgamma(0.5, mu, s)",
  "k ~ binom(n, p)",
  "k ~ binomial_logit(n, a)",
  "y ~ log(dose)",
  "y ~ exp(a * dose)",
  "y ~ normal(a + b * Dose (M), s)",
  'y ~ normal(a + b * "Dose (M)", s)',
  "y ~ normal(a + b * Mass (kg), s)",
  "y ~ normal(b * IL-6, s)",
  "% dead ~ normal(a + b * dose, s)",
  "y ~ normal(mu)",
  "y ~ normal(mu, se)",
  "y ~ normal(mu, -1)",
  "y ~ normal(a + b * ln(dose), s)",
  "y ~ normal(a + b * gamma(dose), s)",
  "param a, b, s > 0\ny ~ normal(a + b * doze, s)",
  "yy ~ normal(a + b * dose, s)",
  "y ~ normal(mu, s)\nreport r = mu / sd",
  "y ~ normal(mu, s)\nreport r = mu * dose",
  "y - a ~ normal(0, s)",
  'y ~ normal(a + b * (sex == "f"), s)',
  "y ~ normal(a + b * (sex == F), s)",
  "y ~ normal(a + b * sex, s)",
  "y ~ normal(a + b * age, s)",
  "k ~ poisson(m)",
  "y ~ poisson(m)",
  "abs(k) ~ binomial(n, p)",
  "n ~ binomial(size, p)",
  "y ~ normal(a + b * log(dose), s)",
  "y ~ normal(mu, s) where dose > 10",
  "y ~ normal(mu, s) where dose > cut",
  "y ~ normal(mu, s) weight k",
  "y ~ normal(mu, s) truncated (2, inf)",
  'param b[sex] base "X", s\ny ~ normal(b[sex], s)',
  'y ~ normal(b[sex], s)\nreport d = b["M"] - b["W"]',
  "param b[sex], s\ny ~ normal(b, s)",
  "param s < 0, mu\ny ~ normal(mu, s)",
  "param s > 0 start -1, mu\ny ~ normal(mu, s)",
  "a = b + 1\nb = 2 * a\ny ~ normal(a, s)",
  "y = log(y)\ny ~ normal(mu, s)",
  "function f(x) = g(x)\nfunction g(x) = f(x)\ny ~ normal(f(mu), s)",
  "mu = 1\nmu = 2\ny ~ normal(mu, s)",
  "mu = a + b * dose",
  "distribution bell(x; m) = -(x - m)^2\ny ~ bell(mu)",
  "loglik -(y - mu)^2 censored right when dose > 1",
  "loglik log(-1 - a^2)",
  ["y ~ normal(mu, s)", { cluster: "Site" }],
  ["y ~ normal(mu, s)", { cluster: "site" }],
  ["y ~ normal(mu, s)", { cluster: "sex", vcov: "observed" }],
  ["y ~ normal(mu, s)", { set: { sigma: 1 } }],
];

function refusalOf(text, options) {
  try {
    fit(text, data, options);
  } catch (error) {
    if (error instanceof InputError) return `[${error.code}] ${renderError(error)}`;
    throw error;
  }
  throw new Error(`not refused: ${text}`);
}

test("each wrong model is refused in these words", async () => {
  const entries = gallery.map((entry) => (Array.isArray(entry) ? entry : [entry]));
  const text = entries.map(
    ([model, options]) =>
      `${model.replace(/^/gm, "> ")}${options ? `  with ${JSON.stringify(options)}` : ""}\n${refusalOf(model, options)}\n`,
  );
  await expect(text.join("\n")).toMatchFileSnapshot("wrong-models.txt");
});

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i + 1)).join("\n");

test.each([
  [
    "functions that double the work",
    `function f0(x) = x + 1\n${lines(40, (i) => `function f${i}(x) = f${i - 1}(2 * x) + f${i - 1}(x + ${i})`)}\ny ~ normal(f40(a), s)`,
    "operations",
  ],
  [
    "deep calls",
    `function f0(x) = x\n${lines(600, (i) => `function f${i}(x) = f${i - 1}(x) + 1`)}\ny ~ normal(f600(a), s)`,
    "nested",
  ],
  ["deep brackets", `y ~ normal(${"(1 + ".repeat(5000)}a${")".repeat(5000)}, s)`, "deep"],
  [
    "many nonlinear parameters",
    `y ~ normal(${lines(limits.nonlinearParameters + 1, (i) => `exp(b${i} * dose) +`)} 0, s)`,
    "limit",
  ],
  ["many parameters", `y ~ normal(${lines(limits.denseParameters + 1, (i) => `b${i} * dose +`)} 0, s)`, "limits"],
])("%s are refused by a stated limit", (_, text, word) => {
  expect(refusalOf(text)).toContain(word);
});

test("a long chain of definitions, each used twice, is no trouble", () => {
  const text = `d0 = a * dose\n${lines(2000, (i) => `d${i} = (d${i - 1} + d${i - 1}) / 2`)}\ny ~ normal(d2000, 1)`;
  // Least squares through the origin: Σ x·y / Σ x².
  expect(compile(text).fit(data).estimates[0].estimate).toBeCloseTo(23 / 21, 10);
});
