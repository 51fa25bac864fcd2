/** `--engine`, and the options that go with it. */
import { type FitOptions, refuseUsage } from "@thetahat/inference";
import { printable } from "@thetahat/parser";
import type * as Sql from "@thetahat/sql";
import { type Command, Option } from "commander";
import { type InputFlags, toNumber } from "./inputs.ts";
import { clearProgress } from "./progress.ts";

export interface DatabaseFlags extends Pick<Sql.Database, "table" | "query" | "fetchRows"> {
  engine?: string;
  explain?: boolean;
}

/** What a shell reports for a command that Ctrl-C, or a request to end, has stopped. */
const EXIT_CODES = { SIGINT: 130, SIGTERM: 143 };

export const withDatabase = (command: Command): Command =>
  command
    .option("--engine <address>", "leave the rows in duckdb, duckdb:FILE or trino://USER@HOST:PORT/CATALOG/SCHEMA")
    .addOption(
      new Option("--table <name>", "the engine's table, or a path or pattern of Parquet or CSV files").conflicts(
        "sheet",
      ),
    )
    .addOption(
      new Option("--query <select>", "the rows of this query, in place of --table").conflicts(["table", "sheet"]),
    )
    .option("--fetch-rows <count>", "fetch up to this many rows, or distinct rows (default: 500000)", toNumber)
    .option("--explain", "print each query on standard error");

function explain(sql: string, stage: string): void {
  clearProgress();
  process.stderr.write(`-- ${stage}\n${sql.split("\n").map(printable).join("\n")};\n\n`);
}

/** `undefined` if the flags name no database. */
export function databaseOf(flags: DatabaseFlags & InputFlags, dataPath?: string): Sql.Database | undefined {
  const { engine, table, query, fetchRows, missing, decimal, delimiter } = flags;
  if (table === undefined && query === undefined) {
    if (engine === undefined && fetchRows === undefined && !flags.explain) return undefined;
    refuseUsage(
      "--engine, --fetch-rows and --explain need --table or --query",
      dataPath && `write --table ${dataPath}`,
    );
  }
  if (dataPath !== undefined)
    refuseUsage(
      `--${table === undefined ? "query" : "table"} takes the place of the data file, so "${dataPath}" is one too many`,
    );
  return { engine, table, query, fetchRows, missing, decimal, delimiter, onQuery: flags.explain ? explain : undefined };
}

/** Loads the entry. A signal to end the command first stops the query, which a cluster would otherwise go on with. */
export async function usingSql<T>(use: (sql: typeof Sql, signal: FitOptions["signal"]) => Promise<T>): Promise<T> {
  const cancel = new AbortController();
  const stop = (name: keyof typeof EXIT_CODES): void => cancel.abort(EXIT_CODES[name]);
  for (const name of Object.keys(EXIT_CODES)) process.once(name, stop);
  try {
    return await use(await import("@thetahat/sql"), cancel.signal);
  } finally {
    for (const name of Object.keys(EXIT_CODES)) process.off(name, stop);
    if (cancel.signal.aborted) {
      clearProgress();
      process.exit(cancel.signal.reason);
    }
  }
}
