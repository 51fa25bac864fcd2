import { fit } from "thetahat";
import { expect, test } from "vitest";
import { expectFields, rowOf } from "../../support.ts";

const DEVIANCE = 3.841458820694124;
const x = Array.from({ length: 20 }, (_, i) => i + 1);
const noise = (seed) => x.map((i) => ((Math.sin(seed * 78.233 + i * 12.9898) * 43758.5453) % 1) * 1.5);
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const without = (v, basis) =>
  basis.reduce((rest, q) => rest.map((r, i, all) => r - (dot(all, q) / dot(q, q)) * q[i]), v);

/** Least squares at each knot on a fine grid, with the slope b last so that its extremes have a closed form. */
function bruteForce(y) {
  const ones = x.map(() => 1);
  const fits = Array.from({ length: 1799 }, (_, i) => {
    const k = 2 + i / 100;
    const basis = [
      ones,
      without(
        x.map((at) => Math.max(at - k, 0)),
        [ones],
      ),
    ];
    const [own, rest] = [without(x, basis), without(y, basis)];
    const b = dot(own, rest) / dot(own, own);
    return { k, b, size: dot(own, own), rss: dot(rest, rest) - b * b * dot(own, own) };
  });
  const most = Math.min(...fits.map(({ rss }) => rss)) * Math.exp(DEVIANCE / x.length);
  const inside = fits.filter(({ rss }) => rss < most);
  const ends = inside.flatMap(({ b, size, rss }) => [-1, 1].map((side) => b + side * Math.sqrt((most - rss) / size)));
  return {
    b: { lower: Math.min(...ends), upper: Math.max(...ends) },
    k: { lower: inside[0].k, upper: inside.at(-1).k },
  };
}

test.each([1, 2, 3, 4, 5, 6])("the limits at a hinge are those of a grid of knots, with noise %d", (seed) => {
  const y = noise(seed).map((e, i) => e + 0.5 * x[i] + 1.2 * Math.max(x[i] - 11, 0));
  const hinge = ["c * max(x - k, 0)", "c * (x - k) * (x > k)", "if(x < k, 0, c * (x - k))"][seed % 3];
  const result = fit(`y ~ normal(a + b * x + ${hinge}, s)`, { x, y }, { method: "profile" });
  const { b, k } = bruteForce(y);
  expectFields(rowOf(result, "b"), b, 1e-3);
  expectFields(rowOf(result, "k"), k, 2e-3);
});

test.each(["r * (0.75 - (r < 0))", "if(r < 0, -0.25 * r, 0.75 * r)", "r * ((r >= 0) - 0.25)"])(
  "%s is minimised at a quantile",
  (loss) => {
    const result = fit(`r = y - q; loglik -(${loss})`, { y: [9, 1, 4, 16, 25, 2, 11] }, { method: "profile" });
    expect(rowOf(result, "q").estimate).toBeCloseTo(16, 5);
  },
);

test("the limits of two knots leave out the fit with the two swapped", () => {
  const y = noise(1).map((e, i) => e / 10 + Math.max(x[i] - 6.5, 0) - 2 * Math.max(x[i] - 14.5, 0));
  const model = "y ~ normal(a + c * max(x - k, 0) + d * max(x - m, 0), s)";
  const result = fit(model, { x, y }, { method: "profile" });
  const [first, second] = ["k", "m"].map((name) => rowOf(result, name)).sort((a, b) => a.estimate - b.estimate);
  expect(first.upper).toBeLessThan(8);
  expect(second.lower).toBeGreaterThan(13);
});
