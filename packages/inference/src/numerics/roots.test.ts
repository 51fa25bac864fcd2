import fc from "fast-check";
import { expect, test } from "vitest";
import { Bracket, bisect, bracketedNewton } from "./roots.ts";

test("bisection ends at neighbouring doubles, or at the width that is asked for", () => {
  const isPast = (x) => x >= Math.PI;
  expect(bisect(isPast, [0, 4])).toEqual([Math.PI - 2 ** -51, Math.PI]);
  expect(bisect(isPast, [0, 4], 0.25)).toEqual([3, 3.25]);
});

test("bisection closes an infinite bracket by its own split, and stops where there is no answer", () => {
  const split = (lo, hi) => Math.min((lo + hi) / 2, 2 * lo);
  expect(bisect((x) => x > 100.5, [1, Infinity], 1, split)).toEqual([100, 101]);
  expect(bisect((x) => (x > 10 ? undefined : false), [1, Infinity], 1, split)).toEqual([8, Infinity]);
});

test("a bracket keeps a proposal that is inside, and otherwise halves the way to its end", () => {
  const bracket = new Bracket(0, 8);
  expect([5, 9, -1].map((proposed) => bracket.confine(2, proposed))).toEqual([5, 5, 1]);
  bracket.narrow(2, -1);
  expect(bracket.confine(2, Number.NaN)).toBe(1);
});

test("Newton's method finds the root of an arctangent, on which it diverges without a bracket", () => {
  fc.assert(
    fc.property(fc.double({ min: 0.01, max: 1e4, noNaN: true }), (root) => {
      const f = (x) => ({ value: Math.atan(root - x), slope: -1 / (1 + (root - x) ** 2) });
      expect(bracketedNewton(f, [0, Infinity], 1, 1e-10) / root).toBeCloseTo(1, 9);
    }),
    { seed: 1 },
  );
});

test("Newton's method finds a jump, and gives NaN where the function has no answer", () => {
  const jump = (x) => ({ value: x < 3 ? 1 : -1, slope: 0 });
  expect(bracketedNewton(jump, [0, Infinity], 1, 1e-10)).toBeCloseTo(3, 11);
  expect(bracketedNewton((x) => (x < 2 ? jump(x) : undefined), [0, Infinity], 1, 1e-10)).toBeNaN();
});
