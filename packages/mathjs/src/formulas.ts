import { refuseUsage } from "@thetahat/inference";
import { type Binary, type Expression, InputError, parseExpression, transform } from "@thetahat/parser";
import { isNode, type MathNode } from "mathjs";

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

export function checkNames(names: readonly string[], what: string): void {
  if (!Array.isArray(names) || names.some((name) => typeof name !== "string"))
    refuseUsage(`\`${what}\` must be a list of names`);
}

export function checkNode(node: MathNode): void {
  if (!isNode(node)) refuse("a mathjs node belongs here, such as one from `math.parse`");
}

export function refuse(reason: string, hint?: string): never {
  throw new InputError({ code: "model", reason, hint });
}
