import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { check, fit } from "thetahat";
import { expect, test } from "vitest";
import { root } from "../../support.ts";

const data = { y: [1.5, 2, 4.5, 3], k: [0, 2, -1, 4], dose: [0, 1, 2, 4], sex: ["F", "M", "F", "M"] };
/** The text that each error points at. */
const marked = (text, table?, options?) =>
  check(text, table, options).errors.map(({ refusal: { place } }) =>
    place.source.slice(place.span.start, place.span.end),
  );

test.each([
  "y ~ norml(m, s)",
  "y ~ dnorm(m, s)",
  "y ~ exp(rate)",
  "y ~ normal(m)",
  "y ~ normal(m, -1)",
  "y ~ normal(ln(dose), s)",
  "y ~ normal(gamma(dose), s)",
  "y ~ normal(lag(), s)",
  "y ~ mixture(normal(a, 1), normal(b, 1))",
  "y ~ normal(m, s); report q = quantile(dnorm(m, s), 0.5)",
  "y ~ mixture(w, normal(a, 1), dnorm(b, 1))",
  "y ~ normal(m, s); report a = m; report q = quantile(normal(m, -1), 0.5)",
  "a = b + 1; b = 2 * a; y ~ normal(a, s)",
  "m = 1; m = 2; y ~ normal(m, s)",
  "function f(x) = x; y ~ normal(f(a, b), s)",
  "function f(x) = x; function f(x) = 2 * x; y ~ normal(f(a), s)",
])("with no data, %s has the one error that a fit gives", (text) => {
  const { errors } = check(text);
  expect(errors).toHaveLength(1);
  expect(() => fit(text, data)).toThrow(errors[0].message);
});

test("every error is reported, in the order of the text", () => {
  const text =
    "y ~ norml(ln(x), sqrt(1, 2))\na = 1 +* 2\nz ~ normal(m, -1)\nfunction idle(t) = lg(t)\nD = weibul(k, s)";
  expect(marked(text)).toEqual(["norml", "ln", "sqrt(1, 2)", "*", "-1", "lg", "weibul"]);
  expect(check(text).errors.at(-1).message).toContain("did you mean `weibull`?");
});

test("with data, each statement has its own error", () => {
  const text =
    'param a, s\ny ~ normal(a * doze, s)\nk ~ poisson(a)\ny ~ normal(a, s) where sex == "f"\nreport r = a * doze';
  expect(check(text, data).errors.map(({ code, refusal }) => [code, refusal.place.span.line])).toEqual([
    ["model", 2],
    ["data", 3],
    ["model", 4],
    ["model", 5],
  ]);
});

test.each([
  ["y ~ norml(a + b * dose, s); report r = a / b; a ~ normal(0, 1)", "norml"],
  ["w = ln(dose); v = 2 * w; y ~ normal(m, s) weight v", "ln"],
  ["w = 1 +* dose\ny ~ normal(m, s) where w > 1", "*"],
  ["function f(x) = x +* 1\ny ~ normal(f(a), s)", "*"],
  ["distribution d(y; a) = -a *) y\ny ~ d(a)", ")"],
  ['use "absent.model"; y ~ theirs(f(a))', '"absent.model"'],
  ["random u[sex] ~ normal(0, tau); y ~ norml(u[sex], s)", "norml"],
  ["random u[sex] ~ norml(0, tau); y ~ normal(u[sex], s); report r = marginal(u[sex])", "norml"],
  ['y ~ norml(linear(b, sex), s); report r = b["sex=M"]; b ~ normal(0, 1)', "norml"],
  ["random u[sex] ~ normal(0, tau); m = a + u[sex]; report r = a; y ~ norml(m, s)", "norml"],
  ["param a, s in (1, 0); y ~ normal(a, s)", "in (1, 0)"],
])("the one fault of %j brings no others", (text, place) => {
  for (const table of [data, undefined])
    expect(marked(text, table)).toEqual([expect.stringContaining(place.slice(-6))]);
});

test.each([
  'y ~ normal(a + linear(b, sex, "x*"), s); report r = b["sex=M"] + b["x1"]',
  'param a, b, s; y ~ normal(a + linear(b, sex, "x*"), s); report r = b["sex=M"]',
  "y ~ binomial(n, p) where x > 0 weight w; p ~ beta(1, 1); report r = logit(p)",
  "function median(D) = quantile(D, 0.5)",
  "y ~ normal(polygamma1(a), 1)",
  "",
])("with no data, %j has no error", (text) => expect(check(text).errors).toEqual([]));

test("no model of the manual has an error without its data", () => {
  const files = (path) => ({
    file: path,
    source: readFileSync(`${root}examples/${path.replace("examples/", "")}`, "utf8"),
  });
  const textsIn = (folder, ending) =>
    readdirSync(root + folder)
      .filter((name) => name.endsWith(ending))
      .map((name) => readFileSync(`${root}${folder}/${name}`, "utf8"));
  const blocks = textsIn("docs", ".md").flatMap((page) =>
    [...page.matchAll(/^```model[^\n]*\n(.*?)^```$/gms)].map(([, text]) => text),
  );
  expect(blocks.length).toBeGreaterThan(10);
  for (const text of [...blocks, ...textsIn("examples", ".model")])
    expect(check(text, undefined, { files }).errors, text).toEqual([]);
});

test("faulty statements among sound ones are found, each once, in any order", () => {
  const sound = [
    "mu = a + b * dose",
    "(y) ~ normal(mu, (s))",
    "report r = (a / b)",
    "b ~ normal(0, 9) # a prior; wide",
  ];
  const faulty = [
    "k ~ poison(1)",
    "p = 2 +/ 3",
    "q = exp(1, 2)",
    "dose ~ normal(a, -2)",
    "report t = a * dose",
    "k ~ poisson(3)",
  ];
  const findsEach = (lines) => {
    const found = check(lines.join("\n"), data).errors.map(({ refusal }) => lines[refusal.place.span.line - 1]);
    expect(found).toEqual(lines.filter((line) => faulty.includes(line)));
  };
  const models = fc
    .subarray(faulty)
    .chain((some) => fc.shuffledSubarray([...sound, ...some], { minLength: sound.length + some.length }));
  fc.assert(fc.property(models, findsEach), { seed: 4, numRuns: 100 });
});

test("the calls of a function that is written without its keyword are not blamed too", () => {
  expect(check("f(x) = x + 1\ny ~ normal(f(a), g(s))").errors.map(({ message }) => message)).toEqual([
    expect.stringContaining("function f(x)"),
    expect.stringContaining("`g`"),
  ]);
});

test("a fault of the whole model is listed once", () => {
  expect(check("m = a + b * dose\nr = 2 * m", data).errors.map(({ refusal }) => refusal.reason)).toEqual([
    "the model has no likelihood",
  ]);
});
