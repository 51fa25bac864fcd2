/** The commands that ask one thing of a fit: `reports`, `test` and `vcov`. */
import {
  covariance,
  estimatesTable,
  formatNumber,
  formatProbability,
  jointTests,
  reportsBy,
  type TestResult,
  type TextTable,
} from "@thetahat/inference";
import type { Command } from "commander";
import { withFitOptions } from "../fit-flags.ts";
import { type FitFlags, fitNotes, fitQuietly } from "../fitted.ts";
import { readModel, repeated, withModelAndData } from "../inputs.ts";
import { alignedTable } from "../layout.ts";
import { jsonText, printParagraphs, printResult } from "../output.ts";

type Flags = FitFlags & { target?: string[] };

const ofIntervals = ["level", "side", "null"] as const;

export function addReports(program: Command): void {
  const command = withModelAndData(program.command("reports").description("reports for each level of a column"))
    .requiredOption("--by <column>", "the column")
    .option("-t, --target <expression>", "such as 'mean(p)'; may be repeated (default: the model's reports)", repeated);
  withFitOptions(command).action(async (modelPath, dataPath, flags: Flags & { by: string }) => {
    const { by, target, method = "auto" } = flags;
    const result = await fitQuietly(await readModel([modelPath, dataPath], flags), flags, [by, ...(target ?? [])]);
    const reports = reportsBy(result, by, target, { method, null: flags.null });
    const diagnostics = [...fitNotes(result), ...reports.diagnostics];
    printParagraphs({ ...reports, diagnostics }, alignedTable(estimatesTable(reports)));
  });
}

export const testCells = ({ statistic, df, denominatorDf, p }: Omit<TestResult, "diagnostics">): string[] => [
  statistic === null ? "-" : statistic.toFixed(3),
  denominatorDf === undefined ? formatNumber(df) : `${df}, ${Number(denominatorDf.toFixed(2))}`,
  formatProbability(p),
];

const testsTable = (tests: readonly Omit<TestResult, "diagnostics">[]): TextTable => ({
  header: ["test", "statistic", "df", "p", "reference"],
  numeric: [false, true, true, true, false],
  rows: tests.map((test) => [test.test, ...testCells(test), test.p === null ? "" : test.reference]),
});

export function addTest(program: Command): void {
  const command = withModelAndData(program.command("test"))
    .description("joint Wald and likelihood-ratio tests")
    .requiredOption(
      "-H, --hypothesis <equation>",
      "such as 'b = 0' or 'b1 = b2'; repeat it for a joint test",
      repeated,
    );
  withFitOptions(command, ofIntervals).action(async (modelPath, dataPath, flags: Flags & { hypothesis: string[] }) => {
    const result = await fitQuietly(await readModel([modelPath, dataPath], flags), flags, flags.hypothesis);
    const { tests, diagnostics: own } = jointTests(result, flags.hypothesis, { method: flags.method ?? "auto" });
    const diagnostics = [...fitNotes(result), ...own];
    printParagraphs({ hypotheses: flags.hypothesis, tests, diagnostics }, alignedTable(testsTable(tests)));
  });
}

export function addVcov(program: Command): void {
  const command = withModelAndData(program.command("vcov"))
    .description("estimates and their covariance, as the JSON that `delta` reads")
    .option("-t, --target <expression>", "may be repeated (default: every parameter and report)", repeated);
  withFitOptions(command, [...ofIntervals, "method", "df"]).action(async (modelPath, dataPath, flags: Flags) => {
    const result = await fitQuietly(await readModel([modelPath, dataPath], flags), flags, flags.target ?? []);
    const found = covariance(result, flags.target);
    const stored = { ...found, diagnostics: [...fitNotes(result), ...found.diagnostics] };
    printResult(stored, () => jsonText(stored));
  });
}
