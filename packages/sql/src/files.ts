/** What follows FROM for a path or a pattern of files, which DuckDB reads. */
import { type DecimalEvidence, type ReadOptions, readTextHead, type TextHead } from "@thetahat/data";
import { InputError, refuseUsage } from "@thetahat/inference";
import { duckdbDialect, literal } from "./dialect.ts";
import type { Session } from "./session.ts";

const PARQUET = /\.(parquet|parq|pq)$/i;
const CSV = /\.(csv|tsv|txt)(\.gz|\.zst)?$/i;
/** Far more than the rows in which a header is sought, since a quoted cell may span lines. */
const HEAD_LINES = 2000;

type Options = Pick<ReadOptions, "missing" | "decimal" | "delimiter">;

export interface Source {
  from: string;
  /** The header's name of each column that has another in the query. */
  names?: ReadonlyMap<string, string>;
  reading: Pick<ReadOptions, "missing" | "decimal"> & { evidence?: DecimalEvidence; notes?: string[] };
}

const text = (value: string): string => literal(value, duckdbDialect);

async function textsOf(session: Session, sql: string): Promise<string[]> {
  const rows = await session.rows({ sql, stage: "listing the columns" });
  return rows.map(([cell]) => `${cell ?? ""}`);
}

async function headOf(session: Session, path: string, options: Options): Promise<TextHead> {
  const wholeLines = "delim = chr(30), quote = '', escape = '', columns = {line: 'VARCHAR'}";
  const sql = `SELECT line FROM read_csv(${text(path)}, auto_detect = false, header = false, ${wholeLines}) LIMIT ${HEAD_LINES}`;
  const head = readTextHead((await textsOf(session, sql)).join("\n"), options);
  if (!head.dialect.gap) return head;
  throw new InputError({
    code: "data",
    reason: `the cells of "${path}" are parted by runs of spaces, which DuckDB does not read`,
    hint: "give it as the data file, without --table, or save it with commas",
  });
}

/** A name for each cell of a row. To DuckDB, names that differ only in case are the same. */
function columnsOf({ layout: { header, shortest, longest } }: TextHead): string[] {
  const names = Array.from({ length: longest > header.length ? longest : shortest }, (_, at) => header[at] ?? "");
  const folded = names.map((name) => name.toLowerCase());
  return names.map((name, at) => (name && folded.indexOf(folded[at]) === at ? name : `${name}  ${at + 1}`));
}

/** DuckDB guesses nothing: each file's layout is found as `readTable` finds it, and its cells come as text. */
async function csvSource(session: Session, pattern: string, options: Options): Promise<Source> {
  const paths = await textsOf(session, `SELECT file FROM glob(${text(pattern)}) ORDER BY file`);
  if (!paths.length) throw new InputError({ code: "data", reason: `no file matches "${pattern}"` });
  const names = new Map<string, string>();
  const runs: { settings: string; paths: string[] }[] = [];
  let reading: Source["reading"] | undefined;
  for (const path of paths) {
    const head = await headOf(session, path, options);
    const { dialect, layout, missing, evidence } = head;
    reading ??= { missing, decimal: options.decimal, evidence, notes: layout.notes };
    if (evidence.seen && reading.evidence?.seen && evidence.seen !== reading.evidence.seen)
      throw new InputError({ code: "data", reason: `"${paths[0]}" and "${path}" have different decimal marks` });
    const columns = columnsOf(head);
    for (const [at, column] of columns.entries()) names.set(column, layout.header[at] ?? "");
    const settings = [
      `auto_detect = false, header = false, skip = ${layout.lastLineAbove}`,
      `delim = ${text(dialect.delimiter)}, quote = '"', escape = '"'`,
      `columns = {${columns.map((column) => `${text(column)}: 'VARCHAR'`).join(", ")}}`,
    ].join(", ");
    if (runs.at(-1)?.settings !== settings) runs.push({ settings, paths: [] });
    runs[runs.length - 1].paths.push(path);
  }
  const reads = runs.map((run) => `read_csv([${run.paths.map(text).join(", ")}], ${run.settings})`);
  const from = reads.length > 1 ? `(SELECT * FROM ${reads.join("\nUNION ALL BY NAME SELECT * FROM ")})` : reads[0];
  return { from, names, reading: reading ?? {} };
}

/** `undefined` if the name is a table's. */
export async function fileSource(session: Session, name: string, options: Options): Promise<Source | undefined> {
  const { missing, decimal } = options;
  if (PARQUET.test(name))
    return { from: `read_parquet(${text(name)}, union_by_name = true)`, reading: { missing, decimal } };
  if (CSV.test(name)) return csvSource(session, name, options);
  if (/^[^"]*[/\\*]/.test(name))
    refuseUsage(`"${name}" names no Parquet or CSV file`, "end it in .parquet or .csv, as in 'sales/*.parquet'");
  return undefined;
}
