import { type Binary, type Expression, InputError, parseExpression, transform } from "@thetahat/parser";

/** The function behind each operator in mathjs. */
export const binaryNames: Record<Binary["operator"], string> = {
  "+": "add",
  "-": "subtract",
  "*": "multiply",
  "/": "divide",
  "^": "pow",
  "==": "equal",
  "!=": "unequal",
  "<": "smaller",
  "<=": "smallerEq",
  ">": "larger",
  ">=": "largerEq",
  and: "and",
  or: "or",
};

/** A formula in our language with its names replaced. */
export const filled = (formula: Expression, values: ReadonlyMap<string, Expression>): Expression =>
  transform(formula, (node) => (node.type === "name" ? values.get(node.name) : undefined)) as Expression;

/** A formula in `x`, `y` and `z` at these arguments. */
export const applied = (formula: string, args: readonly Expression[]): Expression =>
  filled(parseExpression(formula), new Map(args.map((arg, i) => ["xyz"[i], arg])));

/** Whether a call is one that works within groups of rows in a model, and means something else in mathjs. */
export const isGrouped = (callee: string, { length }: readonly Expression[]): boolean =>
  callee === "row" || (callee === "count" && length > 0) || ((callee === "sum" || callee === "mean") && length > 1);

export function refuse(reason: string, hint?: string): never {
  throw new InputError({ code: "model", reason, hint });
}
