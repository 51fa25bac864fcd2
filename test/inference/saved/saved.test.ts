import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import fc from "fast-check";
import * as thetahat from "thetahat";
import { fit, InputError, load, predict, primitive, save } from "thetahat";
import { describe, expect, onTestFinished, test } from "vitest";
import { codesOf, dataPath, expectClose, expectFields, loadData, runCli } from "../../support.ts";

const years = Array.from({ length: 24 }, (_, i) => 1990 + i);
const trend = {
  year: years,
  y: years.map((year, i) => 3 * Math.exp(0.08 * (year - 1990)) + Math.sin(i * i)),
  g: years.map((_, i) => "abc"[i % 3]),
};
const sleep = "Reaction ~ normal(a + b * Days + u[Subject], s); random u[Subject] ~ normal(0, tau)";
const subjects = { Days: [0, 4, 12], Subject: [308, 372, 330] };
const later = { year: [2000.5, 2020], g: ["c", "a"] };
/** Enough levels that the Hessian is kept sparse, and so are the scores of clusters. */
const cells = Array.from({ length: 720 }, (_, i) => i);
const panel = {
  g: cells.map((i) => i >> 2),
  h: cells.map((i) => ((i >> 2) + [0, 1, 13, 50][i % 4]) % 175),
  x: cells.map((i) => Math.cos(i * i)),
  y: cells.map((i) => Math.cos(i * i) + Math.sin(i ** 3)),
};

/** Each has a model, its data and options, new rows, and quantities. A file of each is kept for each version of the format. */
const cases = {
  line: [
    "dist ~ normal(a + b * (speed - mean(speed)), s)",
    "cars",
    {},
    { speed: [3, 30] },
    ["s^2", "a + b * mean(speed)"],
  ],
  "residual-df": ["dist ~ normal(a * speed^b, s)", "cars", { df: "residual" }, { speed: [3, 30] }, ["a * 2^b"]],
  crossed: [
    "breaks ~ normal(a + linear(b, wool, tension, wool * tension), s)",
    "warpbreaks",
    {},
    { wool: ["B", "A"], tension: ["M", "M"] },
    ["a"],
  ],
  spline: ["dist ~ normal(a + linear(b, spline(speed, 4)), s)", "cars", {}, { speed: [3, 17.5, 30] }, ["a"]],
  "calendar-years": ["y ~ normal(a + b * year + c * year^2, s)", trend, {}, later, ["b + 2 * c * 2000"]],
  growth: ["y ~ normal(a * exp(r * year), s)", trend, { method: "delta-scaled" }, later, ["log(2) / r"]],
  "group-means": ['y ~ normal(a + b * (year - mean(year, g)) + c * (g == "c"), s)', trend, {}, later, ["b / s"]],
  "lines-by-level": ["y ~ normal(a[g] + b[g] * (year + 1e5), s)", trend, {}, later, ['a["b"]']],
  aliased: ["y ~ normal(a + m[g], s)", trend, {}, later, ["a", 'm["a"] - m["b"]']],
  average: [
    "p = invlogit(a + b * spontaneous); case ~ bernoulli(p); report risk = mean(p)",
    "infert",
    { method: "delta-scaled" },
    { spontaneous: [2] },
    ["risk"],
  ],
  clusters: [
    "Reaction ~ normal(a + b * Days, s)",
    "sleepstudy",
    { cluster: "Subject", method: "delta" },
    subjects,
    ["a / b"],
  ],
  sparse: [
    "param a[g], c[h] base 0, b, s; y ~ normal(a[g] + c[h] + b * x, s)",
    panel,
    { cluster: "g", method: "delta", only: ["b"] },
    { g: [3, 170], h: [0, 9], x: [1, -1] },
    ["b", "c[3] - c[90]"],
  ],
  "few-groups": [sleep, "sleepstudy", { reml: true }, subjects, ["a + 3 * b", 'u["308"] - u["309"]']],
  correlated: [
    sleep.replace("s);", "s) correlated rho^abs(Days - other(Days)) within Subject;"),
    "sleepstudy",
    { method: "delta-scaled" },
    subjects,
    ["rho"],
  ],
  "differential-equation": [
    "param r[g] start 0.08, first start 3, s > 0; time year within g start 1990; d/dt(n) = r[g] * n start first; y ~ normal(n, s)",
    trend,
    { method: "delta-scaled" },
    later,
    ['log(2) / r["b"]'],
  ],
  "used-file": [
    'use "f.model"; dist ~ normal(f(speed), s)',
    "cars",
    { set: { k: 2 }, files: (file) => ({ file, source: "function f(x) = b * x^k" }) },
    { speed: [9] },
    ["f(3)"],
  ],
};

const dataOf = (data) => (typeof data === "string" ? loadData(data) : data);
const limitsOf = ({ estimate, se, lower, upper, method, df }) => ({
  estimate,
  se,
  lower,
  upper,
  method,
  ...(df && { df }),
});

function answersOf(result, name) {
  const [, , { method }, data, targets] = cases[name];
  const intervals = ["delta", "delta-scaled"].flatMap((each) =>
    targets.map((target) => result.interval(target, { method: each, level: 0.9 })),
  );
  return [
    ...intervals,
    ...[method, "delta-scaled"].map((each) => predict(result, undefined, { data, method: each })),
  ].map(limitsOf);
}

describe.each(Object.keys(cases))("%s", (name) => {
  const [model, data, options] = cases[name];

  test("gives the fit's rows, intervals and predictions, with and without its data", async () => {
    const result = fit(model, await dataOf(data), options);
    const text = save(result);
    for (const again of [load(text), load(text, { data: await dataOf(data) })]) {
      expect(JSON.stringify(again)).toBe(JSON.stringify(result));
      expectClose(answersOf(again, name), answersOf(result, name), 1e-6);
      expect(save(again)).toBe(text);
    }
  });

  test.each(readdirSync(import.meta.dirname).filter((folder) => folder.startsWith("version-")))(
    "opens from %s",
    async (folder) => {
      const result = fit(model, await dataOf(data), options);
      const path = `${import.meta.dirname}/${folder}/${name}.saved`;
      // For a new version, make its folder and run this once with SAVE_FITS=1. A file is never written again.
      if (process.env.SAVE_FITS && !existsSync(path)) writeFileSync(path, `${save(result)}\n`);
      const text = readFileSync(path, "utf8");
      for (const again of [load(text), load(text, { data: await dataOf(data) })])
        expectClose(answersOf(again, name), answersOf(result, name), 1e-4);
    },
  );
});

test("the stored sparse fit has both sparse parts", () => {
  const { version, solution } = JSON.parse(readFileSync(`${import.meta.dirname}/version-1/sparse.saved`, "utf8"));
  expect([version, solution.factor.hasPattern, "groups" in solution.sandwich.scoreProducts]).toEqual([1, true, true]);
});

const line = "dist ~ normal(a + b * speed, s)";
const cars = await loadData("cars");
const savedLine = save(fit(line, cars));

test("a line keeps the limits of R's lm, and a variance its range", () => {
  const again = load(savedLine);
  // predict(lm(dist ~ speed, cars), data.frame(speed = 21), interval = "confidence")
  expectFields(predict(again, undefined, { data: { speed: [21] } }), {
    estimate: [65.00149],
    lower: [58.59738],
    upper: [71.40559],
    df: [48],
  });
  // sum(residuals^2) / qchisq(c(0.975, 0.025), 48)
  expectFields(again.interval("s^2"), { lower: 164.4898, upper: 369.166, method: "chi-squared" }, 1e-5);
  expect(again.interval("s^2", { method: "delta-scaled", level: 1 - 1e-9 }).lower).toBeGreaterThan(0);
});

test("a grid spans each covariate's range and each factor's levels", () => {
  const result = fit("y ~ normal(a[g] + b * year, s)", trend);
  const [loaded, fitted] = [load(save(result)), result].map((each) =>
    predict(each, undefined, { grid: { g: true, year: { points: 3 } } }).toJSON(),
  );
  expect(loaded.inputs.year.slice(0, 4)).toEqual([1990, 2001.5, 2013, 1990]);
  expectClose(loaded, fitted, 1e-9);
});

test("no cell of the rows is saved but a covariate's least and greatest, and the size does not grow with them", () => {
  const sample = (length) => ({
    x: Array.from({ length }, (_, i) => Math.sin(i + 1)),
    y: Array.from({ length }, (_, i) => 2 + Math.cos(i * i)),
    name: Array.from({ length }, (_, i) => `person ${i}`),
  });
  const [few, many] = [30, 3000].map((length) => save(fit("y ~ lognormal(a + b * (x - mean(x)), s)", sample(length))));
  expect(
    Object.values(sample(30))
      .flat()
      .filter((cell) => cell !== 3 && few.includes(String(cell))),
  ).toEqual([Math.sin(11), Math.sin(14)]);
  expect(many.length).toBeLessThan(1.1 * few.length);
});

test.each([
  "y ~ normal(a[x > 0], s)",
  "y ~ normal(a + linear(b, factor(round(x))), s)",
  "y ~ normal(a + b * days(date), s)",
  'y ~ normal(a + b * x, s) where name != "person 3."',
])("no column's cells are saved as levels for %s", (model) => {
  const column = (cell) => Array.from({ length: 20 }, (_, i) => cell(i));
  const data = {
    x: column((i) => Math.sin(i + 1)),
    y: column((i) => Math.cos(i * i + 1)),
    date: column((i) => `2020-03-${10 + i}`),
    name: column((i) => `person ${i}.`),
  };
  const result = fit(model, data);
  const text = save(result);
  for (const cells of Object.values(data)) expect(cells.filter((cell) => text.includes(cell)).length).toBeLessThan(3);
  const [loaded, fitted] = [load(text), result].map((each) => limitsOf(predict(each, undefined, { data })));
  expectClose(loaded, fitted, 1e-9);
});

describe("the default method with no rows", () => {
  const logistic = "p = invlogit(a + b * x); y ~ binomial(n, p); report ld50 = -a / b";
  const doses = (n) => ({ x: [0, 1, 2, 3], n: [n, n, n, n], y: [0.1 * n, 0.3 * n, 0.6 * n, 0.9 * n] });
  const at = { data: { x: [0.5, 3] } };

  test("gives the fit's limits in silence where those are the delta method's", () => {
    const result = fit(logistic, doses(10_000));
    expect(predict(load(save(result)), "p", at).toJSON()).toEqual(predict(result, "p", at).toJSON());
  });

  test("says where the fit would have corrected them, and keeps the fit's own rows", () => {
    const result = fit(logistic, doses(10));
    const again = load(save(result));
    const prediction = predict(again, "p", at);
    expect(codesOf(prediction)).toEqual(["needs-rows"]);
    expectClose(limitsOf(prediction), limitsOf(predict(result, "p", { ...at, method: "delta-scaled" })), 1e-12);
    expect(again.interval("ld50")).toEqual(result.get("ld50"));
  });

  test("gives no joint test that would rest on approximate limits", () => {
    const again = load(save(fit("loglik -abs(dist - a - b * speed)", cars)));
    expect(() => thetahat.waldTest(again, ["a", "b"])).toThrow("needs the rows");
  });

  test.each([undefined, ["a"]])("keeps a parameter's t limits for few clusters, with only %s", async (only) => {
    const result = fit("Reaction ~ normal(a + b * Days, s)", await loadData("sleepstudy"), {
      cluster: "Subject",
      only,
    });
    const { lower, upper, df } = result.interval("2 * b");
    expectFields(load(save(result)).interval("2 * b"), { lower, upper, df });
  });
});

describe("what needs the rows", () => {
  const questions = {
    profile: (result) => result.interval("a / b", { method: "profile" }),
    "fitted rows": (result) => predict(result),
    "a new summary": (result) => result.interval("a + b * mean(speed^2)"),
    residuals: (result) => thetahat.residuals(result),
    simulate: (result) => thetahat.simulate(result),
    "a likelihood-ratio test": (result) => thetahat.likelihoodRatioTest(result, "b"),
  };

  test.each(Object.keys(questions))("asks for them, and answers with them: %s", (name) => {
    expect(() => questions[name](load(savedLine))).toThrow("needs the rows that were fitted");
    const [given, fitted] = [load(savedLine, { data: cars }), fit(line, cars)].map((result) =>
      JSON.parse(JSON.stringify(questions[name](result))),
    );
    expectClose(given, fitted, 1e-6);
  });

  test("takes the same cells from memory, and no others", () => {
    const columns = () => ({ speed: [...cars.column("speed")], dist: [...cars.column("dist")] });
    expect(load(savedLine, { data: columns() }).nobs).toBe(50);
    const property = fc.property(
      fc.constantFrom("speed", "dist"),
      fc.nat(49),
      fc.constantFrom(1e-13, -1, 64),
      (name, row, change) => {
        const data = columns();
        data[name][row] += change;
        expect(() => load(savedLine, { data })).toThrow(`column \`${name}\`: these are not the rows that were fitted`);
      },
    );
    fc.assert(property, { seed: 1 });
    expect(() => load(savedLine, { data: { speed: [1], dist: [2] } })).toThrow("the fit had 50 rows");
  });
});

describe("`load`", () => {
  const parsed = JSON.parse(savedLine);

  test("takes the JSON with its keys in any order", () => {
    expect(load(Object.fromEntries(Object.entries(parsed).reverse())).get("b")).toEqual(load(savedLine).get("b"));
  });

  test("takes a file's bytes", () => {
    expect(save(load(Buffer.from(savedLine)))).toBe(savedLine);
  });

  test("keeps its rows and its text, whatever the caller then changes", () => {
    const data = { speed: [...cars.column("speed")], dist: [...cars.column("dist")] };
    const again = load(savedLine, { data });
    data.dist.fill(7, 0, 9);
    again.roles.columns.length = 0;
    // coef(lm(dist ~ speed, cars))
    expectClose(again.interval("b").estimate, 3.932409, 1e-6);
    expect(save(again)).toBe(savedLine);
  });

  test.each([
    ["not JSON", savedLine.slice(0, -9)],
    ["no saved fit", JSON.stringify(fit(line, cars))],
    ["changed or damaged", { ...parsed, rows: 50n }],
    ["version 99", { ...parsed, version: 99 }],
    ["changed or damaged", { ...parsed, model: line.replace("+", "-") }],
  ])("says what is wrong: %s", (message, text) => {
    expect(() => load(text)).toThrow(InputError);
    expect(() => load(text)).toThrow(message);
  });

  test("asks for a function that was made in JavaScript", () => {
    const functions = { exp: primitive({ name: "exp", value: (x) => 2 * x, derivatives: [() => 2] }) };
    const text = save(fit("y ~ normal(exp(m), 1)", { y: [3, 5] }, { functions }));
    expect(() => load(text)).toThrow("uses `exp`");
    expectClose(load(text, { functions }).interval("exp(m)", { method: "delta" }).se, Math.SQRT1_2);
  });
});

test("the command saves a fit, and predicts from it as from the model and its data", () => {
  const folder = mkdtempSync(`${tmpdir()}/thetahat-saved-`);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [path, model, data] = [`${folder}/fit.json`, ["-e", line], dataPath("cars")];
  expect(runCli(["fit", ...model, data, "--level", "0.9", "--save", path])).toEqual(
    runCli(["fit", ...model, data, "--level", "0.9"]),
  );
  const at = (...args) => runCli(["predict", ...args, "--at", "-"], "speed\n21\n");
  expect(at("--fit", path)).toEqual({ ...at(...model, data, "--level", "0.9"), status: 0 });
  expect(at("--fit", path, "--method", "profile")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("needs the rows"),
  });
  expect(at("--fit", path, data, "--method", "profile").status).toBe(0);
  expect(at("--fit", path, "--reml").status).toBe(2);
  expect(runCli(["fit", ...model, path, "--save", path]).stderr).toContain("would replace");
});
