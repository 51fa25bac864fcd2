import { fit } from "thetahat";
import { expect, test } from "vitest";
import { codesOf, expectClose, expectFields, rowOf } from "../../support.ts";
import { seededDraws } from "../credal/data.ts";
import { families, separableDesign } from "./separable-designs.ts";

// For a long run: RUNS=2000 npm test -- optimise/separation
const runs = Number(process.env.RUNS ?? 24);
const scales = [{}, { origin: 2000 }, { unit: 1e-4 }, { unit: 1e5 }];

function verdictOf({ name, estimate, lower, upper }, { diagnostics }) {
  const code = diagnostics.find(({ names }) => names?.includes(name))?.code;
  if (code === "not-identified") return "aliased";
  const [down, up] = [lower === -Infinity, upper === Infinity];
  if (estimate !== null) return down || up ? "wrong" : "finite";
  return down && up ? "either" : down ? "down" : up ? "up" : "wrong";
}

test.each(Object.keys(families))(
  "each %s coefficient has the verdict of exact arithmetic",
  { timeout: 60_000 + 100 * runs },
  (name) => {
    for (let seed = 0; seed < runs; seed++) {
      const { model, data, verdicts } = separableDesign(families[name], seededDraws(seed).uniform, scales[seed % 4]);
      // An empty middle category is refused.
      if (name === "ordinal" && !data.y.includes(2)) continue;
      const result = fit(model, data, { method: "profile" });
      const found = Object.fromEntries(result.estimates.map((row) => [row.name, verdictOf(row, result)]));
      expect(found, `${model} on ${JSON.stringify(data)}`).toEqual(verdicts);
    }
  },
);

test("with no events, an intercept has no upper limit if a slope can make up for it", () => {
  const result = fit("y ~ bernoulli(invlogit(a + b * x))", { y: [0, 0, 0, 0], x: [1, 2, 3, 5] }, { method: "profile" });
  expectFields(rowOf(result, "a"), { lower: -Infinity, upper: Infinity });
});

const DROP = 1.920729410347;
const lifeTest = (law, hours) =>
  fit(
    `hours ~ ${law} censored right when hours > 0; report R = exp(logsf(${law}, 500))`,
    { hours },
    { method: "profile" },
  );

test.each(["weibull(k, s)", "weibull(k, exp(a))", "lognormal(m, s)", "loglogistic(k, s)", "gamma(k, r)"])(
  "a life test of %s with no failures bounds the reliability before its end, and not after",
  (law) => {
    // At worst every failure comes at once, so that the likelihood is Rⁿ.
    const result = lifeTest(law, Array(10).fill(1000));
    expectFields(rowOf(result, "R"), { estimate: 1, lower: Math.exp(-DROP / 10), upper: 1 }, 3e-5);
    expect(new Set(codesOf(result))).toEqual(new Set(["no-maximum"]));
    expectFields(rowOf(lifeTest(law, [100, 200, 300]), "R"), { estimate: null, lower: 0, upper: 1 });
  },
);

test("a reliability that has all but rounded to 1 keeps the digits of its limit", () => {
  const model = "t ~ lognormal(m, s) censored right when e == 0; report R = exp(logsf(lognormal(m, s), 50))";
  const result = fit(model, { t: [100, 200, 300, 300, 300], e: [0, 0, 0, 0, 0] }, { method: "profile" });
  expectClose(rowOf(result, "R").lower, Math.exp(-DROP / 5), 1e-5);
});

test("a scale has no limiting value if any below the first time will do", () => {
  const result = fit("t ~ weibull(k, s) censored left when e == 0", { t: [3, 5, 2, 8], e: [0, 0, 0, 0] });
  expectFields(rowOf(result, "s"), { estimate: null, lower: 0 });
});

test("the least reliability may lie at a finite Weibull shape", () => {
  // The hazard at 500 is DROP / Σ(t / 500)ᵏ, and 4⁻ᵏ + 2ᵏ is least where 8ᵏ = 2.
  const least = 2 ** (-2 / 3) + 2 ** (1 / 3);
  expectClose(rowOf(lifeTest("weibull(k, s)", [125, 1000]), "R").lower, Math.exp(-DROP / least));
});
