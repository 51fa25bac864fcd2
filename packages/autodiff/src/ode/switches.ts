/**
 * A step of the solver needs smooth rates. So each comparison, `floor` or kink that changes with time becomes a mode,
 * a variable that is held while the solver steps, and changed at the moment when one of its margins reaches 0.
 */
import { type Expr, GAPS, type Op, PARAMETER, ROW, variable } from "../graph/expr.ts";
import { closedUnit, type Interval, reals } from "../graph/interval.ts";
import { fold, withArgs } from "../graph/walk.ts";
import { add, mul, neg, sub } from "../ops/arithmetic.ts";
import { absOp, floor, floorOp, ifElse, leOp, lt, ltOp, maxOp, minOp, roundOp } from "../ops/logic.ts";

/** A variable of the solver's. It may be missing where no branch reads it. */
export const slot = (name: string, range: Interval = reals): Expr => variable(name, range, ROW | PARAMETER | GAPS);

export interface Switch {
  mode: Expr;
  /** What the mode stands for, in terms of the modes inside it. */
  value: Expr;
  /** The mode holds while each `margin` is positive, and becomes `next` when that one is not. */
  exits: { margin: Expr; next: Expr }[];
}

/** Each in terms of `<` and `floor`. */
const restated = new Map<Op | undefined, (a: Expr, b: Expr) => Expr>([
  [absOp, (a) => ifElse(lt(a, 0), neg(a), a)],
  [maxOp, (a, b) => ifElse(lt(a, b), b, a)],
  [minOp, (a, b) => ifElse(lt(b, a), b, a)],
  [roundOp, (a) => floor(add(a, 0.5))],
]);

function switchFor(value: Expr): Switch | undefined {
  const { op, args } = value;
  if (op !== floorOp && op !== ltOp && op !== leOp) return undefined;
  const mode = slot("mode", op === floorOp ? reals : closedUnit);
  const [a, b] = args;
  if (op !== floorOp)
    return { mode, value, exits: [{ margin: mul(sub(mul(2, mode), 1), sub(b, a)), next: sub(1, mode) }] };
  const [below, above] = [sub(mode, 1), add(mode, 1)];
  return {
    mode,
    value,
    exits: [
      { margin: sub(a, mode), next: below },
      { margin: sub(above, a), next: above },
    ],
  };
}

/** The rates with modes in place of what is not smooth in the `continuous` variables. Inner switches come first. */
export function withModes(rates: readonly Expr[], continuous: readonly Expr[]): { rates: Expr[]; switches: Switch[] } {
  const moving = new Set(continuous);
  const switches = new Map<Expr, Switch>();
  const held = (exprs: readonly Expr[]): Expr[] =>
    fold<Expr>(exprs, (original, args) => {
      const node = withArgs(original, args);
      if (!node.args.some((arg) => moving.has(arg))) return node;
      const simpler = restated.get(node.op)?.(node.args[0], node.args[1]);
      if (simpler) return held([simpler])[0];
      const own = switches.get(node) ?? switchFor(node);
      if (own) switches.set(node, own);
      else moving.add(node);
      return own?.mode ?? node;
    });
  return { rates: held(rates), switches: [...switches.values()] };
}
