// Whatever goes wrong between the fit and the database, no number comes out.
import { once } from "node:events";
import { createServer } from "node:http";
import { inspect } from "node:util";
import { afterEach, describe, expect, test, vi } from "vitest";
import { driver } from "../../packages/sql/src/engine.ts";
import { codesOf } from "../support.ts";
import { fitSql, InputError, normal, rowsOf, scratchFolder } from "./support.ts";

const { parquet, seeded, path } = scratchFolder();
const model = "y ~ normal(m, s)";
const rows = rowsOf(3000, (u) => ({ y: normal(u) }));
const database = { ...(await seeded(rows)), fetchRows: 0, sampleRows: 500 };

/** The same engine, but for what `instead` does from the third pass on. */
function failing(instead) {
  let passes = 0;
  const { dialect, query } = database.engine;
  const own = (sql, options) => (/count\(\*\),/.test(sql) && ++passes > 2 ? instead : query)(sql, options);
  return { ...database, engine: { dialect, query: own } };
}

test.each([
  ["a row more", [...rows, { y: 0 }], "pass 3 read 3001 rows, and not the 3000 of the first"],
  ["one other cell", rows.with(5, { y: 0 }), "pass 3 read other rows than the first"],
])("a table that gets %s between passes is refused", async (_, changed, cause) => {
  const { table } = await parquet(changed);
  const other = (sql, options) => database.engine.query(sql.replace(database.query, `FROM '${table}'`), options);
  await expect(fitSql(model, failing(other))).rejects.toThrow(`the table changed during the fit: ${cause}`);
});

test("the last digits of a query's sums may differ between passes", async () => {
  const { table } = await parquet(rows.map(({ y }) => ({ y: y * (1 + Number.EPSILON) })));
  const other = (sql, options) => database.engine.query(sql.replace(database.query, `FROM '${table}'`), options);
  const mean = rows.reduce((sum, { y }) => sum + y, 0) / rows.length;
  expect((await fitSql(model, failing(other))).get("m").estimate).toBeCloseTo(mean, 9);
});

test("a lost connection names the pass", async () => {
  const lost = failing(() => Promise.reject(new Error("socket closed")));
  await expect(fitSql(model, lost)).rejects.toThrow(
    "the database failed while making pass 3 over the rows: socket closed",
  );
});

describe("a query that never ends", () => {
  const endless = { query: "SELECT random() AS y FROM range(1000000000000)" };

  test("is stopped by the signal, and progress shows it meanwhile", async () => {
    const cancel = new AbortController();
    let reports = 0;
    const onProgress = ({ stage }) => stage === "drawing a sample" && ++reports > 2 && cancel.abort("enough");
    await expect(fitSql(model, endless, { signal: cancel.signal, onProgress, threads: 1 })).rejects.toBe("enough");
  });

  test("is stopped by the time limit", async () => {
    expect(codesOf(await fitSql(model, endless, { timeLimit: 0.3, threads: 1 }))).toEqual(["not-converged"]);
  });

  test("is stopped during a pass", async () => {
    const cancel = new AbortController();
    const waiting = failing((_, { signal }) => {
      queueMicrotask(() => cancel.abort("enough"));
      return once(signal, "abort").then(() => Promise.reject(new Error("stopped")));
    });
    await expect(fitSql(model, waiting, { signal: cancel.signal })).rejects.toBe("enough");
  });
});

test.each([
  "DROP TABLE t",
  "SELECT 1 AS y; DROP TABLE t",
  "SELECT 1 AS y) AS a, (SELECT 2",
  `COPY (SELECT 1) TO '${path("out.csv")}'`,
])("the query %s is not sent", async (query) => {
  const onQuery = vi.fn();
  await expect(fitSql(model, { query, onQuery })).rejects.toThrow("the query must be one SELECT statement");
  expect(onQuery).not.toHaveBeenCalled();
});

test("a query may end in a semicolon or a comment, and a table's name is only a name", async () => {
  const query = "SELECT * FROM (VALUES (1, ';)'), (3, '')) AS v (y, g); -- two rows";
  expect((await fitSql(model, { query })).get("m").estimate).toBeCloseTo(2, 12);
  await expect(fitSql(model, { table: "t; DROP TABLE t" })).rejects.toThrow("t; DROP TABLE t does not exist");
});

test("a driver that is missing is named, with the command to install it", async () => {
  const absent = () => Promise.reject(Object.assign(new Error(), { code: "ERR_MODULE_NOT_FOUND" }));
  await expect(driver("trino-client", absent)).rejects.toThrow("`npm install trino-client`");
});

describe("Trino", () => {
  afterEach(() => vi.unstubAllEnvs());

  /** The error of a fit, from a server that gives these pages in turn. `null` drops the connection. */
  async function errorFrom(pages) {
    const server = createServer((request, response) => {
      const page = pages.shift();
      if (!page) return request.socket.destroy();
      const nextUri = pages.length ? `http://${request.headers.host}/v1/statement/${pages.length}` : undefined;
      return response.setHeader("content-type", "application/json").end(JSON.stringify({ id: "q", nextUri, ...page }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const engine = `trino://me@127.0.0.1:${server.address().port}/c/s`;
    const error = await fitSql(model, { engine, table: "t" }).catch((thrown) => thrown);
    server.close().closeAllConnections();
    expect(error).toBeInstanceOf(InputError);
    return error;
  }
  const some = { columns: [{ name: "y", type: "double" }], data: [[1], [2]], stats: { state: "RUNNING" } };

  test.each([
    ["an error in the first page", [{ error: { message: "no such table" } }], "no such table"],
    ["an error in a later page", [{}, some, { error: { message: "out of memory" } }], "out of memory"],
    ["a dropped connection", [{}, some, null], "no answer from http://127.0.0.1"],
    ["pages that end too soon", [{}, some], "its pages ended early"],
  ])("%s is an error", async (_, pages, cause) => {
    expect((await errorFrom(pages)).message).toContain(cause);
  });

  test("a password goes only over TLS, and is in no error", async () => {
    vi.stubEnv("TRINO_PASSWORD", "hunter2");
    const inAddress = await fitSql(model, { engine: "trino://me:hunter2@127.0.0.1/c/s", table: "t" }).catch((e) => e);
    const unsent = await errorFrom([]);
    expect([inAddress.message, unsent.message]).toEqual([
      expect.stringContaining("put a password in TRINO_PASSWORD"),
      expect.stringContaining("https://127.0.0.1"),
    ]);
    for (const error of [inAddress, unsent]) expect(inspect(error, { depth: null })).not.toContain("hunter2");
  });
});
