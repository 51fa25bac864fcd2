// The expected values are those of R's TukeyHSD and multcomp, from test/reference/design.R.
import fc from "fast-check";
import { fit } from "thetahat";
import { expect, test } from "vitest";
import expected from "../../reference/design.json" with { type: "json" };
import { codesOf, expectClose, expectFields, loadData } from "../../support.ts";

const [breaks, plants, quine, births] = await Promise.all(
  ["warpbreaks", "plantgrowth", "quine", "birth-weights"].map(loadData),
);
const jointly = { simultaneous: true, null: 0 };
const pairsOf = (means) =>
  means.flatMap((a, i) => means.slice(i + 1).map((b, j) => `report d${i}_${j} = ${b} - ${a}`)).join("\n");
const reportsOf = ({ estimates, roles }) => estimates.filter(({ name }) => roles.reports.includes(name));
const fieldsOf = (rows) => ({
  halfWidth: rows.map(({ estimate, lower }) => estimate - lower),
  p: rows.map(({ p }) => p),
});
const ONE_WAY = "weight ~ normal(a + linear(b, group), s)";

test("every pair of six cells has Tukey's limits and p-values", () => {
  const cells = ["A", "B"].flatMap((wool) => ["L", "M", "H"].map((tension) => `m["${wool}", "${tension}"]`));
  const rows = reportsOf(fit(`breaks ~ normal(m[wool, tension], s)\n${pairsOf(cells)}`, breaks, jointly));
  for (const { estimate, upper } of rows) expectClose(upper - estimate, expected.tukey.halfWidth, 1e-4);
  expectClose(
    rows.map(({ p }) => p).sort((a, b) => a - b),
    expected.tukey.p,
    2e-3,
  );
});

test("the coefficients that `only` names have Dunnett's limits, on two sides or one", () => {
  expectClose(fieldsOf(fit(ONE_WAY, plants, { ...jointly, only: ["b"] }).estimates), expected.dunnett, 1e-3);
  const above = fieldsOf(fit(ONE_WAY, plants, { ...jointly, only: ["b"], side: "lower" }).estimates);
  expectClose(above, expected.dunnettAbove, 1e-3);
});

test("unequal groups, and a logistic regression, agree with multcomp", () => {
  const ages = pairsOf(["F0", "F1", "F2", "F3"].map((age) => `m["${age}"]`));
  const found = fieldsOf(reportsOf(fit(`Days ~ normal(m[Age], s)\n${ages}`, quine, jointly)));
  expectClose(found, expected.unbalanced, 1e-3);
  const races = pairsOf(["black", "other", "white"].map((race) => `m["${race}"]`));
  const logistic = fit(`low ~ bernoulli(invlogit(m[race] + b * lwt))\n${races}`, births, {
    ...jointly,
    method: "delta",
  });
  expectClose(fieldsOf(reportsOf(logistic)), expected.logistic, 1e-3);
});

test("independent reports have Šidák's level and p-values, under any method, however far out the null is", () => {
  const text = 'k ~ poisson(m[g]); report a = m["a"]; report b = log(m["b"]); report c = m["c"]';
  const agrees = (method, level, k) => {
    const [data, options] = [
      { g: ["a", "b", "c"], k },
      { method, null: 2 },
    ];
    const alone = reportsOf(fit(text, data, { ...options, level: level ** (1 / 3) }));
    const wanted = alone.map(({ lower, upper, p }) => ({ lower, upper, p: -Math.expm1(3 * Math.log1p(-p)) }));
    expectFields(reportsOf(fit(text, data, { ...options, level, simultaneous: true })), wanted, 5e-3);
  };
  const counts = fc.array(fc.integer({ min: 20, max: 60 }), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(fc.constantFrom("delta", "profile", "rstar"), fc.constantFrom(0.5, 0.95, 0.999), counts, agrees),
    { seed: 1, numRuns: 15 },
  );
});

test("a report that repeats another, and a constant, cost nothing, and the parameters keep their own limits", () => {
  const text = `${ONE_WAY}; report d = b["group=trt1"]; report back = -2 * d; report n = count()`;
  const [joint, alone] = [true, false].map((simultaneous) => fit(text, plants, { simultaneous }));
  expectClose(
    joint.estimates.map(({ lower }) => lower),
    alone.estimates.map(({ lower }) => lower),
    1e-12,
  );
  expect(codesOf(joint)).toContain("simultaneous");
});

test("a report with no standard error counts as independent of the others", () => {
  const [text, data] = ['k ~ poisson(m[g]); report a = m["a"]; report b = m["b"]', { g: ["a", "b"], k: [0, 9] }];
  const upper = (options) => reportsOf(fit(text, data, options)).map((row) => row.upper);
  expectClose(upper({ simultaneous: true }), upper({ level: Math.sqrt(0.95) }), 1e-4);
});

test("separate fits hold jointly over all their levels", () => {
  const text = "weight ~ normal(m, s); report mean = m";
  const joint = fit(text, plants, { by: "group", only: ["mean"], simultaneous: true, null: 5 }).estimates;
  const alone = fit(text, plants, { by: "group", only: ["mean"], level: 0.95 ** (1 / 3), null: 5 }).estimates;
  expectFields(
    joint,
    alone.map(({ lower, p }) => ({ lower, p: 1 - (1 - p) ** 3 })),
    1e-9,
  );
});

test("a model with no report is refused", () => expect(() => fit(ONE_WAY, plants, jointly)).toThrow("has no report"));

test.each(["both", "lower"])("300 independent rows have Šidák's p-values, up to 1 (side %s)", (side) => {
  const g = Array.from({ length: 300 }, (_, i) => i);
  const [data, options] = [
    { g, y: g.map((i) => i / 70) },
    { only: ["m"], null: 0, method: "delta", side },
  ];
  const pOf = (simultaneous) =>
    fit("y ~ normal(m[g], 1)", data, { ...options, simultaneous }).estimates.map(({ p }) => p);
  expectClose(
    pOf(true),
    pOf(false).map((p) => 1 - (1 - p) ** 300),
    0.015,
  );
});
