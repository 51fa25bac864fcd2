import fc from "fast-check";
import { credal, fit } from "thetahat";
import { draw, figure, plot } from "thetahat/plot";
import { describe, expect, test } from "vitest";
import { expectClose, rowOf } from "../support.ts";

const count = (length, make) => Array.from({ length }, (_, i) => make(i));
const layersOf = (shown, mark) => shown.panels[0].layers.filter((layer) => layer.mark === mark);
const lineOf = (shown) => layersOf(shown, "line")[0].points;
const delta = { method: "delta" };

/** The height of the drawn line at x, between its two vertices on the axis's own scale. */
function heightAt(shown, x) {
  const scaled = shown.panels[0].x.log ? Math.log : Number;
  const points = lineOf(shown);
  const after = points.findIndex(([at], i) => i > 0 && at >= x);
  const [[x0, y0], [x1, y1]] = points.slice(after - 1, after + 1);
  return y0 + ((y1 - y0) * (scaled(x) - scaled(x0))) / (scaled(x1) - scaled(x0));
}

/** Each x twice, one above the curve and one below, so that least squares gives the curve exactly. */
const around = (xs, curve, noise = 1) => ({
  x: xs.flatMap((x) => [x, x]),
  y: xs.flatMap((x) => [curve(x) + noise, curve(x) - noise]),
});
const doses = [0, 0.1, 1, 10, 100, 1000, 10_000];
const emax = (x) => (100 * x) / (10 + x);
const EMAX = "y ~ normal(top * x / (ec50 + x), s)";
const doseResponse = fit(EMAX, around(doses, emax));

describe("a curve is sampled where it bends", () => {
  test.each(["log", "linear"])("a dose-response curve is at half height at its EC50 on a %s axis", (xScale) => {
    const shown = figure(doseResponse, "curve", [], { xScale });
    expect(shown.xScale).toBe(xScale);
    for (const x of [1, 3, 10, 30, 88, 167, 5000]) expect(heightAt(shown, x)).toBeCloseTo(emax(x), 0);
    expect(lineOf(shown).length).toBeLessThan(150);
  });

  test("a wave of any period is followed", () => {
    const periods = fc.oneof(fc.constantFrom(30, 60), fc.double({ min: 1, max: 40, noNaN: true }));
    const property = fc.property(periods, (cycles) => {
      const wave = (x) => Math.sin(2 * Math.PI * cycles * x);
      const data = around([0, 0.1234, 0.4321, 0.777, 1], wave);
      const shown = figure(fit(`y ~ normal(a * sin(2 * pi * ${cycles} * x), 1)`, data), "curve");
      for (const x of count(50, (i) => (i + 0.3) / 50)) expect(heightAt(shown, x)).toBeCloseTo(wave(x), 1);
    });
    fc.assert(property, { seed: 1, numRuns: 6, examples: [[30], [60]] });
  });

  test("a step is upright, and a peak that only one row shows is found", () => {
    const step = fit(
      "y ~ normal(b * (x > 4.321), 1)",
      around([0, 3, 6, 10], (x) => +(x > 4.321)),
    );
    expectClose(
      [4.32, 4.322].map((x) => heightAt(figure(step, "curve"), x)),
      [0, 1],
    );
    const peak = (x) => Math.exp(-(((x - 3.2718) / 1e-4) ** 2));
    const narrow = fit("y ~ normal(b * exp(-((x - 3.2718) / 1e-4)^2), 1)", around([0, 3.2718, 6, 10], peak));
    expectClose(heightAt(figure(narrow, "curve"), 3.2718), 1);
  });

  test("a pole does not set the height of the plot", () => {
    const result = fit(
      "y ~ normal(a / (x - 4.37), 1)",
      around(count(10, Number), (x) => 1 / (x - 4.37)),
    );
    expect(Math.max(...figure(result, "curve").panels[0].y.domain.map(Math.abs))).toBeLessThan(100);
  });

  test("so is a density, with a narrow component", () => {
    const result = fit(
      "y ~ mixture(0.5, normal(m, 30), normal(7.3, 0.05))",
      { y: [-60, -20, 7.3, 7.31, 25, 70] },
      delta,
    );
    const wide = Math.exp(-(((7.3 - rowOf(result, "m").estimate) / 30) ** 2) / 2) / 30;
    expectClose(heightAt(figure(result, "curve"), 7.3), (0.5 * (wide + 20)) / Math.sqrt(2 * Math.PI), 3e-3);
  });

  test("so is a credal band", () => {
    const varied = credal("y ~ normal(top * x / (10 + x), 1)", around(doses, emax), { vary: "top", width: 0 });
    expect(heightAt(figure(varied, "band", [], { xScale: "linear" }), 10)).toBeCloseTo(50, 0);
    expect(figure(varied, "band").xScale).toBe("log");
  });
});

describe("the x axis", () => {
  test("has a place for a zero control, left of a break", async () => {
    const shown = figure(doseResponse, "curve");
    expect(lineOf(shown)[0]).toEqual([0, 0]);
    const svg = await draw(shown);
    const ticks = /aria-label="x-axis tick label".*?<\/g>/.exec(svg)[0];
    const places = [...ticks.matchAll(/translate\(([\d.]+),[^>]*>([^<]+)<\/text>/g)];
    expect(places.map((match) => +match[2])).toEqual(doses);
    const dots = [...svg.matchAll(/<circle [^>]*cx="([\d.]+)"/g)].map((match) => +match[1]);
    expectClose(
      [...new Set(dots)],
      places.map((match) => +match[1]),
      1e-3,
    );
    expect(svg).not.toMatch(/NaN|Infinity/);
  });

  test.each([
    ["doses that crowd at its left", EMAX, [0, 1, 3, 10, 30, 100], "log"],
    ["even doses", EMAX, [0, 20, 40, 60, 80, 100], "linear"],
    ["even doses and one that is nearly 0", EMAX, [1e-9, 20, 40, 60, 80, 100], "linear"],
    ["a straight line", "y ~ normal(a + b * x, s)", doses, "linear"],
    ["a model of log x", "y ~ normal(a + b * log(x), s)", [1, 5, 10, 15, 20], "log"],
    ["negative doses", EMAX, [-1, 0, 1, 10, 1000], undefined],
    ["one dose", "y ~ normal(b * x, s)", [3], undefined],
  ])("is chosen from the data: %s", (_, model, xs, scale) => {
    const shown = figure(fit(model, around(xs, emax), delta), "curve");
    expect([shown.xScale, !!shown.panels[0].x.log]).toEqual([scale, scale === "log"]);
  });

  test("stays linear for negative values, and says so", async () => {
    const result = fit(EMAX, around([-1, 0, 1, 10, 1000], emax), delta);
    expect(await plot(result, "curve", { xScale: "log" })).toContain("cannot stand on a log axis");
    await expect(plot(result, "curve", { xScale: "ln" })).rejects.toThrow("`xScale` must be");
  });

  test("keeps the zero controls out of the other rows' shares", () => {
    const x = count(240, (i) => (i < 10 ? 0 : 1.05 ** i));
    const data = { x, y: x.map((_, i) => +(i % 7 < i / 40)) };
    const shown = figure(fit("y ~ bernoulli(invlogit(a + b * log(1 + x)))", data, delta), "curve");
    expectClose(layersOf(shown, "dots")[0].points.slice(0, 2), [
      [0, 0.1],
      [1.05 ** 14.5, 0.1],
    ]);
  });
});

describe("dates", () => {
  const dateOf = (day) => `2020-03-${String(day + 1).padStart(2, "0")}`;
  const MARCH = Date.UTC(2020, 2, 1) / 86_400_000;

  test.each([
    ["year first", dateOf],
    ["day first", (day) => `${day + 1}/03/2020`],
    ["digits alone", (day) => 20200301 + day],
  ])("stand at their own distances, written %s", async (_, write) => {
    const { x, y } = around([0, 1, 2, 30], (day) => 5 + 2 * day);
    const shown = figure(fit('y ~ normal(a + b * (days(x) - days("2020-03-01")), s)', { x: x.map(write), y }), "curve");
    expectClose(heightAt(shown, MARCH + 12.5), 30);
    expect(await draw(shown)).toContain(">2020-03-15<");
  });

  test.each([
    ['days(date) - days("2020-03-01")', MARCH],
    ["day - 100", 100],
  ])("a solution is drawn between its rows and through its jumps, with the clock %s", (clock, origin) => {
    const level = (t) => 8 * Math.exp(-0.3 * t) + (t > 5 ? 8 * Math.exp(-0.3 * (t - 5)) : 0);
    const { x, y } = around([1, 3, 7, 12], level, 0.1);
    const days = [0, 5, ...x];
    const data = {
      date: days.map(dateOf),
      day: days.map((t) => 100 + t),
      y: [null, null, ...y],
      dose: days.map((_, i) => (i < 2 ? 8 : 0)),
    };
    const model = `param k > 0 start 0.5; t = ${clock}; time t start t; d/dt(x) = -k * x jump dose; y ~ normal(x, 0.1)`;
    const shown = figure(fit(model, data, delta), "curve");
    for (const t of [0.5, 4.99, 5.01, 9.5]) expect(heightAt(shown, origin + t)).toBeCloseTo(level(t), 1);
  });
});

test("a clock that reads other rows gives the fit in each row", () => {
  const model = "param k > 0; t = day - mean(day); time t start t; d/dt(x) = -k * x start 8; y ~ normal(x, 0.1)";
  const shown = figure(fit(model, { day: [0, 1, 3], y: [8, 4, 1] }, delta), "curve");
  expectClose(
    layersOf(shown, "line").at(-1).points,
    [
      [1, 8],
      [2, 4],
      [3, 1],
    ],
    1e-5,
  );
});

describe("under separation", () => {
  test("no line is drawn, and the interval is", () => {
    const shown = figure(fit("y ~ bernoulli(invlogit(a + b * x))", { x: [1, 2, 3, 4], y: [0, 0, 1, 1] }), "curve");
    expect(lineOf(shown).filter(([, y]) => !Number.isNaN(y))).toEqual([]);
    expect(layersOf(shown, "band")[0].spans[0][2]).toBeGreaterThan(0.1);
    expect(shown.remark).toContain("No finite estimate");
  });

  test("a Cox fit names the group that has no curve", () => {
    const data = { x: [0, 0, 0, 1, 1, 1], t: [3, 4, 5, 1, 2, 3.5] };
    const shown = figure(fit("t ~ cox(b * x) censored right when x == 0", data), "curve");
    expect(shown.caption).toContain("does not estimate it for x = 0");
  });

  test("a group that is not separated keeps its line", () => {
    const data = { x: [1, 2, 3, 4, 1, 2, 3, 4], g: [..."aaaabbbb"], y: [1, 0, 0, 1, 1, 1, 1, 1] };
    const shown = figure(fit("y ~ bernoulli(invlogit(a[g] + b * x))", data), "curve");
    const [free, separated] = layersOf(shown, "line").map(({ points }) => points.map(([, y]) => y));
    expectClose(
      free,
      free.map(() => 0.5),
    );
    expect(separated.every(Number.isNaN)).toBe(true);
  });
});
