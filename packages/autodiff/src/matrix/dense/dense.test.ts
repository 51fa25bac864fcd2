import { expect, test } from "vitest";
import { factorInPlace, solveInPlace } from "./triangular.ts";
import { crossProducts, workspace } from "./workspace.ts";

// min(i, j) + 1 is L Lᵀ for the triangle of ones, whose inverse is the first difference.
test.each([1, 4, 7, 37, 530])("the factor of the covariance of a random walk of %i steps, and its inverse", (size) => {
  const { heap, matrices } = workspace([size, size], [size, size]);
  const [l, x] = [matrices[0], { ...matrices[1], shape: "upper" }];
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) heap[l.at + i * l.stride + j] = j + 1;
    heap[x.at + i * x.stride + i] = 1;
  }
  factorInPlace(heap, l, size, (pivot) => pivot);
  solveInPlace(heap, x, size, l, size);
  const differs = ({ at, stride }, expected) =>
    Array.from({ length: size }).some((_, i) =>
      heap.subarray(at + i * stride, at + i * stride + size).some((entry, j) => entry !== expected(i, j)),
    );
  expect(differs(l, (i, j) => +(j <= i))).toBe(false);
  expect(differs(x, (i, j) => (j === i) - (j === i + 1))).toBe(false);
});

test.each([0, 3, 512, 1027])("the cross products of powers of 1 to %i are Faulhaber's sums", (n) => {
  const [ones, counts] = [0, 1].map((power) => Float64Array.from({ length: n + 2 }, (_, i) => (i + 1) ** power));
  const sums = [n, (n * (n + 1)) / 2, (n * (n + 1) * (2 * n + 1)) / 6];
  const both = [ones, counts];
  expect([...crossProducts(both, both, n)]).toEqual([sums[0], sums[1], sums[1], sums[2]]);
  expect([...crossProducts([counts], both, n)]).toEqual([sums[1], sums[2]]);
});
