/** The workloads' data as CSV files, which every program reads. They are kept between runs. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import type { Workload } from "./workloads/workload.ts";

const FOLDER = `.scratch/benchmark/seed-${process.env.SEED ?? 1}`;
const INSTEVAL = 'data.table::fwrite(lme4::InstEval[c("y", "s", "d", "dept", "service")], commandArgs(TRUE))';

function csv(data: Workload["data"]): string {
  const columns = Object.values(data);
  const cell = (x: number): string => (Number.isNaN(x) ? "NA" : String(Number(x.toPrecision(6))));
  const rows = Array.from(columns[0], (_, row) => columns.map((column) => cell(column[row])).join());
  return `${Object.keys(data).join()}\n${rows.join("\n")}\n`;
}

export function fileOf(name: string, { data }: Workload): string {
  const [path, unfinished] = [`${FOLDER}/${name}.csv`, `${FOLDER}/unfinished`];
  if (existsSync(path)) return path;
  mkdirSync(FOLDER, { recursive: true });
  if (name === "insteval") execFileSync("Rscript", ["-e", INSTEVAL, unfinished]);
  else writeFileSync(unfinished, csv(data));
  renameSync(unfinished, path);
  return path;
}
