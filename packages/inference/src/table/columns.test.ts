import { readTable } from "@thetahat/data";
import { describe, expect, test } from "vitest";
import { fit } from "../index.ts";
import { Columns } from "./columns.ts";
import { toTable } from "./table.ts";

const sources = {
  memory: async (x) => toTable({ x }),
  JSON: (x) => readTable(JSON.stringify({ x })),
  TSV: (x) => readTable(`id\tx\n${x.map((cell, row) => `${row}\t${cell}`).join("\n")}`),
};

describe.each(Object.entries(sources))("a column from %s", (_, source) => {
  const columnOf = async (cells) => new Columns(await source(cells));

  test("is its spelling as a group, and numbers in arithmetic", async () => {
    const columns = await columnOf(["1.1", "1.10", "N/A", "2"]);
    expect(columns.labels("x").levels).toEqual(["1.1", "1.10", "2"]);
    expect([...columns.numbers("x")]).toEqual([1.1, 1.1, Number.NaN, 2]);
  });

  test.each([
    ["12O", "correct the cell"],
    ["<5", "censored"],
    ["-", "write 0"],
  ])("with %s is refused in arithmetic", async (cell, hint) => {
    const columns = await columnOf(["1.5", "N/A", cell, "3"]);
    expect(() => columns.numbers("x")).toThrow(new RegExp(`"${cell}" is not a number.*${hint}`));
  });

  test.each(["5% 10%", "<0.05 0.2", "$4 $5", "5mg 10mg", "1 2 X", "2024-01-31 2024-02-01"])(
    "of %s is no factor unless it is called one",
    async (cells) => {
      const columns = await columnOf(cells.split(" "));
      expect(() => columns.checkFactor("x")).toThrow("factor(x)");
    },
  );

  test.each(["a b", "1st 2nd 3rd", "<18 18-40 41-65 >65", "F0 F1"])("of %s is a factor", async (cells) => {
    const columns = await columnOf(cells.split(" "));
    expect(() => columns.checkFactor("x")).not.toThrow();
  });
});

test("linear refuses too many columns", () => {
  const data = Object.fromEntries(Array.from({ length: 3001 }, (_, j) => [`x${j}`, [1, 2]]));
  expect(() => fit('y ~ normal(linear(b, "x*"), s)', { ...data, y: [1, 2] })).toThrow("matches 3,001 columns");
});
