import fc from "fast-check";
import * as math from "mathjs";
import { compile } from "thetahat/autodiff";
import { columns, evaluateBig, fit, fromMathjs, functionsOf, gradient, hessian, toMathjs } from "thetahat/mathjs";
import { expect, test } from "vitest";
import { expectClose, expectFields } from "../../../test/support.ts";

const smooth =
  `A + B; A - B; A * B; A / (0.5 + B^2); -A; A^2; (1.5 + sin(A))^B; exp(cos(A)); log(1 + A^2); log1p(A^2); expm1(tanh(A));
  asin(sin(A) / 2); acos(sin(A) / 2); sinh(sin(A)); cosh(sin(A));
  sqrt(2 + A^2); atan(A); invlogit(A); softplus(A); logsumexp(A, B); log2(1 + A^2); log10(3 + sin(A)); logit(invlogit(sin(A)) / 2)`.split(
    /;\s+/,
  );
const others =
  `abs(A); min(A, B); max(A, B, 0.2); if(A < 0.3, B, -B); (A >= 0.1) * B; (A > 0.2 and not B <= 0.4) + (A != 7 or B); huber(A, 0.4);
  round(A + 0.123); round(2.5) * A; round(-1.5) * A; ceil(A + 0.123); sign(A + 0.123); mod(A + 0.123, 0.7); atan2(A, 0.123 + B);
  pnorm(A); erf(A); erfc(A); lgamma(1 + A^2); lbeta(1 + A^2, 2); lchoose(9, 2 + sin(A)); digamma(1 + A^2); qnorm(invlogit(sin(A))); pi * A`.split(
    /;\s+/,
  );

const expressions = (forms) =>
  fc.letrec((tie) => ({
    any: fc.oneof({ maxDepth: 3, depthSize: "large" }, fc.constantFrom("x", "y", "x", "y", "0.75", "2"), {
      weight: 8,
      arbitrary: fc
        .tuple(fc.constantFrom(...forms), tie("any"), tie("any"))
        .map(([form, a, b]) => form.replace(/\b[AB]\b/g, (hole) => `(${hole === "A" ? a : b})`)),
    }),
  })).any;
const at = { x: 0.37, y: -0.81 };
const expectNear = (actual, wanted, tolerance) =>
  expect(Math.abs(actual - wanted) / (1 + Math.abs(wanted))).toBeLessThan(tolerance);

test("a random expression keeps its value in mathjs, in mathjs's text, and back again", () => {
  const keepsValue = (text) => {
    const wanted = compile(text)(at);
    const node = toMathjs(text);
    const reread = math.parse(node.toString());
    for (const each of [node, reread]) {
      expectNear(Number(each.evaluate({ ...at, ...functionsOf(each) })), wanted, 1e-9);
      expectNear(compile(fromMathjs(each))(at), wanted, 1e-9);
    }
  };
  fc.assert(fc.property(expressions([...smooth, ...others]), keepsValue), { seed: 8, numRuns: 300 });
});

test("values, slopes and curvatures agree with differences of 60-digit values", () => {
  const Big = math.bignumber(0).constructor.clone({ precision: 60 });
  const step = new Big("1e-15");
  const agrees = (text) => {
    const big = (i, j) => evaluateBig(text, { x: step.times(i).plus(0.375), y: step.times(j).plus(-0.8125) }, 60);
    const ours = compile(text, ["x", "y"]);
    const point = { x: 0.375, y: -0.8125 };
    const [centre, right, left] = [big(0, 0), big(1, 0), big(-1, 0)];
    expectNear(ours(point), centre.toNumber(), 1e-13);
    expectNear(ours.gradient(point)[0], right.minus(left).div(step).toNumber() / 2, 1e-12);
    const [own, cross] = ours.hessian(point)[0];
    expectNear(own, right.plus(left).minus(centre.times(2)).div(step.pow(2)).toNumber(), 1e-12);
    expectNear(cross, big(1, 1).minus(right).minus(big(0, 1)).plus(centre).div(step.pow(2)).toNumber(), 1e-12);
  };
  fc.assert(fc.property(expressions(smooth), agrees), { seed: 8, numRuns: 40 });
});

test.each([
  ["log(1 - invlogit(x))", 45],
  ["log(1 - exp(x))", -1e-20],
  ["log(1 + exp(x))", -50],
  ["exp(x) - 1", 3e-19],
  ["log(exp(x) + exp(2 * x))", 800],
])("%s keeps its digits at %s, where float64 as written would not", (text, x) => {
  expectClose(compile(text)({ x }), evaluateBig(text, { x }).toNumber(), 1e-14);
});

test.each(
  `2 x y; e^x; log(x, 3); cbrt(y); nthRoot(y, 3); hypot(x, y); sign(y); gamma(x); gamma(y); x!; combinations(7, 3); sec(x) + csc(x) + cot(x); asin(y);
  acos(y); atan2(x, y); atan2(y, x); atan2(0, y); sinh(y); cosh(y); sech(y); asinh(y); acosh(1 + x); atanh(y); -1 < y < x; x > 0 ? y : 2; x xor y; 5% * x;
  y % x; mod(x, y); round(2.5); round(-0.5); ceil(x); not x == 0; -x^2; x .* y ./ 2; square(x) + cube(y); LN2 * PI; true + x`.split(
    /;\s+/,
  ),
)("mathjs's %s means the same in a model", (text) => {
  expectClose(compile(fromMathjs(math.parse(text)))(at), Number(math.evaluate(text, { ...at })), 1e-13);
});

test("the gradient and the Hessian agree with mathjs's own, and go on where it has none", () => {
  const node = math.parse("a * exp(-b * t) / (1 + e^2)");
  const values = { a: 1.2, b: 0.4, t: 3, e: 0.5 };
  const names = ["b", "e", "unused"];
  const value = (each) => each.evaluate(values);
  const theirs = names.map((name) => math.derivative(node, name));
  expectClose(gradient(node, names).map(value), theirs.map(value), 1e-13);
  expectClose(
    hessian(node, names).flat().map(value),
    theirs.flatMap((slope) => names.map((name) => value(math.derivative(slope, name)))),
    1e-13,
  );
  const [[curvature]] = hessian("logpdf(gamma(k, 2), 3)");
  expectClose(curvature.evaluate({ k: 1, ...functionsOf(curvature) }), -(Math.PI ** 2) / 6, 1e-13);
});

test("a block of mathjs statements is fitted to a matrix", () => {
  const model = math.parse("rate(g) = e^(a + b g); m = rate(group); count * log(m) - m");
  const rows = math.matrix([
    [0, 2],
    [0, 4],
    [1, 9],
    [1, 15],
  ]);
  const { estimates } = fit(model, columns(rows, ["group", "count"]));
  // Two Poisson means, 3 and 12, from totals of 6 and 24.
  expectFields(estimates, [
    { estimate: Math.log(3), se: 6 ** -0.5 },
    { estimate: Math.log(4), se: (1 / 6 + 1 / 24) ** 0.5 },
  ]);
});

test("vectors, sparse matrices and BigNumbers are data, and a column may be called e", () => {
  const data = {
    x: math.sparse([
      [1, 0],
      [0, 2],
    ]),
    y: math.matrix([math.bignumber("0.5"), math.fraction(1, 4)]),
    label: ["a", "b"],
  };
  expect(columns(data)).toEqual({ x1: [1, 0], x2: [0, 2], y: [0.5, 0.25], label: ["a", "b"] });
  expectClose(fit(math.parse("-(e - m)^2"), { e: math.matrix([1, 5]) }).estimates[0].estimate, 3);
});

test.each([
  ["d / (1 + (x / e)^b)", "e"],
  ["d x^b / (e^b + x^b)", "e"],
  ["-e^2 / 2", "e"],
  ["E x / (K + x)", "E"],
  ["E^x", "E"],
  ["x / (5 cm)", "cm"],
  ["a 3 kg^2", "kg"],
  ["t^2 * 9.81 m / s^2", "m"],
  ["x gravity", "gravity"],
])("%s is refused until %s is said to be a variable", (text, name) => {
  expect(() => fromMathjs(math.parse(text))).toThrow(new RegExp(`^\`${name}\` .* in mathjs`));
  expect(compile(fromMathjs(math.parse(text), [name])).variables).toContain(name);
});

test.each([
  ["a e^(-b t) + (e)^x + pow(e, y)", "a * exp(-b * t) + exp(x) + exp(y)"],
  ["2 a + 3 b - (x - m)^2 / (2 s^2)", "2 * a + 3 * b - (x - m)^2 / (2 * s^2)"],
  ["b year + 2 min(x, y)", "b * year + 2 * min(x, y)"],
  ["2 km / (km + x)", "2 * km / (km + x)"],
  ["f(e) = 2 e", "function f(e) = 2 * e"],
])("%s has no unit and no doubtful e", (text, model) => expect(fromMathjs(math.parse(text))).toBe(model));

test("e is fitted once it is among the variables, and a unit after a column is refused", () => {
  const data = { x: [1, 2, 4], y: [0.25, 0.5, 1] };
  const model = math.parse("-(y - x / e)^2");
  expect(() => fit(model, data)).toThrow("Euler's number");
  expectFields(fit(model, data, { variables: ["e"], method: "delta" }).estimates, [{ name: "e", estimate: 4 }]);
  expect(() => fit(math.parse("-(y - a sin(x deg))^2"), data)).toThrow("`deg` has a unit");
});

test("a derivative or a BigNumber leaves e to the scope, as mathjs does", () => {
  const node = math.parse("b x / e");
  const [slope] = gradient(node, ["b"]);
  expectClose([slope.evaluate({ x: 6, e: 2 }), slope.evaluate({ x: 6 })], [3, 6 / Math.E], 1e-15);
  expect(() => gradient(node)).toThrow("Euler's number");
  expect(evaluateBig(node, { b: 1, x: 1 }, 25).toFixed(22)).toBe("0.3678794411714423215955");
  expect(evaluateBig(node, { b: 1, x: 1, e: 4 }).toNumber()).toBe(0.25);
});

test("mathjs's sum and mean of several values are no sums within groups", () => {
  expect(fromMathjs(math.parse("mean(a, b, c) * sum(a, b)"))).toBe("(a + b + c) / 3 * (a + b)");
});

test.each([
  [() => toMathjs("x - mean(x, g)"), "reads the rows of a group"],
  [() => fromMathjs(math.parse("count(x)")), "nothing like mathjs's `count`"],
  [() => fromMathjs(math.parse("[1, 2] * x")), "nothing like mathjs's `[1, 2]`"],
  [() => fromMathjs(math.parse("x << 2")), "`x << 2`"],
  [() => columns(math.matrix([[1, 2]]), ["a"]), "2 columns, but 1 names"],
  [() => columns([[1, 2], [3]], ["a", "b"]), "must have 2 cells"],
  [() => columns({ x: [[1, 2]], x1: [3] }), "two columns are called `x1`"],
  [() => evaluateBig("lgamma(2.5)"), "cannot compute `lgamma`"],
  [() => fromMathjs(math.parse("d / (1 + x^b * e^(-b))")), "Euler's number"],
  [() => fromMathjs(math.parse("sin(90 * deg)")), "`deg` has a unit"],
  [() => fromMathjs(math.parse("x + 2 (cm)")), "`cm` has a unit"],
  [() => fit("y ~ normal(a, 1)", null), "the data must be"],
  [() => fit("y ~ normal(a, 1)", new Map()), "the data must be"],
  [() => fit("y ~ normal(a, 1)", { y: [1] }, null), "the options must be"],
  [() => fit(math.parse("-(y - a)^2"), { y: [1] }, { variables: 3 }), "`variables` must be"],
  [() => columns(null), "the data must be"],
  [() => gradient("a * b", "a"), "`names` must be"],
  [() => toMathjs(3), "the formula must be"],
  [() => toMathjs("a", 3), "the instance must be"],
  [() => functionsOf("a"), "a mathjs node belongs here"],
  [() => evaluateBig("a", null), "the values must be"],
  [() => evaluateBig("a", { a: "x" }), "`a` is not a number"],
  [() => evaluateBig("x + e"), "no number is given for `x`"],
])("what cannot cross is refused: %#", (run, message) => expect(run).toThrow(message));
