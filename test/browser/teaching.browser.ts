import { afterAll, expect, test } from "vitest";
import { estimateOf, fitted, linkTo, openFile, start, textOf, typeLevel, typeModel } from "./harness.ts";

const { open, saved, stop } = await start();
afterAll(stop);

test("each model in the guide fits, the reference is searched, and `~` opens the list of distributions", async () => {
  const page = await open(linkTo({ model: "" }));
  const rows = Array.from({ length: 24 }, (_, i) => {
    const y = i / 2 + 3 * Math.sin(i);
    return [
      i,
      y,
      i + 1,
      2 + (i % 5) + (i >> 3),
      10,
      i % 4,
      "ab"[i % 2],
      i >> 2,
      1 + (i % 7),
      +(i % 3 > 0),
      y,
      "MF"[i % 2],
    ];
  });
  const header = "x,y,dose,dead,n,count,group,site,days,died,Mass (g),sex";
  await openFile(page, "guide.csv", [header, ...rows].join("\n"));
  await page.getByText("How to write a model").click();
  const [line, report, ...others] = await page.locator(".recipes dt").allInnerTexts();
  for (const model of [`${line}\n${report}`, ...others]) {
    await typeModel(page, model);
    await page.locator("#result:not(.stale) table").waitFor();
    expect(await page.locator("main .failure").count(), model).toBe(0);
  }

  const unexplained = await page.$$eval("#options label", (labels) =>
    labels.filter((label) => !label.nextElementSibling.textContent).map((label) => label.textContent),
  );
  expect(unexplained).toEqual([]);
  await page.getByLabel("Method").selectOption("rstar");
  await textOf(page, "#method-help").toContain("corrected for a small sample");

  await page.getByText("Distributions and functions").click();
  await page.getByRole("searchbox").fill("weib");
  await textOf(page, "#reference dt").toContain("weibull(shape, scale)");
  await typeModel(page, "y");
  await page.keyboard.type(" ~ ");
  await page.getByRole("option", { name: /^binomial/ }).waitFor();
});

test("habits from R and a name without backticks get advice that fits, and the old result says it is out of date", async () => {
  const page = await open(linkTo({ model: "y ~ normal(m, s)" }));
  await openFile(page, "assay.csv", "y,dose,Dose (M),% dead\n1,1,1,5\n2,2,2,9\n6,3,3,7");
  await estimateOf(page, "m").toBe(3);
  expect(await page.getByText("Out of date").isHidden()).toBe(true);
  const advice = {
    "loglik log(dnorm(y, m, s))": "y ~ normal(mean, sd)",
    "y ~ binom(n, p)": "binomial(n, p)",
    "lm(y ~ dose)": "y ~ normal(a + b * dose, sigma)",
    "y ~ log(dose)": "normal(a + b * log(dose), sigma)",
    "y ~ normal(b * Dose (M), s)": "`Dose (M)` is a column whose name needs backticks",
    "% dead ~ normal(m, s)": "`% dead` is a column whose name needs backticks",
  };
  for (const [model, expected] of Object.entries(advice)) {
    await typeModel(page, model);
    await textOf(page, "#problems").toContain(expected);
    expect(await page.getByText("Out of date").isVisible()).toBe(true);
  }
});

test("the preview gives each column's kind and its bad cell, and messages link to the page's own controls", async () => {
  const page = await open(linkTo({ model: "level ~ normal(m, 1)\nreport r = mean(m * x)" }));
  const text = "x,level,arm,day,ratio\n1,2,a,2020-01-01,1\n,4,b,2020-01-02,#DIV/0!\n3,lost,a,2020-01-03,2";
  await openFile(page, "field.csv", text);
  const kinds = () => page.locator(".kinds td").allTextContents();
  await expect.poll(kinds).toEqual(["numbers, 1 missing", "text", "text", "dates or times", "unreadable"]);
  await textOf(page, "#preview").toMatch(/line 4 of the data, column level: "lost" is not a number/);
  await textOf(page, "#preview").toMatch(/line 3 of the data, column ratio: #DIV\/0!/);

  const follow = (within, name) => page.locator(within).getByRole("button", { name }).click();
  await follow("#problems", "Missing marks");
  await page.keyboard.insertText("lost");
  await estimateOf(page, "m").toBe(3);
  await textOf(page, "#result").toContain('set Covariates to "sampled"');
  await follow("#result", "Covariates");
  await page.locator("[name=covariates]:focus").selectOption("sampled");
  await textOf(page, "#result:not(.stale)").not.toContain("fixed-covariates");

  const level = page.getByRole("spinbutton", { name: "Level" });
  await level.press("ArrowUp");
  await textOf(page, "#result thead").toContain("96%");
  await level.selectText();
  for (const key of ["Delete", "ArrowDown"]) await page.keyboard.press(key);
  await textOf(page, "#result thead").toContain("94%");
  await typeLevel(page, "95");
  await textOf(page, "#problems").toMatch(/^Level must be between 0 and 1/);
  await typeModel(page, 'use "shared.model"\nlevel ~ normal(m, 1)');
  await textOf(page, "#problems").toContain("files (not in the playground)");
});

/** The greatest distance, in pixels, from the middle of a pair of dots to the fitted line. */
function furthestFromCurve() {
  const line = document.querySelector('#plot [aria-label="line"] path');
  const path = Array.from({ length: Math.ceil(line.getTotalLength()) }, (_, i) => line.getPointAtLength(i));
  const dots = [...document.querySelectorAll('#plot [aria-label="dot"] circle')];
  const middle = (i, axis) => (dots[i][axis].baseVal.value + dots[i + 1][axis].baseVal.value) / 2;
  const distance = (i) => Math.min(...path.map(({ x, y }) => Math.hypot(x - middle(i, "cx"), y - middle(i, "cy"))));
  return Math.max(...[0, 2, 4, 6, 8, 10, 12].map(distance));
}

test("a dose curve runs through its dots on a log axis with a zero, which can be switched, and the report has the plot that was chosen", async () => {
  const page = await open(linkTo({ model: "y ~ normal(top * dose / (ec50 + dose), s)" }));
  const doses = [0, 0.1, 1, 10, 100, 1000, 10_000];
  const rows = doses.flatMap((dose) => [-1, 1].map((error) => [dose, (100 * dose) / (10 + dose) + error]));
  await openFile(page, "doses.csv", ["dose,y", ...rows].join("\n"));
  await estimateOf(page, "ec50").toBe(10);
  await fitted(page);
  const ticks = () => page.locator('#plot [aria-label="x-axis tick label"] text').allTextContents();
  expect(await ticks()).toEqual(doses.map(String));
  expect(await page.evaluate(furthestFromCurve)).toBeLessThan(1);
  const axis = page.getByLabel("Log axis");
  await axis.uncheck();
  await expect.poll(ticks).toContain("4000");
  expect(await page.evaluate(furthestFromCurve)).toBeLessThan(1);
  await page.locator(".tab", { hasText: "Profile" }).click();
  await fitted(page);
  expect(await axis.isHidden()).toBe(true);
  expect(await saved(page, "Report")).toContain("Figure 1. Profile likelihood");
});

test("under separation only the interval is drawn, and the plot says why", async () => {
  const page = await open(linkTo({ model: "y ~ bernoulli(invlogit(a + b * x))" }));
  await openFile(page, "separated.csv", "x,y\n1,0\n2,0\n3,0\n4,1\n5,1\n6,1");
  await textOf(page, "#plot:not(.stale) figcaption").toContain("as under separation");
  const sizes = (mark) =>
    page.$$eval(`#plot [aria-label=${mark}] path`, (all) => all.map((path) => path.getBBox().width));
  expect((await sizes("line")).filter(Boolean)).toEqual([]);
  expect((await sizes("area"))[0]).toBeGreaterThan(300);
});
