import { escaped, isPlainName, quote } from "./lexer.ts";
import { statementKeywords } from "./lines.ts";
import { level, levelOf, operandLevels } from "./precedence.ts";
import type { Expression, Model, Range } from "./tree.ts";
import { fold, type Node } from "./walk.ts";

/** `report - 1 ~ ...` would read as a statement of another kind. */
function guardFirstWord(left: string): string {
  const [first] = left.split(/[ ([^]/, 1);
  return first !== left && statementKeywords.includes(first) ? `\`${first}\`${left.slice(first.length)}` : left;
}

/** A comment stays at the end of a one-line statement; one from inside a statement goes above it. */
function printModel({ statements, comments }: Model, text: (child: Node) => string): string {
  let printed = "";
  let next = 0;
  for (const statement of [...statements, undefined]) {
    const { end, line } = statement?.span ?? { end: Infinity, line: 0 };
    while (comments[next]?.span.start < end) printed += `${text(comments[next++])}\n`;
    if (statement)
      printed += `${text(statement)}${comments[next]?.span.line === line ? `  ${text(comments[next++])}` : ""}\n`;
  }
  return printed;
}

/** One node, given the text of its children. */
export function printOne(node: Node, text: (child: Node) => string): string {
  const list = (nodes: readonly Node[], separator = ", "): string => nodes.map(text).join(separator);
  const atLeast = (least: number, child: Expression): string =>
    levelOf(child) < least ? `(${text(child)})` : text(child);
  const after = (lead: string, child: Node | undefined): string => (child ? lead + text(child) : "");
  const each = (lead: string, nodes: readonly Node[]): string => (nodes.length ? lead + list(nodes, lead) : "");
  const within = (range: Range | undefined): string => after(range?.lower && range.upper ? " in " : " ", range);
  const groups = (by: readonly Node[]): string => (by.length ? ` within ${list(by)}` : "");
  const indexed = (name: Node, by: readonly Node[]): string => text(name) + (by.length ? `[${list(by)}]` : "");
  const interval = ({ lower, upper }: Range): string =>
    `${lower?.closed ? "[" : "("}${lower ? text(lower.value) : "-inf"}, ${upper ? text(upper.value) : "inf"}${upper?.closed ? "]" : ")"}`;

  switch (node.type) {
    case "number":
      return Number.isNaN(node.value) ? "(0 / 0)" : String(node.value).replace("Infinity", "inf").replace("e+", "e");
    case "text":
      return quote(node.value, node.value.includes('"') ? "'" : '"');
    case "name":
      return printName(node.name);
    case "index":
      return indexed(node.target, node.indices);
    case "call":
      return `${text(node.callee)}(${list(node.args)})`;
    case "unary":
      return (node.operator === "not" ? "not " : node.operator) + atLeast(levelOf(node), node.operand);
    case "binary": {
      const [left, right] = operandLevels(node);
      const sign = node.operator === "^" ? "^" : ` ${node.operator} `;
      return atLeast(left, node.left) + sign + atLeast(right, node.right);
    }
    case "range": {
      const end = node.lower ?? node.upper;
      if (!end || (node.lower && node.upper)) return interval(node);
      return `${node.lower ? ">" : "<"}${end.closed ? "=" : ""} ${atLeast(level.sum, end.value)}`;
    }
    case "where":
      return `where ${text(node.condition)}`;
    case "censored":
      return `censored ${node.side} when ${text(node.condition)}`;
    case "interval":
      return `censored in ${interval(node.range)}${after(" when ", node.condition)}`;
    case "truncated":
      return `truncated ${text(node.range)}`;
    case "weight":
      return `${node.kind === "sampling" ? "sampling " : ""}weight ${text(node.weight)}`;
    case "correlated":
      return `correlated ${text(node.correlation)}${groups(node.within)}`;
    case "definition":
      return `${text(node.name)} = ${text(node.value)}${after(" start ", node.start)}`;
    case "distributed":
      return `${guardFirstWord(text(node.left))} ~ ${text(node.distribution)}${each(" ", node.clauses)}`;
    case "loglik":
    case "logprior":
      return `${node.type} ${text(node.value)}${each(" ", node.clauses)}`;
    case "report":
      return `report ${text(node.name)}${within(node.range)} = ${text(node.value)}`;
    case "declaration": {
      const start = node.start ? ` start ${atLeast(level.sum, node.start)}` : "";
      return indexed(node.name, node.by) + within(node.range) + start + after(" base ", node.base);
    }
    case "param":
      return `param ${list(node.declarations)}`;
    case "effect":
      return indexed(node.name, node.by);
    case "random":
      return `random ${list(node.effects)} ~ ${text(node.distribution)}`;
    case "function":
      return `function ${text(node.name)}(${list(node.parameters)}) = ${text(node.body)}`;
    case "piece":
      return `${text(node.name)}${node.argument ? `(${text(node.argument)})` : ""} = ${text(node.body)}`;
    case "distribution": {
      const outcome = (node.discrete ? "integer " : "") + text(node.outcome) + within(node.support);
      const slots = node.slots.length ? `; ${list(node.slots)}` : "";
      return `distribution ${text(node.name)}(${outcome}${slots}) = ${text(node.body)}${each(", ", node.pieces)}`;
    }
    case "use":
      return `use ${text(node.path)}`;
    case "time":
      return `time ${text(node.clock).replace(/^(and|or)$/, "`$1`")}${groups(node.within)}${after(" start ", node.start)}`;
    case "equation":
      return `d/dt(${text(node.name)}) = ${text(node.rate)}${after(" start ", node.start)}${after(" jump ", node.jump)}`;
    case "comment":
      return escaped(`#${node.text}`);
    case "model":
      return printModel(node, text);
  }
}

/** The text of any node, with no more brackets than its shape needs. */
export function print(node: Node): string {
  return fold(node, printOne);
}

export const printExpression: (expression: Expression) => string = print;

/** A name, in backticks if it needs them. */
export function printName(name: string): string {
  return isPlainName(name) ? name : quote(name, "`");
}
