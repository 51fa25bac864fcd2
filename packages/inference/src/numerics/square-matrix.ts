import { LuFactor, SymmetricMatrix } from "@thetahat/autodiff";

/** One more column and one more row, which meet in a 0. */
type Border = { column: Float64Array; row: Float64Array };

/** A matrix that is not symmetric but has a Hessian's shape, the diagonal block of a large factor included. */
export class SquareMatrix {
  /** The diagonal is read from this one. */
  readonly lower: SymmetricMatrix;
  private readonly upper: SymmetricMatrix;

  constructor(
    readonly size: number,
    lead: number,
  ) {
    this.lower = new SymmetricMatrix(size, lead);
    this.upper = new SymmetricMatrix(size, lead);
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

  /** The determinant once each row is multiplied by its `scales` entry, without the rows and columns whose entry is 0. */
  determinant(scales: Float64Array, border?: Border): { sign: number; log: number } {
    const { size, lower, upper } = this;
    const entry = (i: number, j: number): number => {
      if (border && i === size) return j === size ? 0 : border.row[j];
      return scales[i] * (border && j === size ? border.column[i] : this.get(i, j));
    };
    const lead = Math.min(lower.lead, upper.lead);
    const kept: number[] = [];
    for (let i = lead; i < size; i++) if (scales[i]) kept.push(i);
    if (border) kept.push(size);
    const rest = new LuFactor(kept.length);
    rest.entries.set(kept.flatMap((i) => kept.map((j) => entry(i, j))));
    const result = { sign: 1, log: 0 };
    for (let k = 0; k < lead; k++) {
      if (!scales[k]) continue;
      const pivot = entry(k, k);
      const pivotRow = kept.map((j) => entry(k, j));
      result.sign *= Math.sign(pivot);
      result.log += Math.log(Math.abs(pivot));
      for (let i = 0; i < kept.length; i++) {
        const share = entry(kept[i], k) / pivot;
        for (let j = 0; share !== 0 && j < kept.length; j++) rest.entries[i * kept.length + j] -= share * pivotRow[j];
      }
    }
    rest.factorise();
    const { sign, log } = rest.determinant();
    return { sign: sign * result.sign, log: log + result.log };
  }
}
