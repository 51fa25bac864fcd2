import { describe, expect, test } from "vitest";
import * as ad from "../index.ts";
import { apply, closed, constant, contains, derivative, interval, reals, Tape, variable } from "../index.ts";
import { seeded } from "../testing/bench.ts";

const exported = Object.values(ad).filter((entry) => entry?.evaluate && entry.domain && !entry.role);
const ops = [...new Set([...exported, ...ad.specialOps])];
const elementary = ops.filter((op) => !ad.specialOps.includes(op));

const pick = (random, items) => items[Math.floor(random() * items.length)];
const tuples = (values, length) =>
  length ? tuples(values, length - 1).flatMap((rest) => values.map((x) => [x, ...rest])) : [[]];
const agree = (a, b, tolerance) =>
  a === b ||
  (Number.isNaN(a) && Number.isNaN(b)) ||
  Math.abs(a - b) <= tolerance * Math.min(Math.abs(a), Math.abs(b)) + 1e-320;

/** A point well inside a domain. */
function inside({ lo, hi }, random) {
  const size = Math.exp(3 * random() - 1.5);
  if (lo > -Infinity) return hi < Infinity ? lo + (hi - lo) / (1 + size) : lo + size;
  return hi < Infinity || random() < 0.5 ? Math.min(hi, 0) - size : size;
}

/** Central differences at three steps, extrapolated to an error of order h⁶. */
function richardson(f, point, i, h = 1e-3) {
  const [a, b, c] = [h, h / 2, h / 4].map(
    (step) => (f(point.with(i, point[i] + step)) - f(point.with(i, point[i] - step))) / (2 * step),
  );
  return (a - 20 * b + 64 * c) / 45;
}

/** Jumps and kinks lie at whole numbers and at ties. */
const isClear = (point) =>
  point.every((x, i) => Math.abs(x - Math.round(x)) > 0.01 && point.slice(0, i).every((y) => Math.abs(x - y) > 0.01));

test("the table holds the elementary and the special operations", () => {
  expect(ops.map((op) => op.name)).toEqual(
    expect.arrayContaining(["add", "pow", "if", "softplus", "lgamma", "logBetaLower"]),
  );
});

// Each order is compared with differences of the order before it, and the first with differences of `evaluate`.
test.each(ops)("three orders of derivative of $name agree with Richardson differences", (op) => {
  const random = seeded(1);
  const inputs = op.domain.map(() => variable("x"));
  const points = Array.from({ length: 16 }, () => op.domain.map((domain) => inside(domain, random))).filter(isClear);
  expect(points.length).toBeGreaterThan(8);
  const check = (expr, f, order, from) => {
    for (let i = from; i < inputs.length; i++) {
      const slope = derivative(expr, inputs[i]);
      const tape = new Tape([slope], inputs);
      const exact = (point) => tape.run(point)[0];
      for (const point of points) {
        const error = Math.abs(exact(point) - richardson(f, point, i));
        expect(error, `order ${order} in argument ${i} at ${point}`).toBeLessThanOrEqual(
          1e-8 * (Math.abs(exact(point)) + Math.abs(f(point))) + 1e-11,
        );
      }
      if (order < 3) check(slope, exact, order + 1, order === 1 ? 0 : i);
    }
  };
  check(apply(op, ...inputs), (point) => op.evaluate(...point), 1, 0);
});

test.each(ops.filter((op) => op.inverse))("the inverses of $name give back each argument", (op) => {
  expect(op.inverse).toHaveLength(op.domain.length);
  const random = seeded(3);
  for (let trial = 0; trial < 20; trial++) {
    const point = op.domain.map((domain) => inside(op === ad.squareOp ? ad.positive : domain, random));
    for (const [i, inverse] of op.inverse.entries())
      expect(inverse(op.evaluate(...point), point[1 - i]).value / point[i]).toBeCloseTo(1, 9);
  }
});

test.each(ops)("$name jumps only if it says so, and its slope only where its `kink` changes sign", (op) => {
  const inputs = op.domain.map(() => variable("x"));
  const node = apply(op, ...inputs);
  const wholePoints = tuples([-1, 0, 1], inputs.length).filter((point) =>
    point.every((x, i) => x > op.domain[i].lo && x < op.domain[i].hi),
  );
  for (const [i, input] of inputs.entries()) {
    const slope = derivative(node, input);
    if (op.jumps) {
      expect(ad.isZero(slope)).toBe(true);
      continue;
    }
    const tape = new Tape([node, slope, op.kink?.(...inputs) ?? ad.ONE], inputs);
    for (const point of wholePoints) {
      const [left, right] = [-1e-9, 1e-9].map((step) => [...tape.run(point.with(i, point[i] + step))]);
      const [valueJumps, slopeJumps] = [0, 1].map((k) => Math.abs(right[k] - left[k]) > 1e-5);
      expect([valueJumps, slopeJumps], `argument ${i} at ${point}`).toEqual([false, left[2] * right[2] < 0]);
    }
  }
});

describe.each(elementary)("the range of $name", (op) => {
  const ends = [-Infinity, -7, -3, -2, -1, -0.5, 0, 0.25, 0.5, 1, 2, 3, 4.5, Infinity];
  const random = seeded(2);
  function side() {
    const [lo, hi] = [pick(random, ends), pick(random, ends)].sort((a, b) => a - b);
    if (lo === hi) return Number.isFinite(lo) ? closed(lo, hi) : reals;
    return interval(lo, hi, random() < 0.5, random() < 0.5);
  }
  const members = (range) =>
    [...ends, -8.3, -5, 3.8, -2.6, -1.6, -0.7, -0.1, 0.1, 0.4, 0.8, 1.6, 2.2, 3.1, 8.7].filter((x) =>
      contains(range, x),
    );

  test("holds every finite value, and is open only at an end that is not reached", () => {
    const wrong = [];
    for (let trial = 0; trial < 1500; trial++) {
      const box = op.domain.map(side);
      const range = op.range(...box);
      for (let k = 0; k < 12; k++) {
        const point = box.map((each) => pick(random, members(each)));
        const value = op.evaluate(...point);
        // Ends are rounded to nearest, so a value may pass a closed one by a rounding.
        const isAtEnd =
          (!range.loOpen && agree(value, range.lo, 1e-14)) || (!range.hiOpen && agree(value, range.hi, 1e-14));
        if (Number.isFinite(value) && !contains(range, value) && !isAtEnd) wrong.push({ point, box, value, range });
      }
    }
    expect(wrong.slice(0, 1)).toEqual([]);
  });
});

const edges = [0, 5e-324, 1e-310, 1e-20, 0.5, 1, 2, 3, 37.5, 800, 1e300, Infinity]
  .flatMap((x) => (x ? [x, -x] : [x]))
  .concat(Number.NaN);

test.each(elementary.filter((op) => op.expand))("the expansion of $name keeps its value, at the edges too", (op) => {
  const inputs = op.domain.map(() => variable("x"));
  const wrong = [];
  for (const point of tuples(edges, inputs.length)) {
    for (const args of [inputs, inputs.with(-1, constant(point.at(-1)))]) {
      const [value] = new Tape([op.expand(...args)], inputs).run(point);
      // A power goes through its logarithm, and moves by that many roundings.
      if (!agree(value, op.evaluate(...point), op === ad.powOp ? 3e-13 : 1e-15)) wrong.push(`${point}: ${value}`);
    }
  }
  expect(wrong.slice(0, 5)).toEqual([]);
});

test.each(elementary.filter((op) => op.simplify))("the identities of $name keep its value, at the edges too", (op) => {
  const [x, y, p] = [variable("x"), variable("y"), variable("p", ad.positive)];
  const constants = [0, 1, -1, 2, 0.5, -3, Infinity, -Infinity, Number.NaN].map(constant);
  const shapes = [
    x,
    y,
    p,
    ad.neg(x),
    ad.neg(p),
    ad.mul(4, x),
    ad.sub(1, x),
    ad.sub(x, y),
    ad.lt(x, y),
    ad.log1mexp(ad.neg(p)),
    ...constants,
  ];
  const points = tuples(edges, 2).map(([a, b]) => [a, b, Math.abs(a) > 0 && Math.abs(a) < 700 ? Math.abs(a) : 1]);
  const wrong = [];
  for (const args of tuples(op.domain.length > 2 ? [x, y, ...constants] : shapes, op.domain.length)) {
    const built = apply(op, ...args);
    const tape = new Tape([built, ...args], [x, y, p]);
    for (const point of points) {
      const [value, ...given] = tape.run(point);
      const wanted = op.evaluate(...given);
      // An identity may give a value to what has none, such as 0 · ∞, or compare a NaN as its range allows.
      if (Number.isNaN(wanted) || (ad.isConstant(built) && given.some(Number.isNaN))) continue;
      // a − (a − b) is b, of which the long way round may have rounded away any part.
      const slack = op === ad.subOp && Math.abs(value - wanted) <= 1e-15 * Math.abs(given[0]);
      if (!agree(value, wanted, 1e-13) && !slack)
        wrong.push(`${args.map(ad.toText)} at ${point}: ${value}, not ${wanted}`);
    }
  }
  expect(wrong.slice(0, 5)).toEqual([]);
});
