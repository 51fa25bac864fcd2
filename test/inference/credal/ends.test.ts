import { credal } from "thetahat";
import { expect, test } from "vitest";
import { expectFields } from "../../support.ts";
import { column, seededDraws } from "./data.ts";

const lowerEnd = (y, width) => credal("y ~ normal(mu, 1)", { y }, { vary: "mu", width }).ends[0];

test("an end's limits rest on the units at the ends", () => {
  // The interval is [−2, 2], four scores are ±1 and ±2, and t on 2 degrees of freedom is 4.303.
  const upper = -2 + (4.30265273 * Math.sqrt(10)) / 3;
  expectFields(lowerEnd([-4, -3, -1, 0, 1, 3, 4], 4), { estimate: -2, se: Math.sqrt(10) / 4, df: 2, upper });
});

test("two units at the ends give no limits", () => {
  const { lower, upper, diagnostics } = lowerEnd([-3, -1, 0, 1, 3], 4);
  expect([lower, upper, diagnostics?.[0].code]).toEqual([null, null, "few-units"]);
});

test("with 10 units the limits hold the large-sample end at least 90% of the time", () => {
  const { normal } = seededDraws(1);
  const given = Array.from({ length: 200 }, () => lowerEnd(column(10, normal), 2)).filter(({ se }) => se !== null);
  expect(given.length).toBeGreaterThan(120);
  expect(given.filter(({ lower, upper }) => lower <= -1 && -1 <= upper).length / given.length).toBeGreaterThan(0.9);
});
