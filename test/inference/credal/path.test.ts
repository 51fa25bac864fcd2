// Values on real data are IPOPT's, on the full program with one unknown for every unit. The others are closed forms.
import { credal } from "thetahat";
import { expect, test } from "vitest";
import { codesOf, expectClose, expectFields } from "../../support.ts";
import { column, seededDraws } from "./data.ts";
import { cars, cbpp, ends, herds, mean } from "./support.ts";

test("the path is exact for a normal mean", () => {
  const { path } = mean({});
  expect(path.exact).toBe(true);
  expectClose(
    path.points.map(({ width, lower, upper, penalty, logLik }) => [
      width,
      lower,
      upper,
      penalty,
      logLik + 2 * Math.log(2 * Math.PI) - 1,
    ]),
    [
      [0, 5, 5, 9, -56],
      [8, 3, 11, 3, -8],
      [11, 2, 13, 1, -2],
      [13, 1, 14, 0, -1],
    ],
    1e-12,
  );
});

test("the path weighs each row by its precision, and agrees with a fit between the knots", () => {
  const { normal, uniform } = seededDraws(2);
  const result = credal(
    "y ~ normal(a, s)",
    { y: column(25, normal), s: column(25, () => 0.3 + uniform()) },
    { vary: "a" },
  );
  const { points } = result.path;
  const between = result.along(points.slice(1).map(({ width }, j) => (width + points[j].width) / 2));
  expectClose(
    between.map(({ lower }) => lower),
    points.slice(1).map(({ lower }, j) => (lower + points[j].lower) / 2),
    1e-9,
  );
  expectClose(
    result.along(points.map(({ width }) => width)).map(({ logLik }) => logLik),
    points.map(({ logLik }) => logLik),
    1e-10,
  );
});

test.each([
  [0, 1, 14],
  [2, 2.5, 12],
  [6, 4, 8],
  [20, 5, 5],
])("a penalty of %s gives [%s, %s]", (penalty, lower, upper) => {
  expectClose(ends(mean({ penalty })), [lower, upper], 1e-9);
});

test.each(["dist ~ normal(a + b * speed, sigma)", "loglik -huber((dist - a - b * speed) / 15, 1.345)"])(
  "the path has its knots found for %s",
  (text) => {
    const result = credal(text, cars, { vary: "a" });
    const { exact, points } = result.path;
    const mixed = (key) => points.slice(1).map((point, j) => 0.3 * point[key] + 0.7 * points[j][key]);
    expect(exact).toBe(true);
    expectClose(
      result.along(mixed("width")).map(({ lower }) => lower),
      mixed("lower"),
      1e-8,
    );
  },
);

test("a penalty takes the higher of two maxima in the width", () => {
  const { normal } = seededDraws(3);
  const g = column(40, (i) => i % 8);
  const result = credal(
    "y ~ normal(a, s)",
    { g, y: g.map((unit) => 10 * (unit % 2) + 0.2 * normal()) },
    { vary: "a", by: "g" },
  );
  const points = result.along([...column(300, (j) => j / 25)]);
  for (const penalty of [6, 11, 13, 30]) {
    const { logLik, width } = result.refit({ penalty });
    expect(logLik - penalty * width).toBeGreaterThanOrEqual(
      Math.max(...points.map((point) => point.logLik - penalty * point.width)) - 1e-9,
    );
  }
  expect([points[0].penalty < 6, result.refit({ penalty: 6 }).width > 9]).toEqual([true, true]);
});

test("the elbow leaves a tenth of the loss, and is the 0.1-cut of the fuzzy reading", () => {
  // Between the knots at 8 and 11, D = 1/4 + 3λ²/4, which is 55/10 at λ = √7.
  const result = mean({ width: "elbow" });
  const [lower, upper] = [1.5 + Math.sqrt(7) / 2, 14 - Math.sqrt(7)];
  expectClose(ends(result), [lower, upper], 1e-9);
  expectClose(
    [5, lower, upper, 3, 14.5].map((value) => result.membership(value)),
    [1, 0.1, 0.1, 7 / 55, 0],
    1e-8,
  );
  expectClose(result.fuzzy.points.find(({ value }) => Math.abs(value - 11) < 1e-9).membership, 7 / 55);
  expect(result.fuzzy.saturation).toBe(13);
});

test("with no width, the JSON has the path and what each rule would choose", () => {
  const json = JSON.parse(JSON.stringify(credal(herds, cbpp, { vary: "a", by: "herd" })));
  expectFields(json.choices, {
    elbow: { lower: -1.947718489, upper: -0.5653356171 },
    cv: { lower: -2.009598877, upper: -0.4889777179 },
  });
  expect([json.path.points.length, json.crossValidation.candidates.length, json.width]).toEqual([50, 21, null]);
});

test.each(["width", "penalty"])("cross-validation of the %s scores a unit by the training units' mixture", (of) => {
  const { normal } = seededDraws(5);
  const y = [...column(23, (i) => 3 * (i % 2) + normal())];
  const result = mean({ [of]: "cv" }, { y });
  const { candidates, best } = result.crossValidation;
  const { width, penalty, score } = candidates[7];
  const scores = y.map((held, j) => {
    const training = y.filter((_, i) => i % 10 !== j % 10);
    const [lower, upper] = ends(mean(of === "width" ? { width } : { penalty }, { y: training }));
    const densities = training.map((m) => Math.exp(-((held - Math.min(upper, Math.max(lower, m))) ** 2) / 2));
    return Math.log(densities.reduce((a, b) => a + b) / training.length / Math.sqrt(2 * Math.PI));
  });
  expectClose(
    score,
    scores.reduce((a, b) => a + b),
    1e-9,
  );
  expectFields(result, { width: candidates[best].width, penalty: candidates[best].penalty });
  expect(candidates[best].score).toBe(Math.max(...candidates.map((candidate) => candidate.score)));
});

test("cross-validation suggests groups when a free scale absorbs the differences", () => {
  const result = credal("dist ~ normal(a + b * speed, sigma)", cars, { vary: "a", width: "cv" });
  expect([result.width, codesOf(result).includes("cv-zero")]).toEqual([0, true]);
});

test("a penalty on absolute deviations puts the ends on order statistics", () => {
  // Each end moves out while more than 2.5 rows lie beyond it.
  const y = [-7, 0.3, 1.7, 2, 2.2, 3.1, 4, 5.9, 8.3, 20];
  const [{ lower, upper }] = credal("loglik -abs(y - mu)", { y }, { vary: "mu", penalty: 2.5 }).estimates;
  expectClose([lower, upper], [1.7, 5.9], 1e-7);
});
