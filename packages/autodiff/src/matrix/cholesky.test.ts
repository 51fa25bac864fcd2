import { describe, expect, test } from "vitest";
import { Cholesky, DenseCholesky, dot, SymmetricMatrix } from "../index.ts";
import { expectClose, seeded } from "../testing/bench.ts";

const times = (rows, x) => rows.map((row) => row.reduce((sum, entry, j) => sum + entry * x[j], 0));
const vector = (size, seed) => Array.from({ length: size }, seeded(seed));

/** A = L Lᵀ for a known L whose lead is diagonal. */
function example(size, lead) {
  const random = seeded(size + lead);
  const entry = (i, j) => (i === j ? 1 + random() : j > i || i < lead ? 0 : (random() - 0.5) / Math.sqrt(size));
  const l = Array.from({ length: size }, (_, i) => Array.from({ length: size }, (_, j) => entry(i, j)));
  const rows = l.map((row) => times(l, row));
  return { l, rows, matrix: withLead(rows, lead) };
}

function withLead(rows, lead) {
  const matrix = new SymmetricMatrix(rows.length, lead);
  for (const [i, row] of rows.entries()) for (let j = 0; j <= i; j++) matrix.add(i, j, row[j]);
  return matrix;
}

const unit = (size, i) => Array.from({ length: size }, (_, j) => +(i === j));
const inverseDiagonal = (factor) => factor.pivots.map((_, i) => factor.inverseAt(i));

// The last four are large enough for the vector kernel.
describe.each([
  [1, 0],
  [1, 1],
  [7, 0],
  [7, 4],
  [7, 7],
  [70, 0],
  [70, 41],
  [203, 0],
  [270, 75],
  [270, 64],
  [330, 3],
])("with %i rows and a lead of %i", (size, lead) => {
  const { l, rows, matrix } = example(size, lead);
  const b = vector(size, 1);

  test("the matrix keeps its lead, and multiplies and scales as a dense one does", () => {
    expect(matrix.lead).toBe(lead);
    expect(matrix.clone().toArrays()).toEqual(rows);
    expectClose(matrix.times(b), times(rows, b));
    expectClose(
      matrix.scaled(b).toArrays().flat(),
      rows.flatMap((row, i) => row.map((x, j) => b[i] * x * b[j])),
    );
  });

  test("sums that fill the lead make it dense", () => {
    const a = vector(size, 2);
    const sum = matrix.clone().addOuter(a, b, 3).addMatrix(matrix, 2);
    expectClose(
      sum.toArrays().flat(),
      rows.flatMap((row, i) => row.map((x, j) => 3 * x + 3 * (a[i] * b[j] + b[i] * a[j]))),
    );
  });

  test("the factor is the known one", () => {
    const factor = new Cholesky(matrix);
    expect(factor.weak).toEqual([]);
    expectClose(factor.forward(times(l, b)), b);
    expectClose(factor.solve(times(rows, b)), b);
    expectClose([factor.logDeterminant()], [l.reduce((sum, row, i) => sum + 2 * Math.log(row[i]), 0)]);
    expectClose(
      inverseDiagonal(factor),
      b.map((_, i) => factor.solve(unit(size, i))[i]),
    );
    expectClose(
      new DenseCholesky(matrix).inverseRoot(),
      b.flatMap((_, i) => [...factor.forward(unit(size, i))]),
    );
  });

  test("negation comes before the shift", () => {
    const negative = new SymmetricMatrix(size, lead).addMatrix(matrix, -1);
    const x = new Cholesky(negative, { negate: true, shift: b }).solve(b);
    expectClose(
      times(rows, x).map((y, i) => y + b[i] * x[i]),
      b,
    );
  });

  test.each(["omitted", "weak"])("rows that are %s are left out, even if they hold NaN", (reason) => {
    const omit = b.map((_, i) => +(i % 3 === 1));
    const spoilt = withLead(
      rows.map((row, i) => row.map((x, j) => (x !== 0 && (omit[i] || omit[j]) ? Number.NaN : x))),
      lead,
    );
    const factor = new Cholesky(spoilt, reason === "omitted" ? { omit } : {});
    const kept = (values) => Array.from(values).filter((_, i) => !omit[i]);
    const rest = new Cholesky(SymmetricMatrix.from(kept(rows).map(kept)));
    expect(factor.weak).toEqual(reason === "weak" ? [...b.keys()].filter((i) => omit[i]) : []);
    expectClose(kept(factor.solve(b)), rest.solve(kept(b)));
    expectClose(kept(inverseDiagonal(factor)), inverseDiagonal(rest));
    expect([...factor.solve(b), ...inverseDiagonal(factor)].filter((x, i) => omit[i % size] && x !== 0)).toEqual([]);
  });
});

test("a row that depends on earlier ones, or makes the matrix indefinite, is weak", () => {
  const weakIn = (rows) => new Cholesky(SymmetricMatrix.from(rows), { tolerance: 1e-12 }).weak;
  expect(weakIn([[0.1], [0.3, 0.9], [0, 0, 1]])).toEqual([1]);
  expect(weakIn([[1], [0, 1], [2, 0, 1]])).toEqual([2]);
});

test("a zero silences an infinite partner in a product", () => {
  expect(dot([0, 2], [Infinity, 3])).toBe(6);
  expect(SymmetricMatrix.from([[2], [0, Infinity]]).times([1, 0])).toEqual(Float64Array.of(2, 0));
});

test("a matrix too large to hold is refused with its cause", () => {
  expect(new SymmetricMatrix(100_003, 100_000).data.length).toBeLessThan(500_000);
  expect(() => new SymmetricMatrix(60_000, 30_000)).toThrow(
    expect.objectContaining({ code: "model", message: expect.stringMatching(/too many parameters.*14 GB/) }),
  );
});
