import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import fc from "fast-check";
import nearley from "nearley";
import { expect, test } from "vitest";
import { models } from "../test/random-trees.ts";
import compiled from "./grammar.ts";
import { print } from "./index.ts";
import { lex } from "./lexer.ts";
import { splitLines } from "./lines.ts";
import { replay } from "./replay.ts";

const root = fileURLToPath(new URL("../../..", import.meta.url));

test("the generated grammar is up to date (run `pnpm grammar`)", () => {
  const generated = execFileSync(process.execPath, ["--import", "tsx", "grammar/generate.ts"], { cwd: root });
  expect(readFileSync(new URL("grammar.ts", import.meta.url), "utf8")).toBe(generated.toString());
});

test("a statement has one reading, even when its names are keywords", () => {
  const grammar = nearley.Grammar.fromCompiled(compiled);
  fc.assert(
    fc.property(models, (model) => {
      for (const line of splitLines(lex(print(model)))) {
        expect(new nearley.Parser(grammar, { lexer: replay(line) }).feed("").results).toHaveLength(1);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("the whole parser is under 44 kB minified, and runs without Node's globals", () => {
  const entryPoints = [`${root}packages/parser/src/index.ts`];
  const options = { entryPoints, bundle: true, minify: true, platform: "browser", write: false };
  expect(buildSync({ ...options, format: "esm" }).outputFiles[0].contents.length).toBeLessThan(44_000);
  const script = buildSync({ ...options, globalName: "parser" }).outputFiles[0].text;
  const sandbox = { contextCodeGeneration: { strings: false } };
  expect(runInNewContext(`${script}; parser.format("σ=2**x")`, {}, sandbox)).toBe("σ = 2^x\n");
});
