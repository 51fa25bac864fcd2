/** What an expression reads of other rows. */
import {
  type Expr,
  groupsOf,
  inputsOf,
  isAcross,
  isAggregate,
  isState,
  postOrder,
  recursion,
  statesBeside,
  stateVariable,
  stepOf,
  substitute,
  ZERO,
} from "@thetahat/autodiff";
import { sourceOf } from "../data-variables.ts";
import { hasGap, rowsThatRead } from "../missing.ts";

/** The states and the sums that expressions read directly. */
export const acrossIn = (exprs: readonly Expr[]): Expr[] =>
  postOrder(exprs, (node) => isAcross(node) || isAggregate(node)).filter(isAcross);

/** The variables that number the groups and the series. */
export const groupingsIn = (exprs: readonly Expr[]): Expr[] =>
  inputsOf(exprs).filter((input) => sourceOf(input)?.groups);

/** Whether they depend on a row's place in its series, otherwise than through lagged columns. */
export const readsSeries = (exprs: readonly Expr[]): boolean =>
  postOrder(exprs).some((node) => isState(node) || ["row", "start"].includes(sourceOf(node)?.role as string));

/** The expressions as they are in the rows that take no `start`. */
export function pastTheStart(exprs: readonly Expr[]): Expr[] {
  const marks = inputsOf(exprs).filter((input) => sourceOf(input)?.role === "start");
  return marks.length ? substitute(exprs, new Map(marks.map((mark) => [mark, ZERO]))) : [...exprs];
}

/** The expressions, and the step of each state that they read, however indirectly. */
export function withSteps(exprs: readonly Expr[]): Expr[] {
  const all = new Set(exprs);
  for (const expr of all) for (const state of acrossIn([expr]).filter(isState)) all.add(stepOf(state));
  return [...all];
}

/** As `missingIn`, and also 1 where a state has read a missing cell in an earlier row. A model provides for the fitted gaps only. */
export function missingSoFar(expr: Expr): Expr {
  const lost = new Map<Expr, Expr>();
  const ofAcross = (node: Expr): Expr => {
    if (!isState(node)) return ZERO;
    if (!lost.has(node)) {
      const states = statesBeside(node);
      const flags = states.map(() => stateVariable());
      for (const [k, state] of states.entries()) lost.set(state, flags[k]);
      const steps = states.map((state) => rowsThatRead(stepOf(state), hasGap, ofAcross));
      for (const [k, flag] of recursion(groupsOf(node), flags, steps).entries()) lost.set(states[k], flag);
    }
    return lost.get(node) as Expr;
  };
  return rowsThatRead(expr, hasGap, ofAcross);
}
