import { expect, test } from "vitest";
import { uniforms } from "./random.ts";

test("the numbers are those of NumPy's RandomState(1).random_sample()", () => {
  const random = uniforms(1);
  expect([random(), random()]).toEqual([0.417022004702574, 0.7203244934421581]);
});
