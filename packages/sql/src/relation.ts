/** The user's table or query, and how its columns are read. */
import { cleanName, MissingMarks, type ReadOptions, typedTable } from "@thetahat/data";
import { InputError, refuseUsage, type Table } from "@thetahat/inference";
import { type Dialect, filled, quotedName } from "./dialect.ts";
import { fileSource, type Source } from "./files.ts";
import type { Session } from "./session.ts";

/** A 64-bit integer travels as text, since it may be a label that no double holds. */
export type Kind = "number" | "long" | "boolean" | "text" | "nested";

export interface Field {
  /** As a model spells it. */
  name: string;
  quoted: string;
  kind: Kind;
}

/** It is plain data, and so can be sent to the thread that fits. */
export interface Relation {
  dialect: Dialect;
  /** What follows FROM. */
  from: string;
  fields: Field[];
  reading: Source["reading"];
}

export type Cell = number | string | null;
/** Some rows of some of a relation's fields, column by column. */
export interface Cells {
  fields: readonly Field[];
  columns: Cell[][];
  rows: number;
}

const KINDS: [RegExp, Kind][] = [
  [/\[\d*\]$|^(array|list|map|row|struct|union|blob|bytea|varbinary)\b/i, "nested"],
  [/^(u?bigint|u?hugeint|int8|int64|(decimal|numeric)\((1[6-9]|[23]\d), ?0\))$/i, "long"],
  [/^(u?(tiny|small)?int(eger|\d+)?|double|float\d*|real|decimal|numeric|number)\b/i, "number"],
  [/^bool/i, "boolean"],
];

const fieldOf = ({ name, type }: { name: string; type: string }, dialect: Dialect, { names }: Source): Field => ({
  name: names?.get(name) ?? cleanName(name),
  quoted: quotedName(name, dialect),
  kind: KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? "text",
});

/** The parts of a name are parted by dots, unless those stand within double quotes. */
function tableName(name: string, dialect: Dialect): string {
  const parts = name.match(/"(?:[^"]|"")+"|[^."]+/g) ?? [];
  if (!parts.length || parts.join(".") !== name)
    refuseUsage(
      `"${name}" is not the name of a table`,
      'write NAME or SCHEMA.NAME, and a part with a dot or a quote as "a.b"',
    );
  const bare = (part: string): string => (part[0] === '"' ? part.slice(1, -1).replaceAll('""', '"') : part);
  return parts.map((part) => quotedName(bare(part), dialect)).join(".");
}

const QUOTES_AND_COMMENTS = /'(?:[^']|'')*'|"(?:[^"]|"")*"|--.*|\/\*[\s\S]*?\*\//g;

/** It is only ever sent in brackets after FROM, which it must not be able to close. */
function subquery(query: string): string {
  const masked = query.replace(QUOTES_AND_COMMENTS, (part) => (/^['"]/.test(part) ? "x" : " ").repeat(part.length));
  const code = masked.replace(/[\s;]+$/, "");
  let depth = 0;
  for (const character of code) if (depth >= 0) depth += +(character === "(") - +(character === ")");
  if (!/^[\s(]*(select|with|from|values|table)\b/i.test(code) || code.includes(";") || depth < 0)
    refuseUsage("the query must be one SELECT statement");
  return `(\n${query.slice(0, code.length)}\n)`;
}

export interface Place extends Pick<ReadOptions, "missing" | "decimal" | "delimiter"> {
  /** A table's name or, for DuckDB, a path or a pattern of Parquet or CSV files. */
  table?: string;
  /** A SELECT statement, in place of `table`. */
  query?: string;
}

async function sourceOf(session: Session, { table = "", query, missing, decimal, delimiter }: Place): Promise<Source> {
  const { dialect, readsFiles } = session.engine;
  const reading = { missing, decimal };
  if (query !== undefined) return { from: subquery(query), reading };
  const files = readsFiles && (await fileSource(session, table, { ...reading, delimiter }));
  return files ?? { from: tableName(table, dialect), reading };
}

export async function relationOf(session: Session, place: Place): Promise<Relation> {
  const { dialect } = session.engine;
  const source = await sourceOf(session, place);
  const { from, reading } = source;
  let fields: Field[] = [];
  const sql = `SELECT * FROM ${from} AS t LIMIT 0`;
  for await (const { columns } of session.pages({ sql, stage: "listing the columns" }))
    fields = columns?.map((column) => fieldOf(column, dialect, source)) ?? fields;
  if (!fields.length) throw new InputError({ code: "data", reason: "the database named no columns" });
  return { dialect, from, fields, reading };
}

/** The numbers that stand for a missing value. */
export const missingCodes = ({ reading: { missing = [], decimal } }: Relation): number[] =>
  new MissingMarks(missing, decimal).numbers;

/** How a column is fetched: as a double or as text. */
export function cellTemplate(kind: Kind, { toDouble, toText }: Dialect): string {
  if (kind === "boolean") return "CASE WHEN $1 THEN 'TRUE' WHEN NOT $1 THEN 'FALSE' END";
  return kind === "number" ? toDouble : toText;
}

export const selectList = (fields: readonly Field[], dialect: Dialect): string[] =>
  fields.map(({ kind, quoted }) => filled(cellTemplate(kind, dialect), [quoted]));

export const noCells = (fields: readonly Field[]): Cells => ({ fields, columns: fields.map(() => []), rows: 0 });

/** Trino sends a number that is not finite as text. */
export function addRows(cells: Cells, rows: readonly (readonly unknown[])[]): void {
  for (const [at, { kind }] of cells.fields.entries()) {
    const column = cells.columns[at];
    for (const row of rows) column.push(kind === "number" ? Number(row[at] ?? Number.NaN) : (row[at] as Cell));
  }
  cells.rows += rows.length;
}

/** The cells are typed as those of a file are. */
export function tableOf({ fields, reading }: Relation, cells: Cells, isUnordered: boolean): Table {
  const piecesAt = (at: number): ArrayLike<unknown>[] => {
    const { name, quoted, kind } = fields[at];
    const own = cells.columns[cells.fields.findIndex((field) => field.quoted === quoted)];
    if (own) return [kind === "long" ? own.map((cell) => cell && BigInt(cell)) : own];
    const [reason, hint] =
      kind === "nested"
        ? ["its cells are lists, records or bytes", "select their parts in a query"]
        : ["it was not fetched, since the model does not read it", "name it in `columns`"];
    throw new InputError({ code: "data", cell: { column: name }, reason, hint });
  };
  const table = typedTable(
    fields.map(({ name }) => name),
    cells.rows,
    piecesAt,
    reading,
  );
  table.notes?.push(...(reading.notes ?? []));
  const column: Table["column"] = (name) => {
    try {
      return table.column(name);
    } catch (error) {
      if (!isUnordered || !(error instanceof InputError)) throw error;
      throw new InputError({ ...error.refusal, cell: { column: name } });
    }
  };
  return { ...table, column, isUnordered };
}
