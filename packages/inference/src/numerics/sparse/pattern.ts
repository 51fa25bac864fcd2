import { requireRoom } from "@thetahat/autodiff";
import type { Elimination } from "./ordering.ts";

/** A narrower full block is not worth copying to the dense kernels. */
const LEAST_TAIL = 24;
/** The dense kernels are so much the faster that they take a column which has this share of the tail's rows. */
const PANEL_SHARE = 0.25;

function placesOf(order: Int32Array): Int32Array {
  const place = new Int32Array(order.length);
  for (let j = 0; j < order.length; j++) place[order[j]] = j;
  return place;
}

/**
 * Where the entries of a sparse Cholesky factor are: by columns in the order of elimination, each with its diagonal
 * first. The matrix itself, the factor and the inverse's entries are all arrays in this one layout.
 */
export class Pattern {
  readonly size: number;
  readonly entries: number;
  /** The coordinate that each column stands for. */
  readonly order: Int32Array;
  /** The column of each coordinate. */
  readonly place: Int32Array;
  /** Where each column starts, and where the last ends. */
  readonly starts: Int32Array;
  readonly rows: Int32Array;
  /** From this column on, the factor is full, and the dense kernels work on it. */
  readonly fullFrom: number;
  /** The earlier columns that have many of the tail's rows. */
  readonly panel: Int32Array;
  /** For each earlier column, where its rows in the tail start if it is one of those, and else where it ends. */
  readonly tailStarts: Int32Array;
  /** The entries left of the diagonal, row by row, and their columns. The rows of the dense tail list none. */
  readonly rowStarts: Int32Array;
  readonly rowEntries: Int32Array;
  readonly rowColumns: Int32Array;

  private constructor(order: Int32Array, starts: Int32Array, rows: Int32Array) {
    const size = order.length;
    let fullFrom = size;
    while (fullFrom > 0 && starts[fullFrom] - starts[fullFrom - 1] === size - fullFrom + 1) fullFrom--;
    if (size - fullFrom < LEAST_TAIL) fullFrom = size;
    const rowStarts = new Int32Array(size + 1);
    for (let j = 0; j < fullFrom; j++)
      for (let at = starts[j] + 1; at < starts[j + 1] && rows[at] < fullFrom; at++) rowStarts[rows[at] + 1]++;
    for (let i = 0; i < size; i++) rowStarts[i + 1] += rowStarts[i];
    const next = rowStarts.slice();
    this.rowEntries = new Int32Array(rowStarts[size]);
    this.rowColumns = new Int32Array(rowStarts[size]);
    for (let j = 0; j < fullFrom; j++) {
      for (let at = starts[j] + 1; at < starts[j + 1] && rows[at] < fullFrom; at++) {
        this.rowEntries[next[rows[at]]] = at;
        this.rowColumns[next[rows[at]]++] = j;
      }
    }
    const panel: number[] = [];
    this.tailStarts = starts.slice(1, fullFrom + 1);
    for (let j = 0; j < fullFrom && fullFrom < size; j++) {
      let at = starts[j + 1];
      while (rows[at - 1] >= fullFrom) at--;
      if (starts[j + 1] - at < PANEL_SHARE * (size - fullFrom)) continue;
      this.tailStarts[j] = at;
      panel.push(j);
    }
    this.panel = Int32Array.from(panel);
    this.size = size;
    this.entries = rows.length;
    this.order = order;
    this.place = placesOf(order);
    this.starts = starts;
    this.rows = rows;
    this.rowStarts = rowStarts;
    this.fullFrom = fullFrom;
  }

  static of({ order, later }: Elimination): Pattern {
    const size = order.length;
    const [place, starts] = [placesOf(order), new Int32Array(size + 1)];
    for (let j = 0; j < size; j++) starts[j + 1] = requireRoom(starts[j] + 1 + later[order[j]].length);
    const rows = new Int32Array(starts[size]);
    for (let j = 0; j < size; j++) {
      const below = later[order[j]];
      let isSorted = true;
      rows[starts[j]] = j;
      for (let k = 0, at = starts[j] + 1; k < below.length; k++, at++) {
        rows[at] = place[below[k]];
        isSorted &&= rows[at] > rows[at - 1];
      }
      if (!isSorted) rows.subarray(starts[j], starts[j + 1]).sort();
    }
    return new Pattern(order, starts, rows);
  }

  /** Dense blocks down the diagonal, which need no reordering. */
  static ofBlocks(count: number, width: number): Pattern {
    const order = new Int32Array(count * width);
    for (let i = 0; i < order.length; i++) order[i] = i;
    const starts = new Int32Array(order.length + 1);
    const rows = new Int32Array(requireRoom((order.length * (width + 1)) / 2));
    for (let j = 0, at = 0; j < order.length; j++) {
      for (let i = j, end = j + width - (j % width); i < end; i++) rows[at++] = i;
      starts[j + 1] = at;
    }
    return new Pattern(order, starts, rows);
  }

  /** The pattern of the other coordinates, and their `numbers` in it if those change. What is left out gets the number `size`. */
  without(coordinates: readonly number[]): { pattern: Pattern; numbers?: Int32Array } {
    if (!coordinates.length) return { pattern: this };
    const { starts, rows } = this;
    const size = this.size - coordinates.length;
    const numbers = new Int32Array(this.size + 1).fill(size, this.size);
    for (const i of coordinates) numbers[i] = size;
    for (let i = 0, next = 0; i < this.size; i++) if (numbers[i] !== size) numbers[i] = next++;
    const order = this.order.map((i) => numbers[i]);
    let count = 0;
    const columns = order.map((i) => (i < size ? count++ : -1));
    const [ownStarts, ownRows] = [new Int32Array(size + 1), new Int32Array(this.entries)];
    for (let j = 0, next = 0; j < this.size; j++) {
      if (columns[j] < 0) continue;
      for (let at = starts[j]; at < starts[j + 1]; at++)
        if (columns[rows[at]] >= 0) ownRows[next++] = columns[rows[at]];
      ownStarts[columns[j] + 1] = next;
    }
    const kept = order.filter((i) => i < size);
    return { pattern: new Pattern(kept, ownStarts, ownRows.subarray(0, ownStarts[size])), numbers };
  }

  /** The place of the entry for two coordinates, which must be in the pattern. */
  entry(a: number, b: number): number {
    const { place, starts, rows } = this;
    const row = Math.max(place[a], place[b]);
    const column = Math.min(place[a], place[b]);
    if (column >= this.fullFrom) return starts[column] + row - column;
    let lo = starts[column];
    let hi = row === column ? lo : starts[column + 1] - 1;
    while (lo < hi) {
      const middle = (lo + hi) >> 1;
      if (rows[middle] < row) lo = middle + 1;
      else hi = middle;
    }
    return lo;
  }

  /** For each coordinate, the number of the set of coordinates that it is joined to, in order of first appearance. */
  components(): { of: Int32Array; count: number } {
    const { size, starts, rows, place } = this;
    const roots = new Int32Array(size);
    for (let j = size - 1; j >= 0; j--) roots[j] = starts[j + 1] - starts[j] > 1 ? roots[rows[starts[j] + 1]] : j;
    const numbers = new Int32Array(size).fill(-1);
    let count = 0;
    const of = place.map((j) => {
      if (numbers[roots[j]] < 0) numbers[roots[j]] = count++;
      return numbers[roots[j]];
    });
    return { of, count };
  }
}
