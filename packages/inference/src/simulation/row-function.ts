/** Expressions evaluated one row at a time, since a row may read outcomes that were drawn only just before it. */
import { type Expr, stabilise, Tape, variesByRow } from "@thetahat/autodiff";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { Dataset } from "../model/dataset.ts";
import { type Parameter, referenceOf } from "../model/parameter.ts";

export type ByRow = (row: number) => number;

export interface RowInputs {
  data: Dataset;
  likelihood: Likelihood;
  theta: Float64Array;
  /** A random effect's value at each of the labels. The array may be filled later. */
  effectsAt(parameter: Parameter, labels: readonly string[]): Float64Array;
  /** For a variable that does not take its values from the data as they stand. */
  changed(variable: Expr): ByRow | undefined;
}

export function rowFunction(exprs: readonly Expr[], rowInputs: RowInputs): (row: number) => Float64Array {
  const { data, likelihood, theta, effectsAt, changed } = rowInputs;
  const point = likelihood.at(theta, data.frame).inputs;
  const readerOf = (input: Expr): ByRow => {
    const { parameter, factor, level } = referenceOf(input) ?? {};
    if (parameter && level) {
      const named = effectsAt(parameter, [level.label]);
      return () => named[0];
    }
    if (parameter && factor) {
      const table = parameter.random ? effectsAt(parameter, data.labels(factor).levels) : point.table(input);
      const code = readerOf(factor);
      return (row) => table[code(row)] ?? 0;
    }
    const own = changed(input);
    if (own) return own;
    const column = data.frame.column(input);
    return (row) => column[row];
  };
  const changes = (input: Expr): boolean => variesByRow(input) || referenceOf(input)?.parameter.random === true;
  const tape = likelihood.compile(exprs.map(stabilise), (graphs) => new Tape(graphs));
  const values = Float64Array.from(tape.inputs, (input) => (changes(input) ? 0 : point.scalar(input)));
  const readers = tape.inputs.flatMap((input, at) => (changes(input) ? [{ at, read: readerOf(input) }] : []));
  return (row) => {
    for (const { at, read } of readers) values[at] = read(row);
    return tape.run(values);
  };
}
