import { expect, test } from "vitest";
import { derivative, Tape, variable } from "../index.ts";
import { atan2 } from "./elementary.ts";

const [y, x] = [variable("y"), variable("x")];
const angle = atan2(y, x);
const tape = new Tape([angle, derivative(angle, y), derivative(angle, x)], [y, x]);
const points = [-3, -1, 0, 1, 2].flatMap((a) => [-2, -1, 0, 1, 3].map((b) => [a, b])).filter(([a, b]) => a || b);

test.each(points)("atan2(%d, %d) has the angle and the slopes of its closed form", (a, b) => {
  const expected = [Math.atan2(a, b), b / (a * a + b * b), -a / (a * a + b * b)];
  expect([...tape.run([a, b])]).toEqual(expected.map((value) => expect.closeTo(value, 14)));
});
