import { expect, test } from "vitest";
import { expectClose, expectFields } from "./support.ts";

test.each([
  ["an extra entry", [1, 2], [1]],
  ["a missing entry", [1], [1, 2]],
  ["a missing field", { a: 1 }, { a: 1, b: 2 }],
  ["a reference value that is absent", undefined, undefined],
  ["an extra entry further down", { a: Float64Array.of(1, 2) }, { a: [1] }],
])("both comparisons fail on %s", (_, actual, expected) => {
  expect(() => expectClose(actual, expected)).toThrow();
  expect(() => expectFields(actual, expected)).toThrow();
});

test("only expectFields allows an extra field", () => {
  expect(() => expectClose({ a: 1, b: 2 }, { a: 1 })).toThrow("the fields of value");
  expectFields({ a: 1, b: 2 }, { a: 1 + 1e-9 });
});
