/** The arguments and options that name a model and its data, for every command that takes them. */

import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type ReadOptions, readTable, roomForContent } from "@thetahat/data";
import type { FitOptions, Table } from "@thetahat/inference";
import { explainedByColumns, refuseUsage, splitLabels, splitList } from "@thetahat/inference";
import { parse } from "@thetahat/parser";
import { type Command, InvalidArgumentError, Option } from "commander";
import { peek, readBytes, readInto, toText } from "./files.ts";
import { setModelFile } from "./output.ts";
import { progressBar } from "./progress.ts";

export interface InputFlags extends Pick<ReadOptions, "sheet" | "delimiter" | "decimal" | "missing" | "threads"> {
  expression?: string;
  set?: Record<string, number>;
  keepSummaryRows?: boolean;
  json?: boolean;
}

export interface ModelInput {
  text: string;
  /** What the library needs beside the text. */
  options: Pick<FitOptions, "files" | "set" | "keepSummaryRows">;
  dataPath?: string;
}

export function toNumber(text: string): number {
  if (!text.trim() || Number.isNaN(Number(text))) throw new InvalidArgumentError("It must be a number");
  return Number(text);
}

export const toList = (text: string, earlier: string[] = []): string[] => earlier.concat(splitLabels(text));

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** A name may hold a comma or an equals sign even outside brackets, so a pair ends only after its number. */
export function toNamedNumbers(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const pairs: [string, number][] = [];
  let unfinished: string[] = [];
  for (const item of splitList(text)) {
    const sides = splitList([...unfinished, item].join(","), "=");
    unfinished = sides.length > 1 ? [] : sides;
    if (sides.length > 1) pairs.push([sides.slice(0, -1).join("=").trim(), toNumber(sides[sides.length - 1])]);
  }
  if (unfinished.length || pairs.some(([name]) => !name)) throw new InvalidArgumentError("Write NAME=NUMBER");
  return { ...earlier, ...Object.fromEntries(pairs) };
}

export const withModel = (command: Command): Command =>
  command
    .argument("[model]", "a model file, or - for standard input")
    .option("-e, --expression <text>", "the model's text, in place of its file");

export const withDataOptions = (command: Command): Command =>
  command
    .option("--set <name=number,...>", "give a constant, or hold a parameter fixed", toNamedNumbers)
    .option("--sheet <name>", "the sheet of an xlsx file, by name or position")
    .option("--delimiter <character>", "what parts the cells: one character, tab or space")
    .addOption(new Option("--decimal <mark>", "the decimal mark").choices([".", ","]))
    .option("--missing <marks>", "further marks for a missing cell, such as -999", toList)
    .option("--keep-summary-rows", "fit a row that holds the sum or the mean of others")
    .option("--json", "print JSON");

export const withModelAndData = (command: Command): Command =>
  withDataOptions(
    withModel(command).argument("[data]", "a CSV, TSV, JSON, xlsx, Parquet or Arrow file, or - for standard input"),
  );

/** A file that a model brings in with `use` is found from the folder of the file that names it. */
export const filesBeside =
  (modelPath?: string): FitOptions["files"] =>
  (path, from = modelPath) => {
    const file = resolve(dirname(from ?? "."), path);
    // A link may lead to a file of another kind.
    const isModel = existsSync(file) && statSync(file).isFile() && /\.model$/i.test(realpathSync(file));
    return isModel ? { file, source: toText(readFileSync(file)) } : undefined;
  };

/** With -e, the first of the paths is the data's. */
export async function readModelText(
  paths: readonly (string | undefined)[],
  { expression, set, keepSummaryRows }: InputFlags,
): Promise<ModelInput> {
  const [first, second] = paths;
  if (expression !== undefined) {
    if (second !== undefined)
      refuseUsage(`-e takes the place of the model file, so "${first}" and "${second}" are one file too many`);
    return { text: expression, options: { files: filesBeside(), set, keepSummaryRows }, dataPath: first };
  }
  if (first === undefined) refuseUsage("no model is given", "name a model file, or give its text with -e");
  if (/\.(csv|tsv|xlsx|parquet|feather|arrow|gz)$/i.test(first))
    refuseUsage(
      `"${first}" is a data file, but stands where the model belongs`,
      "the model comes first, or give its text with -e",
    );
  const hint = /[~=(^*]/.test(first) ? "to give the text itself, put -e before it" : undefined;
  const text = toText(await readBytes(first, "model", hint));
  setModelFile(first === "-" ? undefined : first);
  return { text, options: { files: filesBeside(first), set, keepSummaryRows }, dataPath: second };
}

/** The same, with a syntax error refused at once. The data is read only then, in case a column's name is the cause. */
export async function readModel(paths: readonly (string | undefined)[], flags: InputFlags): Promise<ModelInput> {
  const input = await readModelText(paths, flags);
  try {
    if (input.dataPath !== undefined) parse(input.text);
    return input;
  } catch (error) {
    const table = await readData(input.dataPath, flags, [input.text]).catch(() => undefined);
    throw explainedByColumns(error, table?.names ?? []);
  }
}

/** `mentions` is all the text that may name a column. No work is spent on the others. */
export async function readData(
  path: string | undefined,
  flags: InputFlags,
  mentions: readonly (string | undefined)[],
): Promise<Table | undefined> {
  if (path === undefined) return undefined;
  const text = mentions.join("\n").normalize();
  const { sheet, delimiter, decimal, missing, threads } = flags;
  // A pattern such as "x*" names columns too, and a file that is brought in with `use` may name any.
  const patterns = text.split(/["']/).flatMap((quoted) => (quoted.includes("*") ? [quoted.split("*")] : []));
  const mayBeNamed = (name: string): boolean =>
    text.includes(name) || patterns.some((parts) => parts.every((part) => name.includes(part)));
  const wanted = /\buse\b/.test(text) ? undefined : mayBeNamed;
  const onProgress = (share: number): void => progressBar?.({ stage: "reading the data", share });
  const fileName = path === "-" ? undefined : path;
  const options = { fileName, sheet, delimiter, decimal, missing, threads, wanted, onProgress };
  const room = path === "-" ? undefined : roomForContent(...peek(path), options);
  return readTable(await (room ? readInto(room, path, "data") : readBytes(path, "data")), options);
}
