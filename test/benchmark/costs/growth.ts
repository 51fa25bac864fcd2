/** How the time and the memory of a fit to dependent rows grow with the rows. */
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { fit } from "thetahat";
import { ar1, choice, cox, garch, occupancy } from "../workloads/dependent.ts";
import { glmm } from "../workloads/grouped.ts";
import type { Workload } from "../workloads/workload.ts";
import { bestTime, type Ratio } from "./timing.ts";

const SELF = fileURLToPath(import.meta.url);
const dependent: Record<string, (rows: number) => Workload> = { glmm, cox, choice, garch, ar1, occupancy };
const ROWS = [100_000, 1_000_000];

function fitOf(name: string, rows: number): () => unknown {
  const { text, data, options } = dependent[name](rows);
  return () => fit(text, data, options);
}

/** What a fit adds to the peak resident memory of a fresh process that holds its data and has compiled the model. */
const memoryOf = (name: string, rows: number): number =>
  Number(execFileSync(process.execPath, [...process.execArgv, SELF, name, String(rows)], { encoding: "utf8" }));

if (process.argv[1] === SELF) {
  const run = fitOf(process.argv[2], Number(process.argv[3]));
  fitOf(process.argv[2], 6_000)();
  const before = process.memoryUsage.rss();
  run();
  console.log(1024 * process.resourceUsage().maxRSS - before);
}

export function growthRatios(): Ratio[] {
  const names = Object.keys(dependent);
  // A child's peak starts at its parent's size, so the memory is measured while this process is small.
  const memories = names.map((name) => ROWS.map((rows) => memoryOf(name, rows)));
  return names.flatMap((name, k) => {
    const [[few, many], [short, long]] = [memories[k], ROWS.map((rows) => bestTime(fitOf(name, rows), 3))];
    return [
      { name: `${name}: time at ten times the rows`, ratio: long / short },
      { name: `${name}: memory at ten times the rows`, ratio: many / few },
    ];
  });
}
