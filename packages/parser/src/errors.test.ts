import { expect, test } from "vitest";
import { InputError, nearestName, parseAll, printable, renderError } from "./index.ts";

const gallery = [
  "y ~ poisson(exp(a + * x))",
  "mu <- a + b * x",
  "f <- function(x) x^2",
  "f = function(x) x^2",
  "f(x) = x^2",
  "y ~ x + z",
  "y ~ 1",
  "lm(y ~ x)",
  "fit <- lm(formula = dist ~ speed + log(load), data = cars)",
  "glm(dead ~ dose, family = binomial)",
  "lmer(y ~ x + (1 | g))",
  "nls(rate ~ top * conc / (K + conc), d)",
  "aov(y ~ a * b)",
  "y ~ log(x) + z",
  "y ~ normal",
  "y ~ normal(mu, sd = 2)",
  "y ~ normal(mu, s) where x = 1",
  "mu = a + b * (sex = 'F')",
  "mu = if(x = 1, a, b)",
  "mu = a if x > 0 else b",
  "y ~ normal(mu, s) if x > 0",
  "y ~ normal(mu, s) where a && b",
  "y ~ normal(mu, s) where a | b",
  "y ~ normal(mu, s) where !a",
  "y ~ normal(mu, s) where a AND b",
  "y ~ normal(mu, s) where x => 1",
  "y ~ normal(mu, s) where 0 < x < 1",
  "y ~ normal(mu, s) where x in (0, 1)",
  "y ~ normal(mu, s) where g %in% c(1, 2)",
  "y ~ normal(mu, s) T[0, ]",
  "y ~ normal(mu, s), weight w",
  "y ~ normal(mu, s) wieght w",
  "y ~ normal(mu, s) censored when d == 0",
  "y ~ normal(mu, s) censored right",
  "y ~ normal(mu, s) censored right if d == 0",
  "y ~ normal(mu, s) truncated (0)",
  "y ~ normal(mu, s)\n  where x > 0",
  "dx/dt = -k * x",
  "d/dt(x) = -k * x start 1 start 2",
  "d/dt(x) = -k * x\n  jump dose",
  "time hours by id",
  "y ~ normal(mu, s) correlated",
  "y ~ normal(mu, s) correlated within id",
  "y ~ normal(mu, s) correlated rho by id",
  "y ~ normal(mu, s) correlated rho withn id",
  "y ~ normal(mu, s) correlated rho within",
  "y ~ normal(mu, s)\n  correlated rho within id",
  "y ~ normal(mu, s) correlated rho\n  within id",
  "h = a + b * lag(h) start",
  "h = a + b * lag(h) strat 1",
  "h = a + b * lag(h)\n  start 1",
  "y ~ normal(exp(mu, s)\nreport r = mu",
  "y ~ normal(mu, s))",
  "y ~ normal(b[g), s)",
  "y ~ normal(mu,)",
  "y ~ normal(mu s)",
  "y ~ normal(mu, s\nreport r = exp(mu))",
  "mu = a +\ny ~ normal(mu, s)",
  "param a,\nreport r = a",
  "mu = a\n  + b * x",
  "mu = a +",
  "mu = 2x",
  "mu = b * body mass",
  "mu = (a + b)(c + d)",
  "mu = a − b",
  "mu = b * x²",
  "mu = b * d$x",
  "mu = b * x:z",
  "mu = a\u200b + b",
  "mu = b * (sex == “F”)",
  'mu = b * (sex == "F)',
  "mu = 1e999",
  "mu = 1.2.3",
  "mu = a // slope",
  "// a model",
  "mu = 2 * not",
  "target += -x^2",
  "real<lower=0> sigma;",
  "model {",
  "mu = a\n-(y - mu)^2",
  "mu = a\nlog(mu)",
  "reprot r = exp(b)",
  "params a, b",
  "report exp(b)",
  "report r",
  "param a = 1",
  "param a b",
  "param a strat 1",
  "param p > 0 < 1",
  "param 0 < p < 1",
  "param b[g] base control",
  "random u ~ normal(0, tau)",
  "distribution d(y, a) = -a * y",
  "use shared.model",
  "loglik",
];

test("the gallery of syntax errors reads as it did", async () => {
  const rendered = gallery.map((source) => renderError(parseAll(source).errors[0], "m.model"));
  await expect(`${rendered.join("\n\n")}\n`).toMatchFileSnapshot("../test/errors.txt");
});

const at = (source, start, end) => ({ source, span: { start, end, line: 1, column: start + 1 } });
const render = (refusal) => renderError(new InputError({ code: "data", reason: "bad", ...refusal }), "m.model");

test("a data error names its cell, and the model's line if it has one", () => {
  const cell = { line: 7, column: "y" };
  expect(render({ cell, hint: "fix it" })).toBe("line 7 of the data, column `y`: bad\n  hint: fix it");
  expect(render({ cell, place: { ...at("y ~ f()", 4, 7), file: "shared.model" } })).toBe(
    "shared.model:1:5: line 7 of the data, column `y`: bad\n  y ~ f()\n      ^^^",
  );
});

test("a long line is clipped round the caret", () => {
  const [, line, caret] = render({ place: at(`${"a".repeat(500)}?${"b".repeat(500)}`, 500, 501) }).split("\n");
  expect(line).toMatch(/^ {2}…a+\?b+…$/);
  expect(line.length).toBeLessThan(120);
  expect(caret.indexOf("^")).toBe(line.indexOf("?"));
});

test("the caret allows for wide characters, tabs and escapes", () => {
  expect(render({ place: at("体重\t\x1b?", 4, 5) })).toBe("m.model:1:5: bad\n  体重 \\u{1b}?\n             ^");
});

test("printable escapes what a terminal would obey, and nothing else", () => {
  expect(printable("\x1b[2J\u009b\u202eσ😀\n")).toBe("\\u{1b}[2J\\u{9b}\\u{202e}σ😀\\n");
});

test.each([
  ["binomal", ["normal", "binomial"], "binomial"],
  ["wieght", ["height", "weight"], "weight"],
  ["age", ["ages", "AGE"], "AGE"],
  ["x", ["y", "X"], "X"],
  ["b1", ["b2"], undefined],
  ["dose", ["days"], undefined],
])("the nearest to %s among %j is %s", (name, known, nearest) => expect(nearestName(name, known)).toBe(nearest));
