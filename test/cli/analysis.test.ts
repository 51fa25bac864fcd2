// The expected values are R's, from test/reference/analysis.R.
import { readTable } from "thetahat/data";
import { expect, test } from "vitest";
import expected from "../reference/analysis.json" with { type: "json" };
import { dataPath, expectClose, expectFields, runCli } from "../support.ts";

const births = dataPath("birth-weights");
const small = "p = invlogit(a + linear(b, lwt - mean(lwt), factor(min(ftv, 2)), smoke)); low ~ bernoulli(p)";
const large = small.replace("factor", "race, factor");
const run = (command, options, input = undefined) => runCli([command, "-e", large, births, ...options], input);

async function columnsOf(csv) {
  const table = await readTable(csv);
  return Object.fromEntries(table.names.map((name) => [name, table.column(name)]));
}

test("predict writes CSV for new rows, with the columns that it reads and those that are kept", async () => {
  const mothers = 'id,lwt,race,ftv,smoke\n"=a,1",90,white,4,1\nb,130,other,0,0\nc,240,black,1,1\nd,,black,1,1\n';
  const { status, stdout, stderr } = run("predict", ["--at", "-", "--keep", "id"], mothers);
  const columns = await columnsOf(stdout);
  expect(Object.keys(columns).sort()).toEqual("estimate ftv id level lower lwt method race se smoke upper".split(" "));
  for (const [key, values] of Object.entries(expected.new)) expectClose(columns[key], [...values, Number.NaN]);
  expect(stdout.split("\n")[1]).toMatch(/^"'=a,1",/);
  expect([status, columns.estimate[3]]).toEqual([0, Number.NaN]);
  expect(stderr).toMatch(/rows-dropped.*row 4/);
});

test("predict states its level, apart from any column of that name", async () => {
  const rows = "lwt,race,ftv,smoke,level\n90,white,4,1,7\n";
  const columns = await columnsOf(run("predict", ["--at", "-", "--keep", "level", "--level", "0.9"], rows).stdout);
  expect([columns.level[0], columns["interval.level"][0]]).toEqual([7, 0.9]);
});

test("predict takes a grid, and several targets", async () => {
  const grid = ["race", "lwt=100..200:3", "ftv=0", "smoke=0"].flatMap((axis) => ["--grid", axis]);
  const columns = await columnsOf(run("predict", [...grid, "-t", "p", "-t", "1 - p"]).stdout);
  expectClose(columns["p.lower"], expected.grid.lower);
  expectClose(
    columns["1 - p.upper"],
    expected.grid.lower.map((p) => 1 - p),
  );
});

test("predict refuses an unseen level by its name and line", () => {
  const { status, stdout } = run(
    "predict",
    ["--at", "-", "--json"],
    "lwt,race,ftv,smoke\n90,white,4,1\n90,asian,4,1\n",
  );
  expect(status).toBe(2);
  expect(JSON.parse(stdout).error).toMatchObject({ code: "data", message: expect.stringMatching(/line 3.*"asian"/) });
});

test("reports gives a row for each level", () => {
  const { estimates } = JSON.parse(run("reports", ["--by", "race", "-t", "mean(p)", "--json"]).stdout);
  expectClose(
    estimates.map(({ se }) => se),
    expected.riskByRace.se,
  );
  expect(estimates[0].method).toBe("delta-logit");
});

test("test gives both tests, and only Wald's under a robust covariance", () => {
  expectFields(JSON.parse(run("test", ["-H", "b[race]", "--json"]).stdout).tests, [
    expected.raceWald,
    expected.raceRatio,
  ]);
  const { status, stdout } = run("test", ["-H", "b[race]", "--vcov", "robust", "--method", "delta"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    new RegExp(`wald +${expected.raceRobustWald.statistic.toFixed(3)} +2[^]*no likelihood-ratio test`),
  );
});

test("compare prints the criteria and the test, and refuses another response", () => {
  const { stdout } = runCli(["compare", "-", births, "-e", large], small);
  const cells = [expected.criteria.aic, expected.criteria.bic, expected.raceRatio.statistic].map((x) => x.toFixed(3));
  expect(stdout).toMatch(new RegExp(`model 2 +7 .* ${cells.join(" +")} +2`));
  const refused = runCli(["compare", births, "-e", "bwt ~ normal(m, s)", "-e", "log(bwt) ~ normal(m, s)"]);
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("responses differ") });
});

test("vcov pipes into delta", () => {
  const { stdout } = runCli(
    ["delta", "-", "b[smoke]", 'b["race=white"] - b["race=other"]', "--json"],
    run("vcov", []).stdout,
  );
  const [smoke, gap] = JSON.parse(stdout).estimates;
  expectClose([smoke.se ** 2, (gap.estimate / gap.se) ** 2], [expected.vcov[6][6], expected.equalWald.statistic]);
});
