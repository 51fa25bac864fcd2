import { delta, fit, predict } from "thetahat";
import { readTable } from "thetahat/data";
import { expect, test } from "vitest";

/** The first label's mean is 2, and the second's is 12. */
const tableOf = (first, second) =>
  readTable(`g,h,x,y\n${first},a,0,1\n${second},a,0,10\n${first},a,1,3\n${second},a,1,14\n`);
const near = (values) => values.map((value) => expect.closeTo(value, 6));
const reported = (model, data) => fit(model, data).estimates.at(-1).estimate;

test.each([
  ["1.1", "1.10", "m[1.10]", 12],
  ["1.1", "1.10", "m[1.1]", 2],
  ["-1.1", "-1.10", "m[-1.10]", 12],
  ["1.0", "2.0", "m[2]", 12],
  ["1.0", "2.0", 'm["2"]', 12],
  ["1", "2", "m[2.0]", 12],
])("among %s and %s, %s is %d", async (first, second, level, mean) => {
  expect(reported(`y ~ normal(m[g], s); report d = ${level}`, await tableOf(first, second))).toBeCloseTo(mean, 6);
});

test("a number that two levels equal, and neither spells, is refused", async () => {
  const data = await tableOf("1.0", "1.00");
  expect(() => fit("y ~ normal(m[g], s); report d = m[1]", data)).toThrow('holds "1"');
});

test("a number finds its part of a combined level", async () => {
  expect(reported('y ~ normal(m[g, h], s); report d = m[2, "a"]', await tableOf("1.0", "2.0"))).toBeCloseTo(12, 6);
});

test("a grid keeps 1.1 and 1.10 apart, as its own levels and in the rows that it repeats", async () => {
  const result = fit("y ~ normal(m[g], s)", await tableOf("1.1", "1.10"));
  const levels = predict(result, "m[g]", { grid: { g: true } });
  expect(levels.column("g")).toEqual(["1.1", "1.10"]);
  expect([...levels.estimate]).toEqual(near([2, 12]));
  const rows = predict(result, "m[g] + x", { data: await tableOf("1.10", "1.1"), grid: { x: [1] } });
  expect([...rows.estimate]).toEqual(near([13, 3, 13, 3]));
});

test("the delta method finds a level of stored estimates in the same way", () => {
  const stored = {
    estimates: { "m[1.1]": 2, "m[1.10]": 12, "m[2.0]": 5 },
    vcov: [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ],
  };
  const { estimates } = delta(stored, ["m[1.10]", "m[1.1]", "m[2]"]);
  expect(estimates.map(({ estimate }) => estimate)).toEqual([12, 2, 5]);
});
