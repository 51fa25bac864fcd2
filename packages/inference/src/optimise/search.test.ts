import { Jet } from "@thetahat/autodiff";
import { expect, test } from "vitest";
import { maximise } from "./maximise.ts";
import { search } from "./search.ts";
import { sumOfTargets } from "./sum-of-targets.ts";

/** `f` gives the value, the gradient, and the Hessian's lower triangle by rows. */
function objectiveOf(size, f, lo = -Infinity, hi = Infinity) {
  const evaluate = (theta, order) => {
    const jet = new Jet({ size, lead: 0 }, order);
    const [value, gradient, hessian] = f(...theta);
    jet.value = value;
    if (order > 0) jet.gradient.set(gradient);
    if (order > 1) for (let i = 0; i < size; i++) for (let j = 0; j <= i; j++) jet.hessian.add(i, j, hessian.shift());
    return jet;
  };
  return { lower: new Float64Array(size).fill(lo), upper: new Float64Array(size).fill(hi), evaluate };
}

const searchFrom = (objective, start) =>
  search(objective, {
    rows: 1,
    start: (attempt) => Float64Array.from(start(attempt)),
    hasUserStarts: false,
    unimodal: false,
    refuseInfeasible() {
      throw new Error("infeasible");
    },
  });
const near = (...values) => values.map((x) => expect.closeTo(x, 7));
const causes = ({ flats }) => flats.map(({ cause }) => cause);

const rosenbrock = objectiveOf(2, (x, y) => [
  -100 * (y - x * x) ** 2 - (1 - x) ** 2,
  [400 * x * (y - x * x) + 2 * (1 - x), -200 * (y - x * x)],
  [400 * y - 1200 * x * x - 2, 400 * x, -200],
]);

test.each([undefined, Uint8Array.of(0, 1)])(
  "Rosenbrock's function has its maximum at (1, 1), projecting %s",
  (projected) => {
    const { status, theta } = maximise(rosenbrock, Float64Array.of(-1.2, 1), { projected });
    expect([status, ...theta]).toEqual(["converged", ...near(1, 1)]);
  },
);

test("a held parameter stays where it starts", () => {
  expect([...maximise(rosenbrock, Float64Array.of(3, 0), { held: Uint8Array.of(1, 0) }).theta]).toEqual(near(3, 9));
});

test("an ascent leaves a saddle point, where the gradient is 0", () => {
  const saddle = objectiveOf(2, (x, y) => [
    x * y - (x ** 4 + y ** 4) / 4,
    [y - x ** 3, x - y ** 3],
    [-3 * x * x, 1, -3 * y * y],
  ]);
  expect([...maximise(saddle, Float64Array.of(0, 0)).theta.map(Math.abs)]).toEqual(near(1, 1));
});

test("an ascent follows the gradient where the gain is lost in the rounding of the value", () => {
  const offset = objectiveOf(1, (x) => [1e17 + x - Math.exp(x), [1 - Math.exp(x)], [-Math.exp(x)]]);
  expect([...maximise(offset, Float64Array.of(0.5)).theta]).toEqual(near(0));
});

test("a parameter whose maximum is outside its range ends on the bound", () => {
  const { maximum } = searchFrom(
    objectiveOf(1, (x) => [-((x - 2) ** 2), [4 - 2 * x], [-2]], 0, 1),
    () => [0.5],
  );
  expect(maximum).toMatchObject({
    converged: true,
    theta: Float64Array.of(1),
    boundaries: [{ position: 0, bound: 1 }],
  });
});

test("a maximum at a kink is found, and has no curvature", () => {
  const kinked = objectiveOf(2, (x, y) => [
    -Math.abs(x - 1) - (y - x) ** 2,
    [(x > 1 ? -1 : 1) + 2 * (y - x), 2 * (x - y)],
    [-2, 2, -2],
  ]);
  const { maximum } = searchFrom(kinked, () => [0.3, 0.1]);
  expect([...maximum.theta, ...causes(maximum)]).toEqual([...near(1, 1), "degenerate"]);
});

const asymptote = objectiveOf(1, (x) => [-Math.exp(-x), [Math.exp(-x)], [-Math.exp(-x)]]);

test("an ascent that converges only linearly ends early", () => {
  // Each Newton step is 1 and the decrement is exp(−x), which passes 1e-11 at 26 and 1e-16 only at 37.
  expect(maximise(asymptote, Float64Array.of(0)).iterate.theta[0]).toBeCloseTo(26, 7);
});

test.each([
  ["divergent", asymptote],
  ["unbounded", objectiveOf(1, (x) => [x * x, [2 * x], [2]])],
  ["aliased", objectiveOf(2, (x, y) => [-((x + y) ** 2), [-2 * (x + y), -2 * (x + y)], [-2, -2, -2]])],
])("a flat direction is found to be %s", (cause, objective) => {
  expect(causes(searchFrom(objective, () => objective.lower.map(() => 1)).maximum)).toEqual([cause]);
});

/** Its local maxima are near the multiples of 2π, and the highest is at 0. */
const waves = objectiveOf(1, (x) => [Math.cos(x) - x ** 2 / 100, [-Math.sin(x) - x / 50], [-Math.cos(x) - 1 / 50]]);

test("the highest of several maxima is chosen, and the others are listed", () => {
  const { maximum, others } = searchFrom(waves, (attempt) => [[6, 0.2, -6][attempt % 3]]);
  expect([...maximum.theta]).toEqual(near(0));
  expect(others.map(({ theta }) => Math.round(theta[0])).sort()).toEqual([-6, 6]);
});

test("the search goes on for longer when only one start has led to the best maximum", () => {
  const { maximum } = searchFrom(waves, (attempt) => [{ 0: 6, 40: 0.2 }[attempt] ?? 12.4]);
  expect([...maximum.theta]).toEqual(near(0));
});

test.each([
  ["a maximum far below the best costs one more start", 12 * Math.PI, 6],
  ["a maximum nearly as high as the best calls for many starts", 2 * Math.PI, 24],
])("%s", (_, other, starts) => {
  const attempts = new Set();
  searchFrom(waves, (attempt) => {
    attempts.add(attempt);
    return [attempt === 2 ? other : 0.2];
  });
  expect(attempts.size).toBe(starts);
});

test("an objective that is nowhere finite is refused", () => {
  expect(() =>
    searchFrom(
      objectiveOf(1, () => [Number.NaN, [0], [0]]),
      () => [0],
    ),
  ).toThrow("infeasible");
});

test("a sum of targets follows the chain rule", () => {
  // (xy)² + 3y at (2, 5)
  const product = objectiveOf(2, (x, y) => [x * y, [y, x], [0, 1, 0]]).evaluate;
  const sum = sumOfTargets({ size: 2, lead: 0 }, [
    [product, (u) => [u * u, 2 * u, 2]],
    [1, 3],
  ]);
  const { value, gradient, hessian } = sum(Float64Array.of(2, 5), 2);
  expect([value, ...gradient, hessian.get(0, 0), hessian.get(1, 0), hessian.get(1, 1)]).toEqual([
    115, 100, 43, 50, 40, 8,
  ]);
});
