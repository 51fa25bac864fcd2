import fc from "fast-check";
import { expect, test } from "vitest";
import { splitList } from "./split-list.ts";

const items = [
  "a",
  "c[M,1]",
  "b[s=M * k=2]",
  "if(x == 1, f(a), 2)",
  'b["a],"]',
  "`kg, dry`",
  "m[(0,5]]",
  "[0,5)",
  "m[O'Neil]",
  'm[5"]',
];

test("items that hold commas, brackets and quotes come back whole", () => {
  const comesBack = (list) => {
    expect(splitList(list.join(","))).toEqual(list);
  };
  fc.assert(fc.property(fc.array(fc.constantFrom(...items), { minLength: 1 }), comesBack), { seed: 3 });
});

test("a bracket or a quote with no partner holds nothing together", () => {
  expect(splitList("a),m[(x],'t Hart,c")).toEqual(["a)", "m[(x]", "'t Hart", "c"]);
});
