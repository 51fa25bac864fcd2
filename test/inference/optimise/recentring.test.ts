import { fit, predict } from "thetahat";
import { expect, test } from "vitest";
import { codesOf, expectClose, expectFields, rowOf } from "../../support.ts";

test.each([2000, 1.7e9])("an ordinal regression on a column near %d is that on the centred column", (origin) => {
  const [x, y] = [
    [-3, -2, -2, -1, 0, 0, 1, 2, 2, 3],
    [1, 1, 2, 3, 1, 2, 2, 3, 2, 3],
  ];
  const [centred, shifted] = [0, origin].map((by) =>
    fit("y ~ ordinal(b * x, c1, c2)", { y, x: x.map((v) => v + by) }, { method: "profile" }),
  );
  const { estimate, se, lower, upper } = rowOf(centred, "b");
  expectFields(rowOf(shifted, "b"), { estimate, se, lower, upper });
  expectClose(rowOf(shifted, "c1").estimate, rowOf(centred, "c1").estimate + origin * estimate);
});

test.each(["gamma(k, r)", "gamma(k, 1 / s)", "gamma(k, k / m)"])(
  "%s is a normal when its coefficient of variation is tiny",
  (law) => {
    for (const cv of [1e-6, 1e-8]) {
      const y = [-1, -1, -1, -1, 1, 1, 1, 1].map((z) => 50 * (1 + cv * z));
      const result = fit(`y ~ ${law}`, { y }, { method: "profile" });
      expect(codesOf(result)).toEqual([]);
      expectClose(result.logLik, -4 * (Math.log(2 * Math.PI * (50 * cv) ** 2) + 1));
      const { estimate, se, lower, upper } = rowOf(result, "k");
      expectClose([estimate, se], [cv ** -2, cv ** -2 / 2]);
      // The deviance of a precision at w times its estimate is n (w − 1 − log w).
      for (const w of [lower / estimate, upper / estimate]) expectClose(8 * (w - 1 - Math.log(w)), 3.8414588207, 1e-5);
    }
  },
);

test("a sine and cosine of unknown period on a remote column give the centred column's period", () => {
  const t = Array.from({ length: 60 }, (_, i) => i);
  const y = t.map((i) => 2 * Math.sin(0.9 * i + 1) + ((i * i) % 7) / 7);
  const model =
    "y ~ normal(c + a * sin(2 * pi * t / period) + b * cos(2 * pi * t / period), s); report size = a^2 + b^2";
  const [centred, shifted] = [0, 1e6].map((by) => fit(model, { y, t: t.map((i) => i + by) }, { method: "delta" }));
  for (const name of ["period", "size"]) {
    const { estimate, se } = rowOf(centred, name);
    expectFields(rowOf(shifted, name), { estimate, se }, 1e-5);
  }
});

test("an amplitude at the year 0 has a standard error whose square would underflow", () => {
  const data = { year: [2000, 2001, 2002, 2003, 2004], y: [10, 13, 15, 19, 22] };
  const [a] = fit("y ~ poisson(a * exp(b * year))", data, { method: "delta" }).estimates;
  const [log] = fit("y ~ poisson(exp(a + b * year))", data, { method: "delta" }).estimates;
  expectClose([Math.log(a.estimate), a.se / a.estimate], [log.estimate, log.se]);
});

test.each([
  ["a / exp(-b * year)", 1],
  ["exp(b * year) / a", -1],
  ["2 * a / (n * exp(-b * year))", 1],
])("%s is the fit of a log-linear model", (mean, power) => {
  const data = { year: [2000, 2001, 2002, 2003, 2004], y: [10, 13, 15, 19, 22], n: [2, 2, 2, 2, 2] };
  const result = fit(`y ~ poisson(${mean})`, data, { method: "delta" });
  const [log, { estimate, se }] = fit("y ~ poisson(exp(a + b * year))", data, { method: "delta" }).estimates;
  expectFields(rowOf(result, "b"), { estimate, se });
  expectClose(power * Math.log(rowOf(result, "a").estimate), log.estimate);
});

test("the default limits of an amplitude at the year 0 are not symmetric", () => {
  const data = { year: [2000, 2001, 2002, 2003, 2004, 2005], y: [100, 98, 97, 96, 94, 93] };
  const [a] = fit("y ~ poisson(a * exp(b * year))", data).estimates;
  const [log] = fit("y ~ poisson(exp(a + b * year))", data, { method: "profile" }).estimates;
  expectClose(Math.log(a.lower), log.lower, 1e-5);
});

test.each(["a[g] + b[g] * day", "a + linear(b, day, g, day * g)"])(
  "%s has each level's own line when the days are written as yyyymmdd",
  (mean) => {
    const g = [..."pqr"].flatMap((label) => [label, label, label]);
    const day = g.map((_, i) => 20240301 + (i % 3));
    const y = [1, 3, 2, 4, 4, 7, 0, 5, 4];
    const result = fit(`m = ${mean}; y ~ normal(m, s)`, { g, day, y });
    expect(codesOf(result)).toEqual([]);
    // A line through three evenly spaced points leaves (y₁ − 2 y₂ + y₃)² / 6, and has their mean at the middle one.
    const variance = (9 + 9 + 36) / 6 / 9;
    expectClose(result.logLik, -4.5 * (Math.log(2 * Math.PI * variance) + 1));
    const middle = predict(result, "m", { data: { g: ["q"], day: [20240302] } });
    expectClose([middle.estimate[0], middle.se[0]], [5, Math.sqrt(variance / 3)]);
  },
);

test.each([
  ["a * exp(b * t)", { b: 0.05 }],
  ["a * sin(v * t) + b * cos(v * t)", { v: 0.9 }],
])("%s keeps its value beside a wave when both are centred", (part, start) => {
  const t = Array.from({ length: 80 }, (_, i) => i / 4);
  const y = t.map((x, i) => 4 * Math.exp(0.05 * x) + 3 * Math.sin(2.1 * x) + Math.cos(0.9 * x) + ((i * i) % 7) / 7);
  const [centred, shifted] = [0, 2000].map((by) => {
    const report = `report part = ${part.replaceAll("t)", `${by + 5})`)}`;
    const text = `y ~ normal(m + ${part} + c * sin(w * t) + d * cos(w * t), s); ${report}`;
    return fit(text, { y, t: t.map((x) => x + by) }, { method: "delta", start: { ...start, w: 2.1 } });
  });
  const { estimate, se } = rowOf(centred, "part");
  expectFields(rowOf(shifted, "part"), { estimate, se }, 1e-5);
});

test("an amplitude at the year 0 that underflows has no value, but its log has", () => {
  const data = { year: [2000, 2001, 2002, 2003, 2004], y: [10, 16, 27, 44, 75] };
  const result = fit("y ~ poisson(a * exp(b * year)); report twice = 2 * a; report level = log(a)", data);
  expect(codesOf(result)).toContain("no-interval");
  for (const name of ["a", "twice"]) expect(rowOf(result, name)).toMatchObject({ estimate: null, upper: null });
  expectClose(rowOf(result, "level").estimate, fit("y ~ poisson(exp(a + b * year))", data).get("a").estimate);
});

test.each(["a + b * t + c * t^2", "a[g] - c * t * t / 2 + b * t", "a + linear(b, t, t^2, t^3)"])(
  "%s is refused where rounding hides the powers' difference, and fits from the origin that the message gives",
  (mean) => {
    const t = Array.from({ length: 21 }, (_, i) => 20230205 + i);
    const data = { t, g: t.map((x) => x % 2), y: t.map((x) => Math.sin(x)) };
    expect(() => fit(`y ~ normal(${mean}, s)`, data)).toThrow("take the powers of `t - 20230215`");
    expect(codesOf(fit(`y ~ normal(${mean.replaceAll(/\bt\b/g, "(t - 20230215)")}, s)`, data))).toEqual([]);
  },
);
