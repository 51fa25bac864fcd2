/**
 * Names for nodes, under which a saved fit keeps what it knows of them. They come from the names in the model's text,
 * and never from ids or the order of reading, so each reading of a model gives the same ones.
 */
import { type Expr, fold, isConstant } from "@thetahat/autodiff";
import { hashOfText } from "../table/hash.ts";
import { referenceOf } from "./parameter.ts";

const descriptions = new WeakMap<Expr, { what: string; parts: readonly Expr[] }>();

/** Says what a variable is made from, where its own name would not tell it from another. */
export function described(variable: Expr, what: string, parts: readonly Expr[] = []): Expr {
  descriptions.set(variable, { what, parts });
  return variable;
}

/** A longer formula gives way to its hash. */
const LONGEST_NAME = 80;

function applied(what: string, args: readonly string[]): string {
  const name = `${what}(${args})`;
  return name.length > LONGEST_NAME ? hashOfText(name) : name;
}

function nameOfVariable(variable: Expr): string {
  const description = descriptions.get(variable);
  if (description) return applied(description.what, namesOf(description.parts));
  const { parameter, factor } = referenceOf(variable) ?? {};
  return parameter && factor ? `${parameter.name}[${namesOf([factor])}]` : JSON.stringify(variable.name).slice(1, -1);
}

/** `own` gives the variable that another stands for. */
export function namesOf(nodes: readonly Expr[], own = (variable: Expr): Expr => variable): string[] {
  const nameOf = (node: Expr, args: string[]): string => {
    if (isConstant(node)) return String(node.value);
    return node.op ? applied(node.op.name, node.op.commutative ? args.sort() : args) : nameOfVariable(own(node));
  };
  return fold(nodes, nameOf, () => false);
}

export const keyOf = (topic: string, names: readonly string[]): string => [topic, ...names].join("; ");
