/** The sample in memory as a frame whose totals estimate those of all the rows. */
import {
  type Expr,
  Frame,
  inputsOf,
  mul,
  ONE,
  type ParameterValues,
  type PassResult,
  pickedRows,
  positive,
  ROW,
  RowProgram,
  variable,
} from "@thetahat/autodiff";
import { cached, sourceOf } from "@thetahat/inference";
import { exprsOf } from "./totals.ts";

/** A search from many starts asks for about this many rows, and would be slow on all the sample. */
const FEW_ROWS = 5000;

const weight = variable("rows", positive, ROW);
const weightedPrograms = new WeakMap<RowProgram, RowProgram>();

/** Whether they count each level once, as a prior does. Their total over the sample is then the true one. */
export const countsLevels = (exprs: readonly Expr[]): boolean =>
  inputsOf(exprs).some((input) => sourceOf(input)?.role === "level");

function weighted({ plan }: RowProgram): RowProgram {
  const times = (expr: Expr): Expr => mul(weight, expr);
  return new RowProgram({
    ...plan,
    sums: plan.sums?.map(times),
    grams: plan.grams?.map((gram) => ({ ...gram, weight: times(gram.weight ?? ONE) })),
    scatters: plan.scatters?.map(({ index, values }) => ({ index, values: values.map(times) })),
  });
}

class WeightedFrame extends Frame {
  constructor(
    private readonly all: Frame,
    weights: Float64Array,
    rows?: readonly number[],
  ) {
    const column = (read: Expr): Float64Array => (rows ? pickedRows(all.column(read), rows) : all.column(read));
    super(weights.length, (read) => (read === weight ? weights : column(read)), all.control);
  }

  override scalar(expr: Expr): number {
    return this.all.scalar(expr);
  }

  override run(program: RowProgram, values?: ParameterValues, ...rest: [number[]?, Float64Array[]?]): PassResult {
    if (program.storeCount) return super.run(program, values, ...rest);
    if (countsLevels(exprsOf(program))) return this.all.run(program, values, ...rest);
    return super.run(
      cached(weightedPrograms, program, () => weighted(program)),
      values,
      ...rest,
    );
  }
}

/** For a small `count`, the rows of the greatest weight are thinned, and those of rare kinds all stay. */
export function weightedSample(frame: Frame, weights: Float64Array, count: number): Frame {
  const step = count < FEW_ROWS ? Math.floor(frame.rows / FEW_ROWS) : 1;
  if (step <= 1) return new WeightedFrame(frame, weights);
  const usual = weights.reduce((most, each) => Math.max(most, each));
  const rows = [...weights.keys()].filter((row) => weights[row] < usual || row % step === 0);
  return new WeightedFrame(
    frame,
    Float64Array.from(rows, (row) => weights[row] * (weights[row] < usual ? 1 : step)),
    rows,
  );
}
