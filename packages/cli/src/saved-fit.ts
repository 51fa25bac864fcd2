/** `fit --save` and `predict --fit`. */
import { statSync } from "node:fs";
import { type FitResult, load, refuseUsage } from "@thetahat/inference";
import { Option } from "commander";
import { checkFolder, readBytes, toText } from "./files.ts";
import type { FitFlags } from "./fitted.ts";
import { readData } from "./inputs.ts";
import { progressBar } from "./progress.ts";

export const saveOption = (): Option =>
  new Option("--save <file.json>", "save the fit, without its rows, for `predict --fit`").conflicts("by");

export const fitOption = (): Option =>
  new Option("--fit <file.json>", "a saved fit, in place of the model and its data").conflicts([
    "expression",
    "set",
    "start",
    "vcov",
    "cluster",
    "nodes",
    "reml",
    "keepSummaryRows",
  ]);

/** Refuses, before any work is done, a place that cannot be written or that holds one of the inputs. */
export function checkSavePath(path: string, inputs: readonly (string | undefined)[]): void {
  checkFolder(path);
  const [own, ...others] = [path, ...inputs].map((each) =>
    each ? statSync(each, { throwIfNoEntry: false, bigint: true }) : undefined,
  );
  if (own && others.some((other) => other?.ino === own.ino && other.dev === own.dev))
    refuseUsage(`--save would replace "${path}", which the fit reads`, "give it another name");
}

/** `paths` may hold the file of the fitted rows. */
export async function readSavedFit(
  path: string,
  [dataPath, other]: readonly (string | undefined)[],
  flags: FitFlags,
  mentions: readonly string[],
): Promise<FitResult> {
  if (other !== undefined)
    refuseUsage(`--fit takes the place of the model file, so "${dataPath}" and "${other}" are one file too many`);
  const text = toText(await readBytes(path, "saved fit"));
  const data = await readData(dataPath, flags, [text, ...mentions]);
  const { threads, timeLimit } = flags;
  return load(text, { data, threads, timeLimit, onProgress: progressBar });
}
