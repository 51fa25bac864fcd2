import fc from "fast-check";
import { expect, test } from "vitest";
import { extremesOf } from "./extremes.ts";

test("a gap or a far outlier is found wherever it lies, in a column of any length", () => {
  const odd = fc.constantFrom(Number.NaN, Infinity, -Infinity, 1e6, -1e6);
  const property = fc.property(fc.integer({ min: 2, max: 40 }), fc.nat(), odd, (length, place, value) => {
    const values = Float64Array.from({ length }, (_, i) => Math.sin(i));
    expect(extremesOf(values).hasGaps).toBe(false);
    const row = 1 + (place % (length - 1));
    const { hasGaps, farthestRow } = extremesOf(values.with(row, value));
    expect(hasGaps).toBe(!Number.isFinite(value));
    if (!Number.isNaN(value)) expect(farthestRow).toBe(row);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("finite cells whose sum overflows are no gap", () => {
  expect(extremesOf(new Float64Array(20).fill(1e308)).hasGaps).toBe(false);
});
