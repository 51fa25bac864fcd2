import { acrossRowSum } from "../across/lagrangian.ts";
import { NetJet } from "../across/net-jet.ts";
import { acrossNodesOf } from "../across/operator.ts";
import { derivatives, type Order } from "../graph/derivative.ts";
import { type Expr, hasParameter, isAggregate, isZero, joinsRows } from "../graph/expr.ts";
import { Tape } from "../graph/tape.ts";
import { inputsOf, perExpression } from "../graph/walk.ts";
import { summand } from "../ops/aggregate.ts";
import { type Frame, storing } from "./frame.ts";
import { Jet, type ParameterSpace, type Source } from "./jet.ts";
import { cutAtPredictors } from "./predictors.ts";
import { RowSum, type Site } from "./row-sum.ts";

function perOrder<T>(build: (expr: Expr, order: Order) => T): (expr: Expr, order: Order) => T {
  const caches = ([0, 1, 2] as const).map((order) => perExpression((expr) => build(expr, order)));
  return (expr, order) => caches[order](expr);
}

const cutOf = perExpression((aggregate) => cutAtPredictors([summand(aggregate)]));

const readsOtherRows = perExpression((aggregate) => acrossNodesOf([summand(aggregate)]).some(joinsRows));

const rowSumOf = perOrder((aggregate, order) => {
  if (order && readsOtherRows(aggregate)) return acrossRowSum(summand(aggregate), order);
  const { roots, predictors } = cutOf(aggregate);
  return RowSum.of(predictors, roots[0], order);
});

/** A tape of the value, then each slope, then the second derivatives that are not zero. */
const scalarPlanOf = perOrder((expr, order) => {
  const varying = inputsOf([expr]).filter(hasParameter);
  const { first, second } = derivatives(expr, varying, order);
  const pairs = second.flatMap((row, i) =>
    row.map((curvature, j) => ({ i, j, curvature })).filter((pair) => !isZero(pair.curvature)),
  );
  return { varying, pairs, tape: new Tape([expr, ...first, ...pairs.map(({ curvature }) => curvature)]) };
});

/** A value of θ on a data set, at which any expression can be evaluated. Each aggregate takes one pass over the rows. */
export class Point implements Site {
  private readonly aggregates = new Map<Expr, Jet>();

  constructor(
    readonly frame: Frame,
    readonly space: ParameterSpace,
    readonly theta: ArrayLike<number>,
  ) {}

  /** The value and derivatives of an expression that does not vary by row. The caller must not change them. */
  jet(expr: Expr, order: Order): Jet {
    if (isAggregate(expr) && hasParameter(expr)) return this.aggregate(expr, order);
    const { varying, pairs, tape } = scalarPlanOf(expr, order);
    const sources = this.sources(varying, order);
    const results = tape.at(this);
    const jet = new Jet(this.space, order);
    jet.value = results[0];
    let at = 1;
    if (order > 0) for (const source of sources) jet.addSlope(source, results[at++]);
    for (const { i, j } of pairs) jet.addCurvature(sources[i], sources[j], (i === j ? 0.5 : 1) * results[at++]);
    return jet;
  }

  value(expr: Expr): number {
    return this.jet(expr, 0).value;
  }

  /** The values of expressions row by row. */
  columns(exprs: readonly Expr[]): readonly Float64Array[] {
    return this.frame.run(storing(exprs, false), this).stores;
  }

  scalar(input: Expr): number {
    if (!hasParameter(input)) return this.frame.scalar(input);
    if (input.op) return this.aggregate(input, 0).value;
    const position = this.space.positionOf(input);
    return position < 0 ? (this.space.frozen?.scalar(input) ?? 0) : this.theta[position];
  }

  table(gathered: Expr): Float64Array {
    const positions = this.space.tableOf(gathered);
    const values = this.space.frozen?.table(gathered) ?? new Float64Array(positions.length);
    for (let i = 0; i < values.length; i++) if (positions[i] >= 0) values[i] = this.theta[positions[i]];
    return values;
  }

  /** What each input is to the chain rule: a position in θ, or an aggregate's jet. A gathered parameter has neither. */
  sources(inputs: readonly Expr[], order: Order): Source[] {
    return inputs.map((input) =>
      input.op ? this.aggregate(input, order) : input.index ? -1 : this.space.positionOf(input),
    );
  }

  private aggregate(node: Expr, order: Order): Jet {
    const known = this.aggregates.get(node);
    if (known && known.order >= order) return known;
    const sum = rowSumOf(node, order);
    const jet = new (order > 1 && readsOtherRows(node) ? NetJet : Jet)(this.space, order);
    sum.addTo(jet, this, this.sources(sum.inputs, order));
    if (jet instanceof NetJet) jet.clearCancelled();
    this.aggregates.set(node, jet);
    return jet;
  }
}

/** The point's values, on other rows and with other positions. */
export const siteOf = (point: Point, frame: Frame, space: ParameterSpace): Site => ({
  frame,
  space,
  scalar: (input) => point.scalar(input),
  table: (input) => point.table(input),
});
