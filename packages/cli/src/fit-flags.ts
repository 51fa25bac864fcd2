/** The options of a fit, for every command that makes one. Each has the name of the library's option. */
import { type FitOptions, methodNames } from "@thetahat/inference";
import { type Command, InvalidArgumentError, Option } from "commander";
import { toNamedNumbers, toNumber } from "./inputs.ts";
import { progressBar } from "./progress.ts";

const toDf = (text: string): FitOptions["df"] => (text === "residual" ? text : toNumber(text));

function toNulls(text: string, earlier?: FitOptions["null"]): FitOptions["null"] {
  if (text.includes("=") && typeof earlier !== "number") return toNamedNumbers(text, earlier);
  if (earlier === undefined) return toNumber(text);
  throw new InvalidArgumentError("Give one number for every row, or NAME=NUMBER for each");
}

const parsed = <T>(flags: string, description: string, parse: (text: string, earlier: T) => T): Option =>
  new Option(flags, description).argParser(parse);
const chosen = (flags: string, description: string, choices: readonly string[]): Option =>
  new Option(flags, description).choices(choices);

const flags = (): Option[] => [
  chosen("--method <name>", "how intervals are made (default: auto)", methodNames),
  parsed("--level <number>", "the intervals' level (default: 0.95)", toNumber),
  parsed("--df <number|residual>", "limits from Student's t, with these degrees of freedom", toDf),
  ...testFlags(),
  chosen("--vcov <kind>", "the covariance (default: observed)", ["observed", "robust"]),
  new Option("--cluster <column>", "a robust covariance, with the scores summed by this column"),
  chosen("--covariates <kind>", "whether mean(...) and sum(...) count the rows' sampling error (default: fixed)", [
    "fixed",
    "sampled",
  ]),
  parsed("--nodes <count>", "quadrature nodes for each random effect; 1 is the Laplace approximation", toNumber),
  new Option("--reml", "restricted maximum likelihood, for a normal response or random effects"),
  parsed("--start <name=number,...>", "where the search begins", toNamedNumbers),
  parsed("--threads <count>", "at most this many threads (default: one a core)", toNumber),
  parsed("--time-limit <seconds>", "stop after this long", toNumber),
];

/** What `delta` shares with a fit. */
export const testFlags = (): Option[] => [
  chosen("--side <which>", "only a lower or an upper limit, and a one-sided test", ["both", "lower", "upper"]),
  parsed("--null <value|name=value,...>", "p-values against this value, for every row or for those named", toNulls),
];

/** `except` names the options that the command has no use for. */
export const withFitOptions = (command: Command, except: readonly (keyof FitOptions)[] = []): Command =>
  flags()
    .filter((option) => !except.some((name) => name === option.attributeName()))
    .reduce((built, option) => built.addOption(option), command);

export function fitOptions(given: object): FitOptions {
  const names = flags().map((option) => option.attributeName());
  const own = Object.entries(given).filter(([name]) => names.includes(name));
  return { ...Object.fromEntries(own), onProgress: progressBar };
}
