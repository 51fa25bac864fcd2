import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { InputError } from "@thetahat/parser";
import { expect, test } from "vitest";
import { type ReadOptions, readTable } from "./index.ts";

const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const among = (cell: string) => `x,y\n1,112\n2,135\n3,${cell}\n4,180\n5,97\n`;

const gallery: Record<string, [Uint8Array | string, (ReadOptions & { column?: string })?]> = {
  "an empty file": [" \n"],
  "a header alone": ["x,y\n"],
  "no header": ["1.5,2\n3,4\n"],
  "no header, with labels": ["a,1.5\nb,2.5\n"],
  "no header, one column": ["1\n2\n3\n"],
  "a short row": ["x,y,z\n1,2,3\n4,5\n6,7,8\n"],
  "mostly short rows": ["x,y\n1,20\n0\n0\n0\n0\n"],
  "a long row": ["x,y\n1,2\n3,4,5\n6,7\n"],
  "a long first row": ["g,y\na,b,c\nd,4\ne,7\n"],
  "decimal commas between commas": ["x,y\n1,2,5\n2,3,5\n3,1,5\n"],
  "one comma in one column": ["y\n1\n2\n3,4\n5\n"],
  "a blank cell in aligned columns": ["x  y  z\n1  2  3\n4     6\n7  8  9\n"],
  "a footnote": ["x,y\n1,2\n3,4\n\nSource: the registry\n"],
  "two files joined": ["x,y\n1,2\n\ufeffx,y\n3,4\n"],
  "a name used twice": ["x,y,x\n1,2,3\n"],
  "an open quote": ['g,y\na,1\n"b,2\nc,3\n'],
  "a quote inside quotes": ['g,y\na,1\n"5" pipe",2\n'],
  "a spreadsheet's error": [among("#DIV/0!")],
  "an overflow": [among("1e999")],
  "thousands or decimals": [among('"1,234"')],
  "thousands or decimals, between semicolons": ["x;y\n1;1.234\n2;987\n"],
  "two decimal marks": ["x;y\n1;1,5\n2;2.5\n"],
  "the other decimal mark": [among("1.5"), { decimal: "," }],
  "a delimiter of several characters": ["x\n1", { delimiter: "::" }],
  "Latin-1": [Buffer.from("g,y\né,1\n", "latin1"), { fileName: "trial.csv" }],
  "UTF-16": [Buffer.from("\ufeffx\n1\n", "utf16le")],
  "UTF-16 with no mark": [Buffer.from("x\n1\n", "utf16le")],
  "decimal commas in another column": ['x,y\n3.745,"8,54"\n461,"4,12"\n'],
  "a point among decimal commas": ["x;y\n1;1,5\n2;2.125\n"],
  "an R data file": [gzipSync("X\n\0\0\0\x03")],
  "an image": [Buffer.from("\x89PNG\r\n\x1a\n", "latin1")],
  "an old Stata file": [Buffer.from("r\x02\x01\0\x05\0", "latin1")],
  "a SAS file": [Buffer.from(`${"\0".repeat(12)}\xc2\xea\x81\x60`, "latin1")],
  "a web page": ["<!DOCTYPE html>\n<html>"],
  "a zip archive": [fixture("archive.zip")],
  "a cut workbook": [fixture("trial.xlsx").subarray(0, 900)],
  "several sheets": [fixture("two-sheets.xlsx")],
  "an unknown sheet": [fixture("two-sheets.xlsx"), { sheet: "Mian" }],
  "an error in a sheet": [fixture("kinds.xlsx"), { column: "ratio" }],
  "a formula never calculated": [fixture("kinds.xlsx"), { column: "sum" }],
  "a cut Parquet file": [fixture("kinds.parquet").subarray(0, 300)],
  "a list in Parquet": [fixture("kinds.parquet")],
  "broken JSON": ['[{"x": 1},\n {"x": 2 "y": 3}]'],
  "JSON with no table": ['{"x": 1}'],
  "JSON columns of two lengths": ['{"x": [1, 2], "y": [1]}'],
  "nested JSON": ['[{"x": 1}, {"x": {"low": 1}}]'],
};

test("every wrong file is refused with its place and cause", async () => {
  const entries: string[] = [];
  for (const [title, [input, { column, ...options } = {}]] of Object.entries(gallery)) {
    const error = await readTable(input, options)
      .then((table) => (column ? [column] : table.names).map(table.column))
      .catch((thrown) => thrown);
    expect.soft(error, title).toBeInstanceOf(InputError);
    // What a JSON parser says differs between engines.
    entries.push(`${title}\n  ${String(error.message).replace(/(?<=valid JSON) \(.*/, " (…)")}\n`);
  }
  await expect(entries.join("\n")).toMatchFileSnapshot("fixtures/wrong-files.txt");
});
