import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { dataPath, root, runCli } from "../support.ts";

const folder = mkdtempSync(join(tmpdir(), "thetahat-plot-"));
afterAll(() => rmSync(folder, { recursive: true }));
const at = (name) => join(folder, name);
const read = (name) => readFileSync(at(name), "utf8");
const fitCars = (...flags) => runCli(["fit", "-e", "dist ~ normal(a + b * speed, s)", dataPath("cars"), ...flags]);

test("--plot and --report write their files, and --json stays one document", () => {
  const plots = [at("a.svg"), `contours:a,-a / b=${at("b.svg")}`].flatMap((plot) => ["--plot", plot]);
  const { status, stdout } = fitCars(...plots, "--report", at("c.html"), "--json");
  expect([status, JSON.parse(stdout).nobs]).toEqual([0, 50]);
  expect(read("a.svg")).toContain("<title>Intervals</title>");
  expect(read("b.svg")).toContain(">-a / b</text>");
  expect(read("c.html")).toContain("Data: cars.csv");
});

test("--format prints only the table, with the diagnostics on standard error and the usual exit code", () => {
  const { status, stdout, stderr } = runCli([
    "fit",
    "-e",
    "dist ~ normal(a + b, 1)",
    dataPath("cars"),
    "--format",
    "csv",
  ]);
  expect([status, stdout]).toEqual([
    1,
    "name,estimate,se,lower,upper,method,level\na,,,,,none,0.95\nb,,,,,none,0.95\n",
  ]);
  expect(stderr).toContain("[not-identified]");
});

test("credal and delta take the same flags", () => {
  const flags = ["--vary", "m", "--width", "8", "--format", "markdown", "--plot", at("path.svg")];
  const { stdout } = runCli(["credal", "-e", "y ~ normal(m, 1)", "-", ...flags], "y\n1\n2\n3\n14\n");
  expect(stdout).toMatch(/not confidence intervals\.\n\n.*\n.*\n\| m +\| +3\.0+ \| 11\.0+ \|/);
  expect(read("path.svg")).toContain("<title>Credal path</title>");
  const estimates = '{"estimates": {"a": 2}, "vcov": [[0.25]]}';
  expect(runCli(["delta", "-", "-a", "--format", "csv", "--report", at("d.html")], estimates).stdout).toContain(
    "\n'-a,-2,0.5,",
  );
  expect(read("d.html")).toContain("Figure 1. Intervals.");
});

test("a plot that cannot be made costs neither the table nor the other files", () => {
  const { status, stdout, stderr } = fitCars("--plot", `profile:bb=${at("no.svg")}`, "--plot", `qq=${at("yes.svg")}`);
  expect([status, existsSync(at("no.svg")), existsSync(at("yes.svg"))]).toEqual([2, false, true]);
  expect(stdout).toContain("3.932");
  expect(stderr).toMatch(/no\.svg" is not written: .*`bb`/);
});

test("a wrong flag is refused before the fit, and cannot write over the data", () => {
  writeFileSync(at("data.csv"), "kept");
  for (const [words, ...flags] of [
    ["KIND=FILE.svg", "--plot", at("data.csv")],
    ["must end in .html", "--report", at("data.csv")],
    ["did you mean `profile`?", "--plot", `profle=${at("p.svg")}`],
    ["no such folder", "--plot", at("absent/p.svg")],
  ]) {
    expect(fitCars(...flags)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(words) });
  }
  expect(read("data.csv")).toBe("kept");
});

test("neither the command nor thetahat/plot loads the drawing libraries until a plot is asked for", () => {
  const dist = dirname(process.env.THETAHAT_CLI ?? `${root}dist/cli.js`);
  const files = new Set(["cli.js", "plot.js"]);
  for (const file of files) {
    const code = readFileSync(join(dist, file), "utf8");
    // Words that only Observable Plot, linkedom and Temml hold.
    expect(/--plot-background|HTMLUListElement|tml-display/.test(code), file).toBe(false);
    for (const [, imported] of code.matchAll(/(?:from|import)\s*"\.\/([^"]+)"/g)) files.add(imported);
  }
  expect(files.size).toBeGreaterThan(2);
});

test("--x-scale sets the axis of a curve, and the report takes the plots that were asked for", () => {
  const flags = ["--plot", `curve=${at("log.svg")}`, "--x-scale", "log", "--report", at("log.html")];
  expect(fitCars(...flags).status).toBe(0);
  // The speeds run from 4 to 25, and only a log axis has 10 half-way between 5 and 20.
  for (const text of [read("log.svg"), read("log.html")]) {
    const ticks = /x-axis tick label.*?<\/g>/.exec(text)[0];
    const place = (value) => +new RegExp(`translate\\(([\\d.]+),[^>]*>${value}<`).exec(ticks)[1];
    expect(place(10)).toBeCloseTo((place(5) + place(20)) / 2, 1);
  }
});

test("the README's picture is what its command draws", () => {
  const command = /^thetahat (.*)docs\/images\/ld50\.svg$/m.exec(readFileSync(`${root}docs/plots.md`, "utf8"))[1];
  expect(runCli(`${command}${at("ld50.svg")}`.split(" ")).status).toBe(0);
  // The last digit of a place may differ between machines.
  const [fresh, kept] = [read("ld50.svg"), readFileSync(`${root}docs/images/ld50.svg`, "utf8")].map((svg) =>
    svg.split(/(?<=[ML,(]|c[xy]=")(-?[\d.]+)/),
  );
  expect(fresh.map((part, i) => (i % 2 && Math.abs(part - kept[i]) < 0.2 ? kept[i] : part))).toEqual(kept);
});
