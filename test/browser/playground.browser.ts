import { readdirSync, readFileSync } from "node:fs";
import { readTable } from "thetahat/data";
import { afterAll, expect, test } from "vitest";
import { dataPath, expectClose, root, runCli } from "../support.ts";
import { fitted, linkTo, press, start, tableOf, textOf, typeLevel, typeModel } from "./harness.ts";

const { address, browser, open, saved, stop } = await start();
afterAll(stop);

const LINE = "dist ~ normal(a + b * speed, sigma)\nreport zero_at = -a / b";
const HERDS = "incidence ~ binomial(size, invlogit(a + b * (period > 1)))";

/** The cells of the tables that the command line prints. */
function printed(command, model, data, ...flags) {
  const { stdout } = runCli([command, "-e", model, data, "--format", "markdown", ...flags]);
  const tables = stdout.split("\n\n").filter((part) => part.startsWith("|"));
  const rows = tables.flatMap((table) => table.trim().split("\n").slice(2));
  expect(rows.length).toBeGreaterThan(0);
  return rows.map((row) =>
    row
      .split("|")
      .slice(1, -1)
      .map((cell) => cell.trim().replaceAll("\\", "")),
  );
}

const plotTitle = (page) => page.locator("#plot:not(.stale) svg > title").textContent();

test("the site is served to this machine only, isolated, under a policy with no eval and no connections", async () => {
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  const page = await open();
  const policy = (await fetch(address)).headers.get("content-security-policy");
  expect(policy).toContain("script-src 'self' 'wasm-unsafe-eval';");
  expect(policy).toContain("connect-src 'none'");
  expect(policy).toContain(await page.locator("meta[http-equiv]").getAttribute("content"));
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  expect((await fetch(`${address}..%2Fcli.js`)).status).toBe(404);
  const second = runCli(["playground", "--port", new URL(address).port]);
  expect([second.status, second.stderr]).toEqual([2, expect.stringContaining("is in use")]);
});

test("a file and a typed model give the command line's numbers, by each choice of method and level", async () => {
  const page = await open();
  await page.setInputFiles("#file", dataPath("cars"));
  await typeModel(page, LINE);
  await expect.poll(() => tableOf(page)).toEqual(printed("fit", LINE, dataPath("cars")));
  await page.getByLabel("Method").selectOption("profile");
  await typeLevel(page, "0.9");
  const flags = ["--method", "profile", "--level", "0.9"];
  await expect.poll(() => tableOf(page)).toEqual(printed("fit", LINE, dataPath("cars"), ...flags));
  const { estimates } = JSON.parse(runCli(["fit", "-e", LINE, dataPath("cars"), ...flags, "--json"]).stdout);
  const table = await readTable(await saved(page, "CSV"));
  // The two engines' Math functions may differ in the last bit.
  for (const key of ["estimate", "se", "lower", "upper"])
    expectClose(
      table.column(key),
      estimates.map((row) => row[key]),
      1e-12,
    );
});

test("errors of syntax, of names and of data are underlined in place, and go once they are mended", async () => {
  const page = await open();
  const underlined = () => page.locator(".cm-lintRange-error").allTextContents();
  await typeModel(page, "dead ~ binomial(n, p) wher dose > 1");
  await expect.poll(underlined).toEqual(["wher"]);
  await typeModel(page, "dead ~ binomial(n, ln(p))\nq = 1 +* 2\nreport r = sqr(p)");
  await expect.poll(underlined).toEqual(["ln", "*", "sqr"]);
  await typeModel(page, "dead ~ binomal(n, p)");
  await expect.poll(underlined).toEqual(["binomal"]);
  expect(await page.getByRole("alert").textContent()).toContain("did you mean binomial?");
  expect(await tableOf(page)).toEqual([]);
  await typeModel(page, "dead ~ binomial(dose, p)");
  await expect.poll(() => page.getByRole("alert").textContent()).toMatch(/line 3 of the data/);
  await typeModel(page, "dead ~ binomial(n, p)");
  await expect.poll(async () => (await tableOf(page))[0]?.[1]).toBe((111 / 240).toFixed(4));
  expect([await underlined(), await page.getByRole("alert").textContent()]).toEqual([[], ""]);
});

test("the slider for δ gives the command line's credal fit, by mouse and by keyboard", async () => {
  const page = await open(linkTo({ model: HERDS }));
  const atWidth = (width) =>
    printed("credal", HERDS, dataPath("cbpp"), "--vary", "a", "--by", "herd", "--width", width);
  await page.setInputFiles("#file", dataPath("cbpp"));
  await page.getByLabel("Credal: vary").selectOption("a");
  await page.locator("[name=by]").selectOption("herd");
  await expect.poll(() => tableOf(page)).toEqual(atWidth("elbow"));
  const slider = page.getByRole("slider");
  await slider.click({ position: { x: 40, y: 16 } });
  const clicked = await slider.inputValue();
  await expect.poll(() => tableOf(page)).toEqual(atWidth(clicked));
  await slider.press("ArrowRight");
  const pressed = await slider.inputValue();
  expect(pressed - clicked).toBeCloseTo(0.01, 9);
  await expect.poll(() => tableOf(page)).toEqual(atWidth(pressed));
  await expect.poll(() => page.locator("#plot svg").textContent()).toContain(`This fit, δ = ${pressed}`);
  const table = await readTable(await saved(page, "CSV"));
  expect([table.column("width")[0], table.column("level").at(-1)]).toEqual([Number(pressed), 0.95]);
  expect(await saved(page, "Markdown")).toMatch(new RegExp(`95% lower.*δ.* ${pressed}`, "s"));
});

test("pasted text and a dropped workbook are read, and a broken file is explained", async () => {
  const page = await open(linkTo({ model: "y ~ normal(m, 2)" }));
  await page.getByLabel("Paste data").fill("x\ty\n0\t1\n0\t2\n0\t3\n0\t14\n");
  await expect.poll(() => tableOf(page)).toEqual([["m", "5.00", "1.00", "3.04", "6.96", "delta"]]);
  const drop = async (name, bytes) => {
    const dataTransfer = await page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [name, [...bytes]],
    );
    await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
  };
  for (const name of ["trial.xlsx", "trial-zstd.parquet"]) {
    await drop(name, readFileSync(`${root}packages/data/src/fixtures/${name}`));
    await expect
      .poll(() => page.locator("#data-summary").textContent())
      .toMatch(new RegExp(`^${name}, .*\\d+ × \\d+$`));
  }
  await drop("paper.pdf", Buffer.from("%PDF-1.7"));
  await textOf(page, "#refusal").toContain("is a PDF document");
  expect(await page.locator(".cm-content").textContent()).toBe("y ~ normal(m, 2)");
});

test("a long fit can be stopped, or overtaken by an edit", async () => {
  const rows = Array.from({ length: 200_000 }, (_, i) => `${i % 997},${Math.sin(i) + (i % 997) / 500}`);
  const page = await open(linkTo({ model: "y ~ student_t(df, b[g], s)", method: "profile" }));
  await page.setInputFiles("#file", {
    name: "long.csv",
    mimeType: "text/csv",
    buffer: Buffer.from(`g,y\n${rows.join("\n")}`),
  });
  const working = () => page.locator("#status", { hasText: /finding/ }).waitFor();
  await working();
  await page.getByRole("button", { name: "Stop" }).click();
  expect(await page.locator("#status").textContent()).toBe("stopped");
  await expect.poll(() => page.workers().length).toBe(0);
  await page.getByRole("button", { name: "Resume" }).click();
  await working();
  await typeModel(page, "y ~ normal(m, 1)");
  await expect.poll(async () => (await tableOf(page)).map(([name]) => name)).toEqual(["m"]);
});

test("every example in the menu fits and draws, with every limit in sight on a desktop and on a phone", async () => {
  const page = await open();
  const names = readdirSync(`${root}examples`)
    .filter((file) => file.endsWith(".model") && readFileSync(`${root}examples/${file}`, "utf8").includes("# data:"))
    .map((file) => file.replace(".model", ""));
  expect(names.length).toBeGreaterThan(5);
  const cellsOutOfSight = () =>
    ["", "328px"].flatMap((width) => {
      const result = document.getElementById("result");
      result.style.width = width;
      const { right } = result.getBoundingClientRect();
      const hidden = [...result.querySelectorAll("td")].filter(
        (cell) => cell.getBoundingClientRect().right > right + 1,
      );
      result.style.width = "";
      return hidden.map((cell) => cell.textContent);
    });
  for (const name of names) {
    await page.getByLabel("Examples").selectOption(name);
    await fitted(page);
    expect(await page.locator("#problems *, main .failure").count(), name).toBe(0);
    expect(await page.locator("#plot svg").count(), name).toBe(1);
    expect(await page.evaluate(cellsOutOfSight), name).toEqual([]);
  }
});

test("a link carries the model, the options and the names of the columns it needs, and none of the data", async () => {
  const page = await open(linkTo({ model: LINE }));
  await page.evaluate(() => {
    navigator.clipboard.writeText = async (text) => Object.assign(window, { copied: text });
  });
  await page.setInputFiles("#file", dataPath("cars"));
  await textOf(page, "#data-summary").toContain("cars.csv");
  await page.getByLabel("Method").selectOption("delta");
  await fitted(page);
  await press(page, "Copy link");
  const { hash } = new URL(await page.evaluate(() => window.copied));
  const columns = ["speed", "dist"].map((name) => ["column", name]);
  expect([...new URLSearchParams(hash.slice(1))]).toEqual([["model", LINE], ["method", "delta"], ...columns]);
  const other = await open(hash);
  await textOf(other, "#problems").toContain("with these columns: speed, dist.");
  await other.getByLabel("Paste data").fill("dist,mph\n1,2\n3,5\n4,4");
  await textOf(other, "#problems").toContain("with these columns: speed.");
  await other.setInputFiles("#file", dataPath("cars"));
  await expect.poll(() => tableOf(other)).toEqual(printed("fit", LINE, dataPath("cars"), "--method", "delta"));
});

test("a link that version 0.1.0 made opens whole", async () => {
  const model = "dead+%7E+binomial%28n%2C+invlogit%28a+%2B+b+*+log%28dose%29%29%29";
  const page = await open(`#model=${model}&data=budworm.csv&method=delta&level=0.9&vcov=robust`);
  const flags = ["--method", "delta", "--level", "0.9", "--vcov", "robust"];
  const expected = printed("fit", "dead ~ binomial(n, invlogit(a + b * log(dose)))", dataPath("budworm"), ...flags);
  await expect.poll(() => tableOf(page)).toEqual(expected);
});

test("the keyboard alone completes a name, leaves the editor and changes the plot", async () => {
  const page = await open(linkTo({ model: "", data: "budworm.csv" }));
  const tabTo = async (selector) => {
    for (let presses = 0; presses < 30; presses++) {
      await page.keyboard.press("Tab");
      if (await page.locator(`${selector}:focus`).count()) return;
    }
    throw new Error(`Tab never reaches ${selector}`);
  };
  await page.locator("#preview table").waitFor();
  await tabTo(".cm-content");
  await page.keyboard.type("dead ~ poi");
  const openList = ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)";
  await textOf(page, `${openList} [aria-selected] .cm-completionMatchedText`).toBe("poi");
  await page.keyboard.press("Tab");
  await page.keyboard.type("(2 * rate)");
  await expect.poll(async () => (await tableOf(page))[0]?.slice(0, 2)).toEqual(["rate", (111 / 24).toFixed(3)]);
  expect(await page.locator("#editor .token-column").textContent()).toBe("dead");
  await tabTo("[name=kind]");
  await page.keyboard.press("ArrowRight");
  await expect.poll(() => plotTitle(page)).toBe("Profile likelihood");
});

test("the editor shows a signature while a call is typed, explains a name on hover, and formats", async () => {
  const page = await open(linkTo({ model: "", data: "budworm.csv" }));
  await page.locator("#preview table").waitFor();
  await page.locator(".cm-content").click();
  await page.keyboard.type("dead~binomial(n,");
  expect(await page.locator(".cm-help code").innerHTML()).toBe("binomial(n, <b>p</b>)");
  await page.keyboard.type("p) # <i>kept</i>");
  await page.keyboard.press("Shift+Alt+F");
  expect(await page.locator(".cm-line").first().textContent()).toBe("dead ~ binomial(n, p)  # <i>kept</i>");
  expect(await page.locator(".cm-help").count()).toBe(0);
  await page.locator("#editor .token-function").hover();
  expect(await page.locator(".cm-help").textContent()).toContain("the successes in n trials");
});

test.each(["light", "dark"])(
  "in %s, on a phone, the estimates come first, and the playground and its report fit the screen",
  async (colorScheme) => {
    const page = await open("", { colorScheme, viewport: { width: 340, height: 700 } });
    const look = () =>
      page.evaluate(() => [
        document.documentElement.scrollWidth - document.body.clientWidth,
        getComputedStyle(document.body).backgroundColor,
      ]);
    const expected = [0, colorScheme === "light" ? "rgb(255, 255, 255)" : "rgb(21, 24, 28)"];
    await fitted(page);
    expect(await look()).toEqual(expected);
    const { y, height } = await page.locator("#result tbody tr").first().boundingBox();
    expect(y + height).toBeLessThan(350);
    const report = await saved(page, "Report");
    await page.goto("about:blank");
    await page.setContent(report);
    expect(await look()).toEqual(expected);
    expect(await page.locator("figure svg:first-child:visible").count()).toBe(5);
  },
);

test("markup in a file's name, columns and labels stays text in the page, the report and the SVG file", async () => {
  const markup = "</title><img src=x onerror=alert(1)>&lt;";
  const page = await open(linkTo({ model: `\`${markup}\` ~ normal(m[g], s)` }));
  const text = `${markup},g\n1,<img>\n2,<img>\n4,</svg><img>\n7,</svg><img>\n`;
  await page.setInputFiles("#file", { name: "<img>.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  await expect.poll(async () => (await tableOf(page)).map(([name]) => name)).toContain("m[</svg><img>]");
  await fitted(page);
  expect(await page.locator("img:not(.cm-widgetBuffer)").count()).toBe(0);
  const [svg, report] = [await saved(page, "Plot"), await saved(page, "Report")];
  const viewer = await browser.newPage();
  const parsed = (source, type) =>
    viewer.evaluate(
      ([source, type]) => {
        const made = new DOMParser().parseFromString(source, type);
        return {
          strays: made.querySelectorAll("parsererror, img, script").length,
          text: made.documentElement.textContent,
        };
      },
      [source, type],
    );
  expect(await parsed(svg, "image/svg+xml")).toEqual({ strays: 0, text: expect.stringContaining(markup) });
  expect(await parsed(report, "text/html")).toEqual({ strays: 0, text: expect.stringContaining("Data: <img>.csv") });
});
