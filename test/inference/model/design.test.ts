// The expected values are R's, from test/reference/design.R.
import fc from "fast-check";
import { compare, compile, fit, jointTests, predict, simulate } from "thetahat";
import { figure } from "thetahat/plot";
import { describe, expect, test } from "vitest";
import expected from "../../reference/design.json" with { type: "json" };
import { codesOf, expectClose, loadData, rowOf } from "../../support.ts";

const [cars, births, lung, quine, breaks] = await Promise.all(
  ["cars", "birth-weights", "lung", "quine", "warpbreaks"].map(loadData),
);
const [speed, dist] = ["speed", "dist"].map((name) => [...cars.column(name)]);
const estimatesOf = ({ estimates }) => estimates.filter(({ name }) => name !== "s").map(({ estimate }) => estimate);
const summaryOf = (result) => ({ logLik: result.logLik, coefficients: estimatesOf(result) });
const normal = (response, terms) => `${response} ~ normal(a + linear(b, ${terms}), s)`;
const curve = (term) => normal("dist", term);

describe("a spline", () => {
  test.each([1, 2, 3, 4, 5, 6])("with %i coefficients has those of splines::ns", (df) => {
    expectClose(summaryOf(fit(curve("spline(speed, k)"), cars, { set: { k: df } })), expected.sizes[df - 1]);
  });

  test.each([
    ["where", `${curve("spline(speed, 3)")} where speed > 10`, cars],
    [
      "gaps",
      curve("spline(speed, 3)"),
      { dist: dist.map((y, i) => (i < 9 ? null : y)), speed: speed.with(19, null).with(49, null) },
    ],
    ["tiedAtEnds", curve("spline(min(max(speed, 12), 19), 5)"), cars],
    ["tiedInside", curve("spline(if(abs(speed - 15) <= 3, 15, speed), 5)"), cars],
    ["weighted", `${curve("spline(speed, 3)")} weight 1 + 2 * (speed > 18)`, cars],
    ["cox", "time ~ cox(linear(b, spline(wt.loss, 3))) censored right when status == 1", lung],
  ])("has R's knots: %s", (key, text, data) => expectClose(summaryOf(fit(text, data)), expected[key]));

  test("keeps its knots in new rows, and is straight beyond them", () => {
    const result = fit(curve("spline(speed, 4)"), cars);
    const data = { speed: [-3, 4, 12.5, 25, 40] };
    for (const target of [undefined, "a + linear(b, spline(speed, 4))"]) {
      const { estimate, lower, upper } = predict(result, target, { data });
      expectClose(
        data.speed.map((_, i) => [estimate[i], lower[i], upper[i]]),
        expected.predicted,
      );
    }
    expect([...predict(result, undefined, { data: { speed: [null, 4] } }).estimate].map(Number.isNaN)).toEqual([
      true,
      false,
    ]);
  });

  test("keeps its knots when a function gives it another x", () => {
    const text =
      "function f(v) = linear(b, spline(v, 4))\ndist ~ normal(a + f(speed), s)\nreport far = mean(a + f(speed + 15))";
    const shifted = predict(fit(curve("spline(speed, 4)"), cars), undefined, {
      data: { speed: speed.map((x) => x + 15) },
    });
    expectClose(rowOf(fit(text, cars), "far").estimate, shifted.estimate.reduce((sum, y) => sum + y) / 50);
  });

  test("of a compiled model takes its knots from each data set", () => {
    const model = compile(curve("spline(speed, 3)"));
    model.fit({ speed, dist });
    const fast = (_, i) => speed[i] > 10;
    expectClose(summaryOf(model.fit({ speed: speed.filter(fast), dist: dist.filter(fast) })), expected.where);
  });

  test("has the same coefficients whatever the origin and the units of x", () => {
    const model = compile(curve("spline(speed, 4)"));
    const isInvariant = (origin, power) => {
      const moved = speed.map((x) => (origin + x) * 10 ** power);
      expectClose(summaryOf(model.fit({ speed: moved, dist })), expected.sizes[3]);
    };
    fc.assert(fc.property(fc.integer({ min: -1e6, max: 1e6 }), fc.integer({ min: -20, max: 20 }), isInvariant), {
      seed: 1,
      numRuns: 20,
    });
  });

  test("crosses with a factor, and with another spline", () => {
    const result = fit("low ~ bernoulli(invlogit(a + linear(b, race, spline(lwt, 2), spline(lwt, 2) * race)))", births);
    expectClose(
      rowOf(result, "b[race=white * spline(lwt, 2)1]").estimate,
      expected.splineByFactor["racewhite:ns(lwt, 2)1"],
    );
    expectClose(
      result.interval('b["race=other * spline(lwt, 2)2"]').estimate,
      expected.splineByFactor["raceother:ns(lwt, 2)2"],
    );
    const surface = fit(normal("bwt", "spline(age, 2), spline(lwt, 2), spline(age, 2) * spline(lwt, 2)"), births);
    expectClose(surface.logLik, expected.surface);
  });

  test("is tested, dropped, compared, drawn and simulated as one term", () => {
    const text = curve("spline(speed, 3)");
    const [line, spline] = [fit(curve("speed"), cars), fit(text, cars)];
    expect(jointTests(spline, "b[spline(speed, 3)]").tests[0].df).toBe(3);
    expect(fit(text, cars, { set: { "b[spline(speed, 3)]": 0 } }).estimates.map(({ name }) => name)).toEqual([
      "a",
      "s",
    ]);
    expectClose(compare([line, spline]).fits[1].test.p, expected.nested);
    expect(figure(spline, "curve").panels[0].x.label).toBe("speed");
    expect(simulate(spline).dist).toHaveLength(50);
  });

  test.each([
    ["spline(speed, 0)", "a whole number from 1"],
    ["spline(speed, 2.5)", "a whole number from 1"],
    ["spline(speed, speed)", "a whole number from 1"],
    ["spline(speed)", "takes 2 arguments"],
    ["spline(3, 3)", "needs a column"],
    ["spline(speed * s, 3)", "can use only the data"],
    ["log(spline(speed, 3))", "only as a term of `linear`"],
    ["spline(max(speed, 22), 3)", "is 22 in too many rows"],
    ["spline(max(speed, 30), 1)", "is 30 in every row"],
  ])("%s is refused", (term, message) => expect(() => fit(curve(term), cars)).toThrow(message));
});

describe("crossed factors", () => {
  const full = normal("breaks", "wool, tension, wool * tension");

  test("have R's coefficients, for three factors too", () => {
    const result = fit(
      "Days ~ poisson(exp(a + linear(b, Eth, Sex, Age, Eth * Sex, Eth * Age, Sex * Age, Eth * Sex * Age)))",
      quine,
    );
    const ourName = (name) => `b[${name.replace(/(Eth|Sex|Age)/g, "$1=").replaceAll(":", " * ")}]`;
    const wanted = Object.entries(expected.threeWay).map(([name, x], i) => [i ? ourName(name) : "a", x]);
    expectClose(
      Object.fromEntries(result.estimates.map(({ name, estimate }) => [name, estimate])),
      Object.fromEntries(wanted),
    );
  });

  test.each(['factor(tension, "M") * wool', "tension * wool"])(
    "%s takes the chosen base, and is labelled as written",
    (term) => {
      const result = fit(normal("breaks", `wool, factor(tension, "M"), ${term}`), breaks);
      expectClose(rowOf(result, "b[tension=H * wool=B]").estimate, expected.rebased['woolB:relevel(tension, "M")H']);
      expect(result.interval('b["tension=M * wool=B"]').estimate).toBe(0);
    },
  );

  test("are tested and dropped as one term, and serve in a Cox model", () => {
    const additive = fit(full, breaks, { set: { "b[wool * tension]": 0 } });
    expectClose(additive.logLik, expected.additive);
    expect(compare([additive, fit(full, breaks)]).fits[1].test.df).toBe(2);
    expectClose(jointTests(fit(full, breaks), "b[wool * tension]").tests[0].p, expected.interaction);
    expectClose(summaryOf(fit("breaks ~ cox(linear(b, wool, tension, wool * tension))", breaks)), expected.coxCrossed);
  });

  test("leave an empty cell with no coefficient and no prediction, and say so", () => {
    const result = fit(normal("Days", "Age, Lrn, Age * Lrn"), quine);
    const { lower, upper } = rowOf(result, "b[Age=F1 * Lrn=SL]");
    expectClose({ logLik: result.logLik, limits: [lower, upper] }, expected.emptyCell);
    expect(result.diagnostics).toMatchObject([
      { code: "empty-cell", message: expect.stringContaining("`Age=F3 * Lrn=SL`") },
    ]);
    const { estimate } = predict(result, undefined, { grid: { Age: ["F2", "F3"], Lrn: true } });
    expect([...estimate].map(Number.isNaN)).toEqual([false, false, false, true]);
  });

  test("are not identified if a cell at a base level is empty", () => {
    const result = fit(`${full} where not (wool == "A" and tension == "L")`, breaks);
    expect(codesOf(result)).toEqual(["empty-cell", "not-identified"]);
    expect(result.diagnostics[1].names).toEqual(["b[tension=L]", "b[wool=B * tension=L]"]);
  });

  test("predict each cell's mean, whatever the labels hold, and order numbers by size", () => {
    const cells = ["a,b", "a", "c * d=e"].flatMap((g) => ["0.5", "-1.0", "0.25"].map((h) => ({ g, h })));
    const rows = cells.flatMap((cell, k) => [-1, 1].map((noise) => ({ ...cell, y: k ** 2 + noise })));
    const result = fit(normal("y", "g, factor(h), g * factor(h)"), [...rows, { g: "a", h: null, y: 99 }]);
    expect(result.estimates.slice(5, 7).map(({ name }) => name)).toEqual(["b[g=a,b * h=0.25]", "b[g=a,b * h=0.5]"]);
    const data = cells.map(({ g, h }) => ({ g, h: Number(h) })).toReversed();
    expectClose(
      [...predict(result, undefined, { data }).estimate].toReversed(),
      cells.map((_, k) => k ** 2),
    );
  });

  test.each([
    ["wool * wool", "crossed with itself"],
    ["wool * tension, tension * wool", "stands twice"],
    ['wool * factor(tension, "X")', 'no fitted row of `tension` holds "X"'],
  ])("%s is refused", (terms, message) => expect(() => fit(normal("breaks", terms), breaks)).toThrow(message));
});

test("a function that holds a spline takes a number too", () => {
  const result = fit(
    "function f(x) = a + linear(b, spline(x, 3)); dist ~ normal(f(speed), s); report d = f(20) - f(10)",
    cars,
  );
  const [low, high] = predict(result, "f(speed)", { data: { speed: [10, 20] } }).estimate;
  expectClose([result.get("d").estimate, result.interval("f(20)").estimate], [high - low, high], 1e-10);
  expect(() => fit(curve("spline(3, 2)"), cars)).toThrow("needs a column");
});

test.each([
  ["a + linear(b, wool * tension)", ["`wool` and `tension`"]],
  ["a + linear(b, wool, wool * tension)", ["of `tension`,"]],
  ["a[tension] + linear(b, wool, wool * tension)", []],
])("a crossing with no main effect has a note: %s", (mean, mentions) => {
  expect(fit(`breaks ~ normal(${mean}, s)`, breaks).diagnostics).toMatchObject(
    mentions.map((text) => ({ code: "no-main-effect", message: expect.stringContaining(text) })),
  );
});
