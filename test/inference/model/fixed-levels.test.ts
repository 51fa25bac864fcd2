import fc from "fast-check";
import { compile, fit, load, predict, save } from "thetahat";
import { expect, test } from "vitest";
import { expectClose, expectFields, loadData } from "../../support.ts";

const [breaks, orthodont] = await Promise.all(["warpbreaks", "orthodont"].map(loadData));
const numbersOf = ({ logLik, estimates }) => [
  logLik,
  ...estimates.flatMap(({ estimate, se, lower, upper }) => [estimate, se, lower, upper]),
];
const CELLS = "mu = a + c[wool, tension]; breaks ~ normal(mu, s)";

test("a fixed cell moves the intercept by its value, and stands in reports, predictions and saved fits", () => {
  const model = compile(`${CELLS}; report first = a + c["A", "L"]`);
  const [mean, other] = [401 / 9, 254 / 9];
  const holds = (value) => {
    const result = model.fit(breaks, { set: { "c[A,L]": value } });
    expect(result.estimates.map(({ name }) => name)).not.toContain("c[A,L]");
    expectFields([result.get("a"), result.get("first")], [{ estimate: mean - value }, { estimate: mean }], 1e-8);
    for (const each of [result, load(save(result))]) {
      expectClose(
        [...predict(each, "mu", { data: { wool: ["B", "A"], tension: ["L", "L"] } }).estimate],
        [other, mean],
        1e-8,
      );
      expectClose(predict(each, "mu", { data: { wool: ["B"], tension: ["L"] } }).estimate[0], other, 1e-8);
    }
  };
  fc.assert(fc.property(fc.integer({ min: -30, max: 30 }), holds), { seed: 1, numRuns: 5, examples: [[0]] });
});

test.each([
  ["breaks ~ normal(a, s[wool])", { "s[A]": 20 }, 'breaks ~ normal(a, if(wool == "A", 20, s))'],
  [
    "breaks ~ poisson(exp(a + linear(b, tension))); b ~ normal(0, 1)",
    { "b[tension=M]": 0.3 },
    'breaks ~ poisson(exp(a + b * (tension == "L") + 0.3 * (tension == "M"))); b ~ normal(0, 1)',
  ],
  [
    "breaks ~ normal(a + linear(b, wool, tension, wool * tension), s)",
    { "b[wool=B * tension=L]": -4 },
    'breaks ~ normal(a + linear(b, wool, tension) + (wool == "B") * (c * (tension == "M") - 4 * (tension == "L")), s)',
  ],
])("%s with %j is the model written out", (text, set, written) => {
  const method = "delta";
  expectClose(numbersOf(fit(text, breaks, { set, method })), numbersOf(fit(written, breaks, { method })), 1e-6);
});

test("a level that only one of a parameter's columns holds can be fixed", () => {
  const games = { home: ["a", "a", "b"], away: ["b", "c", "c"], margin: [1, 3, 2] };
  const { estimates } = fit("margin ~ normal(m[home] - m[away], 1)", games, { set: { "m[a]": 10 } });
  expectFields(estimates, [{ estimate: 9 }, { estimate: 7 }], 1e-8);
});

test("the correlation of one pair of visits can be fixed at 0, and still serves kriging", () => {
  const text = (r) => `distance ~ normal(m[age], s) correlated ${r} within Subject`;
  const [free, options] = [text("r[age, other(age)]"), { set: { "r[8,14]": 0 }, method: "delta" }];
  const result = fit(free, orthodont, options);
  const masked = text("r[age, other(age)] * (abs(age - other(age)) < 6)");
  const written = fit(masked, orthodont, { method: "delta" });
  expectClose(result.logLik, written.logLik, 1e-8);
  expect(() => fit(free, orthodont, { set: { "r[8,14]": 0.1 } })).toThrow("only at 0");
  const kriged = (model, settings) =>
    predict(fit(`${model} where Subject != "M01" or age < 14`, orthodont, settings), undefined, {
      data: { Subject: ["M01"], age: [14] },
      conditional: true,
    }).estimate[0];
  expectClose(kriged(free, options), kriged(masked, { method: "delta" }), 1e-6);
});

test.each([
  ["breaks ~ normal(a, s[wool])", { "s[A]": -1 }, "must be above 0"],
  ["breaks ~ normal(a, s[wool])", { "s[C]": 1 }, 'holds "C"'],
  ["breaks ~ normal(a, s[wool])", { "a[A]": 1 }, "does not use"],
  ["random u[wool] ~ normal(0, t); breaks ~ normal(a + u[wool], s)", { "u[A]": 0 }, "cannot be fixed"],
])("%s with %j is refused", (text, set, message) => expect(() => fit(text, breaks, { set })).toThrow(message));
