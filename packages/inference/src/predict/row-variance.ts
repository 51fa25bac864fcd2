/**
 * G Σ Gᵀ for every row, with no row's gradient G ever stored. It is a sum of squared derivatives along a few
 * directions, one for each parameter without levels, plus what those leave of the variance of the row's own levels.
 */
import {
  contains,
  dot,
  type Expr,
  Frame,
  GAPS,
  gathered,
  hasParameter,
  isAggregate,
  lazy,
  mul,
  newColumn,
  ONE,
  type ParameterValues,
  type Point,
  perExpression,
  ROW,
  reals,
  replacing,
  type Source,
  slopesOf,
  square,
  stabilise,
  storing,
  sumOf,
  unitVector,
  variable,
  ZERO,
} from "@thetahat/autodiff";
import type { Functions } from "../intervals/functions.ts";
import type { Form } from "../intervals/obstacles.ts";
import type { Covariance } from "../likelihood/covariance/covariance.ts";
import type { Solution } from "../likelihood/solution.ts";
import { acrossIn } from "../model/across/reads.ts";
import type { PredictionRows } from "../model/prediction/rows.ts";

/** One kernel takes as many directions as keep it within this many products. The others take further passes. */
const MOST_PRODUCTS = 4096;
const MOST_DIRECTIONS = 64;
/** Up to this many directions take one larger kernel, which can skip the half of their entries that are 0. */
const MOST_TRIANGULAR = 128;
/** The covariances between a row's levels are looked up for this many rows at a time. */
const CHUNK_ROWS = 1 << 16;

/** An input with less than this share of its variance left is a combination of the earlier ones, but for rounding. */
const DEPENDENT = 1e-14;
/** A robust variance below this share of the model's may be only the rounding in rows that are fitted exactly. */
const LEAST_ROBUST_SHARE = 1e-10;

/** Stands for an entry of some vector like θ: the one that `input` would read. */
const standInFor = (input: Expr): Expr => (input.index ? gathered("entry", input.index) : variable("entry"));

const columnFor = perExpression((node) => variable("column", node.range, ROW | GAPS));

const planOf = perExpression((expr) => {
  const { values: slopes, designs } = slopesOf(expr);
  const inputs = [...new Set(designs.flat().map(({ input }) => input))];
  const along = (entryOf: (input: Expr) => Expr): Expr =>
    sumOf(
      designs.map((design, j) =>
        mul(slopes[j], sumOf(design.map(({ input, column, sign }) => mul(mul(sign, entryOf(input)), column)))),
      ),
    );
  const width = Math.max(1, Math.min(MOST_DIRECTIONS, Math.floor(MOST_PRODUCTS / inputs.length)));
  const entries: Map<Expr, Expr>[] = [];
  const entriesAt = (k: number): Map<Expr, Expr> => {
    entries[k] ??= new Map(inputs.map((input) => [input, standInFor(input)]));
    return entries[k];
  };
  const levelled = inputs.filter(({ index }) => index);
  const pairs = levelled.flatMap((a, i) =>
    levelled
      .slice(0, i + 1)
      .map((b) => ({ a, b, entry: a.index === b.index ? standInFor(a) : variable("covariance", reals, ROW) })),
  );
  const isMonotone = slopes.length === 1 && !contains(slopes[0].range, 0);
  const keepsGradient = (isMonotone || !slopes.some(hasParameter)) && !inputs.some(isAggregate);
  return { keepsGradient, scalars: inputs.filter(({ index }) => !index), along, width, entriesAt, pairs };
});

const componentOf = (source: Source, vector: Float64Array): number =>
  typeof source === "number" ? (vector[source] ?? 0) : dot(source.gradient, vector);

/** An expression of θ as it is stored, in each of some rows at one point. */
class RowFunction {
  readonly plan: ReturnType<typeof planOf>;
  private readonly inputs: ParameterValues & { point: Point };
  private readonly sources: Map<Expr, Source>;
  private known: Float64Array | undefined;

  constructor(
    private readonly expr: Expr,
    private readonly rows: PredictionRows,
    private readonly theta: Float64Array,
    private readonly frame: Frame,
  ) {
    this.plan = planOf(expr);
    this.inputs = rows.at(theta);
    const { scalars } = this.plan;
    this.sources = new Map(this.inputs.point.sources(scalars, 1).map((source, i) => [scalars[i], source]));
  }

  values(): Float64Array {
    this.known ??= this.frame.run(storing([this.expr], true), this.inputs).stores[0];
    return this.known;
  }

  valuesAt(theta: Float64Array): Float64Array {
    return this.frame.run(storing([this.expr], true), this.rows.at(theta)).stores[0];
  }

  squaredSlopes(steps: readonly Float64Array[]): Float64Array {
    return this.squaresAlong(steps.map((step) => this.rows.space.at(this.theta).step(step)));
  }

  /** Σ (G·d)² over directions d in the whole space. If `triangular`, the k-th is 0 in the first k parameters without levels. */
  private squaresAlong(directions: readonly Float64Array[], triangular = false): Float64Array {
    const { rows, plan } = this;
    const skips = triangular && directions.length <= MOST_TRIANGULAR;
    const width = skips ? directions.length : Math.min(plan.width, directions.length);
    const slots = Array.from({ length: width }, (_, k) => plan.entriesAt(k));
    const squares = slots.map((entries, k) => {
      const skipped = new Set(skips ? plan.scalars.slice(0, k) : []);
      return square(plan.along((input) => (skipped.has(input) ? ZERO : (entries.get(input) as Expr))));
    });
    const program = storing([this.expr, sumOf(squares)], true);
    const meanings = new Map(
      slots.flatMap((entries, k) => [...entries].map(([input, entry]) => [entry, { input, k }])),
    );
    const [value, sum] = [newColumn(this.frame.rows), newColumn(this.frame.rows)];
    const part = width < directions.length ? newColumn(sum.length) : sum;
    const none = new Float64Array(this.rows.space.layout.size);
    for (let first = 0; first < directions.length; first += width) {
      const values: ParameterValues = {
        scalar: (entry) => {
          const meaning = meanings.get(entry);
          if (!meaning) return this.inputs.scalar(entry);
          return componentOf(this.sources.get(meaning.input) as Source, directions[first + meaning.k] ?? none);
        },
        table: (entry) => {
          const meaning = meanings.get(entry);
          return meaning ? rows.picked(meaning.input, directions[first + meaning.k] ?? none) : this.inputs.table(entry);
        },
      };
      this.frame.run(program, values, undefined, [value, part]);
      this.known ??= value;
      if (part !== sum) for (let row = 0; row < sum.length; row++) sum[row] += part[row];
    }
    return sum;
  }

  variances(ofTheta: Covariance, theta: Float64Array = this.theta): Float64Array {
    if (theta !== this.theta) return new RowFunction(this.expr, this.rows, theta, this.frame).variances(ofTheta);
    const covariance = this.rows.space.at(theta).covariance(ofTheta);
    const directions = this.whitened(covariance);
    const variance = this.squaresAlong(directions, true);
    if (this.plan.pairs.length) this.addLevels(variance, covariance, directions);
    return variance;
  }

  /** Gram–Schmidt in the inner product of Σ, which may be singular: Σ − Σ d dᵀ is 0 in the parameters without levels. */
  private whitened(covariance: Covariance): Float64Array[] {
    const directions: Float64Array[] = [];
    const size = this.rows.space.layout.size;
    for (const source of this.sources.values()) {
      const direction = covariance.times(typeof source === "number" ? unitVector(size, source) : source.gradient);
      const whole = componentOf(source, direction);
      removeParts(direction, directions, source);
      const left = componentOf(source, direction);
      const scale = left <= DEPENDENT * whole ? 0 : 1 / Math.sqrt(left);
      directions.push(direction.map((x) => x * scale));
    }
    return directions;
  }

  private addLevels(variance: Float64Array, covariance: Covariance, directions: readonly Float64Array[]): void {
    const { rows } = this;
    const { pairs, along } = this.plan;
    const size = rows.space.layout.size;
    const remainderOf = (position: number): Float64Array =>
      removeParts(covariance.times(unitVector(size, position)), directions, position);
    const remainders: Float64Array[] = [];
    const remainderAt = (position: number): Float64Array => {
      remainders[position] ??= remainderOf(position);
      return remainders[position];
    };
    const between = (i: number, j: number): number => {
      if (i < 0 || j < 0) return 0;
      const own = i === j ? directions.reduce((left, d) => left - d[i] ** 2, covariance.varianceAt(i)) : Number.NaN;
      return Number.isNaN(own) ? remainderOf(i)[j] : own;
    };
    const tableFor = (a: Expr, b: Expr): Float64Array =>
      Float64Array.from(rows.positions(a), (i, level) => between(i, rows.positions(b)[level]));
    const tables = new Map(pairs.filter(({ entry }) => entry.index).map(({ a, b, entry }) => [entry, tableFor(a, b)]));
    const values = { ...this.inputs, table: (entry: Expr) => tables.get(entry) ?? this.inputs.table(entry) };
    const slopeIn = (input: Expr): Expr => along((other) => (other === input ? ONE : ZERO));
    const form = sumOf(pairs.map(({ a, b, entry }) => mul(mul(a === b ? 1 : 2, entry), mul(slopeIn(a), slopeIn(b)))));
    // A node that reads other rows cannot be worked out on a chunk of them.
    const joint = acrossIn([form]);
    const standIns = joint.map(columnFor);
    const known = joint.length ? this.frame.run(storing(joint, true), this.inputs).stores : [];
    const program = storing([replacing(form, joint, standIns)], true);
    for (let from = 0; from < variance.length; from += CHUNK_ROWS) {
      const count = Math.min(CHUNK_ROWS, variance.length - from);
      const source = (column: Expr): Float64Array => {
        const pair = pairs.find(({ entry }) => entry === column);
        if (!pair) return (known[standIns.indexOf(column)] ?? this.frame.column(column)).subarray(from, from + count);
        const [few, many] = [pair.a, pair.b]
          .map((input) => ({ positions: rows.positions(input), levels: source(input.index as Expr) }))
          .sort((x, y) => x.positions.length - y.positions.length);
        const entries = newColumn(count);
        for (let row = 0; row < count; row++) {
          const i = few.positions[few.levels[row]];
          const j = many.positions[many.levels[row]];
          if (i >= 0 && j >= 0) entries[row] = remainderAt(i)[j];
        }
        return entries;
      };
      const [part] = new Frame(count, source, this.frame.control, this.frame).run(program, values).stores;
      for (let row = 0; row < count; row++) variance[from + row] = Math.max(0, variance[from + row] + part[row]);
    }
  }
}

/** Turns Σ g into (Σ − Σ d dᵀ) g, in place, for the gradient g of `source`. */
function removeParts(vector: Float64Array, directions: readonly Float64Array[], source: Source): Float64Array {
  for (const direction of directions) {
    const share = componentOf(source, direction);
    if (share !== 0) for (let i = 0; i < vector.length; i++) vector[i] -= share * direction[i];
  }
  return vector;
}

type RowFunctions = Functions & Pick<Form, "keepsGradient">;

/** An expression as the user wrote it, in each of the rows, or in a sample of them. */
export function rowFunctions(
  expr: Expr,
  rows: PredictionRows,
  solution: Solution,
  frame: Frame = rows.frame,
): RowFunctions {
  const { likelihood, maximum, observed } = solution;
  const restated = stabilise(rows.space.restate(expr, rows.adapt));
  const f = likelihood.compile(restated, (graph) => new RowFunction(graph, rows, maximum.theta, frame));
  const modelVariances = lazy(() => f.variances(observed));
  return {
    keepsGradient: f.plan.keepsGradient,
    values: () => f.values(),
    valuesAt: (theta) => f.valuesAt(theta),
    squaredSlopes: (steps) => f.squaredSlopes(steps),
    variances(covariance, theta) {
      if (theta) return f.variances(covariance, theta);
      if (covariance === observed) return modelVariances();
      const [robust, model] = [f.variances(covariance), modelVariances()];
      for (let row = 0; row < robust.length; row++)
        if (robust[row] < LEAST_ROBUST_SHARE * model[row]) robust[row] = Number.NaN;
      return robust;
    },
  };
}
