import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { lazy } from "@thetahat/autodiff";
import { uniforms } from "@thetahat/inference";
import { afterAll, expect } from "vitest";
import { openDuckdb } from "../../packages/sql/src/duckdb.ts";
import { root } from "../support.ts";

// Only a build has the worker's script.
export const { fit, credal, InputError, load, save } = await import(`${root}dist/index.js`);
export const { fitSql, fetchTable, standardDialect } = await import(`${root}dist/sql.js`);

/** Rows from a function of a row's number and of seeded uniform numbers. */
export function rowsOf(count, rowAt, seed = Number(process.env.SEED ?? 1)) {
  const u = uniforms(seed);
  return Array.from({ length: count }, (_, row) => rowAt(u, row));
}

export const normal = (u) => Math.sqrt(-2 * Math.log(u())) * Math.cos(2 * Math.PI * u());
export const event = (u, logit) => +(u() < 1 / (1 + Math.exp(-logit)));

/** A folder that lasts as long as the test file, and ways to put rows in it. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "thetahat-test-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  let files = 0;
  const path = (name) => join(folder, name);
  const shared = lazy(() => openDuckdb(undefined, 1));
  afterAll(async () => (await shared()).close());
  async function run(sql, file = ":memory:") {
    const instance = await DuckDBInstance.create(file, { threads: "1" });
    const connection = await instance.connect();
    await connection.run(sql);
    connection.closeSync();
    instance.closeSync();
  }
  async function parquet(rows, name = `${++files}.parquet`) {
    writeFileSync(path("rows.json"), JSON.stringify(rows));
    await run(`COPY (FROM read_json('${path("rows.json")}', sample_size = -1)) TO '${path(name)}'`);
    return { table: path(name) };
  }
  /** With one thread and a seed, the same sample is drawn in every run. */
  async function seeded(rows) {
    const [{ table }, duckdb] = [await parquet(rows), await shared()];
    const options = { signal: new AbortController().signal };
    async function* query(sql, given) {
      if (sql.includes("random()")) for await (const _ of duckdb.query("SELECT setseed(0.5)", options));
      yield* duckdb.query(sql, given);
    }
    return { engine: { dialect: duckdb.dialect, query }, query: `FROM '${table}'` };
  }
  return { path, run, parquet, seeded };
}

/** A fit, with the queries that it sent. `scans` are those that read the whole table. */
export async function logged(model, database, options = {}) {
  const queries = [];
  const result = await fitSql(model, { ...database, onQuery: (sql, stage) => queries.push({ sql, stage }) }, options);
  return { result, queries, scans: queries.filter(({ stage }) => !/columns|first rows/.test(stage)) };
}

/** Every number agrees to `tolerance` times the larger of its size and its standard error, and all else is equal. */
export function expectSameFit(actual, expected, tolerance = 1e-8) {
  const outline = ({ nobs, censored, vcov, estimates, diagnostics }) => ({
    counts: { nobs, censored, vcov },
    rows: estimates.map(({ name, method }) => `${name} ${method}`),
    codes: diagnostics.map(({ code, message }) => (code === "rows-dropped" ? message : code)),
  });
  expect(outline(actual)).toEqual(outline(expected));
  const expectNear = (found, wanted, what, scale = 0) => {
    if (!Number.isFinite(wanted)) return expect(found, what).toBe(wanted);
    const error = Math.abs(found - wanted) / (Math.max(Math.abs(wanted), scale) || 1);
    return expect(error, `${what} is ${found}, expected ${wanted}`).toBeLessThanOrEqual(tolerance);
  };
  expectNear(actual.logLik, expected.logLik, "logLik");
  for (const [at, row] of expected.estimates.entries())
    for (const field of ["estimate", "se", "lower", "upper"])
      expectNear(actual.estimates[at][field], row[field], `${field} of ${row.name}`, row.se ?? 0);
}
