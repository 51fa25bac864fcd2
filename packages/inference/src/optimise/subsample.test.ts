import { Jet } from "@thetahat/autodiff";
import { expect, test } from "vitest";
import { search } from "./search.ts";

const ROWS = 200_000;
const counts = Float64Array.from({ length: ROWS }, (_, i) => Math.floor(9 * Math.sin(i * i) ** 2));
const groupOf = (row) => +(Math.sin(7 * row + 1) > 0.3);

/** Poisson counts in two groups, from every `stride`-th row. `link` gives each group's log mean with its two slopes and cross derivative. */
function poisson(link, y, stride, onPass = () => {}) {
  const [sums, sizes] = [Float64Array.of(0, 0), Float64Array.of(0, 0)];
  for (let row = 0; row < ROWS; row += stride) {
    sums[groupOf(row)] += stride * y(row);
    sizes[groupOf(row)] += stride;
  }
  function evaluate(theta) {
    onPass();
    const jet = new Jet({ size: 2, lead: 0 }, 2);
    for (const [group, [eta, slopes, cross = 0]] of link(...theta).entries()) {
      const mean = sizes[group] * Math.exp(eta);
      jet.value += sums[group] * eta - mean;
      jet.hessian.addOuter(slopes, slopes, -mean / 2).add(1, 0, (sums[group] - mean) * cross);
      for (const i of [0, 1]) jet.gradient[i] += (sums[group] - mean) * slopes[i];
    }
    return jet;
  }
  return {
    lower: new Float64Array(2).fill(-Infinity),
    upper: new Float64Array(2).fill(Infinity),
    evaluate,
    sums,
    sizes,
  };
}

function fitted(link, { y = (row) => counts[row], stride = 16, unimodal = false } = {}) {
  let passes = 0;
  const whole = poisson(link, y, 1, () => passes++);
  const { maximum } = search(whole, {
    rows: ROWS,
    start: (attempt) => Float64Array.of(1 + attempt / 8, 0.5),
    subsample: (rows) => poisson(link, y, rows < 10_000 ? 199 : stride),
    hasUserStarts: false,
    unimodal,
    refuseInfeasible: () => expect.unreachable(),
  });
  return { maximum, passes, whole };
}

const contrast = (a, b) => [
  [a, [1, 0]],
  [a + b, [1, 1]],
];

test.each([13, 16, 17, 19])(
  "with every %ith row as the sample, three passes give the maximum and its curvature",
  (stride) => {
    const { maximum, passes, whole } = fitted(contrast, { stride });
    const [first, second] = whole.sums.map((sum, group) => Math.log(sum / whole.sizes[group]));
    expect([...maximum.theta]).toEqual([expect.closeTo(first, 11), expect.closeTo(second - first, 11)]);
    expect(-maximum.iterate.hessian.get(0, 0) / (whole.sums[0] + whole.sums[1])).toBeCloseTo(1, 6.5);
    expect(-maximum.iterate.hessian.get(1, 1) / whole.sums[1]).toBeCloseTo(1, 6.5);
    expect(maximum.flats).toEqual([]);
    expect(passes).toBeLessThanOrEqual(3);
  },
);

test("a group with no events diverges", () => {
  const apart = (a, b) => [
    [a, [1, 0]],
    [b, [0, 1]],
  ];
  const { flats } = fitted(apart, { y: (row) => (groupOf(row) ? 0 : counts[row]), unimodal: true }).maximum;
  expect(flats.map(({ cause }) => cause)).toEqual(["divergent"]);
});

test("a curved ridge is no ordinary maximum", () => {
  const { flats } = fitted((a, b) => Array(2).fill([a * b, [b, a], 1])).maximum;
  expect(flats.map(({ cause }) => cause)).toEqual(["aliased"]);
});
