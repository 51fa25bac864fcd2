/** `npm run costs -- [NAME...]`: what other work costs, mostly as a ratio to a plain fit. */
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import type { Ratio } from "./timing.ts";

const costs: Record<string, () => Promise<Ratio[]>> = {
  default: async () => (await import("./core.ts")).defaultRatios(),
  profile: async () => (await import("./core.ts")).profileRatios(),
  extension: async () => (await import("./core.ts")).extensionRatios(),
  scaling: async () => (await import("./core.ts")).scalingRatios(),
  rstar: async () => (await import("./rstar.ts")).rstarRatios(),
  predict: async () => (await import("./predict.ts")).predictRatios(),
  credal: async () => (await import("./credal.ts")).credalRatios(),
  growth: async () => (await import("./growth.ts")).growthRatios(),
  server: async () => (await import("./server.ts")).serverCosts(),
  database: async () => (await import("./database.ts")).databaseCosts(),
};

const { positionals } = parseArgs({ allowPositionals: true });
// `database` writes gigabytes, so it runs only if it is named.
const names = positionals.length ? positionals : Object.keys(costs).filter((name) => name !== "database");
const unknown = names.find((name) => !(name in costs));
if (unknown) throw new Error(`${unknown} is not among ${Object.keys(costs).join(", ")}`);

if (names.length === 1) {
  for (const { name, ratio } of await costs[names[0]]()) console.log(`| ${name} | ${Number(ratio.toPrecision(2))} |`);
} else {
  // A process each, so that none warms another's code or counts in its memory.
  for (const name of names)
    execFileSync(process.execPath, [...process.execArgv, process.argv[1], name], { stdio: "inherit" });
}
