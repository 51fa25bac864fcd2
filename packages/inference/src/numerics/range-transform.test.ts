import { lift } from "@thetahat/autodiff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { distanceInRange, fromLine, stepInRange, toLine, transformJacobian } from "./range-transform.ts";

const onLine = fc.double({ min: -6, max: 6, noNaN: true });

test.each([
  [-Infinity, Infinity, (u) => u, () => 1],
  [2, Infinity, (u) => 2 + Math.exp(u), Math.exp],
  [-Infinity, 3, (u) => 3 - Math.exp(-u), (u) => Math.exp(-u)],
  [-1, 1, (u) => Math.tanh(u / 2), (u) => 0.5 / Math.cosh(u / 2) ** 2],
])("on (%d, %d), every form of the transform agrees with its closed form", (lo, hi, x, slope) => {
  const agrees = fc.property(onLine, onLine, (u, v) => {
    const { value, logJacobian } = fromLine({ lo, hi }, lift(u));
    expect(value.value).toBeCloseTo(x(u), 9);
    expect(logJacobian.value).toBeCloseTo(Math.log(slope(u)), 9);
    expect(toLine({ lo, hi }, lift(x(u))).value).toBeCloseTo(u, 9);
    expect(transformJacobian(lo, hi, x(u))).toBeCloseTo(slope(u), 9);
    expect(stepInRange(lo, hi, x(u), v - u)).toBeCloseTo(x(v), 8);
    expect(distanceInRange(lo, hi, x(u), x(v))).toBeCloseTo(v - u, 9);
  });
  fc.assert(agrees, { seed: 1 });
});

test("a long step towards an end keeps the digits of the distance that is left", () => {
  expect(stepInRange(0, Infinity, 1, -200) / Math.exp(-200)).toBeCloseTo(1, 13);
  expect(stepInRange(0, 1, 0.5, -200) / Math.exp(-200)).toBeCloseTo(1, 13);
});
