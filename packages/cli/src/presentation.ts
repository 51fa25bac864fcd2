/** `--format`, `--plot` and `--report`, for any command whose result has a table of estimates. */

import { basename } from "node:path";
import { type FitResult, save } from "@thetahat/inference";
import { InputError } from "@thetahat/parser";
import type { PlotKind, Result, Source, XScale } from "@thetahat/plot";
import { type Command, InvalidArgumentError, Option } from "commander";
import { checkFolder, writeFile } from "./files.ts";
import { printDiagnostics, printResult } from "./output.ts";

interface WantedPlot {
  kind?: string;
  of: string;
  path: string;
}

export interface PresentationFlags {
  /** Only `fit` has it. */
  save?: string;
  format?: "csv" | "markdown";
  plot?: WantedPlot[];
  xScale?: XScale;
  report?: string;
  json?: boolean;
}

function toPlots(text: string, earlier: WantedPlot[] = []): WantedPlot[] {
  const [, kind, of = "", path = text] = /^([a-z]{2,})(?::(.*))?=(.*)$/is.exec(text) ?? [];
  // The extension also keeps a slip from writing over the model or the data.
  if (!/\.svg$/i.test(path)) throw new InvalidArgumentError("Write FILE.svg, KIND=FILE.svg or KIND:NAME,NAME=FILE.svg");
  if (earlier.some((other) => other.path === path)) throw new InvalidArgumentError("Each plot needs a file of its own");
  return [...earlier, { kind, of, path }];
}

function toPage(path: string): string {
  if (!/\.html?$/i.test(path)) throw new InvalidArgumentError("The file's name must end in .html");
  return path;
}

const kindsHelp: Record<Source, string> = {
  fit: "intervals (default), curve (default for cox), profile, contours or qq",
  credal: "path (default), units, band, membership or intervals",
  delta: "intervals",
};

/** Adds the flags, and refuses a wrong one before any time is spent on the fit. */
export const withPresentation = (command: Command, source: Source): Command =>
  command
    .addOption(
      new Option("--format <name>", "print only the table, in this format")
        .choices(["csv", "markdown"])
        .conflicts(["json", "effects", "units", "cdf"]),
    )
    .option("--plot <[kind[:names]=]file.svg>", `write a plot: ${kindsHelp[source]}; may be repeated`, toPlots)
    .addOption(
      new Option("--x-scale <scale>", "the x axis of a curve or a band (default: chosen from the data)")
        .choices(["auto", "log", "linear"])
        .hideHelp(source === "delta"),
    )
    .option(
      "--report <file.html>",
      "write one page with the model, the table and the plots, those of --plot first",
      toPage,
    )
    .hook("preAction", async () => {
      const { plot = [], report } = command.opts<PresentationFlags>();
      if (report) checkFolder(report);
      for (const { kind, path } of plot) {
        checkFolder(path);
        if (kind) (await import("@thetahat/plot")).checkKind(source, kind);
      }
    });

/** Writes every file that can be made, and then refuses the first that cannot. */
async function writeFiles(
  result: Result,
  { plot: wanted = [], report: page, save: savePath, xScale }: PresentationFlags,
  dataPath?: string,
): Promise<void> {
  if (savePath !== undefined) writeFile(savePath, `${save(result as FitResult)}\n`);
  if (!wanted.length && !page) return;
  const { plot, report } = await import("@thetahat/plot");
  const dataName = dataPath && dataPath !== "-" ? basename(dataPath) : undefined;
  const plots = wanted.map(({ kind, of }) => ({ kind: kind as PlotKind | undefined, of }));
  if (page) writeFile(page, await report(result, { dataName, plots, xScale }));
  const refusals: InputError[] = [];
  for (const { kind, of, path } of wanted) {
    try {
      writeFile(path, `${await plot(result, kind as PlotKind, { of, xScale })}\n`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // The place of an error here is in a name given to --plot, and not in the model's file.
      const reason = `"${path}" is not written: ${error.refusal.reason}`;
      refusals.push(new InputError({ ...error.refusal, place: undefined, reason }));
    }
  }
  if (refusals.length) throw refusals[0];
}

/** Prints a result as the flags ask, and writes its plots and its report. `printPlain` prints it as text or JSON. */
export async function present(
  result: Result,
  flags: PresentationFlags,
  printPlain: () => void,
  dataPath?: string,
): Promise<void> {
  // JSON is one document, a result or an error. A table comes first, so that a refused plot does not cost the fit.
  if (flags.json) await writeFiles(result, flags, dataPath);
  if (flags.format) {
    const { toCsv, toMarkdown } = await import("@thetahat/plot");
    printResult(result, () => (flags.format === "csv" ? toCsv : toMarkdown)(result));
    printDiagnostics(result.diagnostics);
  } else printPlain();
  if (!flags.json) await writeFiles(result, flags, dataPath);
}
