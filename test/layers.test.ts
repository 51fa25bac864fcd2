import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { root } from "./support.ts";

// A folder imports only from itself and from the layers before it. The entry files come last.
const layers = [
  ["base"],
  ["numerics"],
  ["optimise"],
  ["distributions"],
  ["table"],
  ["model"],
  ["likelihood"],
  ["mixed"],
  ["correlated"],
  ["intervals"],
  ["fit"],
  ["predict", "compare", "posterior", "standalone", "simulation", "credal", "worker"],
  ["saved"],
  ["present"],
  ["."],
];

const source = `${root}packages/inference/src`;
const files = readdirSync(source, { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts") && !path.endsWith(".test.ts"));
const textOf = (path) => readFileSync(`${source}/${path}`, "utf8");
const folderOf = (path) => (path.includes("/") ? path.split("/")[0] : ".");
const layerOf = (path) => layers.findIndex((folders) => folders.includes(folderOf(path)));

/** Imports, re-exports, and `import(...)` in code or in a type. */
function importsAgainstLayers(path, text) {
  return [...text.matchAll(/\b(?:from|import)\s*\(?\s*["'](\.[^"']*|@thetahat\/inference|thetahat)["']/g)]
    .map(([, name]) => (name.startsWith(".") ? posix.join(posix.dirname(path), name) : "index.ts"))
    .filter(
      (target) => folderOf(target) !== folderOf(path) && !(layerOf(target) >= 0 && layerOf(target) < layerOf(path)),
    )
    .map((target) => `${path} imports ${target}`);
}

test("every folder of inference has a layer", () => {
  expect(new Set(files.map(folderOf))).toEqual(new Set(layers.flat()));
});

test("no import goes against the layers", () => {
  expect(files.flatMap((path) => importsAgainstLayers(path, textOf(path)))).toEqual([]);
});

test.each([
  ["model/a.ts", 'import type { Solution } from "../likelihood/solution.ts";'],
  ["model/effects/a.ts", 'export * from "../../mixed/mode.ts";'],
  ["credal/a.ts", 'type P = import("../predict/prediction.ts").Prediction;'],
  ["base/a.ts", 'import "../index.ts";'],
])("the check catches %s with %s", (path, text) => {
  expect(importsAgainstLayers(path, text)).toHaveLength(1);
});

// It extends `Dataset`, and in a cycle it would load before that.
test("the rest of `model` does not import the rows to predict at", () => {
  const others = files.filter((path) => /^model\/(?!prediction\/)/.test(path));
  expect(others.filter((path) => /^import (?!type )[^;]*\/prediction\/rows\.ts/m.test(textOf(path)))).toEqual([]);
});

test("only a likelihood rewrites an expression in terms of θ", () => {
  const rewriting = files.filter((path) => /\brewrite\b\s*[(,}]/.test(textOf(path))).map(folderOf);
  expect(new Set(rewriting)).toEqual(new Set(["likelihood", "mixed"]));
});

test("the architecture page lists the folders in the order of the layers", () => {
  const page = readFileSync(`${root}docs/architecture.md`, "utf8");
  const table = page.slice(page.indexOf("| Folder"));
  const listed = [...table.slice(0, table.indexOf("\n\n")).matchAll(/^\| `(\w+)`/gm)].map(([, folder]) => folder);
  expect(listed).toEqual(layers.flat().slice(0, -1));
});
