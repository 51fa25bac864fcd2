import { Cholesky, SymmetricMatrix } from "@thetahat/autodiff";
import { expect, test } from "vitest";
import { uniforms } from "../../base/random.ts";
import { SparseFactor } from "./factor.ts";
import { minimumDegree } from "./ordering.ts";
import { Pattern } from "./pattern.ts";

function patternOf(size, edges) {
  const neighbours = Array.from({ length: size }, () => []);
  for (const [a, b] of edges) {
    neighbours[a].push(b);
    neighbours[b].push(a);
  }
  return Pattern.of(minimumDegree(neighbours.map((list) => Int32Array.from(list))));
}

test.each([1, 2, 3, 4, 5, 6, 7, 8, 13, 24])(
  "a random sparse matrix (seed %i) has its dense factor's results",
  (seed) => {
    const uniform = uniforms(seed);
    const size = 10 + 4 * seed;
    const vertex = () => Math.floor(size * uniform());
    const edges = Array.from({ length: (size * seed) / 2 }, () => [vertex(), vertex()]).filter(([a, b]) => a !== b);
    const pattern = patternOf(size, edges);
    expect(pattern.panel.length > 0 || seed < 13).toBe(true);
    const draw = (diagonal) => {
      const [sparse, dense] = [new Float64Array(pattern.entries), new SymmetricMatrix(size)];
      for (const [a, b] of [...edges, ...Array.from({ length: size }, (_, i) => [i, i])]) {
        const value = uniform() - 0.5 + (a === b ? diagonal : 0);
        sparse[pattern.entry(a, b)] += value;
        dense.add(a, b, value);
      }
      return { sparse, dense };
    };
    const [matrix, first, second] = [draw(5 + seed / 4), draw(0), draw(0)];
    const [factor, expected] = [new SparseFactor(pattern, matrix.sparse), new Cholesky(matrix.dense, {})];
    expect(factor.logDeterminant()).toBeCloseTo(expected.logDeterminant(), 10);
    const units = Array.from({ length: size }, (_, i) => new Float64Array(size).with(i, 1));
    for (const [a, b] of edges) {
      expect(factor.inverse()[pattern.entry(a, b)]).toBeCloseTo(expected.solve(units[a])[b], 12);
      expect(factor.solve(units[a])[b]).toBeCloseTo(expected.solve(units[a])[b], 12);
    }
    for (const [a, solution] of factor.solveAll(units).entries())
      expect(solution[size - 1 - a]).toBeCloseTo(expected.solve(units[a])[size - 1 - a], 12);
    const through = (unit) => expected.solve(first.dense.times(expected.solve(second.dense.times(unit))));
    const trace = units.reduce((sum, unit, i) => sum + through(unit)[i], 0);
    expect(factor.traceProducts([first.sparse, second.sparse])[2]).toBeCloseTo(trace, 12);
  },
);

test("nested groups are ordered without fill, whichever comes first", () => {
  const edges = Array.from({ length: 5000 }, (_, i) => [i % 50, 50 + i]);
  const pattern = patternOf(5050, edges);
  expect(pattern.entries).toBe(5050 + 5000);
  expect(pattern.components().count).toBe(50);
});
