import { readFileSync } from "node:fs";
import { credal, fit } from "thetahat";
import { readTable } from "thetahat/data";
import { estimatesHtml, plot, report, resultStyle } from "thetahat/plot";
import { afterAll, expect, test } from "vitest";
import { root } from "../support.ts";
import { launch } from "./harness.ts";

const browser = await launch();
const page = await browser.newPage();
afterAll(() => browser.close());

const example = (name) => readFileSync(`${root}examples/${name}`, "utf8");
const column = (make) => Array.from({ length: 120 }, (_, i) => make(i));
const noise = (k) => column((i) => Math.sin(k * i * i));
const predictors = ["body_weight", "horsepower", "displacement", "rear_axle_ratio", "quarter_mile", "cylinders"];
const terms = predictors.map((name) => `b_${name} * ${name}`).join(" + ");
const delta = { method: "delta" };
const wards = {
  g: column((i) => `Regional hospital trust of the northern district, ward ${i % 60}, ${"general_medicine".repeat(3)}`),
  y: noise(1).map((e) => 1e7 * e),
};
const question =
  "On a scale of one to ten, how satisfied were you with the care that you received during your last stay?";
const results = {
  "a mixture": fit(example("mixture.model"), await readTable(example("data/faithful.csv")), delta),
  "six predictors, with tests": fit(
    `y ~ normal(a + ${terms}, sigma)\nreport r = exp(a)^(${terms.replace(/\* \w+/g, "* 2")}) / sqrt(sigma^2 + b_horsepower^2 + b_cylinders^2)`,
    { y: noise(9), ...Object.fromEntries(predictors.map((name, k) => [name, noise(k + 1).map((x) => x * 30 ** k)])) },
    { null: 0, ...delta },
  ),
  "names wider than the page": fit(
    `\`${question}\` ~ normal(${"intercept".repeat(9)} + b_${"slope".repeat(16)} * (g == "${wards.g[0]}"), 1)`,
    { [question]: noise(1), g: wards.g },
    delta,
  ),
  "60 long labels": fit("y ~ normal(m[g], s)", wards, delta),
  "a credal fit beside random effects": credal(example("credal.model"), await readTable(example("data/cbpp.csv")), {
    vary: "a",
    by: "herd",
    width: 0.5,
    compare: true,
  }),
};

/** The text of whatever runs out of its cell, its figure or the page. */
const cutOff = () =>
  page.evaluate(() => {
    const overflows = (element, frame) => {
      const [own, outer] = [element, frame].map((each) => each.getBoundingClientRect());
      return own.left < outer.left - 1 || own.right > outer.right + 1;
    };
    const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
    return [
      ...all("th, td, math, mi, mn, mo, math span").filter((each) => overflows(each, document.querySelector("main"))),
      ...all("th, td").filter((cell) => cell.scrollWidth > cell.clientWidth + 1),
      ...all("svg text").filter((text) => text.getClientRects().length && overflows(text, text.closest("svg"))),
    ].map((each) => each.textContent);
  });

// A4 less margins of 2 cm is 643 pixels wide.
const views = [
  ["screen", 320],
  ["screen", 390],
  ["screen", 1280],
  ["print", 643],
];

test.each(Object.keys(results))("the report of %s hides nothing on a phone, a desktop or A4", async (name) => {
  await page.setContent(await report(results[name]));
  for (const [media, width] of views) {
    await page.emulateMedia({ media });
    await page.setViewportSize({ width, height: 800 });
    expect(await cutOff(), `${media} at ${width}`).toEqual([]);
  }
  // No picture is taller than a sheet.
  const heights = await page.$$eval(".wide svg", (all) => all.map((svg) => svg.getBoundingClientRect().height));
  expect(Math.max(...heights)).toBeLessThan(970);
});

test("each of 60 long labels is still its own in the curve and the intervals, on a phone too", async () => {
  for (const kind of ["curve", "intervals"]) {
    await page.setContent(await plot(results["60 long labels"], kind, { width: 358 }));
    const labels = await page.locator('[aria-label="y-axis tick label"] text').allTextContents();
    expect(new Set(labels).size, kind).toBe(60);
  }
});

test("a table fits a panel of any width", async () => {
  await page.emulateMedia({ media: "screen" });
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.setContent(
    `<!doctype html><style>${resultStyle}</style><main>${Object.values(results).map(estimatesHtml).join("")}</main>`,
  );
  for (let width = 260; width < 900; width += 17) {
    await page.$eval("main", (main, pixels) => main.style.setProperty("width", `${pixels}px`), width);
    expect(await cutOff(), `at ${width}`).toEqual([]);
  }
});

test.each([
  ["intervals", "#12a07a"],
  ["band", "#2a7fc4"],
  ["units", "#2a7fc4"],
])("credal bounds of width 0 show in the %s plot", async (kind, colour) => {
  const data = { y: [1, 2, 3, 14], g: [..."aabb"] };
  const result = credal('y ~ normal(mu + b * (g == "a"), 1)', data, { vary: "mu", width: 0 });
  await page.setContent(await plot(result, kind));
  // The legend's keys have their own colour, and not that of a group.
  const lengths = await page.$$eval(`g[stroke="${colour}"] path`, (paths) =>
    paths.map((path) => path.getTotalLength()),
  );
  expect(Math.max(...lengths)).toBeGreaterThan(10);
});
