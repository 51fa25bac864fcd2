import * as autodiff from "@thetahat/autodiff";
import { afterAll, expect, test } from "vitest";
import { dataVariable } from "../../inference/src/model/data-variables.ts";
import { literal } from "./dialect.ts";
import { openDuckdb } from "./duckdb.ts";
import { nested } from "./select.ts";
import { NoSqlForm, Writer } from "./writer.ts";

const duckdb = await openDuckdb(undefined, 1);
afterAll(duckdb.close);

const names = ["x", "y", "z"];
const columns = names.map((name) => dataVariable(name, autodiff.ROW | autodiff.GAPS, { plain: { column: name } }));
const sample = {
  relation: { dialect: duckdb.dialect, reading: {} },
  lookups: new Map(),
  field: (name) => ({ name, quoted: name, kind: "number" }),
};

async function valuesOf(expr, points) {
  const rows = points.map((point) => `(${point.map((x) => (Number.isNaN(x) ? "NULL" : literal(x, duckdb.dialect)))})`);
  const table = `(FROM (VALUES ${rows}) AS v (${names.slice(0, points[0].length)}))`;
  const { from, texts } = nested(table, new Writer(sample, {}).terms([expr]));
  const { value } = await duckdb.query(`SELECT ${texts[0]} FROM ${from}`, { signal: {} }).next();
  return value.rows.flat();
}

const edges = [0, 1e-20, 0.5, 1, 2.5, 3, 40, Infinity].flatMap((x) => (x ? [x, -x] : x)).concat(Number.NaN);
const tuples = (size) => (size ? tuples(size - 1).flatMap((rest) => edges.map((x) => [x, ...rest])) : [[]]);
const isNear = (a, b) => a === b || Object.is(a, b) || Math.abs(a - b) <= 1e-13 * Math.abs(b);
const ops = Object.values(autodiff).filter((op) => op?.evaluate && op.domain && !op.role);
// No fit takes a power of −∞ or an infinite one of a negative number, or reads log Γ at a pole.
const isCompared = ({ name }, [x, y]) =>
  !(name === "pow" && x < 0 && Math.abs(x * y) === Infinity) && !(name === "lgamma" && x < 0);

test.each(ops.filter(({ name }) => name !== "qnorm"))("$name has its value in SQL, at the edges too", async (op) => {
  const points = tuples(op.domain.length).filter((point) => isCompared(op, point));
  const values = await valuesOf(autodiff.apply(op, ...columns.slice(0, op.domain.length)), points);
  const wrong = points.flatMap((point, i) =>
    isNear(values[i], op.evaluate(...point)) ? [] : `${point}: ${values[i]}`,
  );
  expect(wrong.slice(0, 5)).toEqual([]);
});

test("an expansion keeps a value that is too small to change 1", async () => {
  const { exp, expm1, softplus } = autodiff;
  for (const expr of [softplus(columns[0]), expm1(exp(columns[0]))])
    expect((await valuesOf(expr, [[-50]]))[0] / Math.exp(-50)).toBeCloseTo(1, 14);
});

test("a shared subexpression is written once, however often it is read", async () => {
  let expr = columns[0];
  for (let i = 0; i < 40; i++) expr = autodiff.div(autodiff.add(expr, autodiff.div(2, expr)), 2);
  expect(nested("t", new Writer(sample, {}).terms([expr])).from.length).toBeLessThan(5000);
  expect((await valuesOf(expr, [[1]]))[0]).toBeCloseTo(Math.SQRT2, 15);
});

test("an operation with no expansion is reported", () => {
  expect(() => new Writer(sample, {}).terms([autodiff.qnorm(columns[0])])).toThrow(NoSqlForm);
});
