/** A fit may say that it failed, but any maximum and profile limits that it gives must be those of a brute-force search. */
import { expect, test } from "vitest";
import { families } from "./brute-force.ts";
import { judge, problemOf } from "./judge.ts";

// For a long run, which prints its counts: RUNS=1000 SEED=7 npm test -- differential
const runs = Number(process.env.RUNS ?? 4);
const firstSeed = runs * Number(process.env.SEED ?? 0);

test.each(Object.keys(families))("%s", { timeout: 60_000 + 2000 * runs }, (family) => {
  const verdicts = Array.from({ length: runs }, (_, i) => ({
    seed: firstSeed + i,
    ...judge(problemOf(family, firstSeed + i)),
  }));
  const wrong = verdicts.filter(({ faults }) => faults.length);
  const failed = verdicts.filter(({ failure }) => failure);
  const finite = failed.filter(({ hasMaximum }) => hasMaximum).map(({ seed, failure }) => `${seed} ${failure}`);
  if (process.env.RUNS)
    console.info(
      `${family}: ${runs} fits, ${wrong.length} wrong, ${failed.length} failed, ${finite.length} of them at a finite maximum: ${finite.join(", ")}`,
    );
  expect(wrong.map(({ seed, faults }) => `seed ${seed}: ${faults.join("; ")}`).join("\n")).toBe("");
  expect(failed.length).toBeLessThan(runs);
});

test.each([
  ["hinge", "the knot's limit is not of the smoothing's making", 100],
  ["hinge", "a second part of the region counts", 45],
  ["hinge", "slopes have no limit as the knot nears the first row", 7],
  ["hinge", "they have none where the nearest slice is ill-conditioned", 2671],
  ["hinge", "the knot's limit is the first row itself", 9],
  ["hinge", "an extreme lies beyond a kink from the best offset", 38],
  ["hinge", "an extreme lies just inside an end", 516],
  ["hinge", "the profile rises above the cut between two rows", 700],
  ["hinge", "an inflection hides such a rise", 147810],
  ["hinge", "a slight kink is higher than a smooth maximum", 36],
  ["saturation", "an inflection lies beside the extreme", 91868],
  ["hinge", "the maximum is on a row far from 0", 546],
  ["step", "the profile rises above the cut with a row part of the way up", 707],
  ["step", "the place has no limit beyond the first row", 145],
  ["wave", "the frequency's limit is not its mirror image's", 280703],
  ["random intercept", "a tiny sd has a lower limit of 0", 21556],
  ["negative binomial", "a huge size has no upper limit", 21540],
  ["growth", "the coefficient is 1e-167", 6],
  ["growth", "the coefficient's limit is 1e25 times its estimate", 112],
  ["four-parameter logistic", "the midpoint's limit is that of a step", 71],
  ["four-parameter logistic", "rounding does not end the region of a step", 32],
  ["four-parameter logistic", "the slope's limit is that of a power law", 25],
  ["four-parameter logistic", "a plateau's limit is that of a power law", 637],
  ["four-parameter logistic", "the slope's limit is 0 though its slices run out of digits", 56141],
  ["four-parameter logistic", "cancellation does not widen the region of a power law", 215],
])("in a %s, %s", (family, _, seed) => {
  expect(judge(problemOf(family, seed))).toEqual({ faults: [] });
});

test.each([
  ["cancellation hides that a power law is the limit", 583],
  ["the midpoint overflows short of a power law", 43],
  ["the profile of the slope rises before it falls", 721],
  ["the slope's furthest slice is inexact", 3728],
  ["a plateau's limit is far from the power law", 237],
  ["the first ascent ends where a step has no slope left", 6223],
  ["a slice has a second maximum at a step", 5155],
  ["the step becomes narrower than rounding", 1843],
  ["Gauss–Newton steps end so near a power law that its probes overflow", 280703],
])("a four-parameter logistic has no maximum, and the limits of its supremum, where %s", (_, seed) => {
  expect(judge(problemOf("four-parameter logistic", seed))).toEqual({
    failure: "no-maximum",
    hasMaximum: false,
    faults: [],
  });
});

test("a hinge that has no maximum has limits over every gap between the rows", () => {
  expect(judge(problemOf("hinge", 56170))).toMatchObject({ failure: "no-maximum", faults: [] });
});
