import { describe, expect, test } from "vitest";
import { Cholesky, dot, Pattern, SymmetricMatrix } from "../../index.ts";
import { expectClose, seeded } from "../../testing/bench.ts";

/** XᵀWX for rows that each have an entry at some levels, and in every one of the last columns. */
function gram(levels, columns, rows) {
  const pairs = rows.flatMap((own) =>
    own.flatMap((i, k) => own.slice(0, k).map((j) => [Math.min(i, j), Math.max(i, j)])),
  );
  const pattern = Pattern.of(levels, ...[0, 1].map((k) => Int32Array.from(pairs, (pair) => pair[k])));
  const [matrix, random] = [new SymmetricMatrix(levels + columns, 0, pattern), seeded(1)];
  for (const own of rows) {
    const x = [...own.map((i) => [i, 1]), ...Array.from({ length: columns }, (_, j) => [levels + j, random()])];
    const weight = 0.5 + random();
    for (const [k, [i, a]] of x.entries()) for (const [j, b] of x.slice(0, k + 1)) matrix.add(i, j, weight * a * b);
  }
  return matrix;
}

/** Each row has a level of each factor, all from one of the `parts`. */
function crossed(sizes, count, parts = 1) {
  const random = seeded(count);
  const firsts = sizes.map((_, k) => sizes.slice(0, k).reduce((a, b) => a + b, 0));
  const levelOf = (size, row) => (row < size ? row : parts * Math.floor((random() * size) / parts) + (row % parts));
  return Array.from({ length: count }, (_, row) => sizes.map((size, k) => firsts[k] + levelOf(size, row)));
}

const flags = (size, positions) => Array.from({ length: size }, (_, i) => +positions.includes(i));
const chain = (size) => Array.from({ length: 2 * size - 1 }, (_, row) => [row >> 1, size + ((row + 1) >> 1)]);

// The sizes are such that the second and third are solved by conjugate gradients, and the chain gives up on them.
describe.each([
  ["a few levels", gram(70, 2, crossed([40, 30], 400)), [40]],
  ["two factors", gram(1100, 2, crossed([600, 500], 5000)), [600]],
  ["three factors", gram(1100, 9, crossed([500, 500, 100], 4000)), [500, 1000]],
  ["a chain", gram(800, 0, chain(400)), [400]],
])("with %s", (_, matrix, bases) => {
  const { size } = matrix;
  const [omit, b] = [flags(size, bases), Float64Array.from({ length: size }, seeded(2))];
  const factor = new Cholesky(matrix, { omit });
  const dense = new Cholesky(new SymmetricMatrix(size).addMatrix(matrix, 1), { omit });
  const kept = (x) => x.map((entry, i) => (omit[i] ? 0 : entry));

  test("the solution has no residual, and the two halves of the factor make it", () => {
    const [x, whitened] = [factor.solve(b), factor.forward(b)];
    expect(factor.weak).toEqual([]);
    expectClose(kept(matrix.times(x)), kept(b), 1e-9);
    expectClose([dot(whitened, whitened), factor.inverseForm(b)], [dot(b, x), dot(b, x)], 1e-9);
    expectClose(factor.backward(whitened), x, 1e-9);
  });

  test("the inverse's diagonal and the determinant are a dense factor's, and so after storing", () => {
    const diagonal = (of) => b.map((_, i) => of.inverseAt(i));
    expectClose(diagonal(factor), diagonal(dense), 1e-9);
    expectClose([factor.logDeterminant()], [dense.logDeterminant()], 1e-9);
    expectClose(Cholesky.of(factor.stored).solve(b), dense.solve(b), 1e-9);
  });

  test("a ratio of nearby determinants is nearly exact", () => {
    const shift = b.map((x, i) => 1e-3 * x * matrix.diagonal(i));
    const near = new Cholesky(matrix, { omit, shift });
    const exact = near.logDeterminant() - factor.logDeterminant();
    expect(Math.abs(near.relativeLogDeterminant() - factor.relativeLogDeterminant() - exact)).toBeLessThan(
      0.1 * Math.abs(exact),
    );
  });

  test("without a base level, each later factor has one weak row, unless the matrix is damped", () => {
    expect(new Cholesky(matrix, { tolerance: 1e-10 }).weak).toHaveLength(bases.length);
    const shift = b.map((_, i) => 1e-12 * matrix.diagonal(i));
    expect(new Cholesky(matrix, { tolerance: 1e-14, shift }).weak).toEqual([]);
  });

  test("an indefinite matrix has weak rows", () => {
    const shift = b.map((_, i) => -0.5 * matrix.diagonal(i));
    expect(new Cholesky(matrix, { omit, shift }).weak.length).toBeGreaterThan(0);
  });
});

test.each([[[40, 30]], [[600, 500]]])(
  "a design of %j levels in five separate parts has a weak row in each",
  (sizes) => {
    const levels = sizes[0] + sizes[1];
    const matrix = gram(levels, 1, crossed(sizes, 8 * levels, 5));
    const factor = new Cholesky(matrix, { tolerance: 1e-10 });
    expect(factor.weak.map((i) => i % 5).sort()).toEqual([0, 1, 2, 3, 4]);
    const b = matrix.times(Array.from({ length: levels + 1 }, seeded(3)));
    expectClose(matrix.times(factor.solve(b)), b, 1e-9);
  },
);

test("parameters that share a factor are eliminated as blocks, with what they are crossed with", () => {
  const rows = crossed([30, 20], 300).map(([g, h]) => [g, 30 + g, 60 + g, 60 + h]);
  const matrix = gram(110, 2, rows);
  expect(matrix.pattern).toMatchObject({ lead: 30, blocks: 90 });
  const [shift, b] = [4, 5].map((seed) => Array.from({ length: 112 }, seeded(seed)));
  const x = new Cholesky(matrix, { shift }).solve(b);
  expectClose(
    matrix.times(x).map((entry, i) => entry + shift[i] * x[i]),
    b,
    1e-9,
  );
});

test("an entry outside the pattern makes the matrix dense, with all that it had", () => {
  const matrix = gram(70, 2, crossed([40, 30], 400));
  const expected = matrix.toArrays();
  expected[1][0] = expected[0][1] = 7;
  matrix.add(0, 1, 7);
  expect(matrix.pattern).toBeUndefined();
  expect(matrix.toArrays()).toEqual(expected);
});
