// Packs the build, installs it with no network, and bundles a server with it. scripts/check-install.js goes further.
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { deadLinks, pagesIn } from "../markdown.ts";
import { expectClose, longFit, root, rowOf } from "../support.ts";

const scratch = mkdtempSync(`${tmpdir()}/thetahat-server-`);
const bundles = { cjs: `${scratch}/out/app.cjs`, esm: `${scratch}/out/app.mjs` };
const installed = `${scratch}/installed`;
afterAll(() => rmSync(scratch, { recursive: true }));

beforeAll(async () => {
  const [source, project] = [`${scratch}/source`, `${scratch}/project`];
  const npm = (cwd, args) => execSync(`npm ${args} --offline --loglevel=error`, { cwd, encoding: "utf8" }).trim();
  // With its scripts, packing would build again.
  const { scripts, ...manifest } = JSON.parse(readFileSync(`${root}package.json`, "utf8"));
  for (const path of [...manifest.files, "README.md"]) cpSync(root + path, `${source}/${path}`, { recursive: true });
  writeFileSync(`${source}/package.json`, JSON.stringify(manifest));
  const tarball = npm(source, "pack");

  const links = Object.keys(manifest.dependencies).map((name) => [
    name,
    `file:${realpathSync(`${root}node_modules/${name}`)}`,
  ]);
  const dependencies = { ...Object.fromEntries(links), thetahat: `file:${source}/${tarball}` };
  mkdirSync(project);
  writeFileSync(`${project}/package.json`, JSON.stringify({ private: true, dependencies }));
  npm(project, "install --ignore-scripts --no-audit --no-fund --install-links=false");

  cpSync(`${root}test/install/app.js`, `${project}/app.js`);
  for (const [format, outfile] of Object.entries(bundles)) {
    const { warnings } = await build({
      entryPoints: [`${project}/app.js`],
      outfile,
      format,
      bundle: true,
      platform: "node",
      minify: true,
    });
    expect(warnings).toEqual([]);
  }
  renameSync(`${project}/node_modules/thetahat`, installed);
  rmSync(project, { recursive: true });
  writeFileSync(`${scratch}/out/worker.js`, 'process.getBuiltinModule("node:fs").writeFileSync("started", "");');
});

test("the installed package has the whole manual, with no dead link", () => {
  expect(pagesIn(installed)).toEqual(pagesIn(root));
  for (const page of pagesIn(installed)) expect(deadLinks(`${installed}/${page}`), page).toEqual([]);
});

// Enough rows for threads to share them. The errors are ±1 at each x, so the line is exactly 2 + 3x.
const rows = Array.from({ length: 40_000 }, (_, i) => `${(i >> 1) % 10},${2 + 3 * ((i >> 1) % 10) + (i % 2 ? 1 : -1)}`);
const line = { model: "y ~ normal(a + b * x, s)", csv: `x,y\n${rows.join("\n")}` };

test.each(Object.keys(bundles))(
  "a server in a %s bundle fits, predicts, and answers while a fit runs",
  async (format) => {
    const server = spawn(process.execPath, [bundles[format]], { cwd: scratch, stdio: ["ignore", "pipe", "inherit"] });
    onTestFinished(() => server.kill());
    const port = Number(await once(server.stdout, "data"));
    const post = async (path, body = {}) =>
      (await fetch(`http://127.0.0.1:${port}${path}`, { method: "POST", body: JSON.stringify(body) })).json();

    const result = await post("/fit", line);
    expectClose(
      ["a", "b", "s"].map((name) => rowOf(result, name).estimate),
      [2, 3, 1],
      1e-9,
    );
    const long = post("/long-fit", longFit);
    expect(await post("/fit-async", line)).toEqual(result);
    await post("/cancel");
    expect(await long).toEqual({ error: "AbortError" });

    const saved = await post("/save", line);
    expectClose((await post("/predict", { saved, rows: [{ x: 20 }] })).estimate, [62], 1e-9);
    expect(existsSync(`${scratch}/started`), "the application's own worker.js").toBe(false);
  },
);
