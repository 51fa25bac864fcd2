/** Differential equations as a closed function of their inputs, and the equations of their derivatives. */
import { derivative, directional } from "../graph/derivative.ts";
import { type Expr, isZero, ONE, ZERO } from "../graph/expr.ts";
import { substitute, variablesOf } from "../graph/walk.ts";
import { add, mul, sumOf } from "../ops/arithmetic.ts";
import { type Switch, slot, withModes } from "./switches.ts";

export interface Equations {
  clock: Expr;
  states: readonly Expr[];
  rates: readonly Expr[];
  starts: readonly Expr[];
  /** What each row adds to the states once it has read them. */
  jumps: readonly Expr[];
  /** The time at which the states have their starts. */
  origin: Expr;
}

/** A partial derivative: the places of the formals that it is in, in rising order. The value itself has none. */
export type Partial = readonly number[];

export const withFormal = (partial: Partial, formal: number): Partial => [...partial, formal].sort((a, b) => a - b);

/**
 * The solver crosses one span of time after another, as s runs from 0 to 1: dy/ds = span · rate, and the clock is
 * `base` + `elapsed`. A span that ends at a parameter's time has derivatives like any other quantity, so those of the
 * states need no further terms where a rate switches.
 */
export class System {
  readonly base: Expr = slot("base");
  readonly elapsed: Expr = slot("elapsed");
  readonly span: Expr = slot("span");
  /** The time to be reached. It is the first formal. */
  readonly target: Expr = slot("target");
  readonly formals: readonly Expr[];
  readonly states: readonly Expr[];
  readonly rates: readonly Expr[];
  readonly starts: readonly Expr[];
  readonly jumps: readonly Expr[];
  readonly origin: Expr;
  readonly switches: readonly Switch[];
  /** The formals that each state depends on, and the clock. */
  private readonly sources = new Map<Expr, Set<Expr>>();

  /** `parameters` are fixed for a series, and `columns` change from row to row. Only the former have derivatives. */
  constructor(
    { clock, states, rates, starts, jumps, origin }: Equations,
    parameters: readonly Expr[],
    readonly columns: readonly Expr[],
  ) {
    const at = (time: Expr, exprs: readonly Expr[]): Expr[] => substitute(exprs, new Map([[clock, time]]));
    const now = add(this.base, this.elapsed);
    this.formals = [this.target, ...parameters];
    this.states = states;
    ({ rates: this.rates, switches: this.switches } = withModes(at(now, rates), [...states, this.elapsed]));
    this.starts = at(origin, starts);
    this.jumps = at(now, jumps);
    this.origin = origin;
    this.findSources();
  }

  private findSources(): void {
    const { states, elapsed, sources } = this;
    const margins = this.switches.flatMap(({ exits }) => exits.map(({ margin }) => margin));
    const reads = new Map(
      states.map((y, k) => [y, variablesOf([this.rates[k], this.starts[k], this.jumps[k], elapsed])]),
    );
    reads.set(elapsed, variablesOf([this.target, this.origin, ...margins]));
    for (const quantity of reads.keys()) {
      const found = new Set([quantity]);
      for (const one of found) for (const next of reads.get(one) ?? []) found.add(next);
      sources.set(quantity, found);
    }
    sources.set(this.span, sources.get(elapsed) as Set<Expr>);
  }

  /** Whether a derivative of a state, of `elapsed` or of `span` can be other than 0. */
  has(quantity: Expr, partial: Partial): boolean {
    return partial.every((formal) => this.sources.get(quantity)?.has(this.formals[formal]));
  }

  /** How fast an expression changes with time. */
  drift(expr: Expr): Expr {
    const byState = this.states.map((y, k) => mul(derivative(expr, y), this.rates[k]));
    return sumOf([derivative(expr, this.elapsed), ...byState]);
  }
}

/** One derivative of one quantity, which the solver carries as a state of its own. */
export interface Component {
  quantity: Expr;
  partial: Partial;
  variable: Expr;
}

/** Some partial derivatives of a system's quantities, with all those of lower order that they need. */
export class Sensitivities {
  readonly partials: readonly Partial[];
  private readonly variables = new Map<string, Expr>();
  private readonly along: ((expr: Expr) => Expr)[];

  constructor(
    readonly system: System,
    wanted: readonly Partial[],
  ) {
    const all = new Map([[], ...wanted].map((partial): [string, Partial] => [partial.join(), partial]));
    for (const partial of all.values())
      for (const i of partial.keys()) all.set(partial.toSpliced(i, 1).join(), partial.toSpliced(i, 1));
    this.partials = [...all.values()].sort((a, b) => a.length - b.length || (a.join() < b.join() ? -1 : 1));
    const components = this.componentsOf([...system.states, system.elapsed, system.span]);
    this.along = system.formals.map((formal, j) => {
      const changes = components.map(({ quantity, partial, variable }): [Expr, Expr] => [
        variable,
        this.variable(quantity, withFormal(partial, j)),
      ]);
      return directional(new Map([[formal, ONE], ...changes]));
    });
  }

  /** 0 for a derivative that is always so. */
  variable(quantity: Expr, partial: Partial): Expr {
    if (!partial.length) return quantity;
    if (!this.system.has(quantity, partial)) return ZERO;
    const key = `${quantity.id} ${partial}`;
    if (!this.variables.has(key)) this.variables.set(key, slot(quantity.name));
    return this.variables.get(key) as Expr;
  }

  /** The values come first, in the order of the quantities. */
  componentsOf(quantities: readonly Expr[]): Component[] {
    return this.partials
      .flatMap((partial) =>
        quantities.map((quantity) => ({ quantity, partial, variable: this.variable(quantity, partial) })),
      )
      .filter(({ variable }) => !isZero(variable));
  }

  /** Each component of the quantities, with the same derivative of that quantity's expression in `values`. */
  paired(quantities: readonly Expr[], values: readonly Expr[]): [Expr, Expr][] {
    return this.componentsOf(quantities).map(({ quantity, partial, variable }) => [
      variable,
      partial.reduce((expr, formal) => this.along[formal](expr), values[quantities.indexOf(quantity)]),
    ]);
  }
}
