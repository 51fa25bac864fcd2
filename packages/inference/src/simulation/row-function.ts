/** Expressions evaluated one row at a time, since a row may read outcomes that were drawn only just before it. */

import {
  type Expr,
  groupsOf,
  hasParameter,
  inputsOf,
  isState,
  newColumn,
  type ParameterValues,
  stabilise,
  stepOf,
  storing,
  Tape,
  variesByRow,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { Dataset } from "../model/dataset.ts";
import { type Parameter, type Reference, referenceOf } from "../model/parameter.ts";
import { replaced } from "../model/prediction/restate.ts";
import { rowReads } from "../model/responses.ts";
import type { DrawnColumns } from "./drawn-columns.ts";

export type ByRow = (row: number) => number;

export interface RowInputs {
  data: Dataset;
  likelihood: Likelihood;
  /** A random effect's value at each of the labels. The array may be filled later. */
  effectsAt?(parameter: Parameter, labels: readonly string[]): Float64Array;
  /** The columns that are drawn, if any are. */
  drawn?: DrawnColumns;
  /** What stands for one of the model's nodes in these rows, if not itself. */
  adapt?(node: Expr): Expr | undefined;
}

/** For each row, the next of its series; NaN for the last. */
export function nextRows(series: Float64Array): Float64Array {
  const [next, later] = [new Float64Array(series.length), new Map<number, number>()];
  for (let row = series.length - 1; row >= 0; row--) {
    next[row] = later.get(series[row]) ?? Number.NaN;
    later.set(series[row], row);
  }
  return next;
}

export class RowFunctions {
  /** Each takes up the parameters' values. */
  private readonly loaders: ((values: ParameterValues) => void)[] = [];
  /** The columns of the nodes that read other rows, and that parameters or drawn outcomes change. */
  private readonly across = new Map<Expr, Float64Array>();
  private readonly effects = new Map<Expr, Float64Array>();
  /** Each carries a state that reads drawn outcomes into the next row of its series. */
  private readonly steps: ((row: number) => void)[] = [];

  constructor(private readonly inputs: RowInputs) {}

  /** `given` reads the caller's own variables. */
  of(exprs: readonly Expr[], given: ReadonlyMap<Expr, ByRow> = new Map()): (row: number) => Float64Array {
    const { likelihood, adapt } = this.inputs;
    const adapted = adapt ? replaced(exprs, (node) => (given.has(node) ? undefined : adapt(node))) : exprs;
    return this.running(
      likelihood.compile(adapted.map(stabilise), (graphs) => new Tape(graphs)),
      given,
    );
  }

  /** Sets the parameters of all the functions. */
  load(values: ParameterValues): void {
    for (const load of this.loaders) load(values);
    if (!this.across.size) return;
    const withEffects: ParameterValues = {
      scalar: (input) => this.effects.get(input)?.[0] ?? values.scalar(input),
      // The last place is for the rows with no level.
      table: (input) =>
        this.effects.has(input) ? Float64Array.from([...this.effectsOf(input), 0]) : values.table(input),
    };
    this.inputs.data.frame.run(storing([...this.across.keys()], false), withEffects, undefined, [
      ...this.across.values(),
    ]);
  }

  /** To be called for each row in turn, once its outcomes are drawn. */
  advance(row: number): void {
    for (const step of this.steps) step(row);
  }

  private running(tape: Tape, given?: ReadonlyMap<Expr, ByRow>): (row: number) => Float64Array {
    const values = new Float64Array(tape.inputs.length);
    const readers = tape.inputs.flatMap((input, at) => {
      if (variesByRow(input) || isEffect(input)) return [{ at, read: given?.get(input) ?? this.readerOf(input) }];
      this.loaders.push((point) => {
        values[at] = point.scalar(input);
      });
      return [];
    });
    return (row) => {
      for (const { at, read } of readers) values[at] = read(row);
      return tape.run(values);
    };
  }

  private effectsOf(input: Expr): Float64Array {
    const { parameter, factor, level } = referenceOf(input) as Required<Reference>;
    const { data, effectsAt } = this.inputs as Required<RowInputs>;
    return cached(this.effects, input, () => effectsAt(parameter, level ? [level.label] : data.labels(factor).levels));
  }

  private readerOf(input: Expr): ByRow {
    const { data, drawn } = this.inputs;
    if (hasParameter(input) && !input.op) return this.levelReader(input);
    const isDrawn = rowReads([input]).some((read) => drawn?.holds(read));
    if (isDrawn && !input.op) return (drawn as DrawnColumns).reader(input);
    const column = isDrawn || hasParameter(input) ? this.acrossColumn(input, isDrawn) : data.frame.column(input);
    return (row) => column[row];
  }

  private levelReader(input: Expr): ByRow {
    const { factor } = referenceOf(input) as Reference;
    const code = factor ? this.readerOf(factor) : () => 0;
    let table: Float64Array;
    if (isEffect(input)) table = this.effectsOf(input);
    else
      this.loaders.push((point) => {
        table = point.table(input);
      });
    return (row) => table[code(row)] ?? 0;
  }

  private acrossColumn(node: Expr, isDrawn: boolean): Float64Array {
    const known = this.across.get(node);
    if (known) return known;
    const { frame } = this.inputs.data;
    const column = newColumn(frame.rows);
    this.across.set(node, column);
    for (const effect of inputsOf([node]).filter(isEffect)) this.effectsOf(effect);
    if (isDrawn && isState(node)) {
      const [step, next] = [this.running(new Tape([stepOf(node)])), nextRows(frame.column(groupsOf(node)))];
      this.steps.push((row) => {
        if (next[row]) column[next[row]] = step(row)[0];
      });
    }
    return column;
  }
}

const isEffect = (input: Expr): boolean => referenceOf(input)?.parameter.random === true;
