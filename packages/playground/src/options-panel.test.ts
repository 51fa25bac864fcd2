import { readFileSync } from "node:fs";
import { methodNames } from "@thetahat/inference";
import { expect, test } from "vitest";

// The page writes the list out, since to import it would bring the inference package into the page's own bundle.
test("the page offers and describes every method, and no other", () => {
  const page = readFileSync(new URL("../index.html", import.meta.url), "utf8");
  const menu = /<select name="method">.*?<\/select>/s.exec(page)?.[0];
  expect(menu?.match(/(?<=<option>)[^<]+/g)).toEqual(methodNames);
  expect(/<dl id="methods">.*?<\/dl>/s.exec(page)?.[0].match(/(?<=<dt>)[^<]+/g)).toEqual(methodNames);
});
