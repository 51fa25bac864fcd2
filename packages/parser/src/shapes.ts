import type { Node } from "./walk.ts";

type Fields<Type> = Exclude<keyof (Node & { type: Type }), "type" | "span">;

/**
 * Every node's fields, children in the order in which they are printed. The walker and the JSON Schema both come
 * from this table. A field holds a type of node, one of `unions`, a range's `End`, or a plain value: `=` and then a
 * JSON type or the values allowed. `*` after it makes a list, `+` one that is never empty, and `?` makes it optional.
 */
export const shapes: { [Type in Node["type"]]: Record<Fields<Type>, string> } = {
  model: { statements: "Statement*", comments: "comment*" },
  comment: { text: "=string" },
  number: { value: "=number" },
  text: { value: "=string" },
  name: { name: "=string" },
  index: { target: "name", indices: "Expression+" },
  call: { callee: "name", args: "Expression*" },
  unary: { operator: "=- + not", operand: "Expression" },
  binary: { operator: "=+ - * / ^ == != < <= > >= and or", left: "Expression", right: "Expression" },
  range: { lower: "End?", upper: "End?" },
  where: { condition: "Expression" },
  censored: { side: "=left right", condition: "Expression" },
  interval: { range: "range", condition: "Expression?" },
  truncated: { range: "range" },
  weight: { kind: "=frequency sampling", weight: "Expression" },
  correlated: { correlation: "Expression", within: "name*" },
  definition: { name: "name", value: "Expression", start: "Expression?" },
  distributed: { left: "Expression", distribution: "call", clauses: "Clause*" },
  loglik: { value: "Expression", clauses: "Clause*" },
  logprior: { value: "Expression", clauses: "Clause*" },
  report: { name: "name", range: "range?", value: "Expression" },
  declaration: { name: "name", by: "name*", range: "range?", start: "Expression?", base: "Expression?" },
  param: { declarations: "declaration+" },
  effect: { name: "name", by: "name+" },
  random: { effects: "effect+", distribution: "call" },
  function: { name: "name", parameters: "name*", body: "Expression" },
  piece: { name: "name", argument: "name?", body: "Expression" },
  distribution: {
    name: "name",
    outcome: "name",
    discrete: "=boolean",
    support: "range?",
    slots: "declaration*",
    body: "Expression",
    pieces: "piece*",
  },
  use: { path: "text" },
  time: { clock: "name", within: "name*", start: "Expression?" },
  equation: { name: "name", rate: "Expression", start: "Expression?", jump: "Expression?" },
};

export const unions = {
  Expression: "number text name index call unary binary",
  Clause: "where censored interval truncated weight correlated",
  Statement: "definition distributed loglik logprior report param random function distribution use time equation",
};
