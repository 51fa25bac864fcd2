import { credal, delta, fit } from "thetahat";
import { draw, figure, plot, plotKinds } from "thetahat/plot";
import { describe, expect, test } from "vitest";
import { expectClose, loadData } from "../support.ts";

const [cars, budworm, cbpp] = await Promise.all(["cars", "budworm", "cbpp"].map(loadData));
const line = fit("dist ~ normal(a + b * speed, sigma)", cars);
const doses = fit('dead ~ binomial(n, invlogit(a + male * (sex == "M") + b * log(dose)))', budworm, {
  method: "delta-scaled",
});
const four = { y: [1, 2, 3, 14] };

const layersOf = (shown, mark, panel = 0) => shown.panels[panel].layers.filter((layer) => layer.mark === mark);
const labelled = (shown, label, panel = 0) => shown.panels[panel].layers.filter((layer) => layer.label === label);

describe("intervals", () => {
  test("each row has its limits, and quantities of unlike size have their own axes", () => {
    const vcov = [
      [1, 0],
      [0, 1e-6],
    ];
    const shown = figure(delta({ estimates: { a: 100, b: 0.01 }, vcov }, ["a", "b"]));
    expect(shown.panels.map(({ y }) => y.names)).toEqual([["a"], ["b"]]);
    expectClose(layersOf(shown, "segments")[0].segments, [[100 - 1.959964, 0, 100 + 1.959964, 0]]);
    expect(shown.panels[0].notes).toEqual(["100.00 [98.04, 101.96]"]);
  });

  test("two half-lines are two arrows, with nothing drawn in the gap", () => {
    // The mean's interval is 0.5 ± 1.96 / 2, so that of its reciprocal leaves out (1 / −0.48, 1 / 1.48).
    const shown = figure(fit("y ~ normal(m, 1); report r = 1 / m", { y: [0, 1, 0, 1] }), "intervals", "r");
    const [bars, arrows] = layersOf(shown, "segments").filter(({ tone }) => tone !== "grey");
    expect(bars.segments).toEqual([]);
    expectClose(
      arrows.segments.map(([start]) => start),
      [1 / (0.5 - 0.979982), 1 / (0.5 + 0.979982)],
      1e-5,
    );
    expect(shown.panels[0].notes[0]).toMatch(/\(−∞, −2\.08\] ∪ \[0\.68, ∞\)/);
  });

  test("a quantity that the data cannot determine shows no number", () => {
    const shown = figure(fit("y ~ normal(a + b, 1)", four));
    expect(shown.panels.flatMap(({ notes }) => notes)).toEqual(["no estimate", "no estimate"]);
    expect(layersOf(shown, "dots")[0].points).toEqual([]);
  });

  test("a comma inside brackets does not part two names", () => {
    const { panels } = figure(line, "intervals", "max(a, b), sigma");
    expect(panels.flatMap(({ y }) => y.names)).toEqual(["max(a, b)", "sigma"]);
  });
});

test("the profile of a normal mean is n log(1 + d² / σ̂²), under the parabola n d² / σ̂²", () => {
  const shown = figure(fit("y ~ normal(m, s)", four), "profile", "m");
  const [[profile], [parabola]] = ["Profile likelihood", "Quadratic approximation"].map((name) =>
    labelled(shown, name),
  );
  expect(profile.points.length).toBeGreaterThan(20);
  for (const [m, deviance] of profile.points) expect(deviance).toBeCloseTo(4 * Math.log1p((m - 5) ** 2 / 27.5), 6);
  for (const [m, deviance] of parabola.points) expect(deviance).toBeCloseTo((4 * (m - 5) ** 2) / 27.5, 6);
});

test("in a line of known σ, the contours and the ellipses lie where the sum of squares has risen by χ²₂", () => {
  const data = { x: [0, 1, 2, 3], y: [1, 3, 5, 7] };
  const shown = figure(fit("y ~ normal(a + b * x, 1)", data), "contours", ["a", "b"]);
  for (const name of ["Profile likelihood", "Laplace ellipse"]) {
    expect(labelled(shown, name)).toHaveLength(2);
    labelled(shown, name).forEach(({ points }, k) => {
      for (const [a, b] of points) {
        const rise = data.x.reduce((total, x, i) => total + (data.y[i] - a - b * x) ** 2, 0);
        expectClose(rise, -2 * Math.log([0.5, 0.05][k]), 1e-5);
      }
    });
  }
});

describe("the fitted curve", () => {
  test("a binomial is drawn as shares, by group, against a log axis, with the band of R's predict.glm", () => {
    const shown = figure(doses, "curve");
    expect(shown.panels[0]).toMatchObject({ x: { label: "dose", log: true }, y: { label: "dead / n" } });
    const { spans } = layersOf(shown, "band")[1];
    expectClose(spans[0], [1, 0.04196697159, 0.1656432689], 1e-5);
    expectClose(spans.at(-1), [32, 0.89188985207, 0.9778414425], 1e-5);
    expectClose(labelled(shown, "sex = M")[0].points[0], [1, 0.08530076027]);
    expect(layersOf(shown, "dots")[2].points[0]).toEqual([1, 1 / 20]);
  });

  test("with a second column, the dots are partial residuals at its median", async () => {
    const shown = figure(fit("mpg ~ normal(a + b * wt + c * hp, s)", await loadData("mtcars")), "curve", "wt");
    // R: resid(m) + predict(m, transform(mtcars, hp = median(hp)))
    expectClose(layersOf(shown, "dots")[0].points.slice(0, 3), [
      [2.62, 20.58695169],
      [2.875, 20.58695169],
      [2.32, 21.84681159],
    ]);
    expect(shown.remark).toBe("Partial residuals and fit at hp = 123");
  });

  test("right-censored times get the Kaplan–Meier steps of R's survfit", async () => {
    const result = fit("time ~ exponential(rate[treat]) censored right when cens == 0", await loadData("gehan"));
    const steps = layersOf(figure(result, "curve"), "line").find(({ label }) => !label).points;
    const heights = [...new Set(steps.map(([, y]) => y))];
    expectClose(
      heights,
      [1, 0.8571428571, 0.8067226891, 0.7529411765, 0.6901960784, 0.6274509804, 0.5378151261, 0.4481792717],
    );
  });

  test("with no column, the density lies over the histogram of R's hist", async () => {
    const shown = figure(fit("waiting ~ normal(70, s)", await loadData("faithful")), "curve");
    const heights = layersOf(shown, "boxes")[0].boxes.map((box) => box[3]);
    expectClose(heights.slice(0, 4), [0.0007352941176, 0.0147058823529, 0.0235294117647, 0.0176470588235]);
  });

  test("a row counts by its weight in the histogram, and a missing one not at all", () => {
    const shown = figure(fit("y ~ poisson(m) weight w", { y: [0, 1, 2, null], w: [5, 3, 2, 9] }), "curve");
    expectClose(
      layersOf(shown, "boxes")[0].boxes.map((box) => box[3]),
      [0.5, 0.3, 0.2],
    );
    expectClose(layersOf(shown, "dots")[0].points, [
      [0, Math.exp(-0.7)],
      [1, 0.7 * Math.exp(-0.7)],
      [2, (0.7 ** 2 / 2) * Math.exp(-0.7)],
    ]);
  });

  test("a column that is only compared has nothing drawn between its values", () => {
    const shown = figure(fit("incidence ~ binomial(size, invlogit(a + b * (period == 2)))", cbpp), "curve");
    expect(layersOf(shown, "line")).toEqual([]);
    expect(layersOf(shown, "segments")[0].segments.map(([x]) => x)).toEqual([1, 2, 3, 4]);
  });

  test("random effects stand at their means, which in balanced data gives the least-squares line", async () => {
    const model = "random u[Subject] ~ normal(a, tau); m = u[Subject] + b * Days; Reaction ~ normal(m, s)";
    const [{ points }] = layersOf(figure(fit(model, await loadData("sleepstudy")), "curve"), "line");
    // R: coef(lm(Reaction ~ Days, lme4::sleepstudy))
    expectClose(
      [points[0], points.at(-1)],
      [
        [0, 251.4051],
        [9, 251.4051 + 9 * 10.46729],
      ],
      1e-5,
    );
  });

  test("each category has a panel, in which a saturated fit meets the weighted shares", () => {
    const data = { y: ["no", "yes", "no", "yes"], g: ["a", "a", "b", "b"], w: [3, 1, 2, 3] };
    const shown = figure(fit('level(y, "no", "yes") ~ categorical(0, b[g]) weight w', data), "curve");
    expect(shown.panels.map(({ y }) => y.label)).toEqual(['P(y = "no")', 'P(y = "yes")']);
    const heights = layersOf(shown, "dots", 1).map(({ points }) => points.map(([, y]) => y));
    expectClose(heights, [
      [0.25, 0.6],
      [0.25, 0.6],
    ]);
  });

  test("a row that is censored in an interval stands at its middle, or its one finite end", () => {
    const data = { y: [9, 9, 9, 9], x: [1, 2, 3, 4], lo: [0, 2, 1, 5], hi: [2, 3, 5, Infinity] };
    const shown = figure(fit("y ~ normal(b * x, 1) censored in (lo, hi]", data), "curve");
    const { points } = layersOf(shown, "dots").find(({ hollow }) => hollow);
    expect(points.map(([, y]) => y)).toEqual([1, 2.5, 3, 5]);
  });

  test("many zeros and ones are shown as shares in bins of equal size", () => {
    const x = Array.from({ length: 240 }, (_, i) => i);
    const shown = figure(
      fit("y ~ bernoulli(invlogit(a + b * x))", { x, y: x.map((i) => Number(i % 20 < Math.floor(i / 20))) }),
      "curve",
    );
    expect(layersOf(shown, "dots")[0].points).toEqual(Array.from({ length: 12 }, (_, k) => [20 * k + 9.5, k / 20]));
  });

  test("many rows are thinned, and the Q–Q plot keeps its extremes", () => {
    const x = Float64Array.from({ length: 20_000 }, (_, i) => i);
    const result = fit("y ~ normal(b * x, 1)", { x, y: x.map((i) => (i === 0 ? 9 : Math.sin(i))) });
    expect(layersOf(figure(result, "curve"), "dots")[0].points.length).toBeLessThan(2200);
    const [{ points }] = layersOf(figure(result, "qq"), "dots");
    expect(points).toHaveLength(2000);
    expectClose(points.at(-1)[1], 9);
  });
});

test("the Q–Q plot has R's residuals, plotting positions and order statistics", () => {
  const shown = figure(line, "qq");
  const [[{ points }], [{ spans }]] = [layersOf(shown, "dots"), layersOf(shown, "band")];
  // qnorm(ppoints(50, 3/8)), resid(m) / sqrt(mean(resid(m)^2)), and qnorm(qbeta(c(.025, .975), i, 51 - i))
  expectClose(
    [points[0], points[49]],
    [
      [-2.243328763, -1.929083422],
      [2.243328763, 2.866925312],
    ],
  );
  expectClose(
    [spans[0].slice(1), spans[9].slice(1), spans[49].slice(1)],
    [
      [-3.287042377, -1.467487552],
      [-1.279831295, -0.483502729],
      [1.467487552, 3.287042377],
    ],
  );
});

describe("credal plots", () => {
  // For y = 1, 2, 3, 14 the knots (δ, L, U) are (0, 5, 5), (8, 3, 11), (11, 2, 13) and (13, 1, 14). D(0) is 55.
  const result = credal("y ~ normal(mu, 1)", four, { vary: "mu", width: 8 });

  test("the path goes through its knots, and marks the fit and the elbow", () => {
    const shown = figure(result);
    const [{ spans }] = layersOf(shown, "band");
    for (const knot of [
      [0, 5, 5],
      [8, 3, 11],
      [11, 2, 13],
      [13, 1, 14],
    ])
      expectClose(
        spans.find(([width]) => Math.abs(width - knot[0]) < 1e-9),
        knot,
      );
    expectClose(labelled(shown, "This fit, δ = 8")[0].points, [
      [8, 3],
      [8, 11],
    ]);
    const [[, lower], [, upper]] = layersOf(shown, "dots")[0].points;
    expectClose(((lower - 1) ** 2 + (lower - 2) ** 2 + (14 - upper) ** 2) / 2, 5.5);
  });

  test("the membership is 1 at the mean and D(δ) / D(0) at a knot", () => {
    const [{ points }] = layersOf(figure(result, "membership"), "line");
    const at = (value) => points.find(([x]) => Math.abs(x - value) < 1e-8)[1];
    expectClose([at(5), at(3), at(13)], [1, 7 / 55, 1 / 55]);
  });

  test("each unit is its own mode, clamped", () => {
    const shown = figure(result, "units");
    const heights = (label) => labelled(shown, label)[0].points.map(([, y]) => y);
    expectClose([heights("Unit's own mode"), heights("Credal value")], [four.y, [3, 3, 3, 11]]);
  });

  test("groups stand beside the random-effects fit of lme4", () => {
    const model =
      "incidence ~ binomial(size, invlogit(a + b2 * (period == 2) + b3 * (period == 3) + b4 * (period == 4)))";
    const shown = figure(credal(model, cbpp, { vary: "a", by: "herd", width: 0.5 }), "units");
    // glmer(cbind(incidence, size - incidence) ~ period + (1 | herd), cbpp, binomial, nAGQ = 25)
    const ends = labelled(shown, "Random effects: mean ± 1.96 sd").map(({ segments }) => segments[0][1]);
    expectClose(ends, [-1.3992 - 1.96 * 0.6475, -1.3992 + 1.96 * 0.6475], 3e-3);
    expect(labelled(shown, "Conditional mode")[0].points).toHaveLength(15);
  });

  test("the band of a varied slope lies between the lines of its two ends", () => {
    // The rows' own slopes are 1 and 3, and equal |x| weighs them alike, so width 1 gives [1.5, 2.5].
    const data = { x: [-1, 1, -1, 1, 0], y: [-1, 1, -3, 3, 0] };
    const [{ spans }] = layersOf(figure(credal("y ~ normal(b * x, 1)", data, { vary: "b", width: 1 }), "band"), "band");
    expectClose(
      [spans[0], spans.at(-1)],
      [
        [-1, -2.5, -1.5],
        [1, 1.5, 2.5],
      ],
    );
  });

  test("two varied parameters have no path, so the units are the default", () => {
    const both = credal("dist ~ normal(a + b * speed, 15)", cars, { vary: ["a", "b"], width: [2, 0.2] });
    expect(plotKinds(both)).toEqual(["units", "band", "intervals"]);
    expect(figure(both).panels.map(({ y }) => y.label)).toEqual(["a", "b"]);
  });
});

test("every plot is an SVG file that stands alone, at any width", async () => {
  for (const result of [doses, credal("y ~ normal(mu, 1)", four, { vary: "mu" })]) {
    for (const kind of plotKinds(result)) {
      const shown = structuredClone(figure(result, kind));
      for (const width of [240, 900]) {
        const svg = await draw(shown, { width });
        expect(svg).toMatch(new RegExp(`^<svg [^>]*viewBox="0 0 ${width} \\d+"`));
        expect(svg).toContain('xmlns="http://www.w3.org/2000/svg"');
        expect(svg).not.toMatch(/NaN|undefined|Infinity|<style|<script|href|var\(/);
      }
    }
  }
});

test.each([
  ["profil", {}, "did you mean `profile`?"],
  ["path", {}, "`fit` has no plot called `path`"],
  ["contours", { of: "a" }, "two quantities"],
  ["curve", { of: "sped" }, "it depends on speed"],
  ["profile", { of: "sigmaa" }, "did you mean `sigma`?"],
  ["qq", { of: "a" }, "takes no names"],
  ["qq", { width: 10 }, "`width` must be"],
  ["qq", { them: "dark" }, "did you mean `theme`?"],
])("a plot %s with %j is refused", async (kind, options, words) => {
  await expect(plot(line, kind, options)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining(words),
  });
});
