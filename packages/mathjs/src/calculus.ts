import { derive } from "@thetahat/inference";
import { type Expression, freeNames, parseExpression, print } from "@thetahat/parser";
import type { MathNode } from "mathjs";
import { checkNames, filled } from "./formulas.ts";
import { ambiguitiesIn, fromMathjs } from "./from-mathjs.ts";
import { toMathjs } from "./to-mathjs.ts";

/** An expression in our language, or a mathjs node. */
export type Formula = string | MathNode;

/**
 * With `variables`, the result goes back to mathjs, which gives any other name its own meaning: the scope's if it has one.
 * Those names are then `kept` as they are, and none needs refusing.
 */
export function treeOf(formula: Formula, variables?: readonly string[]): { tree: Expression; kept: string[] } {
  if (typeof formula === "string") return { tree: parseExpression(formula), kept: [] };
  const kept = variables ? ambiguitiesIn(formula, variables).map(({ name }) => name) : [];
  return { tree: parseExpression(fromMathjs(formula, [...(variables ?? []), ...kept])), kept };
}

/** The derivative in the named variables, one for a slope and two for a curvature. */
type Derivative = (...by: string[]) => MathNode;

function differentiated(formula: Formula, given?: readonly string[]): [names: readonly string[], Derivative] {
  if (given !== undefined) checkNames(given, "names");
  const { tree } = treeOf(formula, given);
  const free = freeNames(tree).filter((name) => name !== "pi" && name !== "inf");
  const declared = free.map((name) => print({ type: "name", name, span: tree.span }));
  const names = given ?? free;
  const wrt = free.filter((name) => names.includes(name));
  if (!wrt.length) return [names, () => toMathjs("0")];
  const model = `param ${declared}\nloglik ${print(tree)}`;
  const [{ variables, definitions, gradient, hessian }] = derive(model, undefined, { wrt });
  const parts = new Map<string, Expression>();
  const read = (text: string): Expression => filled(parseExpression(text), parts);
  for (const { name, value } of definitions) parts.set(name, read(value));
  const derivative: Derivative = (...by) => {
    const [i, j] = by.map((name) => variables.indexOf(name));
    return toMathjs(read((by.length === 1 ? gradient[i] : hessian[i]?.[j]) ?? "0"));
  };
  return [names, derivative];
}

/** A node for each of `names`; by default, for every variable in the order of first appearance. */
export function gradient(formula: Formula, names?: readonly string[]): MathNode[] {
  const [all, derivative] = differentiated(formula, names);
  return all.map((name) => derivative(name));
}

export function hessian(formula: Formula, names?: readonly string[]): MathNode[][] {
  const [all, derivative] = differentiated(formula, names);
  return all.map((first) => all.map((second) => derivative(first, second)));
}
