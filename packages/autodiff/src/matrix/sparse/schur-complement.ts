import { crossProducts } from "../dense/workspace.ts";
import { SymmetricMatrix } from "../symmetric-matrix.ts";
import { PlacedColumns, type SparseColumns, widthFor } from "./loops.ts";
import type { Pattern } from "./pattern.ts";

/** A pattern's entries past the blocks, with their rows counted from there. */
interface Layout extends Omit<SparseColumns, "values"> {
  /** The column of each span. */
  columns: Int32Array;
  entries: number;
  /** How many pairs of entries share a column. */
  pairs: number;
}

/** For each row, what updating the vectors of a step costs. Where few levels meet, that is more than the product itself. */
const VECTOR_WORK = 20;

const layouts = new WeakMap<Pattern, Layout>();

function layoutOf(pattern: Pattern): Layout {
  const known = layouts.get(pattern);
  if (known) return known;
  const { starts, rows: all, blocks } = pattern;
  const [spans, columns]: number[][] = [[], []];
  const rows = new Int32Array(all.length);
  for (let k = 0; k < rows.length; k++) rows[k] = all[k] - blocks;
  let [entries, pairs] = [0, 0];
  for (let j = 0; j < blocks; j++) {
    let first = starts[j];
    while (first < starts[j + 1] && rows[first] < 0) first++;
    const count = starts[j + 1] - first;
    if (!count) continue;
    spans.push(first, first + count);
    columns.push(j);
    [entries, pairs] = [entries + count, pairs + (count * (count + 1)) / 2];
  }
  const layout = { spans: Int32Array.from(spans), rows, columns: Int32Array.from(columns), entries, pairs };
  layouts.set(pattern, layout);
  return layout;
}

/** Vectors of the sparse rows, whose entries alternate. `multiply` sets y to S x. */
export interface Product {
  width: number;
  x: Float64Array;
  y: Float64Array;
  multiply(): void;
}

/**
 * What is left of a matrix with a pattern once its blocks are eliminated. Its first `sparse` rows S would fill in, and are
 * kept as the matrix's own entries less the outer products of the eliminated columns.
 */
export class SchurComplement {
  readonly size: number;
  readonly sparse: number;
  /** The other rows, up to the diagonal. */
  readonly dense: Float64Array[];
  private readonly pattern: Pattern;
  private readonly layout: Layout;
  private readonly columns: SparseColumns;

  /** `partial` has L's columns for the blocks, and the matrix's own after them. */
  constructor(private readonly partial: SymmetricMatrix) {
    const { size, data } = partial;
    this.pattern = partial.pattern as Pattern;
    const { blocks } = this.pattern;
    [this.size, this.sparse] = [size - blocks, this.pattern.size - blocks];
    this.layout = layoutOf(this.pattern);
    this.columns = { ...this.layout, values: partial.entries };
    const rows = Array.from({ length: this.size - this.sparse }, (_, i) =>
      data.subarray(partial.rowAt(this.pattern.size + i)).subarray(0, this.pattern.size + i + 1),
    );
    const explained = crossProducts(rows, rows, blocks);
    this.dense = rows.map((row, i) => {
      const rest = row.slice(blocks);
      for (let j = 0; j <= i; j++) rest[this.sparse + j] -= explained[i * rows.length + j];
      return rest;
    });
    this.subtractColumns(rows);
  }

  /** The multiplications in a step of conjugate gradients. */
  get productWork(): number {
    const { starts, size, blocks } = this.pattern;
    return 2 * (this.layout.entries + starts[size] - starts[blocks]) + VECTOR_WORK * this.sparse;
  }

  /** The multiplications in `filledIn`. */
  get fillWork(): number {
    return this.layout.pairs;
  }

  /** From each dense row, subtracts the eliminated columns, each times its entry in that row of L. */
  private subtractColumns(rows: readonly Float64Array[]): void {
    const { sparse, dense } = this;
    const { columns } = this.layout;
    const width = widthFor(rows.length);
    const placed = new PlacedColumns(this.columns, width * (sparse + columns.length));
    const { heap } = placed;
    for (let first = 0; first < rows.length; first += width) {
      const batch = rows.slice(first, first + width);
      for (const [w, row] of batch.entries())
        for (let c = 0; c < columns.length; c++) heap[(sparse + c) * width + w] = row[columns[c]];
      heap.fill(0, 0, sparse * width);
      placed.subtractWeighted(width, sparse * width, 0);
      for (const w of batch.keys()) for (let i = 0; i < sparse; i++) dense[first + w][i] += heap[i * width + w];
    }
  }

  /** The diagonal of S. */
  diagonal(): Float64Array {
    const { spans, rows, values } = this.columns;
    const diagonal = this.partial.data.slice(this.pattern.blocks, this.pattern.size);
    for (let c = 0; c < spans.length; c += 2)
      for (let k = spans[c], end = spans[c + 1]; k < end; k++) diagonal[rows[k]] -= values[k] * values[k];
    return diagonal;
  }

  /** For each row of S, a number that it shares with just those that it may be joined to. */
  components(): Int32Array {
    const { blocks } = this.pattern;
    return this.pattern
      .connected()
      .slice(blocks)
      .map((last) => last - blocks);
  }

  /** For as many of `count` vectors as can be taken together. It lasts until any other kernel runs. */
  product(count: number): Product {
    const { sparse, pattern, partial } = this;
    const { starts, blocks } = pattern;
    const { rows, values } = this.columns;
    const width = widthFor(count);
    const placed = new PlacedColumns(this.columns, 2 * width * sparse);
    const [x, y] = [placed.heap.subarray(0, width * sparse), placed.heap.subarray(width * sparse)];
    const multiply = (): void => {
      for (let j = 0, at = 0; j < sparse; j++)
        for (const end = at + width, entry = partial.data[blocks + j]; at < end; at++) y[at] = entry * x[at];
      for (let j = 0; j < sparse; j++) {
        for (let k = starts[blocks + j], end = starts[blocks + j + 1]; k < end; k++) {
          for (let w = 0, own = width * j, other = width * rows[k]; w < width; w++) {
            y[own + w] += values[k] * x[other + w];
            y[other + w] += values[k] * x[own + w];
          }
        }
      }
      placed.subtractProduct(width, 0, x.length);
    };
    return { width, x, y, multiply };
  }

  /** All of it, as a dense matrix. */
  filledIn(): SymmetricMatrix {
    const { size, sparse, partial } = this;
    const { starts, blocks } = this.pattern;
    const { rows, values } = this.columns;
    const matrix = new SymmetricMatrix(size);
    const { data } = matrix;
    const placed = new PlacedColumns(this.columns, sparse * size);
    placed.subtractOuter(size);
    data.set(placed.heap);
    for (let j = 0; j < sparse; j++) {
      data[j * size + j] += partial.data[blocks + j];
      for (let k = starts[blocks + j]; k < starts[blocks + j + 1]; k++) data[rows[k] * size + j] += values[k];
    }
    for (const [i, row] of this.dense.entries()) data.set(row, (sparse + i) * size);
    return matrix;
  }
}
