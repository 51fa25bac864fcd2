import { fit, isFailure } from "thetahat";
import { expect } from "vitest";
import { expectClose, expectFields, loadData, rowOf } from "../../support.ts";

export const byDelta = (model, data, options = {}) => fit(model, data, { method: "delta", ...options });

/** Plain arrays, which a test can reorder or change. */
export async function rowsOf(name) {
  const table = await loadData(name);
  const columns = table.names.map((column) => [column, table.column(column)]);
  const cell = (column, row) => ("codes" in column ? column.levels[column.codes[row]] : column[row]);
  return Array.from({ length: table.rows }, (_, row) =>
    Object.fromEntries(columns.map(([key, column]) => [key, cell(column, row)])),
  );
}

export function expectFit(result, { logLik, estimates }, tolerance = 1e-6) {
  expect(result.diagnostics.filter(isFailure)).toEqual([]);
  if (logLik !== undefined) expectClose(result.logLik, logLik, 1e-8, "logLik");
  for (const [name, row] of Object.entries(estimates)) expectFields(rowOf(result, name), row, tolerance, name);
}

/** A fit as the expected values of another. */
export const valuesOf = ({ logLik, estimates }) => ({
  logLik,
  estimates: Object.fromEntries(estimates.map(({ name, estimate, se }) => [name, { estimate, se }])),
});

/** The rows in an order that has nothing to do with the file's. */
export const shuffled = (rows) =>
  rows
    .map((row, i) => [Math.sin(1000 * i), row])
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row);
