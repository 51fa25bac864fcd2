import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { afterAll, describe, expect, test, vi } from "vitest";
import { startCluster } from "../../../scripts/trino.js";
import { root } from "../../support.ts";
import { awkwardNames, comparisons } from "../comparisons.ts";
import { expectSameFit, fit, fitSql, InputError, logged } from "../support.ts";

const cluster = await startCluster();
afterAll(cluster.stop);

// Each node makes 300 MB of tpch's text before its first row, and cannot be cancelled meanwhile.
test("tpch gives its first rows", async () => {
  expect(await cluster.run("SELECT count(comment) FROM tpch.tiny.lineitem")).toEqual([[60_175]]);
});

const types = { number: "double", string: "varchar", boolean: "boolean" };
let tables = 0;

async function store(rows) {
  const names = Object.keys(rows[0]);
  const typeOf = (name) => types[typeof rows.find((row) => row[name] !== null)[name]];
  const fields = names.map((name, at) => `c${at} ${typeOf(name)}`);
  const json = JSON.stringify(rows.map(Object.values)).replaceAll("'", "''");
  const columns = names.map((name) => `"${name.replaceAll('"', '""')}"`);
  const table = `rows${++tables}`;
  await cluster.run(
    `CREATE TABLE memory.default.${table} AS SELECT * FROM UNNEST(CAST(json_parse('${json}') AS ARRAY(ROW(${fields})))) AS t (${columns})`,
  );
  return { engine: `${cluster.address}/memory/default`, table };
}

describe("lineitem", () => {
  const lineitem = { engine: `${cluster.address}/tpch/sf1`, table: "lineitem" };

  test("a regression has the closed form that Trino's own aggregates give", async () => {
    const [[rows, covariance, meanY, meanX, varianceY, ofQuantity]] = await cluster.run(
      `SELECT count(*), covar_pop(y, x), avg(y), avg(x), var_pop(y), var_pop(x)
       FROM (SELECT extendedprice AS y, quantity AS x FROM tpch.sf1.lineitem)`,
    );
    const slope = covariance / ofQuantity;
    const [intercept, sd] = [meanY - slope * meanX, Math.sqrt(varianceY - slope * covariance)];
    const { result, scans } = await logged("extendedprice ~ normal(a + b * quantity, s)", lineitem);
    expect(result.nobs).toBe(6_001_215);
    expect(Math.abs(result.get("a").estimate - intercept) / result.get("a").se).toBeLessThan(1e-6);
    expect(result.get("b").estimate / slope).toBeCloseTo(1, 9);
    expect(result.get("s").estimate / sd).toBeCloseTo(1, 9);
    expect((result.get("b").se * Math.sqrt(rows * ofQuantity)) / sd).toBeCloseTo(1, 6);
    expect(scans.length).toBeLessThanOrEqual(5);
  });

  test("a logistic regression is the same in place as from its distinct rows", async () => {
    const model = '(returnflag == "R") ~ bernoulli(invlogit(a[shipmode] + b * quantity + c * discount))';
    const merged = await logged(model, lineitem);
    expect(merged.scans.at(-1).stage).toBe("counting the distinct rows");
    expectSameFit(await fitSql(model, { ...lineitem, fetchRows: 0 }), merged.result, 1e-7);
  });
});

test("the manual's commands succeed", async () => {
  const lines = readFileSync(`${root}docs/databases.md`, "utf8").replaceAll("\\\n", " ").split("\n");
  const commands = lines.filter((line) => /^npm run .* --engine trino:/.test(line));
  expect(commands).not.toEqual([]);
  for (const command of commands) {
    const own = command.replace("trino://thetahat@127.0.0.1:18080", cluster.address);
    expect((await promisify(execFile)("sh", ["-c", own], { cwd: root })).stdout).toContain("60,175");
  }
});

comparisons(store);
awkwardNames(store);

test("a small table is fetched, but has no order", async () => {
  const rows = [1, 3, 2, 5, 4].map((y, x) => ({ x, y }));
  const stored = await store(rows);
  expectSameFit(await fitSql("y ~ normal(a + b * x, s)", stored), fit("y ~ normal(a + b * x, s)", rows));
  await expect(fitSql("y ~ normal(a + b * lag(y), s)", stored)).rejects.toThrow("this engine keeps none");
});

const long = { engine: `${cluster.address}/tpch/sf100`, table: "lineitem" };
const running = () =>
  cluster.run(
    "SELECT query FROM system.runtime.queries WHERE source = 'thetahat' AND state NOT IN ('FINISHED', 'FAILED')",
  );
const patiently = { timeout: 120_000, interval: 200 };

/** Starts a fit, and resolves when it sends the query of a stage. `outcome` gives its result or its error. */
function fitUntil(stage, model, database, options) {
  return new Promise((resolve) => {
    const onQuery = (_, own) => own === stage && resolve({ outcome });
    const outcome = fitSql(model, { ...database, onQuery }, options).catch((error) => error);
    outcome.then(() => resolve({ outcome }));
  });
}

test("cancelling stops the query on the cluster", async ({ onTestFinished }) => {
  const cancel = new AbortController();
  onTestFinished(() => cancel.abort());
  const { outcome } = await fitUntil("drawing a sample", "extendedprice ~ normal(m, s)", long, {
    signal: cancel.signal,
  });
  await vi.waitFor(async () => expect(`${await running()}`).toContain("random()"), patiently);
  cancel.abort("enough");
  expect(await outcome).toBe("enough");
  await vi.waitFor(async () => expect(await running()).toEqual([]), patiently);
});

// It comes last, since the cluster then has one node.
test("a worker that is killed during a pass gives an error, and no number", async () => {
  const database = { engine: `${cluster.address}/tpch/sf1`, table: "lineitem", fetchRows: 0, sampleRows: 2000 };
  const model = "extendedprice ~ gamma(k, exp(a + b * quantity))";
  const { outcome } = await fitUntil("making pass 2 over the rows", model, database);
  const tasks = `SELECT 1 FROM system.runtime.tasks AS t JOIN system.runtime.queries AS q USING (query_id)
    WHERE t.node_id = 'worker' AND t.state = 'RUNNING' AND q.source = 'thetahat'`;
  await vi.waitFor(async () => expect(await cluster.run(tasks)).not.toEqual([]), patiently);
  cluster.killWorker();
  expect(await outcome).toBeInstanceOf(InputError);
  expect((await outcome).message).toMatch(/^the database failed while making pass \d+ over the rows: /);
});
