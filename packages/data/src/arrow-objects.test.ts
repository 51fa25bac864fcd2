import { dateDay, decimal, float16, int64, tableFromArrays } from "@uwdata/flechette";
import { fit } from "thetahat";
import { expect, test } from "vitest";
import { arrowCells } from "./arrow-objects.ts";

test("an Arrow table's nulls are missing cells, in the table and in its vectors", () => {
  const columns = { y: [1, null, 2, 6, 9], n: [1n, 1n, null, 1n, 1n], g: ["a", "a", "a", "a", null] };
  const table = tableFromArrays(columns, { types: { n: int64() } });
  const vectors = Object.fromEntries(table.names.map((name) => [name, table.getChild(name)]));
  for (const data of [table, vectors]) {
    const result = fit("y ~ normal(m[g] * n, 1)", data);
    expect([result.nobs, result.get("m[a]").estimate]).toEqual([2, expect.closeTo(3.5, 12)]);
  }
});

test("half floats, decimals and dates are read as their values", () => {
  const day = new Date("2020-02-29");
  const types = { half: float16(), money: decimal(10, 2), day: dateDay() };
  const table = tableFromArrays({ half: [1.5], money: [-12.25], day: [day] }, { types });
  expect(table.names.map((name) => arrowCells(table.getChild(name))[0])).toEqual([1.5, -12.25, day]);
});
