/** Gets a table's rows into memory if they, or the distinct ones among them, are few. Otherwise it draws a sample. */
import {
  type FitOptions,
  InputError,
  type Model,
  ModelCache,
  mentionedIn,
  type Table,
  Watch,
} from "@thetahat/inference";
import { type Need, needsEachRow, needsOrder, refuseRemote } from "./needs.ts";
import {
  addRows,
  type Cells,
  type Field,
  noCells,
  type Place,
  type Relation,
  relationOf,
  selectList,
  tableOf,
} from "./relation.ts";
import type { Session } from "./session.ts";

export interface FetchOptions {
  /** Up to this many rows, or distinct rows, are fetched. */
  fetchRows?: number;
  /** How many rows of a larger table are fitted in memory first. */
  sampleRows?: number;
  /** Columns to fetch though the model does not read them, for later questions. */
  columns?: readonly string[];
}

type Options = FetchOptions & Pick<FitOptions, "by" | "cluster" | "set" | "files" | "distributions" | "functions">;

export const DEFAULTS = { fetchRows: 500_000, sampleRows: 200_000 };
const FIRST_ROWS = 2000;
/** A table may be sorted, so its first rows suggest that few are distinct only if at most this share of them are. */
const FEW_AMONG_FIRST = 0.05;

/** Rows that must stay in the database, with a random sample of them and the model as that reads. */
export interface LeftInPlace {
  relation: Relation;
  sample: Cells;
  model: Model;
}

/** Chao's (1984) lower estimate of the number of distinct rows, from how many a sample has once and twice. */
function distinctRows({ columns, rows }: Cells): number {
  const counts = new Map<string, number>();
  for (let row = 0; row < rows; row++) {
    const key = columns.map((column) => column[row]).join("\0");
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const [once, twice] = [1, 2].map((times) => [...counts.values()].filter((count) => count === times).length);
  return counts.size + (once * (once - 1)) / (2 * (twice + 1));
}

const only = (cells: Cells, fields: readonly Field[]): Cells => ({
  fields,
  columns: fields.map((field) => cells.columns[cells.fields.indexOf(field)]),
  rows: cells.rows,
});

class Reader {
  constructor(
    private readonly session: Session,
    private readonly relation: Relation,
  ) {}

  /** `last` is one more expression, whose values are returned apart. */
  async select(
    stage: string,
    fields: readonly Field[],
    clauses: string,
    last?: string,
  ): Promise<Cells & { last: number[] }> {
    const { from, dialect } = this.relation;
    const list = [...selectList(fields, dialect), ...(last ? [last] : [])].join(", ") || "1";
    const cells = { ...noCells(fields), last: [] as number[] };
    for await (const { rows } of this.session.pages({ sql: `SELECT ${list} FROM ${from} AS t ${clauses}`, stage })) {
      addRows(cells, rows);
      for (const row of last ? rows : []) cells.last.push(Number(row[fields.length]));
    }
    return cells;
  }

  /** It reads no more rows than it must. It counts a column too, since with none to read Trino may scan on past a LIMIT. */
  async hasAtMost(rows: number, [field]: readonly Field[]): Promise<boolean> {
    const first = `SELECT ${field?.quoted ?? 1} AS v FROM ${this.relation.from} AS t LIMIT ${rows + 1}`;
    const sql = `SELECT count(*), count(v) FROM (${first}) AS t`;
    const [[count] = []] = await this.session.rows({ sql, stage: "counting the first rows" });
    return Number(count) <= rows;
  }

  async distinct(fields: readonly Field[], most: number): Promise<Table | undefined> {
    const places = fields.map((_, at) => at + 1).join(", ");
    const clauses = `${places && `GROUP BY ${places} ORDER BY ${places} `}LIMIT ${most + 1}`;
    const cells = await this.select("counting the distinct rows", fields, clauses, "count(*)");
    if (cells.rows > most) return undefined;
    return { ...tableOf(this.relation, cells, true), copies: Float64Array.from(cells.last) };
  }
}

function refuseUnordered({ why, place }: Need): never {
  const hint = "work the earlier values out in a query, with a window function, or save the rows to a file";
  throw new InputError({ code: "usage", place, reason: `${why}, and this engine keeps none`, hint });
}

export async function fetchRows(
  session: Session,
  text: string,
  place: Place,
  options: Options,
): Promise<Table | LeftInPlace> {
  const { fetchRows: most = DEFAULTS.fetchRows, sampleRows = DEFAULTS.sampleRows } = options;
  const { by, cluster, columns = [], set, files, distributions, functions } = options;
  const cache = new ModelCache(text);
  const relation = await relationOf(session, place);
  const reader = new Reader(session, relation);
  const { keepsOrder, random } = relation.dialect;
  const modelOn = (table: Table): Model =>
    cache.bind(table, { set, files, distributions, functions, keepSummaryRows: true }, new Watch({ threads: 1 })).model;

  // A file that the model uses, or a pattern of names, may read any column.
  const asked = [by, cluster, ...columns];
  const isMentioned = /\buse\b|"[^"\n]*\*[^"\n]*"/.test(text) ? () => true : mentionedIn(text.normalize());
  const named = relation.fields.filter(
    ({ name, kind }) => kind !== "nested" && (isMentioned(name) || asked.includes(name)),
  );
  const first = await reader.select("reading the first rows", named, `LIMIT ${FIRST_ROWS}`);
  let model: Model | undefined;
  try {
    model = modelOn(tableOf(relation, first, true));
  } catch (error) {
    // The fault may be that of these rows alone, as where a column is empty in them. If not, it is met again.
    if (!(error instanceof InputError)) throw error;
  }
  const used = model?.scope.data.used();
  const fields = named.filter(({ name }) => !used || used.includes(name) || asked.includes(name));

  const isWhole = first.rows < FIRST_ROWS;
  if (isWhole ? first.rows <= most : most >= FIRST_ROWS && (await reader.hasAtMost(most, fields))) {
    const table = tableOf(
      relation,
      isWhole ? first : await reader.select("fetching the rows", fields, ""),
      !keepsOrder,
    );
    const need = keepsOrder ? undefined : needsOrder(model ?? modelOn(table));
    return need ? refuseUnordered(need) : table;
  }
  const check = (read: Model): Model => {
    const need = needsEachRow(read);
    return need ? refuseRemote(need) : read;
  };
  const triesFirst =
    model && check(model) && distinctRows(only(first, fields)) <= Math.min(most, FEW_AMONG_FIRST * FIRST_ROWS);
  const merged = triesFirst && (await reader.distinct(fields, most));
  if (merged) return merged;
  const sample = await reader.select("drawing a sample", fields, `ORDER BY ${random} LIMIT ${sampleRows}`);
  model = check(modelOn(tableOf(relation, sample, true)));
  return (
    (!triesFirst && distinctRows(sample) <= most && (await reader.distinct(fields, most))) || {
      relation,
      sample,
      model,
    }
  );
}
