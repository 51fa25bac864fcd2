// A CSV file that DuckDB reads gives what `readTable` makes of it.
import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { readTable } from "thetahat/data";
import { expect, test } from "vitest";
import { expectSameFit, fit, fitSql, normal, rowsOf, scratchFolder } from "./support.ts";

const { path } = scratchFolder();
const [model, options] = ["y ~ normal(a[g] + b * x, s)", { method: "delta" }];
const ways = { fetched: {}, "in place": { fetchRows: 0, sampleRows: 300 } };
const rows = rowsOf(2500, (u, row) => {
  const x = 1000 + Math.floor(9000 * u());
  return [`${x}`, (x / 1000 + normal(u)).toFixed(4), "ab"[row % 2]];
});

const csv = (body, delimiter = ",", header = ["x", "y", "g"]) =>
  `${[header, ...body].map((cells) => cells.join(delimiter)).join("\n")}\n`;
const thousands = (x, sign) => x.replace(/\d{3}$/, `${sign}$&`);
const withCell = (x) => csv(rows.with(2400, [x, "1", "a"]));
let files = 0;

function saved(text, name = `it's ${++files}.csv`) {
  writeFileSync(path(name), text);
  return path(name);
}

const inBothWays = (cases) => Object.keys(ways).flatMap((way) => cases.map(([name, ...rest]) => [name, way, ...rest]));

test.each(
  inBothWays([
    ["a byte-order mark, a title and CRLF", `\ufeffSales of 2024\n\n${csv(rows)}`.replaceAll("\n", "\r\n")],
    [
      "decimal commas, and points between thousands",
      csv(
        rows.map(([x, y, g]) => [thousands(x, "."), y.replace(".", ","), g]),
        ";",
      ),
    ],
    ["commas between thousands", csv(rows.map(([x, y, g]) => [`"${thousands(x, ",")}"`, y, g]))],
    ["one cell that is spelt otherwise", withCell("−2 000")],
    ["marks for a missing value", csv(rows.with(2400, ["n/a", "1", "a"]).with(2450, ["-999.0", "1", "NA"]))],
    ["labels in single quotes", csv(rows.map(([x, y, g]) => [x, y, g === "a" ? "'b'" : " b"]))],
    [
      "names that differ in case",
      csv(
        rows.map((row) => [row[1], ...row]),
        ",",
        ["X", "x", "y", "g"],
      ),
    ],
    [
      "R's row names",
      csv(
        rows.map((row, at) => [`"${at}"`, ...row]),
        "\t",
      ),
    ],
  ]),
)("a file with %s is read alike, %s", async (_, way, text) => {
  const missing = ["-999"];
  const expected = fit(model, await readTable(text, { missing }), options);
  expectSameFit(await fitSql(model, { table: saved(text), missing, ...ways[way] }, options), expected, 1e-7);
});

const sums = [0, 1].map((at) => rows.reduce((sum, row) => sum + Number(row[at]), 0).toFixed(4));

test.each(
  inBothWays([
    ["a cell that only DuckDB takes for a number", withCell("1_000"), '"1_000" is not a number'],
    ["a cell with a doubtful comma", csv(rows.with(2400, ["1000", '"1,5"', "a"])), "is not a number with a decimal"],
    [
      "two columns of one name",
      csv(
        rows.map((row) => [...row, 1]),
        ",",
        ["x", "y", "g", "x"],
      ),
      "both named `x`",
    ],
    ["a short row", csv(rows.with(2400, ["1", "2"])), /Line: 2402.*Found: 2$/],
    ["a row of totals", csv([...rows, [...sums, "a"]]), "the sum of"],
  ]),
)("a file with %s is refused, %s", async (_, way, text, cause) => {
  await expect(fitSql(model, { table: saved(text), ...ways[way] }, options)).rejects.toThrow(cause);
});

test("the files of a pattern may each have a layout of their own", async () => {
  const reversed = rows.slice(1000).map((row) => row.toReversed());
  saved(gzipSync(csv(rows.slice(0, 1000))), "part-1.csv.gz");
  saved(gzipSync(`# Second part\n${csv(reversed, "|", ["g", "y", "x"])}`), "part-2.csv.gz");
  const expected = fit(model, await readTable(csv(rows)), options);
  expectSameFit(await fitSql(model, { table: path("part-*.csv.gz") }, options), expected);
  await expect(fitSql(model, { table: path("other-*.csv") })).rejects.toThrow("no file matches");
});
