/**
 * Recursions along the rows of a series: sᵢ₊₁ = step(sᵢ, row i), from s₁ = 0. A node is one state sᵢ. Its derivative
 * follows the linear recursion ṡᵢ₊₁ = Aᵢṡᵢ + bᵢ, with A = ∂step/∂s, and its adjoint the same one transposed and backwards.
 */
import { differentiator } from "../graph/derivative.ts";
import { apply, type Expr, hasParameter, isConstant, isZero, PARAMETER, ROW, variable, ZERO } from "../graph/expr.ts";
import { type Interval, nonNegative, reals } from "../graph/interval.ts";
import { fold, lazy, perExpression, postOrder, substitute } from "../graph/walk.ts";
import type { Direction } from "../kernel/layout.ts";
import { RowProgram } from "../kernel/program.ts";
import { add, mulOrZero, sumOf } from "../ops/arithmetic.ts";
import type { AcrossOp, RowMap, Stage } from "./operator.ts";
import { withShortChains } from "./short-chain.ts";

/** Stands for a state in the steps that `recursion` is given. */
export const stateVariable = (name = "state"): Expr => variable(name, reals, ROW | PARAMETER);

const pairs = (keys: readonly Expr[], values: readonly Expr[]): [Expr, Expr][] =>
  keys.map((key, i) => [key, values[i]]);

/** An entry of A that is not zero: how state `from` moves state `to`. */
interface Entry {
  to: number;
  from: number;
  slope: Expr;
}

/** Steps as a closed function of the states and of some `formals`. A node's arguments are the series, and then those. */
class System {
  private readonly ops: AcrossOp[];
  private readonly jacobian = lazy((): Entry[] =>
    this.states.flatMap((state, from) =>
      this.steps
        .map(differentiator(state))
        .map((slope, to) => ({ to, from, slope }))
        .filter(({ slope }) => !isZero(slope)),
    ),
  );
  private readonly inFormals = lazy(() => this.formals.map((formal) => this.steps.map(differentiator(formal))));
  private readonly tangent = lazy(() => linearSystem(this.states.length, this.jacobian(), this.direction));
  private readonly adjoint = lazy(() => {
    const transposed = this.jacobian().map(({ to, from }) => ({ to: from, from: to }));
    return linearSystem(this.states.length, transposed, this.direction > 0 ? -1 : 1);
  });

  constructor(
    private readonly states: readonly Expr[],
    private readonly formals: readonly Expr[],
    private readonly steps: readonly Expr[],
    private readonly direction: Direction,
  ) {
    this.ops = states.map((_, k) => ({
      name: "lag",
      role: "across",
      domain: [nonNegative, ...formals.map(() => reals)],
      evaluate: () => Number.NaN,
      derivative: (node, d) => this.derivativesAt(node, node.args.slice(1).map(d))[k],
      range: (_series, ...ranges) => this.range(ranges),
      passOf: ({ args: [series] }) => `scan ${isConstant(series) ? "" : series.id} ${direction}`,
      stage: (nodes, once) => scanStage(nodes, direction, once),
      mapOf: (node) => this.mapAt(this.at(node.args)[0]),
    }));
    for (const op of this.ops) systems.set(op, this);
  }

  /** A node for each state. */
  at(args: readonly Expr[]): Expr[] {
    return this.ops.map((op) => apply(op, ...args));
  }

  /** The steps with a node's arguments, in terms of other `states`. */
  stepsAt({ args }: Expr, states: readonly Expr[], exprs: readonly Expr[] = this.steps): Expr[] {
    return substitute(exprs, new Map([...pairs(this.states, states), ...pairs(this.formals, args.slice(1))]));
  }

  /** A's entries in each row. */
  private readonly slopesAt = perExpression((node) =>
    this.stepsAt(
      node,
      this.at(node.args),
      this.jacobian().map(({ slope }) => slope),
    ),
  );

  private derivativesAt(node: Expr, changes: readonly Expr[]): Expr[] {
    const nodes = this.at(node.args);
    let drifts = nodes.map(() => ZERO);
    for (const [j, change] of changes.entries()) {
      if (isZero(change)) continue;
      const slopes = this.stepsAt(node, nodes, this.inFormals()[j]);
      drifts = drifts.map((drift, k) => add(drift, mulOrZero(slopes[k], change)));
    }
    return drifts.every(isZero) ? drifts : this.changesAt(node, drifts);
  }

  /** To first order, how the states change if the steps do by `drifts`. */
  changesAt({ args }: Expr, drifts: readonly Expr[]): Expr[] {
    return this.tangent().at([args[0], ...this.slopesAt(this.at(args)[0]), ...drifts]);
  }

  private mapAt(first: Expr): RowMap {
    const nodes = this.at(first.args);
    const adjoints = (slopes: readonly Expr[]): Expr[] =>
      slopes.every(isZero) ? [...slopes] : this.adjoint().at([first.args[0], ...this.slopesAt(first), ...slopes]);
    return { nodes, bodies: this.stepsAt(first, nodes), adjoints };
  }

  /** By induction, the states are never negative if the steps keep them so. */
  private range(ranges: readonly Interval[]): Interval {
    const given = new Map(this.formals.map((formal, j) => [formal, ranges[j]]));
    for (const state of this.states) given.set(state, nonNegative);
    const next = fold<Interval>(this.steps, (node, args) => given.get(node) ?? node.op?.range(...args) ?? node.range);
    return next.every(({ lo }) => lo >= 0) ? nonNegative : reals;
  }
}

const systems = new WeakMap<object, System>();

/** s ← As + b, whose formals are A's entries and then b. A state of 0 adds nothing, even where A is not finite. */
function linearSystem(size: number, entries: readonly Omit<Entry, "slope">[], direction: Direction): System {
  const [states, slopes, drifts] = [size, entries.length, size].map((length) =>
    Array.from({ length }, () => stateVariable()),
  );
  const terms = drifts.map((drift) => [drift]);
  for (const [j, { to, from }] of entries.entries()) terms[to].push(mulOrZero(states[from], slopes[j]));
  return new System(states, [...slopes, ...drifts], terms.map(sumOf), direction);
}

/** One scan for all the recursions that the nodes are states of. */
function scanStage(nodes: readonly Expr[], direction: Direction, once: boolean): Stage {
  const stateOf = new Map<Expr, Expr>();
  const steps: Expr[] = [];
  for (const node of nodes) {
    if (stateOf.has(node)) continue;
    const system = systemOf(node);
    // A node whose arguments are all constants is not shared, so it is known by its operation.
    const own = system.at(node.args).map((other) => [other.op === node.op ? node : other, stateVariable()] as const);
    for (const [sibling, state] of own) stateOf.set(sibling, state);
    steps.push(
      ...system.stepsAt(
        node,
        own.map(([, state]) => state),
      ),
    );
  }
  const [series] = nodes[0].args;
  const states = [...stateOf.values()];
  const scan = { series, states, steps: withShortChains(steps, new Set(states)), direction };
  const stores = nodes.map((node) => stateOf.get(node) as Expr);
  return { nodes, series, program: new RowProgram({ stores, scan, once }) };
}

export const isState = ({ op }: Expr): boolean => op !== undefined && systems.has(op);

const systemOf = ({ op }: Expr): System => systems.get(op as AcrossOp) as System;

/** All the states of a state's recursion. */
export const statesBeside = (state: Expr): Expr[] => systemOf(state).at(state.args);

/** To first order, how all the states of a recursion change if `drift` is added to each step. */
export const changesFrom = (state: Expr, drift: Expr): Expr[] =>
  systemOf(state).changesAt(
    state,
    statesBeside(state).map(() => drift),
  );

/** What a state is in the next row of its series. */
export const stepOf: (state: Expr) => Expr = perExpression((state) => {
  const states = statesBeside(state);
  return systemOf(state).stepsAt(state, states)[states.indexOf(state)];
});

/**
 * A node for each of the `states`: 0 in the first row of a series, and then its step's value in the row before. `series`
 * numbers each row's series from 0. No aggregate, and no other node that reads other rows, may hold one of the states.
 */
export function recursion(series: Expr, states: readonly Expr[], steps: readonly Expr[]): Expr[] {
  const moving = new Set(states);
  for (const node of postOrder(steps)) if (node.args.some((arg) => moving.has(arg))) moving.add(node);
  const args = postOrder(steps, (node) => !moving.has(node)).filter((node) => !moving.has(node) && !isConstant(node));
  const formals = args.map(() => stateVariable("argument"));
  return new System(states, formals, substitute(steps, new Map(pairs(args, formals))), 1).at([series, ...args]);
}

const shift = lazy(() => linearSystem(1, [], 1));

/** A value in the row before, and 0 in the first row of a series. */
export const previous = (value: Expr, series: Expr): Expr => shift().at([series, value])[0];

/** Builds the nodes that have a parameter anew, each from its new arguments, in the steps of recursions too. */
export function rebuiltWithSteps(roots: readonly Expr[], build: (node: Expr, args: Expr[]) => Expr): Expr[] {
  const known = new Map<Expr, Expr>();
  const rebuilt = (exprs: readonly Expr[]): Expr[] =>
    fold<Expr>(
      exprs,
      (node, args) => (!hasParameter(node) ? node : isState(node) ? stateFor(node) : build(node, args)),
      (node) => !hasParameter(node) || isState(node),
    );
  function stateFor(state: Expr): Expr {
    if (!known.has(state)) {
      const states = statesBeside(state);
      const variables = states.map(() => stateVariable());
      for (const [old, standIn] of pairs(states, variables)) known.set(old, standIn);
      const nodes = recursion(state.args[0], variables, rebuilt(states.map(stepOf)));
      for (const [old, node] of pairs(states, nodes)) known.set(old, node);
    }
    return known.get(state) as Expr;
  }
  return rebuilt(roots);
}
