import fc from "fast-check";
import { expect, test } from "vitest";
import { fromFragment, toFragment } from "./link.ts";
import { defaultSettings } from "./protocol.ts";

test("any model and options come back from a link, through a browser's handling of addresses", () => {
  const text = fc.string({ unit: "binary" });
  const property = fc.property(
    fc.record({ model: text, vary: text, width: text, data: text, columns: fc.array(text) }),
    (given) => {
      const setup = { ...defaultSettings, ...given };
      expect(fromFragment(new URL(toFragment(setup), "http://localhost/").hash)).toEqual(setup);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("a fragment with no model is no link, and unknown keys are ignored", () => {
  expect(fromFragment("#top")).toBeUndefined();
  expect(fromFragment("#model=x&threads=9")).toEqual({ ...defaultSettings, model: "x", data: "", columns: [] });
});
