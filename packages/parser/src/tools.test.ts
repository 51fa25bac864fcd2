import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { models } from "../test/random-trees.ts";
import {
  children,
  format,
  freeNames,
  parse,
  parseExpression,
  print,
  toJson,
  tokens,
  transform,
  treeSchema,
  walk,
} from "./index.ts";

const isTree = new Ajv2020({ strict: true }).compile(treeSchema);

test("parsed trees satisfy the schema, and toJson agrees with JSON.stringify", () => {
  fc.assert(
    fc.property(models, (model) => {
      const tree = parse(print(model));
      expect(toJson(tree)).toBe(JSON.stringify(tree));
      expect(isTree(tree)).toBe(true);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test.each([
  ['"operator":"+"', '"operator":"%"'],
  ['"right":', '"other":'],
  ['"value":1', '"value":"1"'],
])("the schema refuses a tree with %s changed to %s", (right, wrong) => {
  expect(isTree(JSON.parse(toJson(parse("a = b + 1")).replace(right, wrong)))).toBe(false);
});

test("children come in the order of the text, a range's ends among them", () => {
  const [name, range, value] = children(parse("report r in (0, k) = f(x)").statements[0]);
  expect([name, ...children(range), ...children(value)].map(print)).toEqual(["r", "0", "k", "f", "x"]);
});

test("walk skips the inside of a node when told to", () => {
  const seen = [];
  walk(parseExpression("a + f(b)"), (node) => seen.push(node.type) && node.type !== "call");
  expect(seen).toEqual(["binary", "name", "call"]);
});

test("transform replaces nodes and leaves the original as it was", () => {
  const model = parse("y ~ f(2 * x) truncated > x");
  const centred = transform(model, (node) => (node.name === "x" ? parseExpression("x - 1") : undefined));
  expect(print(centred)).toBe("y ~ f(2 * (x - 1)) truncated > x - 1\n");
  expect(print(model)).toBe("y ~ f(2 * x) truncated > x\n");
});

test.each([
  ["y ~ gamma(gamma, b[g]) where mu > 0; mu = a", "y gamma b g a"],
  ["param b[g] start s; random u[h] ~ normal(0, tau); report r = b[g] + u[h]", "g s h tau"],
  ["time t within g start t0; d/dt(x) = -k * x start x0 jump d", "t g t0 k x0 d"],
  ["h = w + lag(h) start mean(e); y ~ f(h) correlated r[v, other(v)] within g, k", "w e y r v g k"],
  ["function f(x) = x * k; z = f + x", "k f x"],
  ["distribution d(y > lo; a start mean(y)) = a * y, quantile(p) = p * a, cdf = q; loglik cdf", "lo q cdf"],
  ["distribution d(y) = p, quantile(p) = p", "p"],
])("the free names of %s are %s", (text, names) => expect(freeNames(parse(text))).toEqual(names.split(" ")));

// The second string has the first letter of each token's kind; `1` is a number.
test.each([
  ["weight ~ f(start) weight weight # note", "nofpnpknc"],
  ["param start start start, base[in] base 'x'", "knknpnpnpkt"],
  ["y ~ f() censored left when left or not or", "nofppkkknkkn"],
  ["start = start start start", "nonkn"],
  ["time time within time; d/dt(jump) = d jump jump", "knknpkkkpnponkn"],
  ["within ~ correlated() correlated (within) within within, correlated", "nofppkpnpknpn"],
  ["y ~ f() truncated (0, 1] sampling weight w", "nofppkp1p1pkkn"],
  ["distribution d(integer y in [0, 1]) = integer", "kfpknkp1p1ppon"],
  ["random = report\nreport r = (a ? 'open", "nonknopnii"],
])("the tokens of %j are classified by where they stand", (text, kinds) => {
  expect(tokens(text).map(({ kind }) => (kind === "number" ? "1" : kind[0]))).toEqual([...kinds]);
});

test("format and print write terminal escapes as text, and keep the labels' meaning", () => {
  const source = 'y ~ f(`a\x1b[2J`, g == "\x1b]0;x\x07\u202e") # \x1b[31m\x9b\tred';
  const expected = 'y ~ f(`a\\u{1b}[2J`, g == "\\u{1b}]0;x\\u{7}\\u{202e}")  # \\u{1b}[31m\\u{9b}\tred\n';
  expect(format(source)).toBe(expected);
  expect(print(parse(source))).toBe(expected);
  expect(parse(expected).statements).toMatchObject([
    { distribution: { args: [{ name: "a\x1b[2J" }, { right: { value: "\x1b]0;x\x07\u202e" } }] } },
  ]);
  expect(parse('x = "\\u{41}"').statements).toMatchObject([{ value: { value: "\\u{41}" } }]);
});
