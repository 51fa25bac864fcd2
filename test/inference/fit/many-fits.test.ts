import fc from "fast-check";
import { compile, covariance, fit, isFailure, predict } from "thetahat";
import { readTable } from "thetahat/data";
import { figure } from "thetahat/plot";
import { describe, expect, test, vi } from "vitest";
import { codesOf, dataPath, expectClose, expectFields, loadData, runCli } from "../../support.ts";

const [breaks, plants] = await Promise.all(["warpbreaks", "plantgrowth"].map(loadData));
const namesOf = ({ estimates }) => estimates.map(({ name }) => name);
const COUNTS = "k ~ poisson(m); report double = 2 * m";

describe("only", () => {
  const text = 'breaks ~ normal(c[wool, tension], s); report gap = c["A", "L"] - c["B", "L"]';

  test("gives the named rows of the whole table, in the order named", () => {
    const [all, some] = [undefined, ["gap", "c[B,M]", "gap"]].map((only) => fit(text, breaks, { only }));
    expect(some.estimates).toEqual([all.get("gap"), all.get("c[B,M]")]);
    expect(some.interval("s").lower).toBe(all.get("s").lower);
  });

  test("takes a parameter with levels, or a term of `linear`, for all its rows", () => {
    expect(fit(text, breaks, { only: ["c"] }).estimates).toHaveLength(6);
    const result = fit("breaks ~ normal(a + linear(b, wool, tension), s)", breaks, { only: ["b[tension]"] });
    expect(namesOf(result)).toEqual(["b[tension=L]", "b[tension=M]"]);
  });

  test("keeps the note that a row which is left out is on a bound", () => {
    const result = fit("param a, b >= 0; y ~ normal(a + b * x, 1)", { x: [0, 1, 2], y: [3, 2, 1] }, { only: ["a"] });
    expect(result.diagnostics).toMatchObject([{ code: "boundary", message: expect.stringContaining("`b` = 0") }]);
  });

  test("does not work out the other rows, or fail for them", () => {
    const result = fit(`${COUNTS}; report wrong in (0, 1) = m; report none = log(-m)`, { k: [3, 5] }, { only: ["m"] });
    expect(result.diagnostics).toEqual([]);
  });

  test("refuses a name with no row, and an empty list", () => {
    expect(() => fit(text, breaks, { only: ["gapp"] })).toThrow("did you mean `gap`?");
    expect(() => fit(text, breaks, { only: [] })).toThrow("`only` must be");
  });
});

describe("by", () => {
  test("gives each level the fit of its own rows, whatever their order", () => {
    const model = compile(
      "y ~ normal(a + b * (x - mean(x)) + c[h], s); param a, b, c[h] base 0, s; report next = a + b",
    );
    const row = fc.record({ g: fc.constantFrom("p", "q"), noise: fc.integer({ min: -99, max: 99 }) });
    const agrees = (drawn) => {
      const fixed = ["p", "q", "r"].flatMap((g) => [1, 9, -4, 3, 0, 7].map((noise) => ({ g, noise })));
      const rows = [...fixed, ...drawn].map(({ g, noise }, i) => ({
        g,
        x: i === 19 ? null : i,
        h: g === "r" ? 2 * (i % 2) : i % 2,
        y: i + noise,
      }));
      const result = model.fit(rows, { by: "g" });
      const parts = ["p", "q", "r"].map((g) => [g, model.fit(rows.filter((each) => each.g === g))]);
      for (const [g, { estimates }] of parts)
        for (const { name, estimate, lower, method } of estimates)
          expectFields(result.get(`${name}[${g}]`), { estimate, lower, method }, 1e-7);
      const sum = (field) => parts.reduce((total, [, part]) => total + part[field], 0);
      expectFields(result, { logLik: sum("logLik"), nobs: sum("nobs"), by: "g" }, 1e-10);
      expect(result.estimates).toHaveLength(15);
    };
    fc.assert(fc.property(fc.array(row, { maxLength: 20 }), agrees), { seed: 1, numRuns: 15 });
  });

  test("reads the model once, though the levels differ in their missing cells", () => {
    const files = vi.fn((file) => ({ file, source: "function rate(a) = exp(a)" }));
    const rows = Array.from({ length: 40 }, (_, i) => ({ g: i >> 2, k: i % 8 === 3 ? null : 1 + (i % 4) ** 2 }));
    expect(fit('use "rate.model"; k ~ poisson(rate(a))', rows, { by: "g", files }).nobs).toBe(35);
    expect(files).toHaveBeenCalledTimes(1);
  });

  test("names a level that fails, with the file's own line, and leaves the others alone", async () => {
    const table = await readTable("g,k\n1.10,4\n1.1,2\n\n1.10,6\n1.1,-1\n,3\n2,oops\n");
    const result = fit(COUNTS, table, { by: "g" });
    expect(namesOf(result)).toEqual(["m[1.1]", "m[1.10]", "m[2]", "double[1.1]", "double[1.10]", "double[2]"]);
    expectClose(
      result.estimates.map(({ estimate }) => estimate),
      [null, 5, null, null, 10, null],
    );
    expectFields(result, { logLik: null, nobs: 2, levels: [{ label: "1.1", nobs: 0 }, { nobs: 2 }, { logLik: null }] });
    expect(result.diagnostics.map((note) => [isFailure(note), note.message])).toEqual([
      [false, expect.stringContaining("count as two labels")],
      [false, "1 of 6 rows is left out because `g` is missing."],
      [true, expect.stringMatching(/^In level "1.1" of `g`: Line 6 of the data, column `k`: -1/)],
      [true, expect.stringMatching(/^In level "2" of `g`: Line 8 of the data, column `k`: "oops"/)],
    ]);
  });

  test("counts rows in memory from the start of the whole", () => {
    const { diagnostics } = fit(COUNTS, { g: ["a", "a", "b"], k: [1, 2, 0.5] }, { by: "g" });
    expect(diagnostics[0].message).toContain("Row 3 of the data");
  });

  test("keeps the spelling of a level's own labels", async () => {
    const table = await readTable("g,h,k\na,1.10,4\nb,1.1,2\na,1.1,6\n");
    expect(namesOf(fit("k ~ poisson(m[h])", table, { by: "g" }))).toEqual(["m[1.1][a]", "m[1.1][b]", "m[1.10][a]"]);
  });

  test("says once what many levels share", () => {
    const { diagnostics } = fit("weight ~ normal(m, s); report r = mean(m - weight)", plants, { by: "group" });
    expect(diagnostics).toMatchObject([
      { message: expect.stringMatching(/^In every level of `group`/), names: ["r[ctrl]", "r[trt1]", "r[trt2]"] },
    ]);
  });

  test("takes a name in `only` or `null` for every level, or for one", () => {
    const result = fit(
      COUNTS,
      { g: ["a", "b"], k: [4, 9] },
      { by: "g", only: ["m", "double[b]"], null: { "m[a]": 4 } },
    );
    expect(result.estimates.map(({ name, null: tested }) => [name, tested])).toEqual([
      ["m[a]", 4],
      ["m[b]", undefined],
      ["double[b]", undefined],
    ]);
  });

  test("has one time limit for all the levels", () => {
    const rows = Array.from({ length: 20_000 }, (_, i) => ({ g: i, k: 1 + (i % 7) }));
    const result = fit(COUNTS, rows, { by: "g", timeLimit: 0.05 });
    expect([result.logLik, codesOf(result).at(-1)]).toEqual([null, "not-converged"]);
  });

  test.each([
    [COUNTS, { by: "group" }, "`by` names `group`, which is not a column"],
    ["k ~ poison(m)", { by: "g" }, /^line 1, column 5: no distribution/],
    [COUNTS, { by: "g", only: ["n"] }, /^`only` names `n`/],
    ["k ~ bernoulli(p)", { by: "g" }, 'no level of `g` can be fitted, and in "a"'],
    [COUNTS, { by: "none" }, "no row has a value"],
  ])("refuses what no level can do: %s with %j", (text, options, message) => {
    expect(() => fit(text, { g: ["a", "b"], k: [4, 9], none: [null, null] }, options)).toThrow(message);
  });

  test("has a plot of its intervals, and refuses a question that needs one fit", () => {
    const result = fit("weight ~ normal(m, s)", plants, { by: "group" });
    expect(figure(result, "intervals", "m").panels[0].y.names).toEqual(["m[ctrl]", "m[trt1]", "m[trt2]"]);
    const questions = [predict, covariance, (each) => each.interval("m"), (each) => figure(each, "curve")];
    for (const ask of questions) expect(() => ask(result)).toThrow("separate fits by `group`");
  });
});

test("the command takes all three, with commas in the names, and exits with 1 if a level fails", () => {
  const run = (...args) => runCli(["fit", "-e", ...args, "--json"]);
  const joint = run(
    "breaks ~ normal(c[wool, tension], s)",
    dataPath("warpbreaks"),
    "--only",
    "c[A,L],c[B,L]",
    "--simultaneous",
  );
  expect(JSON.parse(joint.stdout).diagnostics).toMatchObject([{ code: "simultaneous", names: ["c[A,L]", "c[B,L]"] }]);
  const { status, stdout } = run("breaks ~ binomial(50, p)", dataPath("warpbreaks"), "--by", "wool");
  expect([status, JSON.parse(stdout).estimates.map(({ estimate }) => estimate !== null)]).toEqual([1, [false, true]]);
});

test("a level's own start or null wins over one for every level, in either order", () => {
  const data = { g: ["a", "a", "b", "b"], y: [3, 5, 8, 10] };
  const options = { by: "g", method: "delta", start: { "m[a]": -1, m: 1 }, null: { m: 0, "m[b]": 2 } };
  const { estimates } = fit("y ~ normal(m^2, 1)", data, options);
  expectFields(
    estimates,
    [
      { estimate: -2, null: 0 },
      { estimate: 3, null: 2 },
    ],
    1e-8,
  );
});
