import { type Expression, InputError, parseExpression, printExpression } from "@thetahat/parser";
import { derivatives, type Order } from "../graph/derivative.ts";
import { Expr, variable } from "../graph/expr.ts";
import { stabilise } from "../graph/stabilise.ts";
import { Tape } from "../graph/tape.ts";
import { lazy, variablesOf } from "../graph/walk.ts";
import { toTree } from "./to-tree.ts";
import { Translator } from "./translator.ts";

/** Text, a syntax tree, or a graph such as a derivative. */
export type Formula = string | Expression | Expr;
export type Values = Readonly<Record<string, number>>;

export interface CompiledExpression {
  (values: Values): number;
  /** The variables that derivatives are in, in order. */
  readonly variables: readonly string[];
  gradient(values: Values): number[];
  hessian(values: Values): number[][];
}

/** In each function `names` picks the variables and their order; by default, all of them as they first appear. */
export interface Calculus {
  gradient(formula: Formula, names?: readonly string[]): Expr[];
  hessian(formula: Formula, names?: readonly string[]): Expr[][];
  compile(formula: Formula, names?: readonly string[]): CompiledExpression;
}

export const toText = (expr: Expr): string => printExpression(toTree(expr));

const mirrored = <T>(lower: readonly T[][]): T[][] =>
  lower.map((row, i) => lower.map((other, j) => (j <= i ? row[j] : other[i])));

function evaluator(outputs: readonly Expr[]): (values: Values) => Float64Array {
  const tape = new Tape(outputs);
  const read = (values: Values, { name }: Expr): number => {
    if (typeof values[name] === "number") return values[name];
    throw new InputError({ code: "usage", reason: `no number is given for \`${name}\`` });
  };
  return (values) => tape.run(tape.inputs.map((input) => read(values, input)));
}

/** The three calls, for the language that a translator gives. */
export function calculus(translatorFor: (source: string) => Translator): Calculus {
  function read(formula: Formula, names?: readonly string[]): { expr: Expr; inputs: Expr[] } {
    const translator = translatorFor(typeof formula === "string" ? formula : "");
    const graph =
      formula instanceof Expr
        ? formula
        : translator.number(typeof formula === "string" ? parseExpression(formula) : formula);
    const all =
      formula instanceof Expr ? variablesOf([graph]).sort((a, b) => a.id - b.id) : [...translator.variables.values()];
    const inputs = names?.map((name) => all.find((known) => known.name === name) ?? variable(name)) ?? all;
    return { expr: stabilise(graph), inputs };
  }
  const differentiate = (formula: Formula, names: readonly string[] | undefined, order: Order) => {
    const { expr, inputs } = read(formula, names);
    return derivatives(expr, inputs, order);
  };
  return {
    gradient: (formula, names) => differentiate(formula, names, 1).first,
    hessian: (formula, names) => mirrored(differentiate(formula, names, 2).second),
    compile(formula, names) {
      const { expr, inputs } = read(formula, names);
      const value = evaluator([expr]);
      const slopes = lazy(() => evaluator(derivatives(expr, inputs, 1).first));
      const curvatures = lazy(() => evaluator(mirrored(derivatives(expr, inputs, 2).second).flat()));
      return Object.assign((values: Values) => value(values)[0], {
        variables: inputs.map(({ name }) => name),
        gradient: (values: Values): number[] => [...slopes()(values)],
        hessian(values: Values): number[][] {
          const flat = [...curvatures()(values)];
          return inputs.map((_, i) => flat.slice(i * inputs.length, (i + 1) * inputs.length));
        },
      });
    },
  };
}

export const { compile, gradient, hessian }: Calculus = calculus((source) => new Translator({ source }));
