/**
 * The solution of differential equations as nodes of the graph. There is an operation for each partial derivative of
 * each state in the system's few formals, so the chain rule gives the derivatives of any order in any parameter.
 */
import { type AcrossOp, acrossNodesOf, type ColumnSource, type Stage } from "../across/operator.ts";
import {
  apply,
  constant,
  type Expr,
  hasParameter,
  isConstant,
  isRowInput,
  isZero,
  type Op,
  variesByRow,
  ZERO,
} from "../graph/expr.ts";
import { reals } from "../graph/interval.ts";
import { lazy, postOrder, substitute } from "../graph/walk.ts";
import { RowProgram } from "../kernel/program.ts";
import { mulOrZero, sumOf } from "../ops/arithmetic.ts";
import { type Frame, type ParameterValues, storing } from "../rows/frame.ts";
import { remembering } from "../special/recent.ts";
import { chronologyOf } from "./chronology.ts";
import type { Failure } from "./lane.ts";
import { type Inputs, Solutions, type Wanted } from "./solutions.ts";
import { slot } from "./switches.ts";
import { type Equations, System, withFormal } from "./system.ts";
import { ROUGH_TOLERANCE, TOLERANCE } from "./tolerance.ts";

/** A node's arguments are the time, the system's other formals and its columns; in the rows, after the series. */
class Nodes {
  readonly solutions: Solutions;
  private readonly ops = new Map<string, Op>();
  /** By order: the derivatives at one time that have been asked for, which one run gives. */
  private readonly batches: { wanted: Wanted[]; results: () => ReturnType<typeof remembering> }[] = [];

  constructor(readonly system: System) {
    this.solutions = new Solutions(system);
  }

  /** `series` is absent for a node that is one number. */
  at(wanted: Wanted, args: readonly Expr[], series?: Expr): Expr {
    const { state, partial } = wanted;
    if (!this.system.has(this.system.states[state], partial)) return ZERO;
    const key = `${!series} ${state} ${partial}`;
    const op = this.ops.get(key) ?? (series ? this.inRows(wanted) : this.atOneTime(wanted));
    this.ops.set(key, op);
    meanings.set(op, { nodes: this, wanted });
    return apply(op, ...(series ? [series, ...args] : args));
  }

  /** A column that changes with time has no derivative here. Nor has the time of a row, which is data. */
  private derivative({ state, partial }: Wanted, args: readonly Expr[], d: (arg: Expr) => Expr, series?: Expr): Expr {
    const terms = args.map((arg, j) => {
      if (isZero(d(arg))) return ZERO;
      if (j >= this.system.formals.length || (series && !j)) return constant(Number.NaN);
      return mulOrZero(this.at({ state, partial: withFormal(partial, j) }, args, series), d(arg));
    });
    return sumOf(terms);
  }

  private shape({ state }: Wanted, settings: number): Pick<Op, "name" | "domain" | "range"> {
    const { states, formals, columns } = this.system;
    const domain = Array.from({ length: settings + formals.length + columns.length }, () => reals);
    return { name: states[state].name, domain, range: () => reals };
  }

  private inRows(wanted: Wanted): AcrossOp {
    return {
      ...this.shape(wanted, 1),
      role: "across",
      isChained: true,
      evaluate: () => Number.NaN,
      derivative: ({ args: [series, ...args] }, d) => this.derivative(wanted, args, d, series),
      passOf: ({ args }) =>
        `solution ${this.system.span.id} ${args.map((arg) => (isConstant(arg) ? `=${arg.value}` : arg.id))}`,
      stage: (nodes, once) => this.stage(nodes, once),
    };
  }

  private stage(nodes: readonly Expr[], once: boolean): Stage {
    const wanted = nodes.map((node) => meaningOf(node).wanted);
    return {
      nodes,
      program: new RowProgram({ stores: this.formalsOf(nodes[0]), once }),
      reduce: (stored, data) => this.solutions.inRows(wanted, this.inputs(nodes[0], stored, data), data),
    };
  }

  formalsOf({ args }: Expr): Expr[] {
    return args.slice(1, 1 + this.system.formals.length);
  }

  inputs({ args }: Expr, formals: readonly Float64Array[], data: ColumnSource): Inputs {
    const columns = args.slice(1 + formals.length).map((column) => data.column(column));
    return {
      ...chronologyOf(data.column(args[0]), data.column(args[1])),
      formals,
      columns,
      tolerance: data.isRough ? ROUGH_TOLERANCE : TOLERANCE,
    };
  }

  private atOneTime(wanted: Wanted): Op {
    const order = wanted.partial.length;
    const all = [...(this.batches[order]?.wanted ?? []), wanted];
    const results = lazy(() => remembering(all.length, (args) => this.solutions.atOneTime(all, args)));
    this.batches[order] = { wanted: all, results };
    return {
      ...this.shape(wanted, 0),
      evaluate: (...args) => this.batches[order].results()(args, all.length - 1),
      derivative: ({ args }, d) => this.derivative(wanted, args, d),
    };
  }
}

const meanings = new WeakMap<Op, { nodes: Nodes; wanted: Wanted }>();

const meaningOf = ({ op }: Expr): { nodes: Nodes; wanted: Wanted } =>
  meanings.get(op as Op) as ReturnType<typeof meaningOf>;

/** Whether it is a state of differential equations in each row, or a derivative of one. */
export const isSolution = ({ op }: Expr): boolean => op?.role === "across" && meanings.has(op);

/** The largest parts of the expressions that are free of the `moving` variables, and that have no parameter or `isWhole`. */
function partsOf(exprs: readonly Expr[], moving: readonly Expr[], isWhole: (node: Expr) => boolean): Expr[] {
  const inner = new Set(moving);
  for (const node of postOrder(exprs, isRowInput))
    if (node.args.some((arg) => inner.has(arg)) || (hasParameter(node) && !isRowInput(node) && !isWhole(node)))
      inner.add(node);
  return postOrder(exprs, (node) => !inner.has(node)).filter((node) => !inner.has(node) && !isConstant(node));
}

export interface SolutionRows {
  /** Numbers each row's series from 0. */
  series: Expr;
  time: Expr;
  /** Whether data have one value in each series. It is asked only of those that a parameter meets. */
  isSteady(data: Expr): boolean;
}

/**
 * A node for each state, at each row's time. Between two rows a rate reads the earlier one's data, and before the
 * first row, as a start does, the first's. Each gathered parameter must be at one level throughout a series.
 */
export function solution(equations: Equations, { series, time, isSteady }: SolutionRows): Expr[] {
  const { clock, states, rates, starts, jumps, origin } = equations;
  const exprs = [...rates, ...starts, ...jumps, origin];
  const isFixed = (node: Expr): boolean =>
    postOrder([node], (part) => !variesByRow(part) || !hasParameter(part)).every(
      (part) => !variesByRow(part) || hasParameter(part) || isSteady(part),
    );
  // The work grows with the square of the formals, so they are the parameters themselves if those are fewer.
  const [whole, apart] = [isFixed, () => false].map((isWhole) => partsOf(exprs, [clock, ...states], isWhole));
  const parts = apart.filter(hasParameter).length < whole.filter(hasParameter).length ? apart : whole;
  const [parameters, data] = [parts.filter(hasParameter), parts.filter((part) => !hasParameter(part))];
  const slots = new Map(parts.map((part) => [part, slot(part.name, part.range)]));
  const closed = (own: readonly Expr[]): Expr[] => substitute(own, slots);
  const nodes = new Nodes(
    new System(
      {
        clock,
        states,
        rates: closed(rates),
        starts: closed(starts),
        jumps: closed(jumps),
        origin: closed([origin])[0],
      },
      closed(parameters),
      closed(data),
    ),
  );
  return states.map((_, state) => nodes.at({ state, partial: [] }, [time, ...parameters, ...data], series));
}

/** What a solution reads besides its series and its time. */
export const solutionInputs = ({ args }: Expr): Expr[] => args.slice(2);

/** A state at one time, with no rows and so no jumps. */
export function solutionAt(node: Expr, time: Expr): Expr {
  const { nodes, wanted } = meaningOf(node);
  return nodes.at(wanted, [time, ...solutionInputs(node)]);
}

/** Why some solution that the expression reads has no value, if one has none. */
export function solutionFailure(
  expr: Expr,
  frame: Frame,
  values: ParameterValues,
): (Failure & { name: string }) | undefined {
  for (const node of acrossNodesOf([expr]).filter(isSolution)) {
    const { nodes } = meaningOf(node);
    const { stores } = frame.run(storing(nodes.formalsOf(node), false), values);
    const failure = nodes.solutions.failure(nodes.inputs(node, stores, frame), frame);
    if (failure) return { ...failure, name: nodes.system.states[failure.state].name };
  }
  return undefined;
}
