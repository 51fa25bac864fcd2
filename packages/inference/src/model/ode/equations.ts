/** `time` and `d/dt`: a model's differential equations, read into a node for each state. */
import {
  allNodes,
  and,
  anyOf,
  type Expr,
  hasParameter,
  ifElse,
  isAggregate,
  isVariable,
  isZero,
  joinsRows,
  not,
  ROW,
  solution,
  stabilise,
  stateVariable,
  variablesOf,
  variesByRow,
  ZERO,
} from "@thetahat/autodiff";
import type { Equation, Expression, Statement, Time } from "@thetahat/parser";
import { dataVariable } from "../data-variables.ts";
import { replaced } from "../prediction/restate.ts";
import type { Scope } from "../scope.ts";
import { columnsIn } from "../validate.ts";
import { missingCells, SeriesRows } from "./series.ts";

export class DifferentialEquations {
  /** The clock in each row, if the model has one. */
  time: Expr | undefined;
  /** What the clock is defined as, if it is no column. */
  clockDefinition: Expr | undefined;
  /** Set once the equations are read. */
  rows: SeriesRows | undefined;
  /** 1 in the rows that may make a state jump. */
  isDose: Expr = ZERO;
  private statement: Time | undefined;
  private equations: Equation[] = [];
  /** What stands for each state until the equations are read. */
  private standIns: Expr[] = [];

  /** `values` holds the value of each definition that has been read. */
  constructor(private readonly values: Map<string, Expr>) {}

  collect(statements: readonly Statement[], scope: Scope): void {
    const [statement, second] = statements.filter((node) => node.type === "time");
    this.equations = statements.filter((node) => node.type === "equation");
    const [first] = this.equations;
    if (second) scope.refuse(second, `the model has a clock already, from line ${statement.span.line}`);
    if (first && !statement)
      scope.refuse(first, "a differential equation needs a clock", "name its column, as in `time hours within id`");
    if (!statement) return;
    if (!first)
      scope.refuse(statement, "no differential equation uses this clock", "write one, as in `d/dt(x) = -k * x`");
    this.statement = statement;
    this.standIns = this.equations.map(({ name }) => stateVariable(name.name));
    for (const [k, { name }] of this.equations.entries()) {
      if (scope.data.column(name.name))
        scope.refuse(name, `\`${name.name}\` is a column, so it cannot be a state too`, "give the state another name");
      this.values.set(name.name, this.standIns[k]);
    }
    this.time = this.readClock(statement, scope);
  }

  /** A definition becomes a variable, so that it can be found in the rates however they simplify. */
  private readClock({ clock }: Time, scope: Scope): Expr {
    const { name } = clock;
    if (!scope.names.definitions.has(name))
      return (
        scope.data.column(name) ?? scope.refuseName(name, clock, "is not a column", "the clock is a column of times")
      );
    const value = scope.dataOnly(clock, "the clock");
    if (!variesByRow(value)) scope.refuse(clock, "the clock is a column of times, and this has none in it");
    this.clockDefinition = value;
    if (isVariable(value)) return value;
    const own = dataVariable(name, value.level | ROW, {
      columns: columnsIn([value]),
      read: (data) => data.computed(value),
    });
    this.values.set(name, own);
    return own;
  }

  /** Whether the expression was made with the stand-ins, as those of the equations are. */
  readonly isOpenIn = (expr: Expr): boolean => variablesOf([expr]).some((node) => this.standIns.includes(node));

  private part(node: Expression | undefined, scope: Scope, isFixed = false): Expr {
    if (!node) return ZERO;
    const value = scope.counted.all(scope.number(node));
    if (isFixed && this.isOpenIn(value)) scope.refuse(node, "a start cannot read a state");
    if (
      allNodes([value]).some(
        (part) => (joinsRows(part) && hasParameter(part)) || (isAggregate(part) && this.isOpenIn(part)),
      )
    )
      scope.refuse(
        node,
        "a differential equation cannot read a sum of a state, or a recursion or a group's sum with a parameter",
        "write what it needs as a further state",
      );
    return value;
  }

  /** Gives the states their values. Definitions that were read with the stand-ins are read again when next needed. */
  solve(scope: Scope): void {
    const { statement, equations, standIns: states, time } = this;
    if (!statement || !time) return;
    const parts = {
      rates: equations.map(({ rate }) => this.part(rate, scope)),
      starts: equations.map(({ start }) => this.part(start, scope, true)),
      jumps: equations.map(({ jump }) => this.part(jump, scope)),
      origin: this.part(statement.start, scope, true),
    };
    const by = statement.within.length ? scope.factor(statement.within) : undefined;
    const rows = new SeriesRows({ time, by, place: scope.placeOf(statement), ...parts }, scope);
    const clock = stateVariable(time.name);
    const running = (exprs: readonly Expr[]): Expr[] =>
      replaced(rows.atFixedLevels(exprs), (node) => (node === time ? clock : joinsRows(node) ? node : undefined)).map(
        stabilise,
      );
    const jumps = parts.jumps.map((jump) =>
      isZero(jump) ? jump : ifElse(missingCells(jump, rows.isInserted), 0, jump),
    );
    const [origin] = rows.atFixedLevels([parts.origin]);
    const nodes = solution(
      { clock, states, rates: running(parts.rates), starts: running(parts.starts), jumps: running(jumps), origin },
      { series: rows.series, time, isSteady: (data) => rows.isSteady(data) },
    );
    this.rows = rows;
    this.isDose = anyOf(parts.jumps.map((jump) => and(not(missingCells(jump)), hasParameter(jump) ? 1 : jump)));
    scope.forget(this.isOpenIn);
    for (const [name, value] of this.values) if (this.isOpenIn(value)) this.values.delete(name);
    for (const [k, { name }] of equations.entries()) this.values.set(name.name, nodes[k]);
  }
}
