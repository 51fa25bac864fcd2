/** An expression in each row of a frame, with its derivatives from the kernels. A row may be a pair of the data's rows. */
import {
  cutAtPredictors,
  derivatives,
  type Expr,
  type Frame,
  gathered,
  hasParameter,
  isAggregate,
  type Jet,
  lazy,
  mul,
  mulOrZero,
  newColumn,
  nonNegative,
  type Point,
  perExpression,
  ROW,
  RowSum,
  type Site,
  slopesOf,
  stabilise,
  storing,
  variable,
  ZERO,
} from "@thetahat/autodiff";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { SharedAggregatesFrame } from "../model/shared-aggregates.ts";
import { parametersIn } from "../model/structure.ts";

/** The slope in one entry of θ in each row. Which entry that is may differ by row, and −1 is none. */
export interface Slope {
  input: Expr;
  positionIn(row: number): number;
}

/** The weights change with θ, so a kernel reads them as a table, at each row's own place. */
const PLACE = variable("place", nonNegative, ROW);
const WEIGHT = gathered("weight", PLACE);

function withPlaces(frame: Frame): Frame {
  const places = newColumn(frame.rows);
  for (let row = 0; row < places.length; row++) places[row] = row;
  const source = (read: Expr): Float64Array => (read === PLACE ? places : frame.column(read));
  return new SharedAggregatesFrame(frame.rows, source, frame, () => true);
}

const kernelsOf = perExpression((expr) => {
  const { values, designs } = slopesOf(expr);
  const parts = designs.flatMap((design, j) =>
    design.map(({ input, column, sign }) => ({ input, slope: mul(mul(sign, values[j]), column) })),
  );
  const weighted = ([1, 2] as const).map((order) =>
    lazy(() => {
      const { roots, predictors } = cutAtPredictors([expr]);
      const variables = predictors.map((predictor) => predictor.variable);
      const { first, second } = derivatives(roots[0], variables, order);
      const weigh = (row: Expr[]): Expr[] => row.map((entry) => mulOrZero(WEIGHT, entry));
      return new RowSum(predictors, ZERO, { first: weigh(first), second: second.map(weigh) });
    }),
  );
  return { expr, parts, weighted };
});

export class RowExpression {
  readonly slopes: Slope[];
  /** Whether the slopes are the same at every θ. */
  readonly isLinear: boolean;
  private readonly kernels: ReturnType<typeof kernelsOf>;
  private readonly placed = lazy(() => withPlaces(this.frame));
  private readonly stores: Float64Array[] = [];

  constructor(
    expr: Expr,
    readonly frame: Frame,
    private readonly likelihood: Pick<Likelihood, "data" | "at" | "compile">,
  ) {
    const { layout } = likelihood.data;
    this.kernels = likelihood.compile(stabilise(expr), kernelsOf);
    const { parts } = this.kernels;
    this.isLinear = parts.every(({ input, slope }) => !isAggregate(input) && !hasParameter(slope));
    this.slopes = parts.flatMap(({ input }): Slope[] => {
      if (isAggregate(input)) return this.positionsIn(input).map((position) => ({ input, positionIn: () => position }));
      if (!input.index) {
        const position = layout.positionOf(input);
        return [{ input, positionIn: () => position }];
      }
      const [table, levels] = [layout.tableOf(input), frame.column(input.index)];
      return [{ input, positionIn: (row) => table[levels[row]] }];
    });
  }

  private positionsIn(aggregate: Expr): number[] {
    const { coordinates } = this.likelihood.data.layout;
    return coordinates.flatMap(({ parameter, position }) =>
      parametersIn(aggregate).includes(parameter) ? position : [],
    );
  }

  /** The columns stay valid until the next call. */
  private run(exprs: readonly Expr[], point: Point): Float64Array[] {
    const varying = exprs.filter(hasParameter);
    while (this.stores.length < varying.length) this.stores.push(newColumn(this.frame.rows));
    if (varying.length) this.frame.run(storing(varying, false), point, undefined, this.stores.slice(0, varying.length));
    this.frame.columns(exprs.filter((expr) => !hasParameter(expr)));
    let next = 0;
    return exprs.map((expr) => (hasParameter(expr) ? this.stores[next++] : this.frame.column(expr)));
  }

  values(theta: Float64Array): Float64Array {
    return this.run([this.kernels.expr], this.likelihood.at(theta).inputs)[0];
  }

  /** The values, and then a column for each of `slopes`. */
  withSlopes(theta: Float64Array): Float64Array[] {
    const { expr, parts } = this.kernels;
    const point = this.likelihood.at(theta).inputs;
    const [values, ...columns] = this.run([expr, ...parts.map(({ slope }) => slope)], point);
    const chained = parts.flatMap(({ input }, k) => {
      if (!isAggregate(input)) return [columns[k]];
      const { gradient } = point.jet(input, 1);
      return this.positionsIn(input).map((position) => columns[k].map((slope) => slope * gradient[position]));
    });
    return [values, ...chained];
  }

  /** Adds the derivatives of Σ weight · expression, with the weights held fixed. */
  addWeighted(jet: Jet, weights: Float64Array, theta: Float64Array): void {
    const point = this.likelihood.at(theta).inputs;
    const sum = this.kernels.weighted[jet.order - 1]();
    const site: Site = {
      frame: this.placed(),
      space: point.space,
      scalar: (input) => point.scalar(input),
      table: (input) => (input === WEIGHT ? weights : point.table(input)),
    };
    sum.addTo(jet, site, point.sources(sum.inputs, jet.order));
  }
}

/** The entries of θ that some rows depend on. */
export interface LocalColumns {
  positions: number[];
  /** For each row and then each slope, a place in `positions`, or −1. */
  places: Int32Array;
}

export function localColumns(slopes: readonly Slope[], count: number, rowAt: (i: number) => number): LocalColumns {
  const found = new Map<number, number>();
  const places = new Int32Array(count * slopes.length);
  for (let i = 0, at = 0; i < count; i++)
    for (const { positionIn } of slopes) {
      const position = positionIn(rowAt(i));
      if (position >= 0 && !found.has(position)) found.set(position, found.size);
      places[at++] = found.get(position) ?? -1;
    }
  return { positions: [...found.keys()], places };
}
