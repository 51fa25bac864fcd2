import { distinctPairs, startsOf } from "./pairs.ts";

/** Where the leading rows of a symmetric matrix have entries below the diagonal, column by column. */
export class Pattern {
  readonly size: number;
  /** So many leading rows have no entry among themselves. */
  readonly lead: number;
  /** So many leading columns form blocks on the diagonal, whose elimination fills in nothing in those columns. */
  readonly blocks: number;
  private components?: Int32Array;

  constructor(
    /** Column j has the entries from `starts[j]` to `starts[j + 1]`. */
    readonly starts: Int32Array,
    /** The row of each entry, rising within a column. */
    readonly rows: Int32Array,
  ) {
    this.size = starts.length - 1;
    let [lead, blocks] = [this.size, this.size];
    for (let j = 0; j < this.size; j++) {
      if (starts[j] === starts[j + 1]) continue;
      const next = rows[starts[j]];
      lead = Math.min(lead, next);
      if (next < blocks && !this.continuesAs(j, next)) blocks = next;
    }
    [this.lead, this.blocks] = [lead, blocks];
  }

  /** With an entry at each pair of a column and a later row. */
  static of(size: number, columns: Int32Array, rows: Int32Array): Pattern {
    const { firsts, seconds } = distinctPairs(columns, rows, size);
    return new Pattern(startsOf(firsts, size), seconds);
  }

  /** Whether a column, past its first entry, has just the rows of another. */
  private continuesAs(column: number, other: number): boolean {
    const { starts, rows } = this;
    const offset = starts[other] - starts[column] - 1;
    if (starts[column + 1] + offset !== starts[other + 1]) return false;
    for (let k = starts[column] + 1; k < starts[column + 1]; k++) if (rows[k] !== rows[k + offset]) return false;
    return true;
  }

  /** The number of the entry at a column and a later row, or −1 if there is none. */
  entryAt(column: number, row: number): number {
    const { starts, rows } = this;
    let [low, high] = [starts[column], starts[column + 1]];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (rows[middle] === row) return middle;
      if (rows[middle] < row) low = middle + 1;
      else high = middle;
    }
    return -1;
  }

  /** The same for each pair of positions in either order. A run of pairs in one column shares a table of that column's rows. */
  entriesAt(firsts: Int32Array, seconds: Int32Array): Int32Array {
    const { starts, rows, size } = this;
    const [entries, byRow] = [new Int32Array(firsts.length), new Int32Array(size)];
    for (let k = 0, before = -1, tabled = -1; k < entries.length; k++) {
      const column = Math.min(firsts[k], seconds[k]);
      const row = firsts[k] + seconds[k] - column;
      entries[k] = -1;
      if (column < 0 || row >= size) continue;
      if (column === before && column !== tabled) {
        for (let entry = starts[column]; entry < starts[column + 1]; entry++) byRow[rows[entry]] = entry;
        tabled = column;
      }
      const isTabled = column === tabled && byRow[row] >= starts[column] && byRow[row] < starts[column + 1];
      entries[k] = isTabled && rows[byRow[row]] === row ? byRow[row] : this.entryAt(column, row);
      before = column;
    }
    return entries;
  }

  /** For each row, the last of those that a chain of entries joins it to. */
  connected(): Int32Array {
    if (this.components) return this.components;
    const { size, starts, rows } = this;
    const parents = Int32Array.from({ length: size }, (_, i) => i);
    const rootOf = (start: number): number => {
      let i = start;
      for (; parents[i] !== i; i = parents[i]) parents[i] = parents[parents[i]];
      return i;
    };
    for (let j = 0; j < size; j++) {
      for (let k = starts[j], root = rootOf(j); k < starts[j + 1]; k++) {
        const other = rootOf(rows[k]);
        parents[Math.min(root, other)] = Math.max(root, other);
        root = parents[root];
      }
    }
    this.components = parents.map((_, i) => rootOf(i));
    return this.components;
  }
}
