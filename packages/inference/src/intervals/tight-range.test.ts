import { add, div, mul, positive, sub, sumOf, variable } from "@thetahat/autodiff";
import { expect, test } from "vitest";
import { tightRanges } from "./tight-range.ts";

const parts = Array.from({ length: 40 }, () => variable("a", positive));
const [a, b] = parts;
const rangeOf = (expr) => tightRanges(expr)(expr);

test("a share of a long sum lies between 0 and 1", () => {
  expect(rangeOf(div(a, sumOf(parts)))).toEqual({ lo: 0, hi: 1, loOpen: true, hiOpen: true });
});

test("a denominator that is 0, as written or once its terms cancel, leaves the range open above", () => {
  for (const zero of [0, add(mul(3, a), mul(-3, a)), sub(add(a, b), add(b, a))])
    expect(rangeOf(div(b, zero)).hi).toBe(Infinity);
});
