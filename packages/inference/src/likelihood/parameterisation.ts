/** The only way from an expression, as the user wrote it, to its value at θ, which may hold recombined coefficients. */
import { type Expr, type Frame, type Jet, type Order, type ParameterSpace, Point, stabilise } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import type { Dataset } from "../model/dataset.ts";
import { type Coordinate, variableOf } from "../model/parameter-layout.ts";
import type { Target } from "../optimise/objective.ts";
import type { Conditioning } from "./conditioning.ts";

/** Expressions in nested lists. */
type Graphs = Expr | readonly Graphs[];

/** The model at one θ. */
export interface Evaluator {
  value(expr: Expr): number;
  jet(expr: Expr, order: Order): Jet;
  /** The values of expressions row by row. */
  columns(exprs: readonly Expr[]): readonly Float64Array[];
  /** Where a kernel that `compile` made reads its inputs. */
  readonly inputs: Point;
}

/** `rows` takes the place of the fitted rows, as a sample of them does, and `space` that of the layout of θ. */
export interface Parameterisation {
  at(theta: Float64Array, rows?: Frame, space?: ParameterSpace): Evaluator;
  /** An expression that does not vary by row, as a function of θ. */
  target(expr: Expr, rows?: Frame, space?: ParameterSpace): Target;
  /** Builds a kernel of the caller's own from graphs in terms of θ. It is kept for every fit that has the same graphs. */
  compile<G extends Graphs, Kernel>(graphs: G, build: (graphs: G) => Kernel): Kernel;
  /** The entry of θ that holds a parameter's own value, if one does. */
  positionOf(coordinate: Coordinate | undefined): number | undefined;
  /** The parameters as they are written, each at its coordinate's position. */
  valuesAt(theta: Float64Array): Float64Array;
  /** The inverse of `valuesAt`. */
  thetaFor(values: Float64Array): Float64Array;
}

/** By the graphs, and then by the function that built them. */
type Kernels = WeakMap<object, WeakMap<object, unknown>>;
const sharedKernels: Kernels = new WeakMap();

export function parameterisationOf({ frame, layout }: Dataset, conditioning: Conditioning): Parameterisation {
  const inTheta = (expr: Expr): Expr => conditioning.rewrite(stabilise(expr));
  const rewriteAll = (graphs: Graphs): Graphs =>
    "op" in graphs ? conditioning.rewrite(graphs) : graphs.map(rewriteAll);
  const kernels: Kernels = conditioning.isIdentity ? sharedKernels : new WeakMap();
  const at = (theta: Float64Array, rows: Frame = frame, space: ParameterSpace = layout): Evaluator => {
    const point = new Point(rows, space, theta);
    return {
      value: (expr) => point.value(inTheta(expr)),
      jet: (expr, order) => point.jet(inTheta(expr), order),
      columns: (exprs) => point.columns(exprs.map(inTheta)),
      inputs: point,
    };
  };
  return {
    at,
    target(expr, rows = frame, space = layout) {
      const graph = inTheta(expr);
      return (theta, order) => new Point(rows, space, theta).jet(graph, order);
    },
    compile<G extends Graphs, Kernel>(graphs: G, build: (graphs: G) => Kernel): Kernel {
      const known = cached(kernels, graphs, () => new WeakMap());
      return cached(known, build, () => build(rewriteAll(graphs) as G)) as Kernel;
    },
    positionOf: (coordinate) =>
      coordinate && !conditioning.alters(coordinate.parameter) ? coordinate.position : undefined,
    valuesAt(theta) {
      const [values, here] = [theta.slice(), at(theta)];
      for (const coordinate of layout.coordinates)
        if (conditioning.alters(coordinate.parameter)) values[coordinate.position] = here.value(variableOf(coordinate));
      return values;
    },
    thetaFor: (values) => conditioning.internal(values.slice()),
  };
}
