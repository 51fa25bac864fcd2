import { type Expr, Frame, newColumn, variesByRow } from "@thetahat/autodiff";

/** Chosen rows of a frame, each any number of times. Unlike a sample they stand for themselves, but the data's summaries stay the whole's. */
export class ChosenRows extends Frame {
  constructor(
    private readonly all: Frame,
    rows: readonly number[],
    replaced: ReadonlyMap<Expr, ArrayLike<number>>,
    /** Whether they include all the rows that they read, once each. */
    private readonly isClosed = false,
  ) {
    const source = (variable: Expr): Float64Array => {
      if (!variesByRow(variable)) return Float64Array.of(all.scalar(variable));
      const [column, given] = [newColumn(rows.length), replaced.get(variable)];
      const whole = given ? undefined : all.column(variable);
      if (whole) for (let i = 0; i < rows.length; i++) column[i] = whole[rows[i]];
      else if (given) column.set(given);
      return column;
    };
    super(rows.length, source, all.control);
    this.pickedFrom = { frame: all, rows, isClosed };
  }

  protected override isPart(): boolean {
    return true;
  }

  override scalar(expr: Expr): number {
    return this.all.scalar(expr);
  }

  override with(columns: ReadonlyMap<Expr, Float64Array>): Frame {
    return new ChosenRows(
      this,
      Array.from({ length: this.rows }, (_, row) => row),
      columns,
      this.isClosed,
    );
  }
}
