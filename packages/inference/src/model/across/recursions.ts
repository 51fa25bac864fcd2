/** Definitions that have a `start`, and the circles of definitions that read their lags. */

import {
  add,
  allNodes,
  and,
  type Expr,
  GAPS,
  ifElse,
  inputsOf,
  isAcross,
  isAggregate,
  isMissing,
  isZero,
  not,
  ONE,
  recursion,
  replacing,
  stabilise,
  stateVariable,
  substitute,
  variablesOf,
  ZERO,
} from "@thetahat/autodiff";
import { type Definition, freeNames, type Statement, walk } from "@thetahat/parser";
import { cached } from "../../base/cached.ts";
import { refuseCycle } from "../callables.ts";
import { overAllRows } from "../clauses.ts";
import { missingIn } from "../missing.ts";
import { unlagged } from "../responses.ts";
import type { Scope } from "../scope.ts";
import { dataReadBy } from "../validate.ts";
import { beforeFirstRow, gapVariable, type Lookback } from "./lags.ts";
import { acrossRows } from "./levels.ts";

type Started = Definition & Required<Pick<Definition, "start">>;

/** A lag inside a circle. `value` is its state plus its gap variable. */
interface State {
  variable: Expr;
  gap: Expr;
  value: Expr;
  lookback: Lookback;
}

/** Definitions that all read each other, or one that has a start and is in no circle. */
interface Circle {
  members: string[];
  started: Started[];
  /** While it is being read, what stands for each of `started`. */
  standIns: Expr[];
  states: State[];
}

function reachable(from: string, edges: ReadonlyMap<string, readonly string[]>): Set<string> {
  const found = new Set([from]);
  for (const name of found) for (const next of edges.get(name) ?? []) found.add(next);
  return found;
}

/** A function may read a definition, so it is a link too, under its name and a bracket. */
function circlesOf(statements: readonly Statement[]): Circle[] {
  const started = statements.filter((node): node is Started => node.type === "definition" && node.start !== undefined);
  const [reads, readers] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const node of started.length ? statements : []) {
    if (node.type !== "definition" && node.type !== "report" && node.type !== "function") continue;
    const name = node.name.name + (node.type === "function" ? "(" : "");
    const used = node.type === "function" ? freeNames(node) : [];
    walk(node, (part) => {
      if (part.type === "call") used.push(`${part.callee.name}(`);
      if (part.type === "name" && node.type !== "function" && part !== node.name) used.push(part.name);
      return true;
    });
    reads.set(name, used);
    for (const other of used) cached(readers, other, () => []).push(name);
  }
  const circles: Circle[] = [];
  for (const { name } of started.map((node) => node.name)) {
    if (circles.some(({ members }) => members.includes(name))) continue;
    const back = reachable(name, readers);
    const members = [...reachable(name, reads)].filter((other) => back.has(other));
    const own = started.filter((node) => members.includes(node.name.name));
    circles.push({ members, started: own, standIns: [], states: [] });
  }
  return circles;
}

const unknownsOf = ({ standIns, states }: Circle): Expr[] => [...standIns, ...states.map(({ variable }) => variable)];

function reads(expr: Expr, circle: Circle): boolean {
  const unknowns = new Set(unknownsOf(circle));
  return variablesOf([expr]).some((node) => unknowns.has(node));
}

export class Recursions {
  private waiting: Circle[] = [];
  private readonly open: Circle[] = [];
  /** The lags that are states, by what they look back at. */
  private readonly lags = new Map<string, Expr>();

  /** `values` holds the value of each definition that has been read. */
  constructor(private readonly values: Map<string, Expr>) {}

  collect(statements: readonly Statement[]): void {
    this.waiting = circlesOf(statements);
  }

  isOpenIn(expr: Expr): boolean {
    return this.open.some((circle) => reads(expr, circle));
  }

  /** The value one row back, if that is a recursion's state. */
  lag(value: Expr, by: Expr | undefined, name: string): Expr | undefined {
    const key = `${value.id} ${by?.id}`;
    const circle = this.open.findLast((one) => reads(value, one));
    if (!circle) return this.lags.get(key);
    return cached(this.lags, key, () => {
      const lookback = { value, by, known: ZERO };
      const [variable, gap] = [stateVariable(name), gapVariable(name, lookback)];
      circle.states.push({ variable, gap, lookback, value: add(variable, gap) });
      return add(variable, gap);
    });
  }

  /** Gives their values to the definitions with a start in the circle of a name, unless that is done or under way. */
  settle(name: string, scope: Scope): void {
    const circle = this.waiting.find(({ members }) => members.includes(name));
    if (!circle) return;
    this.waiting = this.waiting.filter((other) => other !== circle);
    const { members, started } = circle;
    const read = (): Expr[][] =>
      started.map(({ value, start }) => scope.atTopLevel(() => [scope.number(value), scope.number(start)]));
    circle.standIns = started.map((node) => stateVariable(node.name.name));
    for (const [i, node] of started.entries()) this.values.set(node.name.name, circle.standIns[i]);
    this.open.push(circle);
    const sides = read();
    this.open.pop();
    const solved = solve(circle, sides, scope);

    // What was read with the stand-ins is read again with the values, so that its distributions are known by those.
    scope.forget((expr) => reads(expr, circle));
    for (const member of members) this.values.delete(member);
    for (const [i, node] of started.entries()) this.values.set(node.name.name, solved(circle.standIns[i]));
    for (const { value, lookback } of circle.states) {
      lookback.value = solved(lookback.value);
      this.lags.set(`${lookback.value.id} ${lookback.by?.id}`, solved(value));
    }
    if (circle.states.length) read();
  }
}

/** Each started definition's value in terms of the states. In one row, none may need itself. */
function currentValues(circle: Circle, sides: readonly Expr[][], scope: Scope): Map<Expr, Expr> {
  const { started, standIns } = circle;
  const startOf = (node: Expr): Expr | undefined => sides[standIns.indexOf(node)]?.[1];
  const values = new Map<Expr, Expr>();
  const inProgress: string[] = [];
  const resolve = (i: number): void => {
    const [{ name }, [value, start]] = [started[i], sides[i]];
    if (values.has(standIns[i])) return;
    if (inProgress.includes(name.name)) refuseCycle(name, inProgress, scope, "it may read its own `lag`");
    inProgress.push(name.name);
    for (const used of inputsOf([value, start])) if (startOf(used)) resolve(standIns.indexOf(used));
    inProgress.pop();
    if (inputsOf([start]).some((used) => circle.states.some(({ gap }) => gap === used)))
      scope.refuse(started[i].start, `the start of \`${name.name}\` reads a \`lag\` of its own recursion`);
    const isEarly = beforeFirstRow(value, scope, startOf);
    if (isZero(isEarly))
      scope.refuse(
        started[i].start,
        `\`${name.name}\` reads no \`lag\`, so it never takes its \`start\``,
        `for a parameter's starting value, write \`param ${name.name} start ...\``,
      );
    values.set(standIns[i], substitute([ifElse(isEarly, start, value)], values)[0]);
  };
  for (const i of started.keys()) resolve(i);
  for (const { gap, lookback } of circle.states) lookback.early = beforeFirstRow(gap, scope, startOf);
  return values;
}

/** 1 where each state has a value. That is a recursion too, of the data alone. */
function knownStates(states: readonly State[], steps: readonly Expr[], groups: Expr, scope: Scope): Expr[] {
  const flags = states.map(() => stateVariable());
  const isLost = new Map(states.map(({ gap }, k) => [isMissing(gap), not(flags[k])]));
  const hasValue = steps.map((step) => not(overAllRows(missingIn(step), scope)));
  return recursion(groups, flags, substitute(hasValue, isLost));
}

/** Builds the circle's recursion, and gives a function that puts it in place of the stand-ins and the states. */
function solve(circle: Circle, sides: readonly Expr[][], scope: Scope): (expr: Expr) => Expr {
  const { started, states } = circle;
  const [first] = started;
  const looked = states.map(({ lookback }) => lookback.value);
  if (
    allNodes([...sides.flat(), ...looked]).some((node) => (isAggregate(node) || isAcross(node)) && reads(node, circle))
  )
    scope.refuse(
      first,
      `\`${first.name.name}\` needs a \`sum\` or \`mean\` of itself, which is not known until its last row`,
    );
  const current = currentValues(circle, sides, scope);
  if (!states.length) return (expr) => substitute([expr], current)[0];
  const [{ by }] = states.map(({ lookback }) => lookback);
  if (states.some(({ lookback }) => lookback.by !== by))
    scope.refuse(
      first,
      `the lags in the recursion of \`${first.name.name}\` run along different series`,
      "give each `lag` the same grouping column",
    );

  const steps = substitute(looked, current);
  const joined = { by, rows: ONE, what: `the recursion of \`${first.name.name}\``, place: scope.placeOf(first) };
  const { exprs, groups } = acrossRows(steps, joined, scope);
  const variables = states.map(({ variable }) => variable);
  const nodes = recursion(groups, variables, exprs.map(stabilise));

  const mayLose = dataReadBy([...steps, by ?? ONE]).some(
    (read) => !states.some(({ gap }) => gap === read) && unlagged(read).level & GAPS,
  );
  const known = mayLose
    ? knownStates(states, steps, groups, scope)
    : states.map(({ lookback }) => not(lookback.early as Expr));
  for (const [k, { lookback }] of states.entries())
    Object.assign(lookback, { known: and(known[k], not(missingIn(by ?? ONE))), mayLose });
  return (expr) => replacing(substitute([expr], current)[0], variables, nodes);
}
