import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { root } from "../support.ts";
import {
  estimateOf,
  fitted,
  linkTo,
  modelOf,
  openFile,
  press,
  start,
  textOf,
  typeLevel,
  typeModel,
} from "./harness.ts";

const { address, open, savedBy, stop } = await start();
afterAll(stop);

const MEAN = "y ~ normal(m, 2)";
/** The mean of y is 5. */
const TABLE = "x,y\n0,1\n0,2\n0,3\n0,14\n";

async function openOwnWork(options = {}) {
  const page = await open(linkTo({ model: MEAN }), options);
  await openFile(page, "mine.csv", TABLE);
  await typeLevel(page, "0.8");
  await estimateOf(page, "m").toBe(5);
  return page;
}

async function expectOwnWork(page) {
  await estimateOf(page, "m").toBe(5);
  await textOf(page, "#data-summary").toBe("mine.csv, 4 × 2");
  expect([await modelOf(page), await page.getByLabel("Level").inputValue()]).toEqual([MEAN, "0.8"]);
}

/** Firefox empties the `clipboardData` that is given to an event's constructor. */
const pasteOutside = (page, text) =>
  page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
  }, text);

test("Undo brings back the model, the data and the options together, by button or key, and after a reload", async () => {
  const page = await openOwnWork();
  await page.getByLabel("Examples").selectOption("ld50");
  await textOf(page, "#data-summary").toContain("budworm.csv");
  await page.locator(".cm-content").press("ControlOrMeta+z");
  await expectOwnWork(page);
  await press(page, "Redo");
  await page.reload();
  await textOf(page, "#result").toContain("ld50_male");
  await press(page, "Undo");
  await expectOwnWork(page);
  await pasteOutside(page, "y\n7\n9");
  await estimateOf(page, "m").toBe(8);
  await press(page, "Clear");
  await textOf(page, "#data-summary").toBe("none");
  await press(page, "Undo");
  await press(page, "Undo");
  await expectOwnWork(page);
});

test("a refused file or paste is explained, and changes nothing", async () => {
  const page = await openOwnWork();
  const refusals = [
    [() => openFile(page, "photo.png", [0x89, 0x50, 0x4e, 0x47, 13, 10]), "is an image"],
    [() => openFile(page, "empty.csv", ""), "empty.csv is not in use"],
    [() => openFile(page, "blank.model", ""), "blank.model is empty"],
    [() => openFile(page, "photo.model", [0x89, 0xff]), "is not UTF-8"],
    [() => pasteOutside(page, "a stray sentence"), "pasted data is not in use"],
  ];
  for (const [give, reason] of refusals) {
    await give();
    await textOf(page, "#refusal").toContain(reason);
    await expectOwnWork(page);
  }
  await press(page, "Dismiss");
  expect(await page.locator("#refused").isHidden()).toBe(true);
  expect(await page.locator("#undo").getAttribute("title")).toMatch(/option|mine\.csv/);
});

test("a reload keeps the last keystroke and a pasted table, a new tab starts from them, and they can be deleted from every tab", async () => {
  const page = await open(linkTo({ model: "" }));
  await typeModel(page, MEAN);
  await page.getByLabel("Paste data").fill(TABLE);
  await page.reload();
  await estimateOf(page, "m").toBe(5);
  await page.locator(".cm-content").press("End");
  await page.keyboard.type("; report d = 2 * m");
  await page.reload();
  await estimateOf(page, "d").toBe(10);
  expect(await page.getByLabel("Paste data").inputValue()).toBe(TABLE);

  const tab = await page.context().newPage();
  await tab.goto(address + linkTo({ model: "y ~ poisson(rate)" }));
  await estimateOf(tab, "rate").toBe(5);
  await press(tab, "Undo");
  await estimateOf(tab, "d").toBe(10);

  await page.bringToFront();
  await press(page, "Delete my work…");
  await Promise.all([page.waitForEvent("load"), press(page, "Delete")]);
  for (const each of [page, tab]) await textOf(each, "#data-summary").toContain("budworm.csv");
  const left = await tab.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open((await indexedDB.databases())[0].name));
    const files = await done(database.transaction("files").objectStore("files").count());
    return [localStorage.length, sessionStorage.length, files];
  });
  expect(left).toEqual([0, 0, 0]);
});

test("a decimal mark belongs to its file, and so does a sheet, which is chosen from a list and named", async () => {
  const page = await open(linkTo({ model: MEAN }));
  await openFile(page, "german.csv", "x;y\n1;1.500\n2;2.500\n");
  await page.locator("#problems").getByRole("button", { name: "Decimal mark" }).first().click();
  await page.locator("#data [name=decimal]:focus").selectOption(",");
  await estimateOf(page, "m").toBe(2000);
  await openFile(page, "english.csv", "x,y\n1,1.500\n2,2.500\n");
  await estimateOf(page, "m").toBe(2);
  await press(page, "Undo");
  await estimateOf(page, "m").toBe(2000);

  const workbook = (name) => openFile(page, name, readFileSync(`${root}packages/data/src/fixtures/${name}`));
  await workbook("two-sheets.xlsx");
  await textOf(page, "#refusal").toContain("choose one with Sheet");
  const list = page.locator("#refused [name=sheet]");
  const [, , second] = await list.locator("option").allTextContents();
  await list.selectOption(second);
  await textOf(page, "#data-summary").toContain(`two-sheets.xlsx, sheet “${second}”`);
  expect(await page.locator("#data [name=sheet]").inputValue()).toBe(second);
  await workbook("trial.xlsx");
  await textOf(page, "#data-summary").toMatch(/^trial\.xlsx, sheet “.+”, \d+ × \d+$/);
});

test("each file that is asked for is saved, though another is being written or the model has changed", async () => {
  const page = await open();
  await fitted(page);
  const pressAll = () => {
    for (const button of ["[data-format=html]", "[data-format=csv]", "#clear-data"])
      document.querySelector(button).click();
  };
  const [report, csv] = (await savedBy(() => page.evaluate(pressAll), 2)).sort();
  expect(report).toMatch(/^<!doctype html>.*ld50_male/s);
  expect(csv).toMatch(/^name,estimate.*ld50_male/s);
});

test("Stop drops a file that is being written, and says so", async () => {
  const page = await openOwnWork();
  await page.evaluate(() => {
    for (const button of ["[data-format=html]", "#stop"]) document.querySelector(button).click();
  });
  await textOf(page, "#unsaved").toBe("report.html was not saved: you pressed Stop");
  expect(await page.locator("#saving").textContent()).toBe("");
});

test("a new tab has the file of a tab that was closed, though another has been reloaded since", async () => {
  const page = await openOwnWork();
  const closed = await page.context().newPage();
  await closed.goto(address);
  await openFile(closed, "other.csv", "x,y\n0,7\n0,9\n");
  await estimateOf(closed, "m").toBe(8);
  await closed.close();
  await page.reload();
  await expectOwnWork(page);
  const fresh = await page.context().newPage();
  await fresh.goto(address);
  await estimateOf(fresh, "m").toBe(8);
});

test("with its storage refused the page works, and says that it keeps nothing", async () => {
  const prepare = () => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "indexedDB"]) Object.defineProperty(window, name, { get });
  };
  const page = await openOwnWork({ prepare });
  await page.locator("#unkept").waitFor();
  await press(page, "Delete my work…");
  await Promise.all([page.waitForEvent("load"), press(page, "Delete")]);
  await textOf(page, "#data-summary").toContain("budworm.csv");
});

test("full storage keeps the present step if it can, and the page says so for as long as it cannot", async () => {
  const page = await openOwnWork();
  // Filling the real quota takes many seconds.
  const leaveRoom = (room) => {
    window.setItem ??= Storage.prototype.setItem;
    Storage.prototype.setItem = function (key, text) {
      if (text.length > room) throw new DOMException("The quota has been exceeded", "QuotaExceededError");
      window.setItem.call(this, key, text);
    };
  };
  await page.evaluate(leaveRoom, 0);
  await typeModel(page, `${MEAN} # no room`);
  await page.locator("#unkept").waitFor();
  await page.evaluate(leaveRoom, 600);
  await typeModel(page, MEAN);
  await page.locator("#unkept").waitFor({ state: "hidden" });
  await page.reload();
  await expectOwnWork(page);
  expect(await page.locator("#undo").isDisabled()).toBe(true);
});

test("a file that the browser has no room for is named after a reload, and the model is kept", async () => {
  const prepare = () => {
    const { put } = IDBObjectStore.prototype;
    // A full disk shows as a transaction that is aborted.
    IDBObjectStore.prototype.put = function (...given) {
      const request = put.apply(this, given);
      this.transaction.abort();
      return request;
    };
  };
  const page = await openOwnWork({ prepare });
  await page.locator("#unkept").waitFor();
  await page.reload();
  await textOf(page, "#refusal").toBe("This browser did not keep mine.csv. Open it again.");
  expect(await modelOf(page)).toBe(MEAN);
});
