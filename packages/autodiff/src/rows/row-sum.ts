import { type Derivatives, derivatives, type Order } from "../graph/derivative.ts";
import { type Expr, isZero } from "../graph/expr.ts";
import { substitute } from "../graph/walk.ts";
import type { Gram } from "../kernel/emit.ts";
import { RowProgram } from "../kernel/program.ts";
import { mul, negOp } from "../ops/arithmetic.ts";
import { crossed, entriesOf, positionsBy } from "./crossing.ts";
import type { Frame, ParameterValues } from "./frame.ts";
import type { Jet, ParameterSpace, Source } from "./jet.ts";
import { type DesignColumn, designOf, type Predictor, predictorValues } from "./predictors.ts";

/** A point at which sums are evaluated. */
export interface Site extends ParameterValues {
  readonly frame: Frame;
  readonly space: ParameterSpace;
}

/** A total that belongs to the gradient in input `a`, or with `b` to the Hessian. Inputs are by their place in a list. */
interface Entry {
  a: number;
  b: number;
  factor: number;
  at: number;
}

/** The entries that have a gathered parameter in them, by the one or two columns of positions that they depend on. */
interface Table {
  /** A gathered parameter for each of those columns. */
  by: Expr[];
  index: Expr;
  values: Expr[];
  entries: Entry[];
}

const GRADIENT = -1;
/** Fewer products than this on either side cost less as plain sums than in tiles. */
const MIN_GRAM_SIDE = 3;

/**
 * The sum over rows of a term, given with its derivatives in its predictors. The kernel accumulates Xᵀg and XᵀWX,
 * and `addTo` puts each total in its place in the gradient and the Hessian.
 */
export class RowSum {
  /** The parameters, gathered parameters and aggregates that the derivatives are in. */
  readonly inputs: Expr[] = [];
  private readonly places = new Map<Expr, number>();
  private readonly program: RowProgram;
  private readonly sums: Expr[] = [];
  private readonly entries: Entry[] = [];
  private readonly tables: Table[] = [];

  constructor(predictors: readonly Predictor[], value: Expr, { first, second }: Derivatives) {
    const [term, ...rest] = substitute([value, ...first, ...second.flat()], predictorValues(predictors));
    const designs = predictors.map(designOf);
    this.sums.push(term);
    first.forEach((_, j) => {
      for (const x of designs[j]) this.plan(mul(rest[j], x.column), x.sign, x.input);
    });
    const blocks: { gram: Gram; left: DesignColumn[]; right: DesignColumn[]; isDiagonal: boolean }[] = [];
    let next = first.length;
    for (let j = 0; j < second.length; j++) {
      for (let k = 0; k <= j; k++) {
        const weight = rest[next++];
        if (isZero(weight)) continue;
        const [left, right] = [designs[j], designs[k]].map((design) => design.filter(({ input }) => !input.index));
        const tiled = Math.min(left.length, right.length) >= MIN_GRAM_SIDE;
        if (tiled) {
          // Two predictors with the same columns, as a multinomial model's have, make a symmetric block.
          const lower = left.length === right.length && left.every(({ column }, i) => column === right[i].column);
          const gram = { weight, left: left.map((x) => x.column), right: right.map((x) => x.column), lower };
          blocks.push({ gram, left, right, isDiagonal: j === k });
        }
        forEachPair(designs[j], designs[k], j === k, (x, y, factor) => {
          if (tiled && !x.input.index && !y.input.index) return;
          // The weighted column is that of the shorter side, so that more products share it.
          const [near, far] = designs[j].length <= designs[k].length ? [x, y] : [y, x];
          this.plan(mul(mul(weight, near.column), far.column), factor, x.input, y.input);
        });
      }
    }
    this.program = new RowProgram({ sums: this.sums, grams: blocks.map(({ gram }) => gram), scatters: this.tables });
    blocks.forEach(({ gram, left, right, isDiagonal }, g) => {
      forEachPair(left, right, isDiagonal, (x, y, factor, i, j) => {
        const at = gram.lower && j > i ? this.program.productAt(g, j, i) : this.program.productAt(g, i, j);
        this.entries.push({ a: this.placeOf(x.input), b: this.placeOf(y.input), factor, at });
      });
    });
  }

  /** For a term in the predictors' variables, with its own derivatives up to `order`. */
  static of(predictors: readonly Predictor[], term: Expr, order: Order): RowSum {
    const variables = predictors.map(({ variable }) => variable);
    return new RowSum(predictors, term, derivatives(term, variables, order));
  }

  private placeOf(input: Expr): number {
    const place = this.places.get(input) ?? this.inputs.push(input) - 1;
    this.places.set(input, place);
    return place;
  }

  private plan(value: Expr, factor: number, a: Expr, b?: Expr): void {
    if (isZero(value)) return;
    if (value.op === negOp) {
      this.plan(value.args[0], -factor, a, b);
      return;
    }
    const entry = { a: this.placeOf(a), b: b ? this.placeOf(b) : GRADIENT, factor };
    const by = [a, ...(b && b.index !== a.index ? [b] : [])].filter((input) => input.index);
    if (!by.length) {
      this.entries.push({ ...entry, at: this.sums.push(value) - 1 });
      return;
    }
    const [outer, inner] = by.map((input) => input.index as Expr);
    const index = inner ? crossed(outer, inner) : outer;
    let table = this.tables.find((known) => known.index === index);
    if (!table) {
      table = { by, index, values: [], entries: [] };
      this.tables.push(table);
    }
    table.entries.push({ ...entry, at: table.values.push(value) - 1 });
  }

  /** `sources` has a position or a jet for each of `inputs` that is not gathered. */
  addTo(jet: Jet, site: Site, sources: readonly Source[]): void {
    const { frame, space } = site;
    const cells = this.tables.map(({ index }) => frame.cells(index)?.positions);
    const levels = this.tables.map(({ by }, t) => (cells[t]?.[0] ?? space.tableOf(by[0])).length);
    const { totals } = frame.run(this.program, site, levels);
    const scale = frame.whole ? frame.whole.rows / frame.rows : 1;
    jet.value += scale * totals[0];
    for (const { a, b, factor, at } of this.entries) {
      if (b === GRADIENT) jet.addSlope(sources[a], scale * factor * totals[at]);
      else jet.addCurvature(sources[a], sources[b], scale * factor * totals[at]);
    }
    let tableAt = this.program.scattersAt;
    for (const [t, { index, values, entries }] of this.tables.entries()) {
      const sourcesOf = (place: number): Sources => {
        const input = this.inputs[place];
        return input.index ? positionsBy(frame, index, input, space.tableOf(input)) : sources[place];
      };
      for (const { a, b, factor, at } of entries) {
        const amounts = { totals, at: tableAt + at, step: values.length, count: levels[t], scale: scale * factor };
        addByLevel(jet, amounts, sourcesOf(a), b === GRADIENT ? undefined : sourcesOf(b));
      }
      tableAt += levels[t] * values.length;
    }
  }
}

/** One source, or a position for each level of a table. */
type Sources = Source | Int32Array;

/** `scale` times every `step`-th of the totals from `at`. */
interface Amounts {
  totals: Float64Array;
  at: number;
  step: number;
  count: number;
  scale: number;
}

/** Adds the amounts that have a place among a pattern's entries, and gives the levels of the others. */
function addEntries(entries: Float64Array, places: Int32Array, { totals, at, step, count, scale }: Amounts): number[] {
  const others: number[] = [];
  for (let level = 0, from = at; level < count; level++, from += step) {
    if (places[level] < 0) others.push(level);
    else entries[places[level]] += scale * totals[from];
  }
  return others;
}

/** Adds each level's amount as a slope, or with `b` as a curvature. */
function addByLevel(jet: Jet, amounts: Amounts, a: Sources, b?: Sources): void {
  const [firsts, seconds] = [a instanceof Int32Array ? a : undefined, b instanceof Int32Array ? b : undefined];
  const { pattern } = jet.hessian;
  const isSparse = pattern && firsts && seconds && firsts !== seconds;
  const levels = isSparse ? addEntries(jet.hessian.entries, entriesOf(firsts, seconds, pattern), amounts) : undefined;
  const { totals, at, step, scale } = amounts;
  for (let k = 0, count = levels ? levels.length : amounts.count; k < count; k++) {
    const level = levels ? levels[k] : k;
    const amount = scale * totals[at + level * step];
    if (amount === 0) continue;
    const first = firsts ? firsts[level] : (a as Source);
    if (b === undefined) jet.addSlope(first, amount);
    else jet.addCurvature(first, seconds ? seconds[level] : (b as Source), amount);
  }
}

/** The pairs of a block of the Hessian. `Jet.addCurvature` counts each twice, so a square takes a half. */
function forEachPair(
  left: readonly DesignColumn[],
  right: readonly DesignColumn[],
  triangular: boolean,
  visit: (x: DesignColumn, y: DesignColumn, factor: number, i: number, j: number) => void,
): void {
  left.forEach((x, i) => {
    for (let j = 0; j < (triangular ? i + 1 : right.length); j++) {
      visit(x, right[j], (triangular && i === j ? 0.5 : 1) * x.sign * right[j].sign, i, j);
    }
  });
}
