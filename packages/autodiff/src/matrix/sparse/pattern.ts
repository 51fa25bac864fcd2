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

  /** The same for each pair of positions in either order, quickest if they are sorted as the entries are. */
  entriesAt(firsts: Int32Array, seconds: Int32Array): Int32Array {
    const { starts, rows, size } = this;
    const entries = new Int32Array(firsts.length);
    for (let k = 0, next = 0; k < entries.length; k++) {
      const column = firsts[k] < seconds[k] ? firsts[k] : seconds[k];
      const row = firsts[k] + seconds[k] - column;
      if (column < 0 || row >= size) entries[k] = -1;
      else {
        const follows = next >= starts[column] && next < starts[column + 1] && rows[next] === row;
        entries[k] = follows ? next : this.entryAt(column, row);
        next = entries[k] + 1;
      }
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
