import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { dataPath, expectFields, root, runCli } from "../support.ts";

const json = (args, input) => {
  const { status, stdout } = runCli([...args, "--json"], input);
  return { status, ...JSON.parse(stdout) };
};

test("the README's first example prints the table that the README shows", () => {
  const { status, stdout } = runCli(["fit", "examples/ld50.model", "examples/data/budworm.csv"]);
  expect(status).toBe(0);
  expect(readFileSync(`${root}README.md`, "utf8")).toContain(stdout.split("\n\n")[0]);
});

test("data comes from standard input, as people save it", () => {
  const result = json(["fit", "-e", "y ~ normal(m, 1)", "-"], "\ufeffid;y\r\na;1,5\r\nb;2,5\r\nc;NA\r\n");
  expectFields(result, { status: 0, nobs: 2, estimates: [{ name: "m", estimate: 2, se: Math.SQRT1_2 }] });
});

test("what the data cannot determine exits with 1", () => {
  expect(json(["fit", "-e", "dist ~ poisson(a * b)", dataPath("cars")])).toMatchObject({
    status: 1,
    diagnostics: expect.arrayContaining([expect.objectContaining({ code: "not-identified" })]),
  });
});

test.each([
  [["fit", "-e", "y ~ normal(a +, s)"], { code: "syntax", line: 1, column: 15 }],
  [["fit", "-e", "dist ~ bernoulli(p)", dataPath("cars")], { code: "data", line: 2, column: "dist" }],
  [["fit", "absent.model"], { code: "usage" }],
  [["fit", "-e", "1 ~ poisson(m)", "--level", "95"], { code: "usage" }],
  [["fit", "-e", "1 ~ poisson(m)", "--metod", "delta"], { code: "usage" }],
  [["fitt"], { code: "usage" }],
])("%j is refused as JSON, with exit code 2", (args, error) => {
  expect(json(args)).toMatchObject({ status: 2, error });
});

test("a label cannot drive the terminal", () => {
  const { stdout } = runCli(["fit", "-e", "y ~ poisson(m[g])", "-"], "y,g\n3,\u001b[2Ja\n4,b\n");
  expect(stdout).toContain("m[\\u{1b}[2Ja]");
  expect(stdout).not.toContain("\u001b");
});

test("a target of delta may start with a minus", () => {
  const result = json(["delta", "-", "-a / 2", "-h"], '{"estimates": {"a": 4, "h": 1}, "vcov": [[1, 0], [0, 1]]}');
  expectFields(result.estimates, [
    { name: "-a / 2", estimate: -2, se: 0.5 },
    { name: "-h", estimate: -1 },
  ]);
});

test("check reports every syntax error, and each name's role", () => {
  expect(json(["check", "-e", "a = 1 +* 2\nb = )"]).errors).toHaveLength(2);
  expect(json(["check", "-e", "dist ~ poisson(m)", dataPath("cars")])).toMatchObject({
    status: 0,
    nobs: 50,
    roles: { columns: ["dist"], parameters: ["m"] },
  });
});

test("format and parse read the same text", () => {
  expect(runCli(["format", "-"], "y~normal( m,s ) # kept").stdout).toBe("y ~ normal(m, s)  # kept\n");
  expect(json(["parse", "-e", "y ~ normal(m, s)"]).statements[0].type).toBe("distributed");
});

test("a syntax error that a column's name causes is told about backticks", () => {
  const { status, stderr } = runCli(["fit", "-e", "% dead ~ normal(m, s)", "-"], "% dead\n10\n30\n");
  expect([status, stderr]).toEqual([2, expect.stringContaining("`% dead` is a column whose name needs backticks")]);
});
