/** Text as the file spells it, or a number that the format stores as one. */
export type Cell = string | number;

/** Gathers a column as its distinct cells and a code for each row, so that each spelling is judged once. */
export class CellCollector {
  /** Trimmed, with accents composed, in order of first appearance. */
  readonly cells: Cell[] = [];
  private readonly known = new Map<Cell, number>();

  constructor(readonly codes: Float64Array) {}

  set(row: number, cell: Cell): void {
    this.codes[row] = this.codeOf(cell);
  }

  codeOf(cell: Cell): number {
    return this.known.get(cell) ?? this.add(cell);
  }

  private add(cell: Cell): number {
    const clean = typeof cell === "string" ? cell.replaceAll("\0", "").trim().normalize() : cell;
    const code = this.known.get(clean) ?? this.cells.push(clean) - 1;
    this.known.set(clean, code);
    if (clean !== cell) this.known.set(cell, code);
    return code;
  }
}
