import {
  type CredalOptions,
  type CredalResult,
  type CredalSection,
  cdfSection,
  credal,
  credalContents,
  plainJson,
  refuseUsage,
  unitsSection,
} from "@thetahat/inference";
import { type Command, InvalidArgumentError } from "commander";
import { type DatabaseFlags, databaseOf, usingSql, withDatabase } from "../database.ts";
import { type InputFlags, readData, readModel, toList, toNumber, withModelAndData } from "../inputs.ts";
import { alignedTable, diagnosticLines, paragraphs, wrapped } from "../layout.ts";
import { printResult } from "../output.ts";
import { type PresentationFlags, present, withPresentation } from "../presentation.ts";
import { progressBar } from "../progress.ts";

interface CredalFlags extends InputFlags, DatabaseFlags, PresentationFlags, Omit<CredalOptions, "set"> {
  units?: boolean;
  cdf?: number[];
}

function toWidth(text: string): CredalOptions["width"] {
  if (text === "elbow" || text === "cv") return text;
  if (/^[a-z]/i.test(text)) throw new InvalidArgumentError("Give a number for each varied parameter, or elbow, or cv");
  const widths = toList(text).map(toNumber);
  return widths.length === 1 ? widths[0] : widths;
}

const sectionText = ({ title, table }: CredalSection): string =>
  paragraphs(title && wrapped(title), alignedTable(table));

function credalText(result: CredalResult, more: readonly CredalSection[]): string {
  const { sections, lines } = credalContents(result);
  return paragraphs(
    ...[...sections, ...more].map(sectionText),
    lines.map(wrapped).join("\n"),
    diagnosticLines(result.diagnostics),
  );
}

export function addCredal(program: Command): void {
  const command = program
    .command("credal")
    .description("let a parameter differ between units within an interval, and estimate the interval");
  withPresentation(withDatabase(withModelAndData(command)), "credal")
    .requiredOption("--vary <name,...>", "the parameters of which each unit has its own value", toList)
    .option("--by <column>", "the column whose levels are the units (default: each row is one)")
    .option(
      "--width <w,...|elbow|cv>",
      "each interval's greatest width, or a rule for it (default: print the path)",
      toWidth,
    )
    .option("--penalty <number|cv>", "maximise the log-likelihood less this times the width", (text) =>
      text === "cv" ? text : toNumber(text),
    )
    .option("--compare", "also fit normal random effects by the same column")
    .option("--units", "list each unit's value, and whether it sits at an end")
    .option("--cdf <y,...>", "the lower and the upper cdf of the response at these values", (text) =>
      toList(text).map(toNumber),
    )
    .option("--level <number>", "the level of the confidence limits (default: 0.95)", toNumber)
    .option("--threads <count>", "at most this many threads (default: one a core)", toNumber)
    .option("--time-limit <seconds>", "stop after this long", toNumber)
    .action(async (modelPath, dataPath, flags: CredalFlags) => {
      const input = await readModel([modelPath, dataPath], flags);
      const database = databaseOf(flags, input.dataPath);
      const reading = { ...input.options, by: flags.by, threads: flags.threads, onProgress: progressBar };
      const data = database
        ? await usingSql(({ fetchTable }, signal) => fetchTable(input.text, database, { ...reading, signal }))
        : await readData(input.dataPath, flags, [input.text, flags.by]);
      if (!data) refuseUsage("a credal fit needs data, whose rows or groups are its units");
      const { vary, by, width, penalty, compare, level, threads, timeLimit } = flags;
      if (width === undefined && penalty === undefined && (flags.units || flags.cdf))
        refuseUsage(`--${flags.units ? "units" : "cdf"} needs --width or --penalty`);
      const options = { vary, by, width, penalty, compare, level, threads, timeLimit, onProgress: progressBar };
      const result = credal(input.text, data, { ...input.options, ...options });
      const cdf = flags.cdf && result.logLik !== null ? result.cdf(flags.cdf) : undefined;
      const extras = { ...(flags.units && { units: result.units }), ...(cdf && { cdf }) };
      const json = () => ({ ...(result.toJSON() as object), ...(plainJson(extras) as object) });
      const unitSections = flags.units && result.units.length ? [unitsSection(result)] : [];
      const asText = (): string => credalText(result, cdf ? [cdfSection(cdf), ...unitSections] : unitSections);
      const printPlain = (): void => printResult({ diagnostics: result.diagnostics, toJSON: json }, asText);
      await present(result, flags, printPlain, input.dataPath);
    });
}
