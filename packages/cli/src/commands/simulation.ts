/** The commands that fit a model and then draw from it, or summarise its posterior. */
import {
  type CoverageOptions,
  coverage,
  coverageTable,
  type DrawOptions,
  draws,
  type FitOptions,
  type FitResult,
  formatNumber,
  formatProbability,
  posteriorMean,
  probability,
  residuals,
  type Simulated,
  simulate,
} from "@thetahat/inference";
import type { Command } from "commander";
import { withFitOptions } from "../fit-flags.ts";
import { type FitFlags, quietModel } from "../fitted.ts";
import { readData, readModel, repeated, toList, toNamedNumbers, toNumber, withModelAndData } from "../inputs.ts";
import { alignedTable, wrapped } from "../layout.ts";
import { jsonText, print, printCsv, printDiagnostics, printParagraphs } from "../output.ts";

type Flags = FitFlags & Omit<CoverageOptions & DrawOptions, "targets"> & { target?: string[]; probability?: string[] };

type Action = (result: FitResult, flags: Flags) => void | Promise<void>;

const ofIntervals = ["method", "level", "df", "side", "null", "covariates"] as const;

const withSeed = (command: Command): Command =>
  command.option("--seed <number>", "the same seed gives the same numbers (default: 1)", toNumber);
const withTruth = (command: Command): Command =>
  withSeed(command).option("--at <name=number,...>", "draw at these values in place of the estimates", toNamedNumbers);
const withTargets = (command: Command): Command =>
  command.option("--target <expression>", "a quantity; may be repeated (default: each parameter and report)", repeated);

/** A command that acts on a fit. `unused` are the fit's options that make no difference to it. */
function afterFit(command: Command, unused: readonly (keyof FitOptions)[], act: Action): Command {
  return withFitOptions(withModelAndData(command), unused).action(async (modelPath, dataPath, flags: Flags) => {
    const input = await readModel([modelPath, dataPath], flags);
    const mentions = [input.text, flags.cluster, ...(flags.target ?? []), ...(flags.probability ?? [])];
    const model = quietModel(input, flags);
    await act(model.fit(await readData(input.dataPath, flags, mentions)), flags);
  });
}

/** The fit's findings about its maximum and its data. Those about its own intervals do not concern these commands. */
const findings = ({ diagnostics }: FitResult): FitResult["diagnostics"] =>
  diagnostics.filter(({ code }) => code !== "no-interval");

/** The columns go to standard output as CSV or JSON, and the fit's findings to standard error. */
async function printColumns(columns: Simulated, result: FitResult, json?: boolean): Promise<void> {
  const entries = Object.entries(columns);
  if (json) print(jsonText(Object.fromEntries(entries.map(([name, cells]) => [name, [...cells]]))));
  else await printCsv(Object.keys(columns), Object.values(columns));
  printDiagnostics(findings(result));
}

const printSimulated: Action = (result, { seed, at, json }) =>
  printColumns(simulate(result, { seed, at }), result, json);
const printResiduals: Action = (result, { seed, json }) => printColumns(residuals(result, { seed }), result, json);
const printDraws: Action = (result, { count, seed, target, json }) =>
  printColumns(draws(result, { count, seed, targets: target }), result, json);

function printCoverage(result: FitResult, { samples, seed, at, methods, target }: Flags): void {
  const study = coverage(result, { samples, seed, at, methods, targets: target });
  const key = `Each share is in per cent, from ${study.samples} samples, of intervals that should cover ${formatNumber(100 * study.level)}. "below" and "above" are those that miss the truth on that side, and "width" is the median.`;
  printParagraphs(study, alignedTable(coverageTable(study)), wrapped(key));
}

function printPosterior(result: FitResult, flags: Flags): void {
  const names = flags.target ?? (flags.probability ? [] : result.estimates.map(({ name }) => name));
  const means = names.map((name) => posteriorMean(result, name));
  const probabilities = (flags.probability ?? []).map((event) => probability(result, event));
  const diagnostics = [...findings(result), ...[...means, ...probabilities].flatMap((row) => row.diagnostics)];
  const table = (header: string[], rows: string[][]): string | false =>
    rows.length > 0 && alignedTable({ header, rows, numeric: header.map((_, j) => j > 0) });
  const meanRows = means.map(({ name, mean, sd }) => [name, formatNumber(mean, sd), formatNumber(sd, sd)]);
  const eventRows = probabilities.map((row) => [row.event, formatProbability(row.probability)]);
  const summary = { logEvidence: result.logEvidence, means, probabilities, diagnostics };
  printParagraphs(summary, table(["", "mean", "sd"], meanRows), table(["", "probability"], eventRows));
}

export function addSimulation(program: Command): void {
  const command = (name: string, description: string): Command => program.command(name).description(description);
  const ofDraws = [...ofIntervals, "vcov", "cluster"] as const;

  const study = command(
    "coverage",
    "measure how often each method's intervals hold the truth, for this model and data",
  );
  withTargets(withTruth(afterFit(study, ["method", "null", "covariates"], printCoverage)))
    .option("--samples <count>", "how many data sets to draw and fit (default: 1000)", toNumber)
    .option("--methods <name,...>", "the methods to compare (default: delta,auto,profile,rstar)", toList);

  const simulation = command("simulate", "draw a new data set from the fitted model, as CSV");
  withTruth(afterFit(simulation, ofDraws, printSimulated));

  const check = command(
    "residuals",
    "each row's quantile residual, or a Cox fit's martingale and deviance ones, as CSV",
  );
  withSeed(afterFit(check, ofDraws, printResiduals));

  const sample = command("draws", "draws of the parameters and reports from the Laplace approximation, as CSV");
  withTargets(withSeed(afterFit(sample, ofIntervals, printDraws))).option(
    "--count <count>",
    "how many draws (default: 1000)",
    toNumber,
  );

  const posterior = withTargets(
    afterFit(command("posterior", "posterior means and probabilities"), ofDraws, printPosterior),
  );
  posterior.option("--probability <event>", "a comparison such as 'b > 0'; may be repeated", repeated);
}
