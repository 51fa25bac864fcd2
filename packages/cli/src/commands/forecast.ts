import { forecast } from "@thetahat/inference";
import type { Command } from "commander";
import { withFitOptions } from "../fit-flags.ts";
import { type FitFlags, fitNotes, fitQuietly } from "../fitted.ts";
import { readData, readModel, toList, toNumber, withModelAndData } from "../inputs.ts";
import { printDiagnostics, printIntervals, printResult } from "../output.ts";

interface ForecastFlags extends FitFlags {
  target?: string;
  steps?: number;
  at?: string;
  keep?: string[];
  seed?: number;
}

const FIELDS = ["step", "estimate", "se", "lower", "upper"] as const;

export function addForecast(program: Command): void {
  const command = withModelAndData(program.command("forecast"))
    .description("the expected value and prediction interval in future rows, as CSV")
    .option("-t, --target <expression>", "what to forecast (default: the outcome)")
    .option("--steps <count>", "this many rows after the end of each series", toNumber)
    .option("--at <file>", "the next rows (default: the last fitted rows, if they lack their outcomes)")
    .option("--keep <columns>", "further columns to copy to the output", toList)
    .option("--seed <number>", "the same seed gives the same numbers (default: 1)", toNumber);
  withFitOptions(command, ["method", "df", "side", "null", "covariates", "vcov", "cluster"]).action(
    async (modelPath, dataPath, flags: ForecastFlags) => {
      const { target, steps, seed, keep = [] } = flags;
      const input = await readModel([modelPath, dataPath], flags);
      const mentions = [target ?? "", ...keep];
      const data = await readData(flags.at, { ...flags, sheet: undefined }, [input.text, ...mentions]);
      const result = await fitQuietly(input, flags, mentions);
      const found = forecast(result, target, { steps, data, seed });
      const diagnostics = [...fitNotes(result, data), ...found.diagnostics];
      const listed = (cells: ArrayLike<unknown>): unknown[] => Array.from(cells);
      if (flags.json) {
        const columns = Object.fromEntries(Object.entries(found.columns).map(([name, cells]) => [name, listed(cells)]));
        const fields = Object.fromEntries(FIELDS.map((field) => [field, listed(found[field])]));
        return printResult({ ...found, columns, ...fields, diagnostics }, () => "");
      }
      const names = Object.keys(found.columns);
      const titles = FIELDS.map((field) => (names.includes(field) ? `${found.name}.${field}` : field));
      const columns = [...Object.values(found.columns), ...FIELDS.map((field) => found[field])];
      await printIntervals(found.level, [...names, ...titles], columns);
      printDiagnostics(diagnostics);
    },
  );
}
