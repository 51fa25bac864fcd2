/** Scans of the whole table, from the thread that fits. Each one checks that the table is still the same. */
import { InputError } from "@thetahat/inference";
import type { Page } from "./engine.ts";
import type { Relation } from "./relation.ts";
import { nested, type Term, term } from "./select.ts";
import type { Query } from "./session.ts";
import type { Writer } from "./writer.ts";

export type Row = Page["rows"][number];
/** Sends a query, and blocks until each page has come. */
export type Ask = (query: Query) => Iterable<readonly Row[]>;

/** The sums of one group. A key that is not in its grouping set is null. */
export interface Group {
  keys: Row;
  sums: number[];
}

/** An answer of up to this many rows is kept, since a search may come back to a point. */
const MOST_KEPT = 10_000;

const numbersOf = (cells: Row): number[] => cells.map((cell) => Number(cell ?? 0));

export class Scanner {
  /** Known after the first scan. */
  rows = 0;
  private checksum: number | undefined;
  private scans = 0;
  private readonly answers = new Map<string, Row[]>();

  constructor(
    readonly relation: Relation,
    private readonly ask: Ask,
  ) {}

  /** `sets` lists the keys of each grouping set by their places. There must be a key that is never null in each, if they are several. */
  sums(writer: Writer, sums: readonly Term[], keys: readonly Term[] = [], sets = [[...keys.keys()]]): Group[] {
    const { from, texts } = nested(this.relation.from, [...keys, ...this.totals(writer, sums)], keys);
    const lists = sets.map((set) => set.map((k) => texts[k]).join(", "));
    const grouping = sets.length > 1 ? `GROUPING SETS ((${lists.join("), (")}))` : lists[0];
    const rows = this.answer(`SELECT ${texts.join(",\n  ")}\nFROM ${from}${grouping && `\nGROUP BY ${grouping}`}`);
    const groups = rows.map((row) => ({ keys: row.slice(0, keys.length), sums: numbersOf(row.slice(keys.length)) }));
    const [count, checksum] = [0, 1].map((at) => groups.reduce((sum, group) => sum + group.sums[at], 0) / sets.length);
    this.confirm(count, checksum);
    return groups.map((group) => ({ ...group, sums: group.sums.slice(2) }));
  }

  /** Sums over the groups of a key. `outer` writes them, from the names of the key and of each group's own sums. */
  sumsOverGroups(
    writer: Writer,
    sums: readonly Term[],
    key: Term,
    outer: (key: string, sums: string[]) => string[],
  ): number[] {
    const { from, texts } = nested(this.relation.from, [key, ...this.totals(writer, sums)], [key]);
    const names = texts.map((_, at) => `g${at}`);
    const inner = `SELECT ${texts.map((text, at) => `${text} AS ${names[at]}`).join(",\n  ")}\nFROM ${from}\nGROUP BY ${texts[0]}`;
    const list = [names[1], names[2], ...outer(names[0], names.slice(3))].map((each) => `sum(${each})`);
    const [count, checksum, ...totals] = numbersOf(
      this.answer(`SELECT ${list.join(", ")}\nFROM (\n${inner}\n) AS g`)[0] ?? [],
    );
    this.confirm(count, checksum);
    return totals;
  }

  /** Every row's values, page by page. */
  *stream(writer: Writer, columns: readonly Term[]): Generator<readonly Row[]> {
    const { from, texts } = nested(this.relation.from, [...columns, writer.hash()]);
    let [count, checksum] = [0, 0];
    for (const rows of this.ask({
      sql: `SELECT ${texts.join(", ")}\nFROM ${from}`,
      stage: this.nextStage(),
      isLong: true,
    })) {
      count += rows.length;
      for (const row of rows) checksum += Number(row[columns.length]);
      yield rows;
    }
    this.confirm(count, checksum);
  }

  /** The values of the rows that meet a condition. The scan that follows shows whether the table had changed. */
  where(condition: Term, columns: readonly Term[], stage: string): Row[] {
    const { from, texts } = nested(this.relation.from, [condition, ...columns]);
    return [...this.ask({ sql: `SELECT ${texts.slice(1).join(", ")}\nFROM ${from}\nWHERE ${texts[0]}`, stage })].flat();
  }

  private totals(writer: Writer, sums: readonly Term[]): Term[] {
    const { accurateSum } = this.relation.dialect;
    const aggregate = (each: Term, template = "sum($1)"): Term => ({ ...term(template, each), isAggregate: true });
    return [
      term("count(*)"),
      aggregate(writer.hash()),
      ...sums.map((each, at) => aggregate(each, at ? undefined : accurateSum)),
    ];
  }

  private nextStage(): string {
    return `making pass ${++this.scans} over the rows`;
  }

  private answer(sql: string): Row[] {
    const rows = this.answers.get(sql) ?? [...this.ask({ sql, stage: this.nextStage() })].flat();
    if (rows.length <= MOST_KEPT) this.answers.set(sql, rows);
    return rows;
  }

  private confirm(rows: number, checksum: number): void {
    if (this.checksum === undefined) [this.rows, this.checksum] = [rows, checksum];
    if (rows > 0 && rows === this.rows && checksum === this.checksum) return;
    throw new InputError({
      code: "data",
      reason: `the table changed during the fit: pass ${this.scans} read ${rows === this.rows ? "other rows than" : `${rows} rows, and not the ${this.rows} of`} the first`,
      hint: "fit a snapshot, or write a query with no LIMIT or random numbers, and round any sums in it",
    });
  }
}
