// Runs the code and the models in the README and the manual, and the examples' models. A block marked `sketch` is skipped.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { fit, isFailure } from "thetahat";
import * as autodiff from "thetahat/autodiff";
import { readTable } from "thetahat/data";
import { parse } from "thetahat/parser";
import { afterAll, describe, expect, test } from "vitest";
import { root } from "./support.ts";

// Inside the package, so that `thetahat` is the built package itself.
mkdirSync(`${root}.scratch`, { recursive: true });
const scratch = mkdtempSync(`${root}.scratch/manual-`);
cpSync(`${root}examples`, `${scratch}/examples`, { recursive: true });
afterAll(() => rmSync(scratch, { recursive: true }));

const read = (path) => readFileSync(join(root, path), "utf8");
const run = (command, args) => promisify(execFile)(command, args, { cwd: scratch, maxBuffer: 2 ** 26 });
const pages = [
  "README.md",
  "CHANGELOG.md",
  "examples/README.md",
  ...readdirSync(`${root}docs`)
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

async function expectFits(text, dataFile) {
  const files = (path) => ({ file: path, source: read(`examples/${path.replace(/^examples\//, "")}`) });
  const result = fit(text, await readTable(readFileSync(join(root, dataFile))), { files });
  expect(result.diagnostics.filter(isFailure)).toEqual([]);
}

describe.each(pages)("%s", (page) => {
  const blocks = [...read(page).matchAll(/^```(\w*) ?(\S*)\n(.*?)^```$/gms)].map(([, language, note, code]) => ({
    language,
    note,
    code,
  }));
  const inLanguage = (wanted) => blocks.filter(({ language, note }) => language === wanted && note !== "sketch");

  test("its links lead somewhere", () => {
    const targets = [
      ...read(page)
        .replace(/^```.*?^```$|`[^`\n]*`/gms, "")
        .matchAll(/\]\((?!https?:|#)([^)#]+)[^)]*\)/g),
    ].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(root, dirname(page), target)))).toEqual([]);
  });

  const models = inLanguage("model");
  if (models.length) {
    test("its models parse, and fit the data that they name", async () => {
      for (const { note, code } of models) {
        expect(parse(code).statements).not.toHaveLength(0);
        if (note) await expectFits(code, note);
      }
    });
  }

  const programs = inLanguage("ts");
  if (programs.length) {
    test("its code runs", async () => {
      const file = `${scratch}/${page.replace(/\W/g, "-")}.mjs`;
      writeFileSync(file, transformSync(programs.map(({ code }) => code).join("\n"), { loader: "ts" }).code);
      await expect(run(process.execPath, [file])).resolves.toBeDefined();
    });
  }

  const commands = inLanguage("sh").flatMap(({ code }) =>
    code
      .replaceAll("\\\n", " ")
      .split("\n")
      .filter((line) => /^thetahat (?!playground)/.test(line)),
  );
  if (commands.length && process.platform !== "win32") {
    test("its commands succeed", async () => {
      const script = `set -e\nthetahat() { "${process.execPath}" "${root}dist/cli.js" "$@"; }\n${commands.join("\n")}`;
      await expect(run("sh", ["-c", script])).resolves.toBeDefined();
    });
  }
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
