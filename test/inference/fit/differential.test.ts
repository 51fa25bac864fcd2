/** A fit may say that it failed, but one that does not must have the maximum and the profile limits of a brute-force search. */
import { fit } from "thetahat";
import { expect, test } from "vitest";
import { isFailure } from "../../../packages/inference/src/base/diagnostic.ts";
import { rowOf } from "../../support.ts";
import { seededDraws } from "../credal/data.ts";
import { families, highest } from "./brute-force.ts";

// For a long run, which prints its counts: RUNS=1000 SEED=7 npm test -- differential
const runs = Number(process.env.RUNS ?? 4);
const firstSeed = runs * Number(process.env.SEED ?? 0);

/** Half the 95% point of χ² with one degree of freedom. */
const DROP = 1.920729410347;
/** In log-likelihood. At a limit it is about a thousandth of a standard error. */
const TOLERANCE = 2e-3;
/** As a share of its distance from the estimate, how near a limit must be to a jump of the profile. */
const NUDGE = 1e-5;

function shuffled(data, { uniform }) {
  const keys = data.y.map(uniform);
  const order = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
  return Object.fromEntries(Object.entries(data).map(([name, column]) => [name, order.map((row) => column[row])]));
}

function faultsOf(result, { name, profile, grid }) {
  const { estimate, lower, upper } = rowOf(result, name);
  // A maximum beyond the grid is the fit's to find, but it must then be as high as it says.
  const top = Math.max(highest(profile, grid), profile(estimate));
  if (!(Math.abs(result.logLik - top) < TOLERANCE)) return [`logLik is ${result.logLik}, not ${top}`];
  return [lower, upper].flatMap((limit) => {
    const isEnd = limit === 0 || !Number.isFinite(limit);
    const drop = top - profile(isEnd ? grid.at(limit <= estimate ? 0 : -1) : limit);
    // Where the limit is an end of the range, the grid's end must be inside the interval.
    const isRight = isEnd ? drop < DROP + TOLERANCE : Math.abs(drop - DROP) < TOLERANCE;
    // A profile can jump, as where a knot passes the last row.
    const [inside, outside] = [-NUDGE, NUDGE].map((share) => top - profile(limit + share * (limit - estimate)));
    return isRight || (!isEnd && inside < DROP && outside > DROP)
      ? []
      : [`the profile of ${name} has fallen by ${drop} at its limit ${limit}`];
  });
}

test.each(Object.keys(families))("%s", { timeout: 60_000 + 2000 * runs }, (family) => {
  const wrong = [];
  const failed = [];
  for (let seed = firstSeed; seed < firstSeed + runs; seed++) {
    const draws = seededDraws(seed);
    const problem = families[family](draws);
    const data = shuffled(problem.data, draws);
    const result = fit(problem.model, data, { method: "profile" });
    const failure = result.diagnostics.find(isFailure);
    const faults = failure ? [] : faultsOf(result, problem);
    if (failure) failed.push(`${seed} ${failure.code}`);
    if (faults.length) wrong.push(`seed ${seed}: ${faults.join("; ")}: ${problem.model} on ${JSON.stringify(data)}`);
  }
  if (process.env.RUNS)
    console.info(`${family}: ${runs} fits, ${wrong.length} wrong, ${failed.length} failed: ${failed.join(", ")}`);
  expect(wrong.join("\n")).toBe("");
  expect(failed.length).toBeLessThan(runs);
});
