// Runs the commands, programs and models of the manual, and the examples' models. docs/architecture.md lists the kinds of block.
import { execFile, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { DuckDBInstance } from "@duckdb/node-api";
import { transformSync } from "esbuild";
import { check, fit, isFailure } from "thetahat";
import * as autodiff from "thetahat/autodiff";
import { readTable } from "thetahat/data";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { blocksOf, deadLinks, pagesIn } from "./markdown.ts";
import { root } from "./support.ts";

// Inside the package, so that `thetahat` is the built package itself.
mkdirSync(`${root}.scratch`, { recursive: true });
const scratch = mkdtempSync(`${root}.scratch/manual-`);
cpSync(`${root}examples`, `${scratch}/examples`, { recursive: true });
afterAll(() => rmSync(scratch, { recursive: true }));

// What docs/databases.md takes its reader to have.
beforeAll(async () => {
  writeFileSync(`${scratch}/churn.model`, "churned ~ bernoulli(p)");
  mkdirSync(`${scratch}/events`);
  const database = await DuckDBInstance.create(`${scratch}/shop.db`);
  const connection = await database.connect();
  await connection.run("create table events as select 2024 as year, (i % 5 = 0)::int as churned from range(99) t (i)");
  await connection.run(`copy events to '${scratch.replaceAll("'", "''")}/events/all.parquet'`);
  connection.closeSync();
  database.closeSync();
});

const commandsNotRun = [
  /^(npm (test|install|run benchmark)|micromamba)\b/, // These tests themselves, the network, and minutes of timing.
  /^npm run trino|trino:\/\//, // They need a cluster, as test/sql/trino has.
  /thetahat (-- )?playground/, // It needs the built site, which test/browser serves by this command.
];

const read = (path) => readFileSync(join(root, path), "utf8");
/** The last digits of a number that is printed in full may differ between machines. */
const rounded = (text) => text.replace(/\d+\.\d{9,}/g, (number) => Number(number).toPrecision(5));

async function expectFits(text, dataFile) {
  const files = (path) => ({ file: path, source: read(`examples/${path.replace(/^examples\//, "")}`) });
  const result = fit(text, await readTable(readFileSync(join(root, dataFile))), { files });
  expect(result.diagnostics.filter(isFailure)).toEqual([]);
}

const commandsOf = ({ code }) =>
  code
    .replaceAll("\\\n", " ")
    .split("\n")
    .filter((line) => line && !commandsNotRun.some((pattern) => pattern.test(line)));

function outputOf(command) {
  const script = `thetahat() { "${process.execPath}" "${root}dist/cli.js" "$@"; }\n${command}`;
  const { status, stdout, stderr } = spawnSync("sh", ["-c", script], { cwd: scratch, encoding: "utf8" });
  expect(status, `${command}\n${stderr}`).toBe(Number(/# exit code (\d)$/.exec(command)?.[1] ?? 0));
  return stdout;
}

describe.each(pagesIn(root))("%s", (page) => {
  const blocks = blocksOf(read(page));
  const inLanguage = (wanted) => blocks.filter(({ language }) => language === wanted);

  test("its links lead somewhere", () => {
    expect(deadLinks(join(root, page))).toEqual([]);
  });

  const models = inLanguage("model");
  if (models.length) {
    test("its models pass `check`, and fit the data that they name", async () => {
      for (const { note, code } of models) {
        expect(check(code).errors, code).toEqual([]);
        if (note.endsWith(".csv")) await expectFits(code, note);
      }
    });
  }

  const programs = inLanguage("ts");
  if (programs.length) {
    test("its code runs", async () => {
      const file = `${scratch}/${page.replace(/\W/g, "-")}.mjs`;
      writeFileSync(file, transformSync(programs.map(({ code }) => code).join("\n"), { loader: "ts" }).code);
      await expect(promisify(execFile)(process.execPath, [file], { cwd: scratch })).resolves.toBeDefined();
    });
  }

  if (inLanguage("sh").flatMap(commandsOf).length && process.platform !== "win32") {
    test("its commands run, and print what it shows", () => {
      let printed = "";
      for (const block of blocks) {
        const { language, note, code } = block;
        if (language === "sh") for (const command of commandsOf(block)) printed = outputOf(command);
        else if (note === "output") expect(`\n${rounded(printed)}`).toContain(`\n${rounded(code)}`);
        else if (note.endsWith(".model")) writeFileSync(join(scratch, note), code);
        else if (language === "csv") expect(read(note)).toContain(code);
      }
    });
  }
});

test("the README shows the model that its first command fits", () => {
  const { code } = blocksOf(read("README.md")).find(({ language }) => language === "model");
  expect(read("examples/ld50.model").replace(/^#.*\n/gm, "")).toBe(code);
});

test("docs/diagnostics.md has every code of the source and no other, under its exit code", () => {
  const quoted = (text) => [...text.matchAll(/"([a-z-]+)"/g)].map(([, code]) => code).sort();
  const diagnostics = quoted(read("packages/inference/src/base/diagnostic.ts"));
  const errors = quoted(/type ErrorCode =[^;]*/.exec(read("packages/parser/src/input-error.ts"))[0]);
  const sections = read("docs/diagnostics.md").split(/^## /m);
  function listedUnder(exitCode) {
    const section = sections.find((text) => text.includes(`(exit code ${exitCode})\n`));
    return [...new Set(section.match(/(?<=^\| `)[a-z-]+/gm))].sort();
  }
  expect(listedUnder(0)).toEqual(diagnostics.filter((code) => !isFailure({ code })));
  expect(listedUnder(1)).toEqual(diagnostics.filter((code) => isFailure({ code })));
  expect(listedUnder(2)).toEqual(errors);
});

test("the changelog's latest release is the version of every package", () => {
  const [, latest] = /^## (\d\S*)$/m.exec(read("CHANGELOG.md"));
  const packages = readdirSync(`${root}packages`).filter((name) => !name.includes("."));
  for (const folder of [".", ...packages.map((name) => `packages/${name}`)])
    expect(JSON.parse(read(`${folder}/package.json`)).version, folder).toBe(latest);
});

test("thetahat/autodiff exports only what its page names", () => {
  const page = read("docs/autodiff.md");
  expect(Object.keys(autodiff).filter((name) => !new RegExp(`\`${name}[\`(]`).test(page))).toEqual([]);
});

test.each(
  readdirSync(`${root}examples`).filter(
    (name) => name.endsWith(".model") && read(`examples/${name}`).includes("# data: "),
  ),
)("examples/%s fits its data", async (name) => {
  const text = read(`examples/${name}`);
  await expectFits(text, `examples/${/^# data: (.*)$/m.exec(text)[1]}`);
  expect(read("examples/README.md")).toContain(name);
});
