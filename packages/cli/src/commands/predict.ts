import {
  type Axis,
  type FitResult,
  type Grid,
  type MethodName,
  type Prediction,
  predict,
  splitList,
  type Table,
  unquoted,
} from "@thetahat/inference";
import { type Command, InvalidArgumentError } from "commander";
import { withFitOptions } from "../fit-flags.ts";
import { type FitFlags, fitNotes, fitQuietly } from "../fitted.ts";
import { readData, readModel, repeated, toList, toNumber, withModelAndData } from "../inputs.ts";
import { printDiagnostics, printIntervals, printResult } from "../output.ts";
import { fitOption, readSavedFit } from "../saved-fit.ts";

interface PredictFlags extends FitFlags {
  target?: string[];
  fit?: string;
  at?: string;
  grid?: Grid;
  keep?: string[];
  conditional?: boolean;
}

const STEPS = /^([^:,"'`]*)\.\.([^:,]*)(?::(.*))?$/;

/** NAME, NAME=a,b,c or NAME=from..to:points, where any part of the last may be left out. */
function toGrid(text: string, earlier: Grid = {}): Grid {
  const [column, ...rest] = splitList(text, "=");
  const name = unquoted(column);
  if (!name) throw new InvalidArgumentError("Write NAME, NAME=a,b,c or NAME=from..to:points");
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError("That column has a grid already");
  const values = rest.join("=");
  const steps = STEPS.exec(values)
    ?.slice(1)
    .map((part) => (part ? toNumber(part) : undefined));
  const axis: Axis = !rest.length ? true : steps ? { from: steps[0], to: steps[1], points: steps[2] } : toList(values);
  return { ...earlier, [name]: axis };
}

const FIELDS = ["estimate", "se", "lower", "upper", "method"] as const;

function printPredictions(predictions: readonly Prediction[], inputs: readonly string[]): Promise<void> {
  const isPlain = predictions.length === 1 && FIELDS.every((field) => !inputs.includes(field));
  const titles = predictions.flatMap(({ name }) => FIELDS.map((field) => (isPlain ? field : `${name}.${field}`)));
  const columns = [
    ...inputs.map((name) => predictions[0].column(name)),
    ...predictions.flatMap((prediction) => FIELDS.map((field) => prediction[field])),
  ];
  return printIntervals(predictions[0].level, [...inputs, ...titles], columns);
}

/** A saved fit's own method is the default for its predictions. */
async function fitAndNewRows(
  paths: readonly (string | undefined)[],
  flags: PredictFlags,
  mentions: readonly string[],
): Promise<{ result: FitResult; data?: Table; method?: MethodName }> {
  const newRows = (text: string): Promise<Table | undefined> =>
    readData(flags.at, { ...flags, sheet: undefined }, [text, ...mentions]);
  if (flags.fit !== undefined) {
    const result = await readSavedFit(flags.fit, paths, flags, mentions);
    return { result, data: await newRows(result.roles.columns.join("\n")), method: flags.method };
  }
  const input = await readModel(paths, flags);
  const data = await newRows(input.text);
  return { result: await fitQuietly(input, flags, mentions), data, method: flags.method ?? "auto" };
}

export function addPredict(program: Command): void {
  const command = withModelAndData(program.command("predict"))
    .description("an expression with its interval in each row, as CSV")
    .option(
      "-t, --target <expression>",
      "what to predict; may be repeated (default: the response's mean, or a Cox fit's survival)",
      repeated,
    )
    .addOption(fitOption())
    .option("--at <file>", "new rows to predict at (default: the fitted data)")
    .option(
      "--grid <column=values>",
      "x=1,2,5 or x=0..10:21, or x alone for its levels or range; may be repeated",
      toGrid,
    )
    .option("--conditional", "the response given the fitted rows that are correlated with it: kriging, or a forecast")
    .option("--keep <columns>", "further columns to copy to the output", toList);
  withFitOptions(command, ["null", "covariates"]).action(async (modelPath, dataPath, flags: PredictFlags) => {
    const { target: targets = [], grid, keep = [], conditional, level, df, side } = flags;
    const mentions = [...targets, ...Object.keys(grid ?? {}), ...keep];
    const { result, data, method } = await fitAndNewRows([modelPath, dataPath], flags, mentions);
    const predictions = (flags.target ?? [undefined]).map((target) =>
      predict(result, target, { data, grid, method, conditional, level, df, side }),
    );
    const inputs = [...new Set([...keep, ...predictions.flatMap((prediction) => prediction.inputs)])];
    const diagnostics = [...fitNotes(result, data), ...predictions.flatMap((prediction) => prediction.diagnostics)];
    if (flags.json) {
      const kept = Object.fromEntries(keep.map((name) => [name, [...predictions[0].column(name)]]));
      return printResult({ ...(keep.length > 0 && { kept }), predictions, diagnostics }, () => "");
    }
    await printPredictions(predictions, inputs);
    printDiagnostics(diagnostics);
  });
}
