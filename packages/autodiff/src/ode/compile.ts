/** The arithmetic of the solver as WebAssembly, for two series side by side. `stepper.ts` and `lane.ts` decide what to run. */
import { differentiator } from "../graph/derivative.ts";
import { constant, type Expr, isZero, ONE, type Op, ZERO } from "../graph/expr.ts";
import { type Assignments, type Call, RoutineWriter } from "../kernel/routines.ts";
import { add, div, mul, neg, productOf, sqrt, square, sub, sumOf } from "../ops/arithmetic.ts";
import { abs, and, ge, ifElse, isFiniteNumber, max, not } from "../ops/logic.ts";
import { SUBSTEPS } from "./extrapolation.ts";
import { slot } from "./switches.ts";
import type { Component, Sensitivities } from "./system.ts";
import { DERIVATIVE_SLACK, ROUNDING } from "./tolerance.ts";

/** A state that has only ever been 0 gives its derivatives no scale, so they are allowed this share of the others' error. */
const BORROWED_SHARE = 1e-6;
/** Keeps an allowed error from being 0, since errors are divided by it. */
const LEAST_ERROR = 1e-300;

/** Numbers that the solver sets or reads. */
const scalarNames = ["chosen", "tolerance", "step", "substep", "near", "overshoot", "fastest"] as const;
/** Arrays with a slot for each component. The running sum of squared errors has one more. */
const arrayNames = [
  "state",
  "saved",
  "slope",
  "earlier",
  "later",
  "estimate",
  "absolute",
  "relative",
  "errors",
] as const;

type Named = (typeof scalarNames)[number] | (typeof arrayNames)[number];

/** Where a solver keeps things, in slots. It is plain data, so it can be sent to a worker thread. */
export interface SolverLayout extends Record<Named | "base" | "elapsed" | "span", number> {
  slots: number;
  constants: [number, number][];
  stateCount: number;
  componentCount: number;
  formals: number[];
  columns: number[];
  peaks: number[];
  /** For each derivative, the states' places among the components, or −1. */
  blocks: number[][];
  /** The order of each of those derivatives, rising from 0. */
  orders: number[];
  /** The places of the components of `elapsed`. */
  clock: number[];
  /** Whether the clock has derivatives, so that a span of length 0 still moves those of the states. */
  hasClockDerivatives: boolean;
  /** The entries of ∂rate/∂state that are not zero. */
  jacobian: { row: number; column: number; slot: number }[];
  /** For each way in which a mode can change: the slots of its margin, of that one's rate of change, and of its second derivative in the clock alone. */
  exits: { margin: number; drift: number; curvature: number; isCurved: boolean }[];
}

export interface CompiledSolver {
  module: WebAssembly.Module;
  layout: SolverLayout;
  calls: Op[];
}

/** The share of the last column's error that a new column is taken to keep. */
const DIAGONAL_SHARE = 0.1;

class SolverWriter {
  private readonly writer = new RoutineWriter();
  private readonly v = Object.fromEntries([...scalarNames, ...arrayNames].map((name) => [name, slot(name)])) as Record<
    Named,
    Expr
  >;
  private readonly moving: Expr[];
  private readonly components: Component[];
  private readonly table: Expr[];
  /** The running sum of squared errors, one slot on. */
  private readonly moreErrors = slot("errors");
  private readonly peaks: Expr[];
  private readonly jacobian: { row: number; column: number; value: Expr; entry: Expr }[];
  private readonly exits: Record<
    "mode" | "next" | "value" | "rate" | "bend" | "margin" | "drift" | "curvature",
    Expr
  >[];

  constructor(private readonly jets: Sensitivities) {
    const { system } = jets;
    const { writer, v } = this;
    this.moving = [...system.states, system.elapsed];
    this.components = jets.componentsOf(this.moving);
    this.table = SUBSTEPS.map(() => slot("table"));
    for (const array of [...arrayNames.map((name) => v[name]), ...this.table])
      writer.place(array, writer.allocate(this.components.length + 1));
    writer.place(this.moreErrors, writer.place(v.errors) + 1);
    this.readComponentsFrom(v.state);
    this.peaks = system.states.map(() => slot("peak"));
    this.jacobian = system.states
      .flatMap((y, column) =>
        system.rates.map(differentiator(y)).map((value, row) => ({ row, column, value, entry: slot("jacobian") })),
      )
      .filter(({ value }) => !isZero(value));
    const inTime = differentiator(system.elapsed);
    this.exits = system.switches.flatMap(({ mode, exits }) =>
      exits.map(({ margin, next }) => ({
        mode,
        next,
        value: margin,
        rate: system.drift(margin),
        bend: inTime(inTime(margin)),
        margin: slot("margin"),
        drift: slot("drift"),
        curvature: slot("curvature"),
      })),
    );
  }

  private readComponentsFrom(array: Expr): void {
    for (const [i, { variable }] of this.components.entries())
      this.writer.place(variable, this.writer.place(array) + i);
  }

  /** A routine in which the components are those of `later`, and not of `state`. */
  private readingLater<T>(write: () => T): T {
    this.readComponentsFrom(this.v.later);
    const written = write();
    this.readComponentsFrom(this.v.state);
    return written;
  }

  /** A variable for one slot of an array. */
  private element(array: Expr, i: number): Expr {
    const one = slot(array.name);
    this.writer.place(one, this.writer.place(array) + i);
    return one;
  }

  private once(assignments: Assignments): Call {
    return this.writer.repeated(assignments)(1);
  }

  private each(...assignments: Assignments): Call {
    const arrays = [...arrayNames.map((name) => this.v[name]), ...this.table, this.moreErrors];
    return this.writer.elementwise(assignments, arrays, this.components.length);
  }

  /** The assignments in the chosen lane only. */
  private inLane(assignments: Assignments): Assignments {
    return assignments.map(([target, value]) => [target, ifElse(this.v.chosen, value, target)]);
  }

  /** later ← earlier + substep · dy/ds at `later`, and earlier ← later. */
  private leap(): (times: number) => Call {
    const { jets, v, moving } = this;
    const length = mul(v.substep, jets.system.span);
    const changes = jets.paired(moving, [...jets.system.rates.map((rate) => mul(length, rate)), length]);
    const assignments = changes.flatMap(([later, change], i): Assignments => {
      const earlier = this.element(v.earlier, i);
      return [
        [later, add(earlier, change)],
        [earlier, later],
      ];
    });
    return this.readingLater(() => this.writer.repeated(assignments));
  }

  /**
   * The absolute error allowed in each component. A state loses a digit for every four powers of ten that it falls
   * below its peak, down to a floor of the tolerance cubed. Nor can it be known better than the rounding of its rate allows.
   */
  private tolerances(): Assignments {
    const { v, peaks, jacobian } = this;
    const { states, rates, span, formals, base, elapsed } = this.jets.system;
    const inTime = rates.map(differentiator(elapsed));
    const decays = states.map((_, k) => abs(jacobian.find((e) => e.row === k && e.column === k)?.value ?? ZERO));
    const perTime = div(1, abs(mul(v.step, span)));
    const heights = states.map((y, k) => max(peaks[k], abs(y)));
    const allowed = states.map((y, k) => {
      const flows = jacobian
        .filter(({ row }) => row === k)
        .map(({ column, value }) => div(abs(mul(value, states[column])), sumOf([perTime, decays[k], decays[column]])));
      const ticks = div(abs(mul(inTime[k], add(abs(base), abs(elapsed)))), add(perTime, decays[k]));
      const rounding = mul(ROUNDING, sumOf([...flows, ticks]));
      const faded = mul(sqrt(abs(y)), sqrt(mul(sqrt(abs(y)), sqrt(heights[k]))));
      const floor = mul(square(v.tolerance), heights[k]);
      return sumOf([mul(v.tolerance, add(faded, floor)), ifElse(isFiniteNumber(rounding), rounding, 0), LEAST_ERROR]);
    });
    const fromOthers = mul(
      BORROWED_SHARE,
      allowed.reduce((a, b) => max(a, b)),
    );
    const absolute = this.components.map(({ quantity, partial }, i): [Expr, Expr] => {
      const units = productOf(partial.map((formal) => max(1, abs(formals[formal]))));
      const own = allowed[states.indexOf(quantity)] ?? constant(Infinity);
      const borrowed = ifElse(heights[states.indexOf(quantity)] ?? 1, 0, fromOthers);
      return [
        this.element(v.absolute, i),
        partial.length ? div(mul(DERIVATIVE_SLACK, add(own, borrowed)), units) : own,
      ];
    });
    return [
      ...absolute,
      ...peaks.map((peak, k): [Expr, Expr] => [peak, heights[k]]),
      [v.fastest, decays.reduce((a, b) => max(a, b))],
    ];
  }

  /**
   * Neville's rule adds a column to the table. Its error is judged against both estimates of lower order, since for a decay
   * each difference has a zero at some length of step.
   */
  private extrapolation(column: number): Call {
    const { v, table } = this;
    const row = [sub(v.later, v.state)];
    for (let i = 0; i < column; i++) {
      const weight = 1 / ((SUBSTEPS[column] / SUBSTEPS[column - 1 - i]) ** 2 - 1);
      row.push(add(row[i], mul(weight, sub(row[i], table[i]))));
    }
    const kept = row.map((value, i): [Expr, Expr] => [table[i], value]);
    if (!column) return this.each(...kept);
    const estimate = add(v.state, row[column]);
    const moves = add(
      abs(sub(row[column], row[column - 1])),
      mul(DIAGONAL_SHARE, abs(sub(row[column], table[column - 1]))),
    );
    const error = div(moves, add(v.absolute, mul(v.relative, abs(estimate))));
    return this.each(...kept, [v.estimate, estimate], [this.moreErrors, add(v.errors, square(error))]);
  }

  private stepProcedures(): Record<string, Call[]> {
    const { v } = this;
    const leap = this.leap();
    const rates = [this.once([[v.substep, ONE]]), this.each([v.earlier, ZERO]), leap(1)];
    const fromState = this.each([v.later, v.state]);
    const jacobian = this.readingLater(() => this.once(this.jacobian.map(({ entry, value }) => [entry, value])));
    // The first substep is Euler's, of half a leap.
    const first = this.each([v.earlier, v.state], [v.later, add(v.state, mul(mul(0.5, v.substep), v.slope))]);
    const procedures: Record<string, Call[]> = {
      rates,
      jacobian: [jacobian],
      jacobianAtState: [fromState, jacobian],
      prepare: [this.once(this.tolerances()), fromState, ...rates, this.each([v.slope, v.later])],
      accept: [
        this.each(
          ...this.inLane([
            [v.saved, v.state],
            [v.state, v.estimate],
          ]),
        ),
      ],
      undo: [this.each(...this.inLane([[v.state, v.saved]]))],
    };
    for (const [j, count] of SUBSTEPS.entries())
      procedures[`column${j}`] = [
        this.once([[v.substep, mul(2 / count, v.step)]]),
        first,
        leap(count - 1),
        this.extrapolation(j),
      ];
    return procedures;
  }

  private rowProcedures(): Record<string, Call[]> {
    const { jets, moving } = this;
    const { states, starts, jumps, origin, base, elapsed, span, target } = jets.system;
    const begun = jets
      .paired(moving, [...starts, origin])
      .map(([to, value]) => [to, to === elapsed ? ZERO : value] as const);
    const jumped = jets.paired(
      states,
      states.map((y, k) => add(y, jumps[k])),
    );
    const unknown = jets.system.switches.map(({ mode }) => [mode, constant(Number.NaN)] as const);
    return {
      start: [this.once(this.inLane([...begun, [base, origin], ...unknown]))],
      jump: jumps.every(isZero) ? [] : [this.once(this.inLane(jumped))],
      aim: [this.once(this.inLane(jets.paired([span], [sub(sub(target, base), elapsed)])))],
    };
  }

  private switchProcedures(): Record<string, Call[]> {
    const { jets, v, exits } = this;
    const { switches, span } = jets.system;
    const margins = exits.flatMap(
      ({ margin, value, drift, rate, curvature, bend }): Assignments => [
        [margin, value],
        [drift, rate],
        [curvature, bend],
      ],
    );
    // A mode that is only just out is left for its exit to change, which gives the derivatives their due.
    const settled = switches.map(({ mode, value }): [Expr, Expr] => {
      const holds = exits
        .filter((exit) => exit.mode === mode)
        .map((exit) => ge(exit.value, neg(mul(v.near, abs(ifElse(isFiniteNumber(exit.rate), exit.rate, 0))))));
      return [mode, ifElse(not(holds.reduce((a, b) => and(a, b))), value, mode)];
    });
    const procedures: Record<string, Call[]> = {
      watch: [this.once(margins)],
      settle: [this.writer.repeated(this.inLane(settled))(switches.length)],
    };
    for (const [i, { mode, next, value, rate }] of exits.entries()) {
      procedures[`aim${i}`] = [this.once(this.inLane(jets.paired([span], [sub(v.overshoot, div(value, rate))])))];
      procedures[`exit${i}`] = [this.once(this.inLane([[mode, next]]))];
    }
    return procedures;
  }

  compile(): CompiledSolver {
    const { writer, jets, components } = this;
    const { system } = jets;
    const place = (variable: Expr): number => writer.place(variable);
    const indexOf = (variable: Expr): number => components.findIndex((one) => one.variable === variable);
    const procedures = { ...this.stepProcedures(), ...this.rowProcedures(), ...this.switchProcedures() };
    const clock = jets.componentsOf([system.elapsed]).map(({ variable }) => indexOf(variable));
    const places = {
      ...(Object.fromEntries(Object.entries(this.v).map(([name, one]) => [name, place(one)])) as Record<Named, number>),
      base: place(system.base),
      elapsed: place(system.elapsed),
      span: place(system.span),
      stateCount: system.states.length,
      componentCount: components.length,
      formals: system.formals.map(place),
      columns: system.columns.map(place),
      peaks: this.peaks.map(place),
      blocks: jets.partials.map((partial) => system.states.map((y) => indexOf(jets.variable(y, partial)))),
      orders: jets.partials.map(({ length }) => length),
      clock,
      hasClockDerivatives: clock.length > 1,
      jacobian: this.jacobian.map(({ row, column, entry }) => ({ row, column, slot: place(entry) })),
      exits: this.exits.map(({ margin, drift, curvature, bend }) => ({
        margin: place(margin),
        drift: place(drift),
        curvature: place(curvature),
        isCurved: !isZero(bend),
      })),
    };
    const { bytes, calls, constants, slots } = writer.finish(procedures);
    return { module: new WebAssembly.Module(bytes), layout: { ...places, constants, slots }, calls };
  }
}

export const compileSolver = (jets: Sensitivities): CompiledSolver => new SolverWriter(jets).compile();
