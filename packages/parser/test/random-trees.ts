import fc from "fast-check";

const span = { start: 0, end: 0, line: 1, column: 1 };

/** Nodes of one type; the fields of `optional` may be absent. */
const node = (type, fields, optional = {}) =>
  fc.record(
    { type: fc.constant(type), span: fc.constant(span), ...fields, ...optional },
    { requiredKeys: ["type", "span", ...Object.keys(fields)], noNullPrototype: true },
  );
const list = (item, minLength = 0) => fc.array(item, { minLength, maxLength: 3 });

export const keywords = `param report random loglik logprior function distribution use where censored left right when
  in truncated weight sampling correlated within start base integer and or not time jump d dt`.split(/\s+/);

const anyText = fc.string({ unit: fc.constantFrom(..."ab1 .#;\"'`\\(σ😀"), maxLength: 4 });
const name = node("name", {
  name: fc.oneof(
    fc.constantFrom(...keywords),
    fc.constantFrom("x", "e5", "β₀", "Sepal.Length", "constructor", "__proto__"),
    anyText.filter(Boolean),
  ),
});
const number = node("number", {
  value: fc.oneof(fc.nat(9), fc.double({ min: 0, max: Number.MAX_VALUE, noNaN: true })),
});
const text = node("text", { value: anyText });

export const { expression, call } = fc.letrec((tie) => ({
  call: node("call", { callee: name, args: list(tie("expression")) }),
  expression: fc.oneof(
    { maxDepth: 4, depthSize: "medium" },
    { arbitrary: fc.oneof(name, name, number, text), weight: 3 },
    tie("call"),
    node("index", { target: name, indices: list(tie("expression"), 1) }),
    node("unary", { operator: fc.constantFrom("-", "+", "not"), operand: tie("expression") }),
    {
      arbitrary: node("binary", {
        operator: fc.constantFrom(..."+ - * / ^ and or == != < <= > >=".split(" ")),
        left: tie("expression"),
        right: tie("expression"),
      }),
      weight: 3,
    },
  ),
}));

const end = fc.record({ value: expression, closed: fc.boolean() }, { noNullPrototype: true });
const interval = node("range", { lower: end, upper: end });
const range = fc.oneof(interval, node("range", { lower: end }), node("range", { upper: end }));
const clauses = list(
  fc.oneof(
    node("where", { condition: expression }),
    node("censored", { side: fc.constantFrom("left", "right"), condition: expression }),
    node("interval", { range: interval }, { condition: expression }),
    node("truncated", { range }),
    node("weight", { kind: fc.constantFrom("frequency", "sampling"), weight: expression }),
    node("correlated", { correlation: expression, within: list(name) }),
  ),
);
const base = fc.oneof(text, number, node("unary", { operator: fc.constant("-"), operand: number }));
const declaration = node("declaration", { name, by: list(name) }, { range, start: expression, base });
const slot = node("declaration", { name, by: fc.constant([]) }, { range, start: expression });
const pieces = list(node("piece", { name, body: expression }, { argument: name }));

const statement = fc.oneof(
  node("definition", { name, value: expression }, { start: expression }),
  node("distributed", { left: expression, distribution: call, clauses }),
  node("loglik", { value: expression, clauses }),
  node("logprior", { value: expression, clauses }),
  node("report", { name, value: expression }, { range }),
  node("param", { declarations: list(declaration, 1) }),
  node("random", { effects: list(node("effect", { name, by: list(name, 1) }), 1), distribution: call }),
  node("function", { name, parameters: list(name), body: expression }),
  node(
    "distribution",
    { name, outcome: name, discrete: fc.boolean(), slots: list(slot), body: expression, pieces },
    { support: range },
  ),
  node("use", { path: text }),
  node("time", { clock: name, within: list(name) }, { start: expression }),
  node("equation", { name, rate: expression }, { start: expression, jump: expression }),
);

export const models = node("model", {
  statements: list(statement, 1),
  comments: list(node("comment", { text: anyText })),
});

export const withoutSpans = (tree) =>
  JSON.parse(JSON.stringify(tree, (key, value) => (key === "span" ? undefined : value)));
