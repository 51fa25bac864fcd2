import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { expectFields, root, runCli } from "../support.ts";

const json = (args, input) => JSON.parse(runCli([...args, "--json"], input).stdout);
const { version } = JSON.parse(readFileSync(`${root}package.json`, "utf8"));
const csv = 'y,g,k,"mass, dry"\n1,M,1,5\n2,M,2,6\n3,"(0,5]",1,7\n4,"a, b",1,8\n';
const ofCells = (command, ...args) => json([command, "-e", "y ~ normal(c[g, k], 1)", "-", ...args], csv);

test.each(["-V", "--version"])("%s prints the version", (flag) => {
  expect(runCli([flag])).toMatchObject({ status: 0, stdout: `${version}\n` });
});

test("an argument that starts with -V is no request for the version", () => {
  const estimates = '{"estimates": {"Vmax": 6, "K": 2, "V": 1}, "vcov": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}';
  expectFields(json(["delta", "-", "-Vmax / K", "-V"], estimates).estimates, [{ estimate: -3 }, { estimate: -1 }]);
  expectFields(json(["vcov", "-e", "3 ~ normal(Vmax, 1)", "-t", "-Vmax"]).estimates, { "-Vmax": -3 });
  expect(runCli(["-Vmax / K"])).toMatchObject({ status: 2, stdout: "" });
});

test("a name with a comma in it reaches the library whole", () => {
  const { estimates } = ofCells("fit", "--null", "c[M,1]=0, c[(0,5],1]=2,c[a, b,1]=-1");
  expect(Object.fromEntries(estimates.map((row) => [row.name, row.null]))).toEqual({
    "c[M,1]": 0,
    "c[(0,5],1]": 2,
    "c[a, b,1]": -1,
  });
  expect(ofCells("fit", "--set", "c[M,1]=0").estimates.map(({ name }) => name)).toEqual([
    "c[(0,5],1]",
    "c[a, b,1]",
    "c[M,2]",
  ]);
  expect(ofCells("derive", "--wrt", "c[M,1]").error.message).toContain("`c[M,1]`");
  expect(ofCells("predict", "--keep", 'k,"mass, dry"').kept).toEqual({ k: [1, 2, 1, 1], "mass, dry": [5, 6, 7, 8] });
  const [{ estimate }] = ofCells("predict", "--grid", 'g=(0,5],"a, b"', "--grid", "k=1").predictions;
  expectFields(estimate, [3, 4]);
});

test("a pair ends after its number, whatever its name holds", () => {
  const target = "if(a == 1, exp(a), a)";
  const { estimates } = json(
    ["delta", "-", target, "a", "--null", `${target}=1,a=3`],
    '{"estimates": {"a": 4}, "vcov": [[1]]}',
  );
  expect(estimates.map((row) => row.null)).toEqual([1, 3]);
});

test.each(["a", "=1", "a=1,b", "a=x"])("--set %s is refused", (pairs) => {
  expect(json(["fit", "-e", "1 ~ normal(a, b)", "--set", pairs]).error.message).toContain("--set");
});

test("npm run thetahat finds a path from the folder where it is run", () => {
  const output = execSync("npm run -s thetahat -- check ld50.model data/budworm.csv --json", {
    cwd: `${root}examples`,
  });
  expect(JSON.parse(output).nobs).toBe(12);
});

test("a second --by is refused, since it would pool the levels of the first", () => {
  expect(ofCells("fit", "--by", "g", "--by", "k").error.message).toContain("--by takes one column");
});
