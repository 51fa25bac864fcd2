/** `npm run benchmark -- [--data FOLDER] [--peers FILE] [NAME...]`. docs/performance.md has the method. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { compile, fit } from "thetahat";
import { readTable } from "thetahat/data";
import { type Ratio, timings } from "./timing.ts";
import { type Workload, workloads } from "./workloads.ts";

const ratios: Record<string, () => Promise<Ratio[]>> = {
  default: async () => (await import("./core.ts")).defaultRatios(),
  profile: async () => (await import("./core.ts")).profileRatios(),
  extension: async () => (await import("./core.ts")).extensionRatios(),
  scaling: async () => (await import("./core.ts")).scalingRatios(),
  rstar: async () => (await import("./rstar.ts")).rstarRatios(),
  predict: async () => (await import("./predict.ts")).predictRatios(),
  credal: async () => (await import("./credal.ts")).credalRatios(),
  growth: async () => (await import("./growth.ts")).growthRatios(),
  server: async () => (await import("./server.ts")).serverCosts(),
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { data: { type: "string" }, peers: { type: "string" }, alone: { type: "boolean" } },
});

async function load(name: string): Promise<Workload> {
  if (!values.data) return workloads[name]();
  const table = await readTable(readFileSync(`${values.data}/${name}.csv`));
  // Ordinary arrays, as a caller would have them.
  const data = Object.fromEntries(
    table.names.map((column) => [column, (table.column(column) as Float64Array).slice()]),
  );
  return { text: readFileSync(`${values.data}/${name}.model`, "utf8"), data };
}

const shown = (seconds: number): string =>
  seconds < 1 ? `${(1000 * seconds).toPrecision(3)} ms` : `${seconds.toPrecision(3)} s`;

async function timeWorkload(name: string): Promise<string> {
  const { text, data } = await load(name);
  const options = text.includes("random") ? { nodes: 1 } : {};
  const model = compile(text, { method: "delta" });
  const refits = name === "small" ? 200 : 0;
  const times = refits
    ? timings(() => Array.from({ length: refits }, () => model.fit(data).logLik), 50).map((time) => time / refits)
    : timings(() => fit(text, data, options), 7);
  const peers = readFileSync(values.peers ?? new URL("peers.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const [peer] = peers.filter(({ workload }) => workload === name).sort((a, b) => a.seconds - b.seconds);
  const { logLik } = fit(text, data, options);
  if (values.data && values.peers && !(Math.abs((logLik ?? 0) - peer.logLik) < 0.01))
    throw new Error(`${name}: the log-likelihood is ${logLik}, and the peer's ${peer.logLik}`);
  const median = times.toSorted((a, b) => a - b)[times.length >> 1];
  return `| ${name} | ${shown(times[0])} | ${shown(median)} | ${peer.peer} | ${shown(peer.seconds)} | ${(peer.seconds / median).toFixed(1)} |`;
}

if (values.alone) {
  const [name] = positionals;
  const lines =
    name in workloads
      ? [await timeWorkload(name)]
      : (await ratios[name]()).map((row) => `| ${row.name} | ${Number(row.ratio.toPrecision(3))} | ${row.limit} |`);
  console.log(lines.join("\n"));
} else {
  const unknown = positionals.find((name) => !(name in workloads || name in ratios));
  if (unknown) throw new Error(`${unknown} is not among ${Object.keys({ ...workloads, ...ratios }).join(", ")}`);
  const flags = Object.entries(values).flatMap(([flag, value]) => [`--${flag}`, String(value)]);
  const tables: [object, string[]][] = [
    [workloads, ["Workload", "First run", "Median", "Fastest peer", "Its time", "Times faster"]],
    [ratios, ["Cost", "Measured", "Aim: at most"]],
  ];
  for (const [table, header] of tables) {
    const names = Object.keys(table).filter((name) => !positionals.length || positionals.includes(name));
    if (names.length) console.log(`\n| ${header.join(" | ")} |\n|${" --- |".repeat(header.length)}`);
    // A process each, so that none warms another's code or counts in its memory.
    for (const name of names)
      execFileSync(process.execPath, [...process.execArgv, process.argv[1], "--alone", ...flags, name], {
        stdio: "inherit",
      });
  }
}
