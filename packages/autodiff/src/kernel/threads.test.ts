import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { inlineWorkers } from "../../../../scripts/inline-workers.js";

test("one, two and three threads give the same bits, and the process then ends by itself", async () => {
  const outdir = mkdtempSync(join(tmpdir(), "threads-"));
  onTestFinished(() => rmSync(outdir, { recursive: true }));
  await build({
    absWorkingDir: import.meta.dirname,
    entryPoints: { main: "../testing/threaded.ts" },
    outdir,
    bundle: true,
    format: "esm",
    plugins: [inlineWorkers],
  });
  writeFileSync(join(outdir, "package.json"), '{ "type": "module" }');
  const output = execFileSync(process.execPath, [join(outdir, "main.js")], { encoding: "utf8", timeout: 100_000 });
  expect(JSON.parse(output)).toEqual({ distinct: 1, helped: [true, true] });
});
