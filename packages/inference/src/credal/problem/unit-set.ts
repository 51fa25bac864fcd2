import {
  type Expr,
  Frame,
  lazy,
  newColumn,
  type Order,
  type ParameterSpace,
  Point,
  type Source,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { spreadRows } from "../../model/row-sample.ts";
import type { InnerResult } from "../inner/maximise-units.ts";
import type { UnitTerm } from "./unit-term.ts";

/** From this many rows, passes over them are what a fit costs, and are spent sparingly. */
export const MANY_ROWS = 5000;

export function picked(all: ArrayLike<number>, places: Int32Array): Float64Array {
  const some = newColumn(places.length);
  for (let i = 0; i < places.length; i++) some[i] = all[places[i]];
  return some;
}

/** A copy in the kernel's memory. */
export function columnOf(values: ArrayLike<number>): Float64Array {
  const column = newColumn(values.length);
  column.set(values);
  return column;
}

/** Rows of the data in any order, perhaps repeated. Whatever depends on the data alone comes from the whole. */
class UnitFrame extends Frame {
  private readonly computed = new Map<Expr, Float64Array>();
  private readonly fromData: (expr: Expr) => Float64Array;

  constructor(
    private readonly data: Frame,
    rows: Int32Array | undefined,
    own: ReadonlyMap<Expr, Float64Array>,
  ) {
    const fromData = (expr: Expr): Float64Array => (rows ? picked(data.column(expr), rows) : data.column(expr));
    super(rows?.length ?? data.rows, (variable) => own.get(variable) ?? fromData(variable), data.control);
    this.fromData = fromData;
  }

  override columns(exprs: readonly Expr[]): Float64Array[] {
    this.data.columns(exprs.filter(({ op }) => op));
    return exprs.map((expr) =>
      expr.op ? cached(this.computed, expr, () => this.fromData(expr)) : super.columns([expr])[0],
    );
  }

  override scalar(expr: Expr): number {
    return this.data.scalar(expr);
  }
}

/** A set's rows at the shared parameters of `whole`, which is a point on all the data and supplies the aggregates. */
export class UnitPoint extends Point {
  constructor(
    private readonly set: UnitSet,
    private readonly whole: Point,
    space: ParameterSpace = whole.space,
  ) {
    super(set.frame, space, whole.theta);
  }

  override scalar(input: Expr): number {
    const { smoothing } = this.set.term;
    return input === smoothing?.variable ? smoothing.width : this.whole.scalar(input);
  }

  override table(gathered: Expr): Float64Array {
    return this.set.own.get(gathered) ?? this.whole.table(gathered);
  }

  override sources(inputs: readonly Expr[], order: Order): Source[] {
    return this.whole.sources(inputs, order);
  }
}

export interface Membership {
  count: number;
  /** The rows of the data that the set has. Absent if it has them all, in order. */
  rows?: Int32Array;
  /** The unit of each of the set's rows. Absent if each row is its own. */
  units?: Float64Array;
  copies?: Float64Array;
  flat?: Uint8Array;
  /** What totals are multiplied by, for a sample that stands in for all the units. */
  scale?: number;
}

/** Some units, with room for a value of each varied parameter in each. A unit may be listed more than once. */
export class UnitSet {
  readonly count: number;
  readonly frame: Frame;
  readonly values: Float64Array[];
  /** The columns or tables of the term's own variables. */
  readonly own = new Map<Expr, Float64Array>();
  readonly copies: Float64Array | undefined;
  readonly scale: number;
  /** 1 for a unit whose likelihood depends on no varied parameter. Absent if there is none. */
  flat: Uint8Array | undefined;
  readonly sides: Float64Array[];
  /** The ends that the values were last found for. */
  placed: { ends: Float64Array; inner: InnerResult } | undefined;
  private results: Float64Array[] | undefined;

  constructor(
    readonly term: UnitTerm,
    private readonly data: Frame,
    readonly members: Membership,
  ) {
    const { count, rows, units, copies, flat, scale = 1 } = members;
    [this.count, this.copies, this.flat, this.scale] = [count, copies, flat, scale];
    this.values = term.values.map(() => newColumn(count));
    this.sides = term.values.map(() => newColumn(count));
    for (const [a, value] of term.values.entries()) this.own.set(value, this.values[a]);
    this.own.set(term.side, this.sides[0]);
    if (term.copies && copies) this.own.set(term.copies, copies);
    if (!term.inColumns) this.own.set(term.index, units ?? columnOf(placesWhere(count, () => true)));
    this.frame = new UnitFrame(data, rows, this.own);
  }

  /** Each unit's log-likelihood at its `values`, then its slopes and curvatures. The next call overwrites them. */
  probe(whole: Point): Float64Array[] {
    const { term, count, frame } = this;
    this.results ??= term.outputs.map(() => newColumn(count));
    const { results } = this;
    if (term.inColumns) frame.run(term.probe, new UnitPoint(this, whole), undefined, results);
    else {
      const { totals } = frame.run(term.probe, new UnitPoint(this, whole), [count]);
      results.forEach((result, j) => {
        for (let i = 0, at = term.probe.scattersAt + j; i < count; i++, at += results.length) result[i] = totals[at];
      });
    }
    return results;
  }

  /** The same with one value of the first varied parameter for every unit. */
  probeAt(whole: Point, value: number): Float64Array[] {
    this.values[0].fill(value);
    return this.probe(whole);
  }

  /** Row by row, the values of the first varied parameter at which a residual is 0. Its `values` must be finite. */
  residualRoots(whole: Point): readonly Float64Array[] {
    const roots = this.term.residualRoots();
    return roots.length ? new UnitPoint(this, whole).columns(roots) : [];
  }

  select(chosen: Int32Array, copies = this.copies && picked(this.copies, chosen), scale = 1): UnitSet {
    const { flat, members } = this;
    const common = { count: chosen.length, copies, scale, flat: flat && Uint8Array.from(chosen, (i) => flat[i]) };
    const fitted = members.rows;
    const inData = (rows: Int32Array): Int32Array => (fitted ? rows.map((row) => fitted[row]) : rows);
    if (!members.units) return new UnitSet(this.term, this.data, { ...common, rows: inData(chosen) });
    const { starts, order } = this.rowsByUnit();
    const rows = new Int32Array(chosen.reduce((sum, i) => sum + starts[i + 1] - starts[i], 0));
    const units = newColumn(rows.length);
    for (let j = 0, to = 0; j < chosen.length; j++) {
      for (let at = starts[chosen[j]]; at < starts[chosen[j] + 1]; at++, to++) {
        rows[to] = order[at];
        units[to] = j;
      }
    }
    return new UnitSet(this.term, this.data, { ...common, rows: inData(rows), units });
  }

  sample(count: number): UnitSet {
    const chosen = spreadRows(this.count, count);
    return this.select(chosen, undefined, (this.scale * this.count) / chosen.length);
  }

  /** The unit that has the fewest rows, among those that are not flat. */
  smallest(): UnitSet {
    const starts = this.members.units && this.rowsByUnit().starts;
    const size = (i: number): number => (this.flat?.[i] ? Infinity : starts ? starts[i + 1] - starts[i] : 1);
    let best = 0;
    for (let i = 1; i < this.count; i++) if (size(i) < size(best)) best = i;
    return this.select(Int32Array.of(best));
  }

  /** Each row as a unit of its own. */
  apart(): UnitSet {
    const { rows, units } = this.members;
    return new UnitSet(this.term, this.data, units ? { count: units.length, rows } : this.members);
  }

  /** The rows sorted by unit, and where each unit's begin. */
  private readonly rowsByUnit = lazy((): { starts: Int32Array; order: Int32Array } => {
    const units = this.members.units as Float64Array;
    const starts = new Int32Array(this.count + 1);
    for (let row = 0; row < units.length; row++) starts[units[row] + 1]++;
    for (let i = 0; i < this.count; i++) starts[i + 1] += starts[i];
    const next = starts.slice();
    const order = new Int32Array(units.length);
    for (let row = 0; row < units.length; row++) order[next[units[row]]++] = row;
    return { starts, order };
  });
}

/** The places from 0 to `count` that pass a test. */
export function placesWhere(count: number, passes: (place: number) => boolean): Int32Array {
  const places = new Int32Array(count);
  let found = 0;
  for (let i = 0; i < count; i++) if (passes(i)) places[found++] = i;
  return places.subarray(0, found);
}
