import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { buildPlayground } from "../../scripts/build-playground.js";
import { root } from "../support.ts";

/** Starts the Chromium that CHROMIUM names, or else that on PATH. */
export function launch() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Builds the site, serves it by the built command, and starts Chromium. */
export async function start() {
  const cli = process.env.THETAHAT_CLI ?? `${root}dist/cli.js`;
  await buildPlayground(join(dirname(cli), "playground"));
  const browser = await launch();
  const server = spawn(process.execPath, [cli, "playground", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const [address] = /http\S+/.exec(String(await once(server.stdout, "data")));

  /** A page whose test fails if it logs an error, breaks its policy, opens a dialog or asks for anything but the site's files. */
  async function open(fragment = "", options = {}) {
    const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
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
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(address + fragment);
    return page;
  }

  async function stop() {
    server.kill();
    await browser.close();
  }
  return { address, browser, open, stop };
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

export async function saved(page, name) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name, exact: true }).click(),
  ]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}
