import {
  derivatives,
  div,
  type Expr,
  gathered,
  isValue,
  lazy,
  mulOrZero,
  nonNegative,
  PARAMETER,
  ROW,
  RowProgram,
  reals,
  substitute,
  variable,
} from "@thetahat/autodiff";
import type { Model } from "../../model/model.ts";
import type { Parameter } from "../../model/parameter.ts";
import type { KinkSmoothing } from "../outer/smoothing.ts";
import { residualRoots } from "./shape.ts";

/** Where a unit's value sits. A flat unit's likelihood does not depend on its value. */
export const [AT_LOWER, INSIDE, AT_UPPER, FLAT] = [-1, 0, 1, 2];

/** A row's part of its unit's log-likelihood, with the unit's own value in place of each varied parameter. */
export class UnitTerm {
  /** One varied parameter with rows as units: a unit's numbers are then columns, and not tables that rows look up. */
  readonly inColumns: boolean;
  /** Each row's unit. */
  readonly index: Expr = variable("unit", nonNegative, ROW);
  readonly values: Expr[];
  /** The ends of each interval, which may be ends of the parameter's range. */
  readonly lowers: Expr[];
  readonly uppers: Expr[];
  /** With `inColumns`, where each unit sits. */
  readonly side: Expr;
  /** How many equal units a row stands for. Absent if that is always 1. */
  readonly copies?: Expr;
  /** The term of all the copies. */
  readonly counted: Expr;
  /** For one copy of each unit: its value, its slopes, and the lower triangle of its curvatures. */
  readonly probe: RowProgram;
  readonly outputs: Expr[];
  readonly residualRoots = lazy((): Expr[] => residualRoots(this.outputs[0], this.values[0]));

  constructor(
    rowTerm: Expr,
    { frequency }: Model,
    varied: readonly Parameter[],
    rowsAreUnits: boolean,
    readonly smoothing?: KinkSmoothing,
  ) {
    this.inColumns = rowsAreUnits && varied.length === 1;
    // The PARAMETER flag keeps the kernel from storing what it computes from a column that changes.
    const perUnit = (name: string, range = reals): Expr =>
      this.inColumns ? variable(name, range, ROW | PARAMETER) : gathered(name, this.index, range);
    this.values = varied.map(({ name, range }) => perUnit(name, range));
    this.lowers = varied.map(({ name }) => variable(`lower ${name}`));
    this.uppers = varied.map(({ name }) => variable(`upper ${name}`));
    this.side = perUnit("side");
    const [whole] = substitute([rowTerm], new Map(varied.map((parameter, a) => [parameter.variable, this.values[a]])));
    if (rowsAreUnits && !isValue(frequency, 1)) this.copies = perUnit("copies");
    const term = this.copies ? mulOrZero(div(1, frequency), whole) : whole;
    this.counted = this.copies ? mulOrZero(this.copies, term) : term;
    const { first, second } = derivatives(term, this.values, 2);
    this.outputs = [term, ...first, ...second.flat()];
    this.probe = new RowProgram(
      this.inColumns ? { stores: this.outputs } : { scatters: [{ index: this.index, values: this.outputs }] },
    );
  }
}
