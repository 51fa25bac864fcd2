/** A logistic regression on Parquet that stays in DuckDB. The file takes 6.5 GB, and is kept in DATA_FOLDER or .scratch. */
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DuckDBInstance } from "@duckdb/node-api";
import type { Ratio } from "./timing.ts";

const ROWS = 200_000_000;
const TRUTH: Record<string, number> = { a: -1, b1: 0.5, b2: -0.25, b3: 1, b4: 0 };
const PREDICTOR = "a + b1 * x1 + b2 * x2 + b3 * x3 + b4 * x4";
const COLUMNS = ["x1", "x2", "x3", "x4"];
const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

const root = fileURLToPath(new URL("../../..", import.meta.url));
const quoted = (path: string): string => `'${path.replaceAll("'", "''")}'`;

async function secondsOf(sql: string): Promise<number> {
  const settings = { enable_external_file_cache: "false", preserve_insertion_order: "false" };
  const instance = await DuckDBInstance.create(":memory:", settings);
  const connection = await instance.connect();
  const start = performance.now();
  await connection.run(sql);
  const seconds = (performance.now() - start) / 1000;
  connection.closeSync();
  instance.closeSync();
  return seconds;
}

/** A hash of the row's number gives the same rows with any number of threads. */
async function makeRows(file: string): Promise<void> {
  const uniform = (k: number): string => `(hash(hash(5 * i + ${k})) / 2 ** 64)`;
  const covariates = COLUMNS.map((name, k) => `2 * ${uniform(k)} - 1 AS ${name}`);
  const predictor = PREDICTOR.replace(/a|b\d/g, (name) => `(${TRUTH[name]})`);
  const outcome = `(${uniform(4)} < 1 / (1 + exp(-(${predictor}))))::TINYINT AS y`;
  const rows = `SELECT ${covariates}, ${outcome} FROM range(${ROWS}) AS t (i)`;
  await secondsOf(`COPY (${rows}) TO ${quoted(`${file}.part`)} (FORMAT parquet)`);
  renameSync(`${file}.part`, file);
}

export async function databaseCosts(): Promise<Ratio[]> {
  const folder = process.env.DATA_FOLDER ?? join(root, ".scratch");
  const file = join(folder, "logistic.parquet");
  mkdirSync(folder, { recursive: true });
  if (!existsSync(file)) await makeRows(file);
  const scan = `SELECT ${[...COLUMNS, "y"].map((name) => `sum(${name})`)} FROM read_parquet(${quoted(file)})`;
  // The first scan brings the file into the system's cache.
  const bare = Math.min(await secondsOf(scan), await secondsOf(scan));

  const command = ["fit", "-e", `y ~ bernoulli(invlogit(${PREDICTOR}))`, "--table", file, "--json", "--explain"];
  const args = ["--import", REPORT_MEMORY, join(root, "dist/cli.js"), ...command];
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`the fit failed:\n${stdout}${stderr}`);
  const estimates: { name: string; estimate: number; se: number }[] = JSON.parse(stdout).estimates;
  const errors = estimates.map(({ name, estimate, se }) => Math.abs(estimate - TRUTH[name]) / se);
  const scans = stderr.split("\n").filter((line) => /^-- (?!listing the columns|.* first rows)/.test(line));
  return [
    { name: "the command, in s", ratio: seconds },
    { name: "one bare scan, which sums each column, in s", ratio: bare },
    { name: "the command's scans", ratio: scans.length },
    { name: "its peak memory, in MB", ratio: (1024 * Number(stderr.trim().split("\n").at(-1))) / 1e6 },
    { name: "the greatest error of an estimate, in standard errors", ratio: Math.max(...errors) },
  ];
}
