import { type Calculus, calculus, constant, constants, type Expr, variable } from "@thetahat/autodiff";
import {
  type Call,
  freeNames,
  type Index,
  type Name,
  printExpression,
  type Model as Tree,
  walk,
} from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import { named, suggestion } from "../base/wording.ts";
import { Callables } from "../model/callables.ts";
import { DataVariables } from "../model/data-variables.ts";
import { Names } from "../model/names.ts";
import { Scope } from "../model/scope.ts";
import { Columns } from "../table/columns.ts";
import { joinLabels } from "../table/derived.ts";
import { findLevel } from "../table/labels.ts";
import { toTable } from "../table/table.ts";

const needRows = ["sum", "count", "lag", "row", "level", "linear"];

/** The language of expressions, distributions included, with no model and no data. Every name is a variable. */
export class FreeScope extends Scope {
  /** With `allowed`, any other name is refused. */
  constructor(
    source: string,
    private readonly allowed?: readonly string[],
  ) {
    const names = new Names({ constants: new Map(), impliedRanges: new Map() });
    super(source, names, new Callables([], source, {}), new DataVariables(new Columns(toTable())));
  }

  protected override name({ name, span }: Pick<Name, "name" | "span">): Expr {
    const { allowed } = this;
    const isAllowed = allowed?.includes(name);
    const builtIn = constants.get(name);
    if (builtIn !== undefined && !isAllowed) return constant(builtIn);
    if (allowed && !isAllowed) {
      const hint = suggestion(name, allowed) ?? `they are ${named(allowed)}`;
      this.refuse({ span }, `\`${name}\` is not among the estimates`, hint);
    }
    return cached(this.variables, name, () => variable(name));
  }

  /** `b["x"]` and `b[x]` both mean the variable that a result prints as b[x]. */
  protected override index({ target, indices, span }: Index): Expr {
    const labels = indices.map((index) =>
      index.type === "text"
        ? index.value
        : index.type === "name"
          ? index.name
          : (this.numeralAt(index) ?? printExpression(index)),
    );
    const [opening, label] = [`${target.name}[`, joinLabels(labels)];
    const levels = (this.allowed ?? [])
      .filter((name) => name.startsWith(opening))
      .map((name) => name.slice(opening.length, -1));
    return this.name({ name: `${opening}${levels[findLevel(levels, label)] ?? label}]`, span });
  }

  protected override call(node: Call): Expr {
    const { name } = node.callee;
    if (needRows.includes(name) || (name === "mean" && !(node.args.length && this.isDistribution(node.args[0])))) {
      this.refuse(node.callee, `\`${name}\` needs the rows of a data set, and there are none here`);
    }
    return super.call(node);
  }
}

export const freeCalculus: Calculus = calculus((source) => new FreeScope(source));

export const declaredNames = ({ statements }: Tree): string[] =>
  statements.flatMap((node) => (node.type === "param" ? node.declarations.map(({ name }) => name.name) : []));

function linearCalls(tree: Tree): Call[] {
  const calls: Call[] = [];
  walk(tree, (node) => {
    if (node.type === "call" && node.callee.name === "linear") calls.push(node);
  });
  return calls;
}

export const coefficientNames = (tree: Tree): string[] =>
  linearCalls(tree).flatMap(({ args: [head] }) => (head?.type === "name" ? head.name : []));

/** A table with no rows that stands in for the data: every free name but the parameters is a column of it. */
export function assumedColumns(tree: Tree, parameters: readonly string[]): Record<string, number[]> {
  const others = new Set([...parameters, ...coefficientNames(tree), ...constants.keys()]);
  // A pattern such as "x*" matches itself.
  const patterns = linearCalls(tree).flatMap(({ args }) =>
    args.flatMap((arg) => (arg.type === "text" ? arg.value : [])),
  );
  const columns = [...freeNames(tree).filter((name) => !others.has(name)), ...patterns];
  return Object.fromEntries(columns.map((name) => [name, []]));
}
