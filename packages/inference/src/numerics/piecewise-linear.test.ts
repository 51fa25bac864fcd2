import { expect, test } from "vitest";
import { uniforms } from "../base/random.ts";
import { approximate } from "./piecewise-linear.ts";

const random = uniforms(5);
const coordinates = [0, 1].map(() => Float64Array.from({ length: 20_000 }, random));
const exact = (i: number): number => Math.sin(3 * coordinates[0][i]) * coordinates[1][i];

function run(budget: number) {
  const asked: number[] = [];
  const evaluate = (points: readonly number[]) => points.map((i) => asked.push(i) && [exact(i)]) as number[][];
  const { values, error } = approximate({ coordinates, evaluate, checked: 1, tolerance: 0.01, budget });
  const worst = values[0].reduce((most, value, i) => Math.max(most, Math.abs(value - exact(i))), 0);
  return { asked, error, worst };
}

test("a smooth function is met to about the tolerance, from a small share of the points, each asked once", () => {
  const { asked, error, worst } = run(2000);
  expect(error).toBeLessThanOrEqual(0.01);
  expect(worst).toBeLessThan(0.05);
  expect(new Set(asked).size).toBe(asked.length);
});

test("the budget is kept, and the error says what that cost", () => {
  const { asked, error } = run(40);
  expect(asked.length).toBeLessThanOrEqual(40);
  expect(error).toBeGreaterThan(0.01);
});
