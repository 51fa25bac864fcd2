// Each model is written twice: as a graph, and as plain loops whose derivatives come from finite differences.
import { describe, expect, test } from "vitest";
import * as ad from "../index.ts";
import { add, average, exp, log, mul, square, sub, sumOf, total } from "../index.ts";
import { Bench, expectClose } from "../testing/bench.ts";

const sum = (values) => values.reduce((a, b) => a + b, 0);

/** The values of a recursion of several states, row by row. */
function looped(series, size, step) {
  const states = new Map();
  return series.map((level, i) => {
    const before = states.get(level) ?? Array(size).fill(0);
    states.set(level, step(before, i));
    return before;
  });
}

function byGroup(groups, values) {
  const totals = new Map();
  for (const [i, g] of groups.entries()) totals.set(g, (totals.get(g) ?? 0) + values[i]);
  return groups.map((g) => totals.get(g));
}

const recursion = (series, size, step) => {
  const states = Array.from({ length: size }, () => ad.stateVariable());
  return ad.recursion(series, states, step(states));
};

/** Each takes the parameters, two columns and a grouping: first as graphs, and then as numbers. */
const models = {
  "a sum within groups": [
    ([a, b, c], x, y, g) => mul(add(a, y), log(ad.sumBy(exp(add(mul(b, x), mul(c, y))), g))),
    ([a, b, c], x, y, g) =>
      byGroup(
        g,
        x.map((_, i) => Math.exp(b * x[i] + c * y[i])),
      ).map((s, i) => (a + y[i]) * Math.log(s)),
  ],
  "a sum of sums": [
    ([a, b, c], x, y, g) => ad.sin(mul(c, ad.sumBy(mul(y, ad.tanh(add(mul(b, x), ad.sumBy(mul(a, x), g)))), g))),
    ([a, b, c], x, y, g) => {
      const inner = byGroup(
        g,
        x.map((v) => a * v),
      );
      return byGroup(
        g,
        y.map((v, i) => v * Math.tanh(b * x[i] + inner[i])),
      ).map((s) => Math.sin(c * s));
    },
  ],
  "a recursion of two states": [
    ([a, b, c], x, y, g) => {
      const [u, v] = recursion(g, 2, ([u, v]) => [
        ad.tanh(sumOf([mul(a, u), mul(c, v), x])),
        mul(b, ad.sin(mul(u, y))),
      ]);
      return square(sub(y, mul(a, add(u, v))));
    },
    ([a, b, c], x, y, g) =>
      looped(g, 2, ([u, v], i) => [Math.tanh(a * u + c * v + x[i]), b * Math.sin(u * y[i])]).map(
        ([u, v], i) => (y[i] - a * (u + v)) ** 2,
      ),
  ],
  "a recursion that reads another, and its mean": [
    ([a, b, c], x, y, g) => {
      const [u] = recursion(ad.ZERO, 1, ([u]) => [sub(x, mul(a, u))]);
      const [v] = recursion(g, 1, ([v]) => [sumOf([mul(b, v), mul(c, square(u)), average(square(u), 1 / 64)])]);
      return mul(y, log(add(1, v)));
    },
    ([a, b, c], x, y, g) => {
      const u = looped(
        g.map(() => 0),
        1,
        ([u], i) => [x[i] - a * u],
      ).flat();
      const mean = sum(u.map((value) => value ** 2)) / 64;
      return looped(g, 1, ([v], i) => [b * v + c * u[i] ** 2 + mean]).map(([v], i) => y[i] * Math.log1p(v));
    },
  ],
  "a filter in log densities, summed within its series": [
    ([a, b, c], x, y, g) => {
      const joint = (p) => [add(log(add(0.1, mul(a, p))), mul(b, x)), mul(c, y)];
      const [p] = recursion(g, 1, ([p]) => [exp(sub(joint(p)[0], ad.logsumexp(...joint(p))))]);
      return mul(x, ad.sumBy(p, g));
    },
    ([a, b, c], x, y, g) => {
      const first = (p, i) => (0.1 + a * p) * Math.exp(b * x[i]);
      const p = looped(g, 1, ([p], i) => [first(p, i) / (first(p, i) + Math.exp(c * y[i]))]).flat();
      return byGroup(g, p).map((s, i) => x[i] * s);
    },
  ],
};

/** Central differences with one Richardson step. */
function slope(f, k) {
  const at = (theta, h) => (f(theta.with(k, theta[k] + h)) - f(theta.with(k, theta[k] - h))) / (2 * h);
  return (theta) => (4 * at(theta, 5e-4) - at(theta, 1e-3)) / 3;
}

describe.each(Object.entries(models))("%s", (_, [graph, loops]) => {
  test.each([
    [1, 1],
    [8, 3],
    [2051, 300],
  ])("has the derivatives of a plain loop, over %i rows in %i groups", (rows, groups) => {
    const bench = new Bench(rows, rows);
    const parameters = [0, 1, 2].map(() => bench.parameter());
    const columns = [bench.column(), bench.column(), bench.factor(groups)];
    const term = ad.stabilise(graph(parameters, ...columns));
    const data = columns.map((column) => Array.from(bench.frame.column(column)));
    const f = (theta) => 1 + sum(theta.map((x) => x * x)) + sum(loops(theta, ...data));
    const objective = sumOf([1, ...parameters.map(square), total(term)]);
    const gradient = parameters.map((_, k) => slope(f, k)(bench.theta));
    const hessian = parameters.flatMap((_, j) => parameters.map((_, k) => slope(slope(f, j), k)(bench.theta)));
    for (const order of [0, 1, 2] as const) {
      const jet = bench.point().jet(objective, order);
      expectClose([jet.value], [f(bench.theta)]);
      if (order > 0) expectClose(jet.gradient, gradient, 1e-8);
      if (order > 1) expectClose(jet.hessian.toArrays().flat(), hessian, 1e-6);
    }
    if (ad.inputsOf([term]).some(ad.isAggregate)) return;
    // The symbolic rules, which the totals above use only once, applied twice.
    const [a, b] = parameters;
    const [second] = bench.point().columns([ad.derivative(ad.derivative(term, a), b)]);
    expectClose([1 + sum(second)], [1 + hessian[1]], 1e-6);
  });
});

test("a sum from a place on mixes the two places beside a fraction, within each stratum", () => {
  const bench = new Bench(5, 1);
  const [body, from, to, strata] = [
    [1, 2, 4, 8, 16],
    [1, 0, 2, 4, 3],
    [0, 0.5, 2, 3, 4],
    [0, 0, 0, 3, 3],
  ].map((cells) => bench.column((row) => cells[row]));
  expect([...bench.frame.column(ad.sumFrom(body, from, to, strata))]).toEqual([7, 6, 4, 24, 8]);
});

test("picked rows read all the rows, and a closed sample only its own", () => {
  const bench = new Bench(4, 1);
  const node = ad.sumBy(
    mul(
      bench.parameter(ad.reals, 1),
      bench.column((row) => 2 ** row),
    ),
    bench.column(() => 0),
  );
  const valuesOn = (isClosed) => [...bench.point(bench.frame.sample([1, 3], isClosed)).columns([node])[0]];
  expect([valuesOn(false), valuesOn(true)]).toEqual([
    [15, 15],
    [10, 10],
  ]);
});
