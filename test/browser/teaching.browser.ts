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

  await page.getByText("Distributions and functions").click();
  await page.getByRole("searchbox").fill("weib");
  await textOf(page, "#reference dt").toContain("weibull(shape, scale)");
  await typeModel(page, "y");
  await page.keyboard.type(" ~ ");
  await page.getByRole("option", { name: /^binomial/ }).waitFor();
});

test("habits from R and a name without backticks get advice that fits, and the old result says it is out of date", async () => {
  const page = await open(linkTo({ model: "y ~ normal(m, s)" }));
  await openFile(page, "assay.csv", "y,dose,Dose (M)\n1,1,1\n2,2,2\n6,3,3");
  await estimateOf(page, "m").toBe(3);
  expect(await page.getByText("Out of date").isHidden()).toBe(true);
  const advice = {
    "loglik log(dnorm(y, m, s))": "y ~ normal(mean, sd)",
    "y ~ binom(n, p)": "binomial(n, p)",
    "lm(y ~ dose)": "y ~ normal(a + b * dose, sigma)",
    "y ~ log(dose)": "normal(a + b * log(dose), sigma)",
    "y ~ normal(b * Dose (M), s)": "`Dose (M)` is a column whose name needs backticks",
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
  await follow("#result", "Sampled covariates");
  expect(await page.locator("[name=covariates]:focus").count()).toBe(1);

  const level = page.getByRole("spinbutton", { name: "Level" });
  await level.press("ArrowUp");
  await textOf(page, "#result thead").toContain("96%");
  await typeLevel(page, "95");
  await textOf(page, "#problems").toMatch(/^Level must be between 0 and 1/);
  await typeModel(page, 'use "shared.model"\nlevel ~ normal(m, 1)');
  await textOf(page, "#problems").toContain("files (not in the playground)");
});

test("the log axis can be switched, and the report has the plot that was chosen", async () => {
  const page = await open();
  await fitted(page);
  const axis = page.getByLabel("Log axis");
  const drawn = () => page.locator("#plot").innerHTML();
  const [before, wasLog] = [await drawn(), await axis.isChecked()];
  await axis.click();
  await expect.poll(drawn).not.toBe(before);
  expect(await axis.isChecked()).toBe(!wasLog);
  await page.locator(".tab", { hasText: "Profile" }).click();
  await fitted(page);
  expect(await axis.isHidden()).toBe(true);
  expect(await saved(page, "Report")).toContain("Figure 1. Profile likelihood");
});
