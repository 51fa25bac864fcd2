import fc from "fast-check";
import { fit } from "thetahat";
import { expect, test } from "vitest";
import { codesOf, expectClose } from "../../support.ts";

const x = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
const noise = [0.3, -0.5, 0.1, 0.7, -0.2, -0.9, 0.4, 0.2, -0.6, 0.8, -0.1, -0.3];
const curve = (f, size) => x.map((at, i) => f(at) + size * noise[i]);

/**
 * X(t) is the new x for the old value t, and Y is what y is multiplied by. Each report is free of both.
 * `origin` says whether the model's family is closed under a shift of x.
 */
const models = {
  line: {
    origin: true,
    y: curve((t) => 2 + t, 1),
    text: (X, Y) => ["y ~ normal(a + b * x, s)", `report at = (a + b * ${X(3)}) / ${Y}`, `report sd = s / ${Y}`],
  },
  quadratic: {
    origin: true,
    y: curve((t) => (t - 5) ** 2, 2),
    text: (X) => ["y ~ normal(a + b * x + c * x^2, s)", `report turn = (-b / (2 * c) - ${X(0)}) / ${X(1) - X(0)}`],
  },
  logistic: {
    origin: true,
    counts: true,
    y: [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1],
    text: (X) => [
      "y ~ bernoulli(invlogit(a + b * x))",
      `report p = invlogit(a + b * ${X(8)})`,
      `report half = (-a / b - ${X(0)}) / ${X(1) - X(0)}`,
    ],
  },
  separated: {
    origin: true,
    counts: true,
    y: x.map((t) => +(t > 5)),
    text: (X) => ["y ~ bernoulli(invlogit(a + b * x))", `report eta = a + b * ${X(8)}`],
  },
  quasiSeparated: {
    origin: true,
    counts: true,
    y: [0, 0, 1, 0, 0, 1, 0, 1, 1, 1, 1, 1],
    text: (X) => [`y ~ bernoulli(invlogit(a + b * x + c * (x > ${X(9.5)})))`, `report eta = a + b * ${X(4)}`],
  },
  aliased: {
    origin: true,
    y: curve((t) => t, 1),
    text: (X, Y) => [`y ~ normal(a + b * x + c * (x + ${X(1)}), s)`, `report slope = (b + c) * ${(X(1) - X(0)) / Y}`],
  },
  ridge: { y: curve((t) => t, 1), text: (X, Y) => ["y ~ normal(a * b * x, s)", `report slope = a * b * ${X(1) / Y}`] },
  boundary: {
    origin: true,
    y: curve((t) => 9 - 0.05 * t, 1),
    text: (X, Y) => ["param a, b > 0, s", "y ~ normal(a + b * x, s)", `report slope = b * ${(X(1) - X(0)) / Y}`],
  },
  saturating: {
    y: curve((t) => (10 * t) / (3 + t), 0.5),
    text: (X, Y) => ["y ~ normal(top * x / (K + x), s)", `report half = K / ${X(1)}`, `report most = top / ${Y}`],
  },
  decay: {
    y: curve((t) => 1 + 8 * Math.exp(-t / 3), 0.2),
    text: (X, Y) => ["y ~ normal(c + a * exp(-k * x), s)", `report rate = k * ${X(1)}`, `report floor = c / ${Y}`],
  },
  sigmoid: {
    origin: true,
    y: curve((t) => 5 / (1 + Math.exp(6 - t)), 0.2),
    text: (X, Y) => [
      "y ~ normal(top / (1 + exp((mid - x) / w)), s)",
      `report middle = (mid - ${X(0)}) / ${X(1) - X(0)}`,
      `report most = top / ${Y}`,
    ],
  },
  weibull: {
    origin: true,
    y: curve((t) => 3 + 0.3 * t, 2.5),
    text: (X, Y) => [
      `y ~ weibull(k, exp(a + b * x)) censored right when x > ${X(10.5)}`,
      `report median = quantile(weibull(k, exp(a + b * ${X(5)})), 0.5) / ${Y}`,
    ],
  },
  gamma: { y: curve(() => 3, 2.5), text: (_, Y) => ["y ~ gamma(shape, rate)", `report average = shape / rate / ${Y}`] },
  student: {
    origin: true,
    y: curve((t) => t + 9 * +(t === 4), 1),
    text: (X, Y) => ["y ~ student_t(3, a + b * x, s)", `report at = (a + b * ${X(3)}) / ${Y}`],
  },
  exact: { origin: true, y: x.map((t) => 2 + t), text: (_, Y) => ["y ~ normal(a + b * x, s)", `report sd = s / ${Y}`] },
};

const reportsOf = (result) =>
  Object.fromEntries(
    result.estimates
      .filter(({ name }) => result.roles.reports.includes(name))
      .map(({ diagnostics: _, ...row }) => [row.name, row]),
  );
const order = (length) => fc.shuffledSubarray([...Array(length).keys()], { minLength: length });
const runs = Number(process.env.RUNS ?? 8);

test.each(Object.entries(models))(
  "%s is the same in other units, about another origin and in another order",
  (_, { origin, counts, y, text }) => {
    const plain = text((t) => t, 1);
    const power = fc.integer({ min: -7, max: 7 }).map((exponent) => 10 ** exponent);
    const expected = {
      auto: fit(plain.join("\n"), { x, y }),
      profile: fit(plain.join("\n"), { x, y }, { method: "profile" }),
    };
    fc.assert(
      fc.property(
        power,
        power,
        fc.constantFrom(0, -6.5, 2000, 1e4),
        order(x.length),
        order(plain.length),
        fc.constantFrom("auto", "profile"),
        (unit, size, shift, rows, lines, method) => {
          const X = (t) => unit * (t + (origin ? shift : 0));
          const Y = counts ? 1 : size;
          const statements = text(X, Y);
          const result = fit(
            lines.map((i) => statements[i]).join("\n"),
            { x: rows.map((i) => X(x[i])), y: rows.map((i) => Y * y[i]) },
            { method },
          );
          expect(codesOf(result).sort()).toEqual(codesOf(expected[method]).sort());
          for (const [name, row] of Object.entries(reportsOf(expected[method])))
            expectClose(reportsOf(result)[name], row, 1e-5, name);
        },
      ),
      { seed: 11, numRuns: runs, endOnFailure: true },
    );
  },
);
