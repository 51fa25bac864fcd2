/**
 * The gradient of a row-level term, summed within groups. With a multiplier γ for each group, those sums are the mixed
 * derivatives of Σ γ · term in γ and θ, so the kernel of a Hessian finds them in one pass, and only where they are not 0.
 */
import { type Expr, gathered, ONE, PARAMETER, ROW, variable, ZERO } from "../graph/expr.ts";
import { nonNegative, reals } from "../graph/interval.ts";
import { lazy, perExpression } from "../graph/walk.ts";
import { newColumn } from "../kernel/tasks.ts";
import { distinctPairs } from "../matrix/sparse/pairs.ts";
import { Frame } from "./frame.ts";
import { Jet, type ParameterSpace, type Source } from "./jet.ts";
import { type Point, siteOf } from "./point.ts";
import { RowSum } from "./row-sum.ts";
import { slopesOf } from "./scores.ts";

/** A matrix with a row for each group and a column for each position in θ. */
export interface GroupScores {
  /** The entries of its leading columns. */
  groups: Int32Array;
  positions: Int32Array;
  values: Float64Array;
  /** The others, in full. */
  columns: Float64Array[];
}

const groupIndex = lazy(() => variable("group", nonNegative, ROW));
const multiplier = lazy(() => gathered("multiplier", groupIndex()));

const sumOf = perExpression((term) => {
  const { predictors, first } = slopesOf(term);
  const terms = [{ input: multiplier(), coefficient: ONE }];
  const second = [...first.map((_, j) => first.slice(0, j + 1).fill(ZERO)), [...first, ZERO]];
  const own = { variable: variable("multiplier", reals, ROW | PARAMETER), value: ZERO, terms };
  return new RowSum([...predictors, own], ZERO, { first: [], second });
});

/** A frame with each row's group too. All else is the original's, which has computed it already. */
class GroupedRows extends Frame {
  constructor(
    private readonly original: Frame,
    groups: Float64Array,
  ) {
    super(original.rows, () => groups, original.control);
  }

  override columns(exprs: readonly Expr[]): Float64Array[] {
    const isOwn = (expr: Expr): boolean => expr === groupIndex() || this.cells(expr) !== undefined;
    this.original.columns(exprs.filter((expr) => !isOwn(expr)));
    return exprs.map((expr) => (isOwn(expr) ? super.columns([expr])[0] : this.original.column(expr)));
  }

  override scalar(expr: Expr): number {
    return this.original.scalar(expr);
  }
}

/** A group's multiplier has a position past the end of θ. */
class ScoreCollector extends Jet {
  readonly entries: [groups: number[], positions: number[], values: number[]] = [[], [], []];
  readonly columns: Float64Array[];

  constructor(
    private readonly size: number,
    private readonly sparse: number,
    count: number,
  ) {
    super({ size, lead: 0 }, 0);
    this.columns = Array.from({ length: size - sparse }, () => new Float64Array(count));
  }

  override addCurvature(a: Source, b: Source, amount: number): void {
    if (typeof a === "number" && a >= this.size) this.addScore(a - this.size, b, amount);
    else if (typeof b === "number" && b >= this.size) this.addScore(b - this.size, a, amount);
  }

  private addScore(group: number, source: Source, amount: number): void {
    if (typeof source !== "number") {
      for (const [i, slope] of source.gradient.entries()) if (slope) this.addScore(group, i, amount * slope);
    } else if (source >= this.sparse) this.columns[source - this.sparse][group] += amount;
    else if (source >= 0) {
      this.entries[0].push(group);
      this.entries[1].push(source);
      this.entries[2].push(amount);
    }
  }
}

/** `ofRow` gives each row's group from 0, or −1 for none. The first `sparse` positions are kept as entries. */
export function groupScores(
  point: Point,
  term: Expr,
  { count, ofRow }: { count: number; ofRow: Int32Array },
  sparse: number,
): GroupScores {
  const { size } = point.space;
  const column = newColumn(ofRow.length);
  for (let row = 0; row < ofRow.length; row++) column[row] = ofRow[row] < 0 ? count : ofRow[row];
  const table = new Int32Array(count + 1).map((_, group) => (group < count ? size + group : -1));
  const space: ParameterSpace = {
    size: size + count,
    lead: 0,
    positionOf: (parameter) => point.space.positionOf(parameter),
    tableOf: (input) => (input === multiplier() ? table : point.space.tableOf(input)),
  };
  const [sum, collector] = [sumOf(term), new ScoreCollector(size, sparse, count)];
  sum.addTo(collector, siteOf(point, new GroupedRows(point.frame, column), space), point.sources(sum.inputs, 1));
  const [groups, positions, amounts] = collector.entries;
  const places = new Float64Array(amounts.length);
  const { firsts, seconds } = distinctPairs(
    Int32Array.from(groups),
    Int32Array.from(positions),
    Math.max(count, size),
    places,
  );
  const values = new Float64Array(firsts.length);
  for (let k = 0; k < amounts.length; k++) values[places[k]] += amounts[k];
  return { groups: firsts, positions: seconds, values, columns: collector.columns };
}
