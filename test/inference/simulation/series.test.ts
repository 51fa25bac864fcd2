// The expected values are closed forms, or R's from test/reference/forecasts.R.
import { forecast, predict, residuals, simulate } from "thetahat";
import { describe, expect, test } from "vitest";
import expected from "../../reference/forecasts.json" with { type: "json" };
import { codesOf, dataPath, expectClose, loadData, runCli } from "../../support.ts";
import {
  arma,
  dax,
  garch,
  geyser,
  hiddenMarkov,
  infert,
  lake,
  panel,
  quickFit,
  valuesOf,
  variances,
} from "../series-models.ts";

const ofLake = quickFit(arma, lake);
const volatility = quickFit(garch, dax);

/** Three Monte Carlo errors of a 95% limit from 20,000 paths, in standard errors. */
const LIMIT_ERROR = 0.06;

function expectLimits({ lower, upper, se }, wanted, tolerance = LIMIT_ERROR) {
  for (const [i, [from, to]] of wanted.entries())
    expect(Math.max(Math.abs(lower[i] - from), Math.abs(upper[i] - to)) / se[i]).toBeLessThan(tolerance);
}

describe("simulation", () => {
  test("residuals are the standardised one-step errors", () => {
    const { errors, set } = expected.arma;
    for (const [row, z] of residuals(ofLake).level.entries())
      if (row) expect(z).toBeCloseTo(errors[row] / set.sigma, 4);
      else expect(z).toBeNaN();
  });

  test("each outcome is drawn given the drawn ones before it", () => {
    const noise = simulate(quickFit("r ~ normal(m, s)", dax), { at: { m: 0, s: 1 }, seed: 3 }).r;
    const { r } = simulate(volatility, { seed: 3 });
    const at = valuesOf(volatility);
    const h = variances(at, r, dax.r);
    expectClose(
      r.map((x, i) => (x - at.mu) / Math.sqrt(h[i])),
      noise,
      1e-7,
    );
  });

  test("interleaved series with random effects are drawn as the same model with lagged columns is", () => {
    const at = { a: 0.5, tau: 1, s: 1 };
    const [one, other] = ["lag(y + 0.5 * m - 0.5 * m, g) start 0", "if(row(g) > 1, lag(y, g), 0)"].map((m) => {
      const text = `random u[g] ~ normal(0, tau)\nm = ${m}\ny ~ normal(u[g] + a * m, s)`;
      return simulate(quickFit(text, panel), { at }).y;
    });
    expectClose(one, other, 1e-9);
  });

  test("a recursion of random effects follows the effects that are drawn", () => {
    const [one, other] = ["lag(m, g) + u[g] start 0", "u[g] * (row(g) - 1)"].map((m) =>
      quickFit(`random u[g] ~ normal(0, tau)\nm = ${m}\ny ~ normal(m, s)`, panel),
    );
    expectClose(simulate(one).y, simulate(other).y, 1e-5);
    expectClose(residuals(one).y, residuals(other).y, 1e-4);
  });

  test.each([
    ["y ~ normal(a + b * (sum(y, g) - y), s)", panel, "no likelihood"],
    ["m = a + lag(y - m, g) / 2 start (y + a) / 2\ny ~ normal(m, s)", panel, "reads its own outcome"],
    ["case ~ bernoulli(exp(b * induced) / sum(exp(b * induced), stratum))", infert, "the same in every group"],
    ["m = a + lag(m, induced) / 2 start 1\ninduced ~ poisson(m)", infert, "its series are the levels of `induced`"],
  ])("%s is refused", (text, data, cause) => expect(() => simulate(quickFit(text, data))).toThrow(cause));
});

describe("forecasts", () => {
  const { estimate, se, set, mu } = expected.arma;

  test("ARMA has the means and, with its parameters known, the limits of R's arima", () => {
    expectClose(forecast(ofLake, undefined, { steps: 6 }).estimate, estimate, 1e-7);
    const known = forecast(quickFit(arma, lake, { set: { ...set, mu } }), undefined, { steps: 6 });
    expectClose(known.se, se, 0.015);
    expectLimits(
      known,
      estimate.map((m, i) => [m - 1.96 * se[i], m + 1.96 * se[i]]),
    );
  });

  test("rows appended with no outcome, new rows and steps are one", () => {
    const appended = quickFit(arma, { year: [...lake.year, 1973, 1974], level: [...lake.level, null, null] });
    const [one, other] = [forecast(appended), forecast(ofLake, "level", { data: { year: [1973, 1974] } })];
    for (const found of [one, other])
      expectClose([found.columns.year, found.step, found.estimate], [[1973, 1974], [1, 2], estimate.slice(0, 2)], 1e-7);
  });

  test("a GARCH variance decays to its long-run value", () => {
    const at = valuesOf(volatility);
    const [next, persistence] = [variances(at, dax.r).at(-1), at.alpha + at.beta];
    const longRun = at.omega / (1 - persistence);
    const wanted = [0, 1, 2, 3, 4].map((k) => longRun + persistence ** k * (next - longRun));
    expectClose(forecast(volatility, "h", { steps: 5 }).estimate, wanted, 1e-9);
  });

  test("counts are forecast though some values of the parameters lead to a negative rate", async () => {
    const model = "rate = w + a * lag(count) + b * lag(rate) start 3; count ~ poisson(rate)";
    const result = quickFit(model, await loadData("discoveries"));
    const { w, a, b } = valuesOf(result);
    // The last count is 0.
    const next = w + b * predict(result, "rate", { method: "delta" }).estimate.at(-1);
    const { estimate, lower } = forecast(result, undefined, { steps: 3 });
    expectClose(estimate, [next, w + (a + b) * next, w + (a + b) * (w + (a + b) * next)], 1e-7);
    expect([...lower]).toEqual([0, 0, 0]);
  });

  test("a hidden Markov model's mean follows its chain", () => {
    const result = quickFit(hiddenMarkov, geyser);
    const { m1, m2, p12, p21 } = valuesOf(result);
    let share = predict(result, "now").estimate.at(-1);
    const wanted = [0, 1, 2].map(() => {
      share = share * (1 - p12) + (1 - share) * p21;
      return share * m1 + (1 - share) * m2;
    });
    expectClose(forecast(result, undefined, { steps: 3 }).estimate, wanted, 2e-3);
  });

  test("with 13 independent rows, the limits are near R's exact t limits", () => {
    const { speed, dist, estimate: centre, lower, upper } = expected.line;
    const found = forecast(quickFit("dist ~ normal(a + b * speed, s)", { speed, dist }), "dist", {
      data: { speed: [15, 35] },
    });
    expectClose(found.estimate, centre);
    expectLimits(
      found,
      [0, 1].map((i) => [lower[i], upper[i]]),
      0.1,
    );
  });

  test("each series is forecast from its own end, and a missing covariate stops only its own", () => {
    const result = quickFit("y ~ normal(a * lag(y, g) + b * (x > 0), s)", panel);
    const { a, b } = valuesOf(result);
    const found = forecast(result, "y", { data: { g: [0, 1, 0, 1], x: [1, null, -1, 1] } });
    const first = a * panel.y[60] + b;
    expectClose(
      [found.step, found.estimate],
      [
        [1, 1, 2, 2],
        [first, Number.NaN, a * first, Number.NaN],
      ],
    );
    expect(codesOf(found)).toEqual(["rows-dropped"]);
  });

  test("an outcome with no mean has limits only", () => {
    const found = forecast(quickFit("level ~ cauchy(lag(level), s)", lake), undefined, { steps: 1 });
    expect([found.estimate[0], found.se[0], found.lower[0] < found.upper[0]]).toEqual([Number.NaN, Number.NaN, true]);
  });

  test.each([
    [() => forecast(ofLake), "no row to forecast"],
    [() => forecast(ofLake, "m", { data: { level: [580] } }), "leave the outcomes out"],
    [() => forecast(ofLake, "m", { steps: 1e9 }), "the limit is 5,000"],
    [
      () => forecast(quickFit("random u[g] ~ normal(0, t)\ny ~ normal(u[g], s)", panel), "y", { steps: 1 }),
      "random effects",
    ],
  ])("what has no forecast is refused: %#", (run, cause) => expect(run).toThrow(cause));

  test("the command prints what the library returns", () => {
    const { stdout, status } = runCli(["forecast", "-e", arma, dataPath("lakehuron"), "--steps", "2"]);
    const [header, ...lines] = stdout.trim().split("\n");
    expect([status, header]).toEqual([0, "step,estimate,se,lower,upper,level"]);
    expectClose(
      lines.map((line) => Number(line.split(",")[1])),
      estimate.slice(0, 2),
      1e-7,
    );
  });
});
