import fc from "fast-check";
import { credal, fit } from "thetahat";
import { readTable } from "thetahat/data";
import { draw, figure, plot, report, toCsv, toMarkdown } from "thetahat/plot";
import { expect, test } from "vitest";
import { expectClose, loadData, rowOf } from "../support.ts";

const result = fit(
  "# Stopping\ndist ~ normal(alpha + beta * speed, sigma)\nreport v = sigma^2",
  await loadData("cars"),
);

const ATTACK = '</title></text><script>alert(1)</script><img src=x onerror="alert(1)">&amp;';
const columns = {
  [ATTACK]: [1, 2, 4, 7, 3, 9],
  g: ["<b>x", "<b>x", "<b>x", "]]>\u0000\u202e", "]]>\u0000\u202e", "]]>\u0000\u202e"],
};
const hostile = `# ${ATTACK}\n\`${ATTACK}\` ~ normal(m[g], s)\nreport \`=cmd|' /C calc'!A0\` = m["<b>x"]`;

test("CSV keeps every digit", async () => {
  const table = await readTable(toCsv(result));
  expect(table.names).toEqual(["name", "estimate", "se", "lower", "upper", "method", "df", "level"]);
  expect([...table.column("upper")]).toEqual(result.estimates.map(({ upper }) => upper));
});

test("CSV gives the gap of a split interval, and the path of a credal fit with no width", async () => {
  const split = fit("y ~ normal(m, 1); report r = 1 / m", { y: [0, 1, 0, 1] });
  expect(toCsv(split)).toContain(`-Infinity,Infinity,profile,"(${rowOf(split, "r").gaps[0].join(", ")})"`);
  const path = await readTable(toCsv(credal("y ~ normal(mu, 1)", { y: [1, 2, 3, 14] }, { vary: "mu" })));
  expectClose(
    [path.column("width"), path.column("lower")],
    [
      [0, 8, 11, 13],
      [5, 3, 2, 1],
    ],
  );
});

test("Markdown has the terminal's digits", () => {
  expect(toMarkdown(fit("y ~ normal(my_mean, 2)", { y: [1, 2, 3, 14] }))).toBe(
    [
      "|         | estimate |   se | 95% lower | upper | method |",
      "| ------- | -------: | ---: | --------: | ----: | ------ |",
      "| my_mean |     5.00 | 1.00 |      3.04 |  6.96 | delta  |\n",
    ].join("\n"),
  );
});

test("the report holds the mathematics, the table, the diagnostics and each plot, and loads nothing", async () => {
  const page = await report(result, { dataName: "cars.csv" });
  expect(page).toContain("<h1>Stopping</h1>");
  expect(page).toMatch(/<math.*α.*β.*σ/s);
  // R: coef(lm(dist ~ speed, cars))
  expect(page).toMatch(/beta<\/th><td class="number">3\.932/);
  expect(page.match(/<figcaption><b>Figure \d\. [^<]+/g)).toHaveLength(5);
  expect(page).not.toMatch(/<script|<link|src=|href=|@import|url\((?!#)/);
});

test("a report on a fit with no maximum says so, and why it lacks some plots", async () => {
  const page = await report(fit("y ~ bernoulli(invlogit(a + b * x))", { x: [1, 2, 3, 4], y: [0, 0, 1, 1] }));
  expect(page).toContain('<p class="diagnostic failure"><b>no-maximum</b>');
  expect(page).toContain("There is no <code>profile</code> plot");
});

test("names and labels stay text in a report and its plots", async () => {
  const byGroup = credal(`\`${ATTACK}\` ~ normal(m, 1)`, columns, { vary: "m", by: "g", width: 1 });
  for (const each of [fit(hostile, columns), byGroup]) {
    const page = await report(each, { dataName: ATTACK });
    expect(page).not.toMatch(/<script|<img|<b>x|\]\]>|\u202e/);
    expect(page).not.toContain("\u0000");
    expect(page).toContain("&lt;script&gt;");
  }
});

test("a name that is a formula stays text in CSV, and markup stays text in Markdown", () => {
  const fitted = fit(hostile, columns);
  expect(toCsv(fitted)).toContain("\n'=cmd|' /C calc'!A0,");
  const markdown = toMarkdown(fitted);
  expect(markdown).toContain("m\\[\\<b\\>x\\]");
  expect(markdown).toContain("=cmd\\|'");
});

test("any label gives an SVG with the same elements, and a Markdown row with the same cells", async () => {
  const withName = (name) => ({ ...result, estimates: [{ ...result.estimates[0], name }] });
  const tags = async (name) =>
    (await draw(figure(withName(name)), { width: 4000 })).match(/<\/?\w+/g).filter((tag) => !/text|path/.test(tag));
  const plain = await tags("a");
  const pieces = fc.oneof(
    fc.string({ unit: "binary", maxLength: 3 }),
    fc.constantFrom("<", ">", "&", "|", "\\", "\n", "</g>", "\uffff", "\ud800"),
  );
  const names = fc.array(pieces, { minLength: 1 }).map((parts) => `x${parts.join("")}`);
  const property = fc.asyncProperty(names, async (name) => {
    expect(await tags(name)).toEqual(plain);
    expect(await draw(figure(withName(name)))).not.toMatch(/[\p{Cc}\p{Cs}\uffff]|&(?!amp;|lt;|gt;|#\d+;)/u);
    const lines = toMarkdown(withName(name)).trimEnd().split("\n");
    expect(lines.map((line) => line.replace(/\\./g, "").split("|").length)).toEqual([8, 8, 8]);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a saved table holds its level, and a credal one its width", async () => {
  const four = { y: [1, 2, 3, 14], x: [1, 2, 3, 4] };
  const at90 = fit("y ~ normal(m, 2)", four, { level: 0.9 });
  expect(toCsv(at90)).toMatch(/,level\n.*,0\.9\n$/);
  expect(toMarkdown(at90)).toContain("90% lower");
  const varied = credal("y ~ normal(mu, 1)", four, { vary: "mu", width: 8, level: 0.9 });
  const table = await readTable(toCsv(varied));
  // The first row holds the credal bounds, which have no level.
  expect([[...table.column("level")], [...table.column("width")]]).toEqual([
    [Number.NaN, 0.9, 0.9],
    [8, 8, 8],
  ]);
  expect(toMarkdown(varied)).toContain("\nThe fit is at δ = 8.\n");
  const both = credal("y ~ normal(a + b * x, 1)", four, { vary: ["a", "b"], width: [2, 0.5] });
  expect(toCsv(both)).toMatch(/,width\[a\],width\[b\]\n.*,2,0\.5\n/);
  expect(toMarkdown(both)).toContain("δ = 2 for a and 0.5 for b");
});

test("Markdown says what a split interval leaves out", () => {
  // 1 / (0.5 ± 1.959964 / 2)
  expect(toMarkdown(fit("y ~ normal(m, 1); report r = 1 / m", { y: [0, 1, 0, 1] }))).toMatch(
    /r leaves out \(-2\.083\d+, 0\.675\d+\)/,
  );
});

test("a report shows the chosen plots first, in place of the defaults of their kinds", async () => {
  const plots = [
    { kind: "curve", xScale: "log" },
    { kind: "profile", of: "-alpha / beta" },
    { kind: "contours", of: "gamma, beta" },
  ];
  const page = await report(result, { plots });
  const titles = [...page.matchAll(/<b>Figure \d\. ([^.]+)/g)].map((match) => match[1]);
  expect(titles).toEqual(["Fitted curve", "Profile likelihood", "Intervals", "Residual Q–Q plot"]);
  expect(page).toContain(">-alpha / beta</text>");
  expect(page).toContain("There is no <code>contours</code> plot");
  const curveOf = (text) => /<title>Fitted curve.*?<\/svg>/s.exec(text)[0].replace(/plot-clip-\d+/g, "");
  expect(curveOf(page)).toBe(curveOf(await plot(result, "curve", { xScale: "log", width: 720, theme: "page" })));
  await expect(report(result, { plots: [{ knid: "qq" }] })).rejects.toThrow("did you mean `kind`?");
});
