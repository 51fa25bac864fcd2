import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { expectClose, root, runCli } from "../support.ts";

const folder = mkdtempSync(join(tmpdir(), "long-file-"));
afterAll(() => rmSync(folder, { recursive: true }));

// Most line ends lie inside quoted cells, whose lines look like rows or like faults, so most stretches begin inside one.
const rows = Array.from({ length: 60_000 }, (_, row) => ({
  y: ((row * 7919) % 1000) / 8,
  g: `é${(row >> 10) % 7}`,
  note: row < 30_000 ? '1,a,b\n2,"c\n3' : `plain note number ${row} of many`,
}));
const lines = rows.map(({ y, g, note }, row) => `${y},${g},"${note.replaceAll('"', '""')}"${row % 9000 ? "" : "\r\n"}`);

function saved(name, body) {
  writeFileSync(join(folder, name), `y,g,note\r\n${body.join("\r\n")}`);
  return join(folder, name);
}

test("any number of threads reads the same cells and lines", () => {
  const script = `
    import { readFileSync } from "node:fs";
    import { readTable } from "${pathToFileURL(`${root}dist/data.js`)}";
    const tables = new Set();
    // The later readings find the threads started.
    for (const threads of [1, 3, 3, 3, 3, 3]) {
      const table = await readTable(readFileSync(process.argv[1]), { threads });
      const cells = table.names.map(table.column).map((c) => (c.codes ? Array.from(c.codes, (k) => c.levels[k]) : [...c]));
      tables.add(JSON.stringify([...cells, table.lineOf(table.rows - 1)]));
    }
    console.log("[" + [...tables] + "]");`;
  const args = ["--input-type=module", "-e", script, saved("whole.csv", lines)];
  const tables = JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8", maxBuffer: 1e8 }));
  const lastLine = 1 + 60_000 + 2 * 30_000 + 7;
  expect(tables).toEqual([[...["y", "g", "note"].map((name) => rows.map((row) => row[name])), lastLine]]);
});

test("the command fits every row of a long file, and names its first fault", () => {
  const fit = (path, ...flags) => runCli(["fit", "-e", "y ~ normal(mu, sigma)", path, "--threads", "2", ...flags]);
  expectClose(JSON.parse(fit(saved("sound.csv", lines), "--json").stdout).estimates[0].estimate, 999 / 16, 1e-10);
  const { status, stderr } = fit(saved("ragged.csv", lines.with(40_000, "1,2").with(59_000, "3")));
  expect([status, stderr]).toEqual([2, expect.stringContaining(`line ${2 + 40_000 + 2 * 30_000 + 5} `)]);
});

test("a quoted cell may take in whole stretches", () => {
  const path = saved("cell.csv", ["1,a,b", `2,a,"${"9,x,y\n".repeat(300_000)}"`, "6,a,b"]);
  const { stdout } = runCli(["fit", "-e", "y ~ normal(mu, sigma)", path, "--json"]);
  expectClose(JSON.parse(stdout).estimates[0].estimate, 3);
});
