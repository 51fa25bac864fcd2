import { type Axis, type Grid, type Prediction, predict, splitList } from "@thetahat/inference";
import { type Command, InvalidArgumentError } from "commander";
import { withFitOptions } from "../fit-flags.ts";
import { type FitFlags, fitNotes, fitQuietly } from "../fitted.ts";
import { readData, readModel, repeated, toList, toNumber, unquoted, withModelAndData } from "../inputs.ts";
import { printCsv, printDiagnostics, printResult } from "../output.ts";

interface PredictFlags extends FitFlags {
  target?: string[];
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
  return printCsv([...inputs, ...titles], columns);
}

export function addPredict(program: Command): void {
  const command = withModelAndData(program.command("predict"))
    .description("an expression with its interval in each row, as CSV")
    .option(
      "-t, --target <expression>",
      "what to predict; may be repeated (default: the response's mean, or a Cox fit's survival)",
      repeated,
    )
    .option("--at <file>", "new rows to predict at (default: the fitted data)")
    .option(
      "--grid <column=values>",
      "x=1,2,5 or x=0..10:21, or x alone for its levels or range; may be repeated",
      toGrid,
    )
    .option("--conditional", "the response given the fitted rows that are correlated with it: kriging, or a forecast")
    .option("--keep <columns>", "further columns to copy to the output", toList);
  withFitOptions(command, ["null", "covariates"]).action(async (modelPath, dataPath, flags: PredictFlags) => {
    const { target: targets = [], grid, keep = [], method = "auto", conditional } = flags;
    const input = await readModel([modelPath, dataPath], flags);
    const mentions = [...targets, ...Object.keys(grid ?? {}), ...keep];
    const data = await readData(flags.at, { ...flags, sheet: undefined }, [input.text, ...mentions]);
    const result = await fitQuietly(input, flags, mentions);
    const predictions = (flags.target ?? [undefined]).map((target) =>
      predict(result, target, { data, grid, method, conditional }),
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
