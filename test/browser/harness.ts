import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { cliPath } from "./build-site.ts";

const isFirefox = import.meta.env.MODE === "firefox";

/** Firefox ESR takes its colour scheme only from a preference, at its start. */
const DARK_FIREFOX = { "layout.css.prefers-color-scheme.content-override": 0 };

const onPath = (...names) =>
  execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")], { encoding: "utf8" }).trim();

/** Starts the browser that CHROMIUM or FIREFOX names, or else that on PATH. */
export function launch(options = {}) {
  // This channel drives an ordinary Firefox by WebDriver BiDi, where the default needs Playwright's own build.
  // From 1.65 on, Playwright sends it a command that Firefox ESR 153 lacks (emulation.setMediaFeaturesOverride).
  if (isFirefox)
    return firefox.launch({
      ...options,
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"),
    });
  // The whole browser builds a window for each page, which costs more than most tests do.
  const executablePath = process.env.CHROMIUM ?? onPath("chromium-headless-shell", "chromium");
  return chromium.launch({ ...options, executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Serves the site by the built command, and starts the browser. */
export async function start() {
  const downloadsPath = mkdtempSync(join(tmpdir(), "thetahat-downloads-"));
  const browser = await launch({ downloadsPath });
  const server = spawn(process.execPath, [cliPath, "playground", "--port", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [address] = /http\S+/.exec(String(await once(server.stdout, "data")));

  /**
   * A page whose test fails if it logs an error, breaks its policy, opens a dialog or asks for anything but the site's files.
   * `prepare` runs in the page before the site's own script.
   */
  async function open(fragment = "", { prepare, ...options } = {}) {
    const isApart = isFirefox && options.colorScheme === "dark";
    const own = isApart ? await launch({ downloadsPath, firefoxUserPrefs: DARK_FIREFOX }) : browser;
    const context = await own.newContext({ viewport: { width: 1280, height: 900 }, ...options });
    // Only the test's own time limit ends a wait.
    context.setDefaultTimeout(0);
    if (prepare) await context.addInitScript(prepare);
    const page = await context.newPage();
    const faults = [];
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      const isOwn = request.method() === "GET" && /^(assets\/[\w.-]+)?(#.*)?$/.test(request.url().replace(address, ""));
      if (!isOwn) faults.push(request.url());
    });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    onTestFinished(async () => {
      await (isApart ? own : context).close();
      expect(faults).toEqual([]);
    });
    await page.goto(address + fragment);
    return page;
  }

  /** The texts of the files that `act` saves. They are read from the folder, since Firefox's events name no download. */
  async function savedBy(act, count) {
    const before = readdirSync(downloadsPath);
    await act();
    const added = () => readdirSync(downloadsPath).filter((name) => !before.includes(name));
    const texts = () => added().map((name) => readFileSync(join(downloadsPath, name), "utf8"));
    const isDone = () => added().length === count && !/\.(part|crdownload)/.test(added()) && texts().every(Boolean);
    await expect.poll(isDone).toBe(true);
    return texts();
  }
  const saved = async (page, button) => (await savedBy(() => press(page, button), 1))[0];

  async function stop() {
    server.kill();
    await browser.close();
    rmSync(downloadsPath, { recursive: true });
  }
  return { address, browser, open, saved, savedBy, stop };
}

export const linkTo = (setup) => `#${new URLSearchParams(setup)}`;
export const fitted = (page) => page.locator('body[aria-busy="false"] #plot:not(.stale)').waitFor();
export const textOf = (page, selector) => expect.poll(() => page.locator(selector).first().innerText());
export const modelOf = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const openFile = (page, name, content) =>
  page.setInputFiles("#file", { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

/** The estimate in the row of that name, once it is up to date. */
export const estimateOf = (page, name) =>
  expect.poll(async () => Number((await tableOf(page)).find(([first]) => first === name)?.[1]));

/** By keys, since `fill` cannot replace the text of a number box in Firefox. */
export async function typeLevel(page, text) {
  await page.locator("[name=level]").selectText();
  await page.keyboard.type(text);
}

export async function typeModel(page, text) {
  await page.getByRole("textbox", { name: "Model" }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** The cells of the result's tables, with the terminal's minus and no padding. */
export const tableOf = (page) =>
  page.$$eval("#result:not(.stale) tbody tr", (rows) =>
    rows.map((row) => [...row.cells].map((cell) => cell.textContent.replaceAll("−", "-").trim())),
  );
