import {
  allNodes,
  closed,
  constant,
  derivative,
  type Expr,
  hasParameter,
  type Interval,
  inputsOf,
  intersect,
  isAggregate,
  isConstant,
  mul,
  Point,
  plus,
  postOrder,
  rangeOf,
  sumOf,
  times,
  total,
  variesByRow,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { isJump, isKink } from "../../model/kinks.ts";
import { replaced } from "../../model/prediction/restate.ts";
import type { CredalProblem } from "../problem/problem.ts";
import { spanOf } from "../problem/shape.ts";
import { picked, placesWhere } from "../problem/unit-set.ts";

export type Box = readonly Interval[];

/** Rows that an aggregate's range is taken over together: what they weigh, and the span of each of its fixed parts. */
interface RowBlock {
  weight: number;
  spans: [Expr, Interval][];
}

const isBounded = ({ lo, hi }: Interval): boolean => lo > -Infinity && hi < Infinity;
export const middleOf = ({ lo, hi }: Interval): number => lo / 2 + hi / 2;

/** The derivative in a variable that aggregates read too. */
function totalDerivative(expr: Expr, input: Expr): Expr {
  const through = (aggregate: Expr): Expr =>
    mul(derivative(expr, aggregate), total(totalDerivative(aggregate.args[0], input), aggregate.args[1]));
  const indirect = inputsOf([expr]).filter(isAggregate).map(through);
  return sumOf([derivative(expr, input), ...indirect]);
}

/** An expression as a function of the varied parameters alone: its values, and ranges that hold them over a box. */
export class Enclosure {
  readonly hasAggregates: boolean;
  private readonly expr: Expr;
  private readonly variables: Expr[];
  private readonly point: Point;
  private readonly slopes: Expr[];
  /** Only for aggregates, whose ranges do not narrow with the box while their rows are in one block. */
  private readonly curvatures: Expr[][] | undefined;
  /** What must be constant over a box for the expression to be continuous there. */
  private readonly jumps: Expr[];
  private readonly blocks = new Map<Expr, RowBlock[]>();

  /** `whole` is a graph in terms of θ. `byRow` bounds an aggregate row by row, which is slow but tight. */
  constructor(
    whole: Expr,
    private readonly problem: CredalProblem,
    private readonly theta: Float64Array,
    private readonly byRow: boolean,
  ) {
    const { likelihood, axes } = problem;
    this.variables = axes.map(({ parameter }) => parameter.variable);
    this.point = likelihood.at(theta).inputs;

    const varies = this.varyingIn(whole);
    const [expr] = replaced([whole], (node) =>
      varies.has(node) || isConstant(node) ? undefined : constant(this.point.value(node)),
    );
    this.expr = expr;
    const varying = [...this.varyingIn(expr)];
    const aggregates = varying.filter(isAggregate);
    this.hasAggregates = aggregates.length > 0;
    const jumpsIn = (root: Expr): Expr[] => postOrder([root]).filter((node) => isJump(node) && varying.includes(node));
    const rowJumps = aggregates.flatMap(({ args }) => jumpsIn(args[0]).map((node) => total(node, args[1])));
    this.jumps = [...jumpsIn(expr), ...rowJumps];
    this.slopes = this.variables.map((input) => totalDerivative(expr, input));
    if (this.hasAggregates && !varying.some(isKink))
      this.curvatures = this.slopes.map((slope) => this.variables.map((input) => totalDerivative(slope, input)));
  }

  valueAt(x: readonly number[], expr: Expr = this.expr): number {
    const { frame, layout } = this.problem.data;
    return new Point(frame, layout, this.problem.withVaried(this.theta, x)).value(expr);
  }

  /** The range of the values, and of each slope if the mean value theorem holds over the box. */
  over(box: Box): { range: Interval; slopes?: Interval[] } {
    const given = new Map(this.variables.map((input, a) => [input, box[a]]));
    const range = this.enclose(this.expr, given);
    const isFixedOverBox = (jump: Expr): boolean => {
      const { lo, hi } = this.enclose(jump, given);
      return lo === hi;
    };
    if (!isBounded(range) || !this.jumps.every(isFixedOverBox)) return { range };
    const centre = box.map(middleOf);
    const offsets = box.map(({ lo, hi }, a) => closed(lo - centre[a], hi - centre[a]));
    const slopes = this.slopes.map((slope, a) => {
      const plain = this.enclose(slope, given);
      if (!this.curvatures || plain.lo >= 0 || plain.hi <= 0) return plain;
      const atCentre = this.valueAt(centre, slope);
      const changes = this.curvatures[a].map((curvature, b) => times(this.enclose(curvature, given), offsets[b]));
      return intersect(plain, changes.reduce(plus, closed(atCentre, atCentre)));
    });
    return slopes.every(isBounded) ? { range, slopes } : { range };
  }

  private varyingIn(root: Expr): Set<Expr> {
    const varying = new Set<Expr>();
    for (const node of allNodes([root]))
      if (this.variables.includes(node) || node.args.some((arg) => varying.has(arg))) varying.add(node);
    return varying;
  }

  /** It adds the ranges of the aggregates to `given`. */
  private enclose(expr: Expr, given: Map<Expr, Interval>): Interval {
    for (const aggregate of this.hasAggregates ? inputsOf([expr]) : []) {
      if (!isAggregate(aggregate) || given.has(aggregate)) continue;
      let sum = closed(0, 0);
      for (const { weight, spans } of cached(this.blocks, aggregate, () => this.blocksOf(aggregate))) {
        for (const [node, span] of spans) given.set(node, span);
        sum = plus(sum, times(this.enclose(aggregate.args[0], given), closed(weight, weight)));
      }
      given.set(aggregate, sum);
    }
    return rangeOf(expr, given);
  }

  private blocksOf(aggregate: Expr): RowBlock[] {
    const { frame } = this.problem.data;
    const [body, weight] = aggregate.args;
    const varying = this.varyingIn(body);
    const isFixed = (node: Expr): boolean => !varying.has(node) && !isConstant(node);
    const parts = postOrder([body], (node) => isFixed(node) || isAggregate(node)).filter(isFixed);
    const columns = parts.map((part) => {
      if (!hasParameter(part)) return frame.column(part);
      return variesByRow(part) ? this.point.columns([part])[0] : this.point.value(part);
    });
    const weights = frame.column(weight);
    const rows = placesWhere(frame.rows, (row) => weights[row] !== 0);
    const groups = this.byRow ? Array.from(rows, (row) => Int32Array.of(row)) : [rows];
    const spanIn = (group: Int32Array, column: number | Float64Array): Interval =>
      typeof column === "number" ? closed(column, column) : spanOf(picked(column, group));
    return groups.map((group) => ({
      weight: group.reduce((sum, row) => sum + weights[row], 0),
      spans: columns.map((column, j) => [parts[j], spanIn(group, column)]),
    }));
  }
}
