// The fixtures are what the R code of docs/api.md writes. reference/exported.R makes them.
import { expect, test } from "vitest";
import reference from "../reference/exported.json";
import { expectFields, runCli } from "../support.ts";

function deltaOf(fit, targets) {
  const { status, stdout } = runCli(["delta", `test/cli/fixtures/${fit}.json`, ...targets, "--json"]);
  expect(status).toBe(0);
  return JSON.parse(stdout).estimates;
}

test.each(Object.entries(reference.summaries))("R's export of its %s fit gives R's own summary", (fit, rows) => {
  const targets = Object.keys(rows).map((name) => `\`${name}\``);
  expectFields(deltaOf(fit, targets), Object.values(rows), 1e-9);
});

test("a ratio of exported coefficients has the standard error of MASS::dose.p", () => {
  expectFields(deltaOf("glm", ["-`(Intercept)` / `log(dose)`"]), [reference.logLd50], 1e-9);
});
