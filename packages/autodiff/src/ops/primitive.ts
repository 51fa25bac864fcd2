import { InputError } from "@thetahat/parser";
import { apply, type Expr, lift, type Op, type Operand } from "../graph/expr.ts";
import { type Interval, reals } from "../graph/interval.ts";
import { partials } from "./shapes.ts";

export interface PrimitiveDefinition {
  name: string;
  /** Must return, with NaN if need be, for any arguments: rows that are left out are evaluated too. */
  value: (...args: number[]) => number;
  /** One partial derivative an argument, as an expression of the arguments and of the function's own value. */
  derivatives: readonly ((args: readonly Expr[], value: Expr) => Operand)[];
  /** Where its values lie, which sets the scale of an `auto` interval. */
  range?: Interval;
}

export type Primitive = ((...args: Operand[]) => Expr) & { readonly op: Op };

const primitives = new WeakSet<Op>();

/** Whether the node's derivative rule is a user's, and so may be wrong. */
export const isPrimitive = ({ op }: Expr): boolean => op !== undefined && primitives.has(op);

/** A new operation from its value in JavaScript and its derivative rule. Derivatives of every order follow from the rule. */
export function primitive(definition: PrimitiveDefinition): Primitive {
  const { name, value, derivatives, range = reals } = definition ?? {};
  const hasRules = Array.isArray(derivatives) && derivatives.every((rule) => typeof rule === "function");
  if (typeof name !== "string" || typeof value !== "function" || !hasRules)
    throw new InputError({
      code: "usage",
      reason: "`primitive` takes a `name`, a function `value`, and a list of functions `derivatives`",
    });
  const op: Op = {
    name,
    domain: derivatives.map(() => reals),
    evaluate: value,
    derivative: partials(...derivatives.map((slope) => (args: readonly Expr[], own: Expr) => lift(slope(args, own)))),
    range: () => range,
  };
  primitives.add(op);
  return Object.assign((...args: Operand[]) => apply(op, ...args), { op });
}
