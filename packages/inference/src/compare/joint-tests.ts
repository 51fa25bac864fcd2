import { type Diagnostic, isFailure } from "../base/diagnostic.ts";
import { type FitResult, solutionOf } from "../fit/result.ts";
import { restrictionsOf, type TestOptions } from "./hypotheses.ts";
import { likelihoodRatioTest, restrictedObstacle } from "./likelihood-ratio.ts";
import type { TestResult } from "./test-result.ts";
import { waldTest } from "./wald.ts";

/** The Wald test, and the likelihood-ratio test where that holds. It fails only if neither has a p-value. */
export function jointTests(
  result: FitResult,
  hypotheses: string | readonly string[],
  options: TestOptions = {},
): { tests: Omit<TestResult, "diagnostics">[]; diagnostics: Diagnostic[] } {
  const solution = solutionOf(result);
  const obstacle = restrictedObstacle(restrictionsOf(hypotheses, solution.likelihood.data), solution);
  const tests = [
    waldTest(result, hypotheses, options),
    ...(obstacle ? [] : [likelihoodRatioTest(result, hypotheses, options)]),
  ];
  const found = new Map(tests.flatMap(({ diagnostics }) => diagnostics).map((note) => [note.message, note]));
  const hasAnswer = tests.some(({ p }) => p !== null);
  const diagnostics = [...found.values()].map(
    (note): Diagnostic => (hasAnswer && isFailure(note) ? { ...note, code: "not-tested" } : note),
  );
  if (obstacle) diagnostics.push({ code: "not-tested", message: `There is no likelihood-ratio test: ${obstacle}.` });
  if (!hasAnswer && !diagnostics.some(isFailure))
    diagnostics.push({ code: "no-interval", message: "No test has a p-value." });
  return { tests: tests.map(({ diagnostics: _, ...test }) => test), diagnostics };
}
