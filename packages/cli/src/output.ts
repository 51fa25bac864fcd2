import { once } from "node:events";
import { writeCsv } from "@thetahat/data";
import { type Diagnostic, isFailure } from "@thetahat/inference";
import { type InputError, renderError } from "@thetahat/parser";
import { diagnosticLines, paragraphs } from "./layout.ts";
import { clearProgress } from "./progress.ts";

// Read from the raw arguments, since an error in parsing them must come out as JSON too.
const wantsJson = process.argv.includes("--json");
let modelFile: string | undefined;

/** The file that the places in later errors refer to. */
export function setModelFile(path: string | undefined): void {
  modelFile = path;
}

export function print(text: string): void {
  clearProgress();
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

/** JSON.stringify escapes the C0 controls, but not the others that a terminal may act on. */
export const jsonText = (value: unknown): string =>
  JSON.stringify(value, undefined, 2).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** Prints a result as JSON or as text, and sets the exit code from its diagnostics. */
export function printResult(result: object, asText: () => string): void {
  print(wantsJson ? jsonText(result) : asText());
  if ((result as { diagnostics?: Diagnostic[] }).diagnostics?.some(isFailure)) process.exitCode = 1;
}

/** The same, for a result whose text is some paragraphs and then its diagnostics. */
export function printParagraphs<R extends { diagnostics: readonly Diagnostic[] }>(
  result: R,
  ...parts: (string | false)[]
): void {
  printResult(result, () => paragraphs(...parts, diagnosticLines(result.diagnostics)));
}

/** For a result that has standard output to itself. */
export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  if (diagnostics.length) process.stderr.write(`${diagnosticLines(diagnostics)}\n`);
  if (diagnostics.some(isFailure)) process.exitCode = 1;
}

export async function printCsv(...table: Parameters<typeof writeCsv>): Promise<void> {
  clearProgress();
  for (const chunk of writeCsv(...table)) if (!process.stdout.write(chunk)) await once(process.stdout, "drain");
}

/** Rows with intervals, and last their level, since a file is read long after the options that made it are forgotten. */
export function printIntervals(level: number, ...[header, columns]: Parameters<typeof writeCsv>): Promise<void> {
  const title = header.includes("level") ? "interval.level" : "level";
  return printCsv([...header, title], [...columns, new Float64Array(columns[0].length).fill(level)]);
}

export function printRefusal(errors: readonly InputError[]): void {
  clearProgress();
  if (wantsJson) print(jsonText({ error: errors[0], ...(errors.length > 1 && { errors }) }));
  else process.stderr.write(`${errors.map((error) => renderError(error, modelFile)).join("\n")}\n`);
  process.exitCode = 2;
}
