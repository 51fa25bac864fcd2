// Which way the rows take: fetched, merged, or left in place with a sample that may miss things.
import { describe, expect, test } from "vitest";
import { codesOf, runCli } from "../support.ts";
import {
  credal,
  event,
  expectSameFit,
  fetchTable,
  fit,
  fitSql,
  load,
  logged,
  normal,
  rowsOf,
  save,
  scratchFolder,
} from "./support.ts";

const { path, run, parquet, seeded } = scratchFolder();
const logistic = "y ~ bernoulli(invlogit(a + b * x))";
const IN_PLACE = { fetchRows: 0, sampleRows: 500 };

describe("few distinct rows", async () => {
  const rows = rowsOf(5000, (u) => {
    const [arm, site] = [u() < 0.5 ? "A" : "B", Math.floor(8 * u())];
    return { id: u(), arm: u() < 0.02 ? null : arm, site, y: event(u, 0.3 * (arm === "B") + Math.sin(site) / 2) };
  });
  const database = { ...(await parquet(rows)), fetchRows: 100 };

  test.each([
    ["a report of a mean", 'y ~ bernoulli(p[arm]); report lift = p["B"] / p["A"]; report share = mean(y)', {}],
    ["a linear model with weights", "y ~ normal(a + b * (site - mean(site)), s) weight site + 1", {}],
    ["a term that is counted once", "loglik sum(y) * log(p) + sum(1 - y) * log(1 - p); param p in (0, 1)", {}],
    ["clusters", "y ~ bernoulli(invlogit(a[arm]))", { cluster: "site" }],
    ["separate fits", "y ~ bernoulli(invlogit(a + b * site))", { by: "arm" }],
    [
      "random effects",
      "random u[site] ~ normal(0, tau); y ~ bernoulli(invlogit(a[arm] + u[site]))",
      { method: "delta" },
    ],
  ])("take one scan, with %s", async (_, model, options) => {
    const { result, scans } = await logged(model, database, options);
    expect(scans.map(({ sql }) => /GROUP BY/.test(sql))).toEqual([true]);
    expectSameFit(result, fit(model, rows, options), 1e-7);
  });

  test("answer later questions, also once saved", async () => {
    const model = "y ~ bernoulli(invlogit(a + b * (site - mean(site))))";
    const [result, options] = [await fitSql(model, database), { method: "delta" }];
    const { lower } = fit(model, rows).interval("a / b", options);
    for (const each of [result, load(save(result))])
      expect(each.interval("a / b", options).lower / lower).toBeCloseTo(1, 6);
  });

  test("serve no other model that reads other rows", async () => {
    const table = await fetchTable("y ~ normal(a + b * site, s)", database);
    for (const term of ["lag(site)", "row()", "mean(b * y, site)"])
      expect(() => fit(`y ~ normal(a + b * ${term}, s)`, table)).toThrow("equal rows were merged");
  });

  test("give a credal fit", async () => {
    const [model, options] = ["y ~ bernoulli(invlogit(a))", { vary: ["a"], by: "site", width: 0.5 }];
    const found = credal(model, await fetchTable(model, database, { by: "site" }), options);
    const expected = credal(model, rows, options);
    expect(found.logLik).toBeCloseTo(expected.logLik, 7);
    expect(found.nobs).toBe(5000);
  });
});

describe("many distinct rows take a sample, one scan for the checks, and at most three passes", async () => {
  const rows = rowsOf(48_000, (u, row) => {
    const x = normal(u);
    return { x, shop: row % 200, y: event(u, x), z: Math.exp(x / 4) + normal(u) };
  });
  const database = { ...(await seeded(rows)), fetchRows: 1000, sampleRows: 24_000 };

  test.each([logistic, "z ~ normal(a * exp(b * x), s)", "z ~ normal(a[shop] + b * x, s)"])("%s", async (model) => {
    const { result, scans } = await logged(model, database, { only: ["b"] });
    expect(scans.length).toBeLessThanOrEqual(5);
    expectSameFit(result, fit(model, rows, { only: ["b"] }), 1e-7);
  });
});

describe("what the sample misses", async () => {
  const rows = rowsOf(8000, (u, row) => {
    const [x, at] = [normal(u), row - 7000];
    const g = at >= 0 && at < 3 ? "rare" : u() < 0.5 ? "a" : "b";
    const y = event(u, x);
    const odd = (usual, other) => (at === 9 ? other : usual);
    return {
      x,
      g,
      y,
      none: g === "rare" ? 0 : y,
      z: x + normal(u),
      gap: odd(x, null),
      half: odd(y, 0.5),
      flag: odd(0, 1),
      size: odd(1 + u(), 0),
    };
  });
  const database = { ...(await seeded(rows)), ...IN_PLACE };

  test.each([
    ["a level", 'z ~ normal(a[g] + b * x, s); report gain = a["rare"] - a["a"]'],
    ["a label in a condition", 'z ~ normal(a, s) where g == "rare"'],
    ["a missing cell", "z ~ normal(a + b * gap, s)"],
    ["the one row of an indicator", "z ~ normal(a + b * flag, s)"],
  ])("is still right: %s", async (_, model) => {
    expectSameFit(await fitSql(model, database), fit(model, rows), 1e-7);
  });

  test("is still right: a separation", async () => {
    const model = "none ~ bernoulli(invlogit(a[g] + b * x))";
    const result = await fitSql(model, database);
    expect(codesOf(result)).toEqual(["no-maximum"]);
    expect(result.get("a[rare]").lower).toBe(-Infinity);
    expectSameFit(result, fit(model, rows), 1e-6);
  });

  test("is still checked", async () => {
    await expect(fitSql("half ~ bernoulli(p)", database)).rejects.toThrow(/column `half`.*0\.5/);
    await expect(fitSql('z ~ normal(a, s) where g == "rear"', database)).rejects.toThrow('holds "a", "b" and "rare"');
  });

  test.each([
    ["b * log(size)", "`log(size)` is -inf"],
    ["b / size", "gives this row probability 0"],
  ])("is refused in a few scans if it has no likelihood: %s", async (term, cause) => {
    const stages = [];
    const outcome = fitSql(`z ~ normal(a + ${term}, s)`, { ...database, onQuery: (_, stage) => stages.push(stage) });
    await expect(outcome).rejects.toThrow(cause);
    expect(stages.length).toBeLessThan(12);
  });

  test.each([
    ["random u[g] ~ normal(0, tau); z ~ normal(a + u[g], s)", {}, "the `random` effects tie the rows together"],
    ["z ~ normal(a + b * lag(z), s)", {}, "reads the rows in their order"],
    ["h = x + r * lag(h) start 0; z ~ normal(h, s)", {}, "reads the rows in their order"],
    ["z ~ normal(a + b * mean(x, g), s)", {}, "a sum within groups"],
    ["z ~ normal(a, s)", { by: "g" }, "`by` makes a separate fit"],
  ])("cannot be sent: %s", async (model, options, cause) => {
    await expect(fitSql(model, database, options)).rejects.toThrow(cause);
  });
});

describe("two large factors", async () => {
  const rows = rowsOf(6000, (u) => {
    const [worker, x] = [Math.floor(400 * u()), normal(u)];
    const firm = `firm ${(worker + Math.floor(3 * u())) % 300}`;
    const y = Math.sin(worker) + x + normal(u);
    return { worker, firm, x, y, time: Math.min(Math.exp(y / 4), 2) };
  });
  const database = { ...(await seeded(rows)), fetchRows: 0, sampleRows: 4000 };

  test.each([
    ["summed in the database", "y ~ normal(a[worker] + linear(c, firm) + b * x, s)"],
    ["streamed", "time ~ gamma(30, exp(a[worker] + linear(c, firm) + b * x)) censored right when time == 2"],
  ])("have only the pairs of levels that occur, %s", async (_, model) => {
    const options = { method: "delta", only: ["b"] };
    expectSameFit(await fitSql(model, database, options), fit(model, rows, options), 1e-7);
  });
});

describe("the command", async () => {
  await run(`CREATE SCHEMA s; CREATE TABLE s."the cars" AS FROM 'test/data/cars.csv'`, path("cars.db"));
  const fitting = (...args) => runCli(["fit", "-e", "dist ~ normal(a + b * speed, s)", "--json", ...args]);

  test("reads a table of DuckDB's own, and prints its queries apart from the result", () => {
    const args = ["--engine", `duckdb:${path("cars.db")}`, "--table", "s.the cars", "--fetch-rows", "0", "--explain"];
    const { status, stdout, stderr } = fitting(...args);
    expect(status).toBe(0);
    // lm(dist ~ speed, cars)
    expect(JSON.parse(stdout).estimates[1].estimate).toBeCloseTo(3.93240875912409, 10);
    const queries = stderr.trim().split(/;\n\n/);
    expect(queries.length).toBeGreaterThan(4);
    for (const query of queries) expect(query).toMatch(/^-- .*\nSELECT [^;]*;?$/);
  });

  test("refuses a credal fit of many distinct rows", () => {
    const args = ["--vary", "a", "--table", "test/data/cars.csv", "--fetch-rows", "5"];
    const { status, stderr } = runCli(["credal", "-e", "dist ~ normal(a, s)", ...args]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("needs each distinct row in memory")]);
  });
});
