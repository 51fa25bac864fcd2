import { expect, test } from "vitest";
import { strongestFrequencies } from "./periodogram.ts";

test.each([0.1, 1, 3])("the strongest frequency of a wave of frequency %s is within a quarter cycle of it", (omega) => {
  const times = Float64Array.from({ length: 200 }, (_, i) => 1e6 + i + 0.3 * Math.sin(i * i));
  const [strongest] = strongestFrequencies(
    times,
    times.map((time) => Math.cos(omega * time + 1)),
  );
  expect(Math.abs(strongest - omega) * 200).toBeLessThan(Math.PI / 2);
});

test("one time has no frequencies", () => {
  expect(strongestFrequencies(Float64Array.of(2, 2), Float64Array.of(1, -1))).toEqual([]);
});
