// A summary of the fitted rows is part of the model, so new rows must give what the same model gives with it written as a number.
import { fit, load, predict, save } from "thetahat";
import { expect, test } from "vitest";
import { expectClose } from "../../support.ts";

const day = Array.from({ length: 20 }, (_, i) => i + 1);
const data = {
  day,
  g: day.map((d) => (d % 2 ? "odd" : "even")),
  u: day.map((d) => d % 3),
  y: day.map((d) => 15 * Math.exp(-0.1 * d) + 0.1 * Math.sin(d * d)),
};
const SUMMARIES = { "mean(day)": "10.5", "mean(day, g)": '(10 + (g == "even"))' };
const rows = { day: [15.5, 17.5, 19.25], g: ["odd", "even", "odd"] };

const uses = [
  ["a factor", "late = day > M; param b[late], s; n = b[late]"],
  ["a clock", "t = day - M; time t within g start -10; d/dt(n) = -k * n start n0"],
  ["the origin of a clock", "time day within g start M - 10; d/dt(n) = -k * n start n0"],
  ["a clock, beside a fitted covariate", "t = day - M; time t within g start -10; d/dt(n) = b * u - k * n start n0"],
];

test.each(uses.flatMap(([name, text]) => Object.keys(SUMMARIES).map((summary) => [summary, name, text])))(
  "%s in %s keeps its fitted value",
  (summary, _, text) => {
    const [own, written] = [summary, SUMMARIES[summary]].map((value) =>
      fit(`${text.replace("M", value)}; y ~ normal(n, s)`, data, { method: "delta" }),
    );
    const expected = [...predict(written, "n", { data: rows }).estimate];
    expect(expected.every(Number.isFinite)).toBe(true);
    // A saved fit has no rows from which to take the covariate.
    for (const result of text.includes("b * u") ? [own] : [own, load(save(own))])
      expectClose([...predict(result, "n", { data: rows }).estimate], expected);
  },
);
