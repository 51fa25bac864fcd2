import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, openSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../support.ts";

const fit = (path, stdio = "pipe") =>
  spawnSync(process.execPath, [`${root}dist/cli.js`, "fit", "-e", "dist ~ normal(m, s)", path], {
    encoding: "utf8",
    stdio: ["ignore", stdio, "pipe"],
  });

test.runIf(existsSync("/dev/full"))("a full disk gets one line", () => {
  expect(fit(`${root}test/data/cars.csv`, openSync("/dev/full", "w"))).toMatchObject({
    status: 2,
    stderr: "error: cannot write to standard output: the disk is full\n",
  });
});

test("text past the limit is refused by its size", () => {
  const folder = mkdtempSync(join(tmpdir(), "thetahat-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "long.csv");
  writeFileSync(path, "dist\n1\n2\n");
  truncateSync(path, 1.5e9);
  expect(fit(path)).toMatchObject({ status: 2, stderr: expect.stringContaining("over 512 MB") });
});
