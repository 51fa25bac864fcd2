import { Cholesky, dot, LuFactor, type ParameterSpace, SymmetricMatrix } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";

/** One more column and one more row, which meet in a 0. */
type Border = { column: Float64Array; row: Float64Array };

/** Sparse rows that are joined in larger sets than this are those of crossed factors. */
const LARGEST_BLOCK = 50;

type Determinant = { sign: number; log: number };

/** What is left of the rows and columns that are `kept`, as the leading ones are eliminated. */
interface Rest {
  kept: number[];
  entries: Float64Array;
  entry(i: number, j: number): number;
}

/** The sparse rows of crossed factors, factorised with the given scales. */
interface CrossedRows {
  scales: Float64Array;
  determinant: Determinant;
  /** Their inverse times a later column, or the border. */
  solve(column: number, entry: Rest["entry"]): Float64Array;
}

const product = (a: Determinant, b: Determinant): Determinant => ({ sign: a.sign * b.sign, log: a.log + b.log });

/** Eliminates blocks on the diagonal, each given by its rows, and gives their determinant. */
function eliminateBlocks(blocks: Iterable<number[]>, { kept, entries, entry }: Rest): Determinant {
  const result = { sign: 1, log: 0 };
  for (const block of blocks) {
    const [own, width] = [block.length, block.length + kept.length];
    const all = block.concat(kept);
    const rows = all.map((i, r) => (r < own ? all : block).map((j) => entry(i, j)));
    for (let k = 0; k < own; k++) {
      const pivotRow = rows[k];
      result.sign *= Math.sign(pivotRow[k]);
      result.log += Math.log(Math.abs(pivotRow[k]));
      for (let r = k + 1; r < width; r++) {
        const [row, share] = [rows[r], rows[r][k] / pivotRow[k]];
        if (share === 0) continue;
        for (let c = k + 1; c < row.length; c++) row[c] -= share * pivotRow[c];
        if (r >= own)
          for (let c = own, at = (r - own) * kept.length - own; c < width; c++) entries[at + c] -= share * pivotRow[c];
      }
    }
  }
  return result;
}

/** A matrix that is not symmetric but has a Hessian's shape, the sparse rows of large factors included. */
export class SquareMatrix {
  /** The diagonal is read from this one. */
  readonly lower: SymmetricMatrix;
  private readonly upper: SymmetricMatrix;

  readonly size: number;
  /** Determinants with different borders share it. They are asked for only once the matrix is complete. */
  private crossed?: CrossedRows;

  constructor({ size, lead, pattern }: Pick<ParameterSpace, "size" | "lead" | "pattern">) {
    this.size = size;
    this.lower = new SymmetricMatrix(size, lead, pattern);
    this.upper = new SymmetricMatrix(size, lead, pattern);
  }

  add(i: number, j: number, value: number): void {
    (i < j ? this.upper : this.lower).add(i, j, value);
  }

  get(i: number, j: number): number {
    return (i < j ? this.upper : this.lower).get(i, j);
  }

  addMatrix({ lower, upper }: SquareMatrix): void {
    this.lower.addMatrix(lower, 1);
    this.upper.addMatrix(upper, 1);
  }

  addSymmetric(matrix: SymmetricMatrix): void {
    this.lower.addMatrix(matrix, 1);
    this.upper.addMatrix(matrix, 1);
  }

  /**
   * The determinant once each row is multiplied by its `scales` entry, without the rows and columns whose entry is 0. Beside
   * crossed factors, only the ratios of nearby ones are exact.
   */
  determinant(scales: Float64Array, border?: Border): Determinant {
    const { size, lower, upper } = this;
    const entry = (i: number, j: number): number => {
      if (border && i === size) return j === size ? 0 : border.row[j];
      return scales[i] * (border && j === size ? border.column[i] : this.get(i, j));
    };
    const pattern = lower.pattern === upper.pattern ? lower.pattern : undefined;
    const leading = pattern?.size ?? Math.min(lower.lead, upper.lead);
    const kept: number[] = [];
    for (let i = leading; i < size; i++) if (scales[i]) kept.push(i);
    if (border) kept.push(size);
    const factor = new LuFactor(kept.length);
    for (let i = 0, at = 0; i < kept.length; i++)
      for (let j = 0; j < kept.length; j++) factor.entries[at++] = entry(kept[i], kept[j]);
    const rest = { kept, entries: factor.entries, entry };
    const [blocks, lasts] = [new Map<number, number[]>(), pattern?.connected()];
    for (let i = 0; i < leading; i++) if (scales[i]) cached(blocks, lasts?.[i] ?? i, () => []).push(i);
    const isCrossed = pattern && [...blocks.values()].some(({ length }) => length > LARGEST_BLOCK);
    const ofLeading = isCrossed ? this.eliminateCrossed(leading, scales, rest) : eliminateBlocks(blocks.values(), rest);
    factor.factorise();
    return product(ofLeading, factor.determinant());
  }

  private eliminateCrossed(count: number, scales: Float64Array, { kept, entries, entry }: Rest): Determinant {
    if (this.crossed?.scales !== scales) this.crossed = this.factoriseCrossed(count, scales);
    const rows = kept.map((i) => scales.map((scale, j) => (j < count && scale ? entry(i, j) : 0)));
    for (const [c, j] of kept.entries()) {
      const response = this.crossed.solve(j, entry);
      for (const [r, row] of rows.entries()) entries[r * kept.length + c] -= dot(row, response);
    }
    return this.crossed.determinant;
  }

  /**
   * By the factor of their symmetric part. That is all of them if the levels enter through one predictor, and otherwise leaves
   * an error of the second order in the distance from the maximum.
   */
  private factoriseCrossed(count: number, scales: Float64Array): CrossedRows {
    const { lower, upper, size } = this;
    const symmetric = lower.clone();
    const [{ entries }, others] = [symmetric, upper.entries];
    for (let k = 0; k < entries.length; k++) entries[k] = (entries[k] + others[k]) / 2;
    const omit = scales.map((scale, i) => +(i >= count || !scale));
    const sign = Math.sign(lower.diagonal(omit.indexOf(0)));
    const factor = new Cholesky(symmetric, { negate: sign < 0, omit });
    const determinant = { sign: 1, log: factor.weak.length ? Number.NaN : factor.relativeLogDeterminant() };
    for (let i = 0; i < count; i++) {
      if (omit[i]) continue;
      determinant.sign *= sign * Math.sign(scales[i]);
      determinant.log += Math.log(Math.abs(scales[i]));
    }
    const responses = new Map<number, Float64Array>();
    const solve: CrossedRows["solve"] = (column, entry) => {
      const response = (): Float64Array =>
        factor.solve(omit.map((isOut, i) => (isOut ? 0 : (sign * entry(i, column)) / scales[i])));
      return column < size ? cached(responses, column, response) : response();
    };
    return { scales, determinant, solve };
  }
}
