/** The fit behind a command that asks something further of it. */
import {
  type CompiledModel,
  compile,
  type Diagnostic,
  type FitOptions,
  type FitResult,
  type Table,
} from "@thetahat/inference";
import { fitOptions } from "./fit-flags.ts";
import { type InputFlags, type ModelInput, readData } from "./inputs.ts";
import { setModelFile } from "./output.ts";

export type FitFlags = InputFlags & FitOptions;

/** The fit's own rows are not printed, so no time goes on their intervals. */
export const quietModel = ({ text, options }: ModelInput, flags: FitFlags): CompiledModel =>
  compile(text, { ...options, ...fitOptions(flags), method: "delta", null: undefined });

/** `mentions` is the text, beside the model's, that may name a column. */
export async function fitQuietly(input: ModelInput, flags: FitFlags, mentions: readonly string[]): Promise<FitResult> {
  const model = quietModel(input, flags);
  const result = model.fit(await readData(input.dataPath, flags, [input.text, flags.cluster, ...mentions]));
  // A later error points into a target, and not into the model's file.
  setModelFile(undefined);
  return result;
}

/** What the fit found that bears on every later answer, and what the reader of any new rows assumed. */
export const fitNotes = ({ diagnostics }: FitResult, newRows?: Table): Diagnostic[] => [
  ...diagnostics.filter(({ code }) => ["data-note", "rows-dropped", "multiple-maxima"].includes(code)),
  ...(newRows?.notes ?? []).map(
    (message): Diagnostic => ({ code: "data-note", message: `In the new rows: ${message}` }),
  ),
];
