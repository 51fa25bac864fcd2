import { type Expr, Frame } from "@thetahat/autodiff";

/** Rows that take the values of some aggregates from other rows. */
export class SharedAggregatesFrame extends Frame {
  constructor(
    rows: number,
    source: (variable: Expr) => Float64Array,
    private readonly origin: Frame,
    private readonly isShared: (input: Expr) => boolean,
    /** Whether they are some of the origin's own rows, so that its group sums and states of the data serve too. */
    private readonly isSubset: boolean = false,
  ) {
    super(rows, source, origin.control);
  }

  protected override isPart(): boolean {
    return this.isSubset;
  }

  override scalar(expr: Expr): number {
    return this.isShared(expr) ? this.origin.scalar(expr) : super.scalar(expr);
  }
}
