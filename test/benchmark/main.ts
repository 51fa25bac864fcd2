/** `npm run benchmark -- [--alone] [NAME...]`: thetahat beside its peers. docs/performance.md has the method. */
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { type Comparison, commands, comparisons } from "./comparisons.ts";
import { bestTime } from "./costs/timing.ts";
import { fileOf } from "./files.ts";

interface Timing {
  seconds: number;
  logLik: number;
  /** In a fresh process. */
  first?: number;
}
type Run = (program: string, ...words: string[]) => Timing;

const HERE = "test/benchmark";
/** Programs stop at different tolerances, and some approximate the same integral differently. */
const SAME_MAXIMUM = 0.05;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { alone: { type: "boolean" } } });
const unknown = positionals.find((name) => !(name in comparisons));
if (unknown) throw new Error(`${unknown} is not among ${Object.keys(comparisons).join(", ")}`);

const output = (program: string, words: string[]): string =>
  execFileSync(program, words, { encoding: "utf8", maxBuffer: Infinity, stdio: ["ignore", "pipe", "inherit"] });

/** For a program that times itself, and prints that on its last line. */
const selfTimed: Run = (program, ...words) => JSON.parse(output(program, words).trim().split("\n").at(-1) ?? "");

const wholeCommand: Run = (program, ...words) => {
  let printed = "";
  const seconds = bestTime(() => {
    printed = output(program, words);
  }, 3);
  return { seconds, logLik: Number(/"logLik": *([^,\s]+)/.exec(printed)?.[1]) };
};

function timePeers(run: Run, script: string, peers: Pick<Comparison, "python" | "r">, ...job: string[]) {
  if (values.alone) return [];
  return [
    ...(peers.python ?? []).map((peer) => ({ peer, ...run("python", `${HERE}/peers/${script}.py`, peer, ...job) })),
    ...(peers.r ?? []).map((peer) => ({ peer, ...run("Rscript", `${HERE}/peers/${script}.R`, peer, ...job) })),
  ].sort((a, b) => a.seconds - b.seconds);
}

const figure = (x: number): string => String(Number(x.toPrecision(x < 100 ? 2 : 3)));
const shown = (seconds: number): string => (seconds < 1 ? `${figure(1000 * seconds)} ms` : `${figure(seconds)} s`);
const printRow = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
const geometricMean = (xs: number[]): number => Math.exp(xs.reduce((sum, x) => sum + Math.log(x), 0) / xs.length);

/** Prints a row, and gives how many times faster the first and the later fits are than the fastest peer. */
function compare(name: string, about: string, ours: Timing, peers: ReturnType<typeof timePeers>, approximate = false) {
  const other = peers.find(({ logLik }) => !(approximate || Math.abs(logLik - ours.logLik) < SAME_MAXIMUM));
  if (other) throw new Error(`${name}: the log-likelihood is ${ours.logLik}, and ${other.peer}'s ${other.logLik}`);
  const times = ours.first ? [ours.first, ours.seconds] : [ours.seconds];
  const [best] = peers;
  const ratios = best ? times.map((seconds) => best.seconds / seconds) : [];
  const pair = ([first = "", warm = ""]: string[]): string[] => [first, warm];
  const peer = best ? `${best.peer}, ${shown(best.seconds)}` : "";
  printRow(`\`${name}\``, about, ...pair(times.map(shown)), peer, ...pair(ratios.map(figure)));
  return ratios;
}

const header = ["Workload", "Model, rows × covariates", "First", "Warm", "Fastest peer", "First, ×", "Warm, ×"];
printRow(...header);
printRow(...header.map(() => "---"));
const ratios = (positionals.length ? positionals : Object.keys(comparisons)).map((name) => {
  const { about, make, refits, approximate, ...peers } = comparisons[name];
  const workload = make();
  const [file, { text, options }] = [fileOf(name, workload), workload];
  const ours = selfTimed(process.execPath, `${HERE}/ours.js`, file, JSON.stringify({ text, options, refits }));
  const theirs = timePeers(selfTimed, "peers", peers, file, name, String(refits ?? 1));
  const inMemory = compare(name, about, ours, theirs, approximate);
  if (name in commands) {
    const flags = Object.entries(options ?? {}).map(([key, value]) =>
      value === true ? `--${key}` : `--${key}=${value}`,
    );
    const whole = wholeCommand(process.execPath, "dist/cli.js", "fit", "-e", text, file, "--json", ...flags);
    compare(name, "The whole command, from CSV", whole, timePeers(wholeCommand, "command", commands[name], file));
  }
  return inMemory;
});
if (!values.alone) {
  const [first, warm] = [0, 1].map((k) => figure(geometricMean(ratios.map((pair) => pair[k]))));
  console.log(`\nThe geometric mean, without whole commands, is ${first} times on a first fit and ${warm} times warm.`);
}
