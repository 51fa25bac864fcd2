import { expect, test } from "vitest";
import * as ad from "../index.ts";
import { add, div, exp, linearForm, mul, neg, ROW, reals, sub, sumOf, Tape, toText, variable } from "../index.ts";
import { seeded } from "../testing/bench.ts";

const [a, b, x] = [variable("a"), variable("b"), variable("x", reals, ROW)];
const written = ({ offset, terms }) => [
  toText(offset),
  ...terms.map(({ term, coefficient }) => [toText(coefficient), toText(term)]),
];

test("like terms are gathered, and data go into the coefficients and the offset", () => {
  const expr = sub(mul(x, add(a, 2)), div(sub(exp(b), a), 4));
  expect(written(linearForm(expr))).toEqual(["2 * x", ["0.25 + x", "a"], ["-0.25", "exp(b)"]]);
  expect(written(linearForm(sub(add(a, b), a)))).toEqual(["0", ["1", "b"]]);
});

test("the caller says what is fixed, and what stays whole", () => {
  const expr = add(mul(a, b), mul(3, sub(1, b)));
  expect(written(linearForm(expr, { isFixed: (node) => !ad.dependents(node, b).has(node) }))).toEqual([
    "3",
    ["a - 3", "b"],
  ]);
  expect(linearForm(expr, { opens: ad.isSum }).terms.map(({ term }) => term)).toEqual(expr.args);
});

test("a long sum and a much shared one are read node by node", () => {
  const many = Array.from({ length: 50_000 }, () => variable("b"));
  expect(linearForm(sumOf(many)).terms).toHaveLength(many.length);
  let doubled = a;
  for (let i = 0; i < 200; i++) doubled = sub(mul(3, doubled), doubled);
  expect(linearForm(doubled).terms[0].coefficient.value).toBe(2 ** 200);
});

test("a form has the value of its expression", () => {
  const random = seeded(4);
  for (let trial = 0; trial < 200; trial++) {
    const nodes = [a, b, x, ad.constant(1.7), exp(a), exp(x)];
    const pick = (items) => items[Math.floor(random() * items.length)];
    for (let i = 0; i < 12; i++) nodes.push(pick([add, sub, mul, neg, (u) => div(u, x)])(pick(nodes), pick(nodes)));
    const { offset, terms } = linearForm(nodes.at(-1));
    const rebuilt = sumOf([offset, ...terms.map(({ term, coefficient }) => mul(coefficient, term))]);
    const [wanted, value] = new Tape([nodes.at(-1), rebuilt], [a, b, x]).run([0.3, -0.8, 1.2]);
    expect(Math.abs(value - wanted)).toBeLessThan(1e-12 * (1 + Math.abs(wanted)));
  }
});
