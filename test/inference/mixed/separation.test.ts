import { credal, fit } from "thetahat";
import { expect, test } from "vitest";
import { codesOf, expectClose, expectFields, rowOf } from "../../support.ts";

const model = "random u[g] ~ normal(0, tau); y ~ bernoulli(invlogit(a + u[g]))";

test.each([1, undefined])("groups whose outcomes are all alike leave the sd no estimate, with %s nodes", (nodes) => {
  const result = fit(model, { g: [1, 1, 2, 2, 3, 3, 4, 4], y: [0, 0, 1, 1, 0, 0, 1, 1] }, { nodes, method: "delta" });
  expect(codesOf(result)).toContain("no-maximum");
  expect(rowOf(result, "tau").estimate).toBeNull();
});

test("one binary row a group does not identify the sd, and has the log-likelihood of one proportion", () => {
  const result = fit(model, { g: [1, 2, 3, 4, 5, 6], y: [0, 1, 1, 0, 1, 1] });
  expect(codesOf(result)).toEqual(["not-identified"]);
  expectClose(result.logLik, 4 * Math.log(2 / 3) + 2 * Math.log(1 / 3));
});

test("nor does it identify the scale of a heavy-tailed effect, by Laplace's method", () => {
  const text = model.replace("normal(", "student_t(4, ");
  const result = fit(text, { g: [1, 2, 3, 4, 5, 6], y: [0, 1, 1, 0, 1, 1] }, { nodes: 1 });
  expect(codesOf(result)).toEqual(["not-identified"]);
});

test("two grouping columns that are the same determine only their total variance", () => {
  const g = [1, 1, 2, 2, 3, 3, 4, 4];
  const text =
    "random u[g] ~ normal(0, t1); random v[h] ~ normal(0, t2); y ~ normal(a + u[g] + v[h], s); report both = t1^2 + t2^2";
  const result = fit(text, { g, h: g, y: [0, 2, 4, 6, 8, 10, 12, 14] }, { method: "delta" });
  expect(codesOf(result)).toContain("not-identified");
  expect(rowOf(result, "t1").estimate).toBeNull();
  // The means have variance 20, of which s² / 2 = 1 is error.
  expectFields(rowOf(result, "both"), { estimate: 19 }, 1e-5);
});

test("separation leaves a credal fit no maximum either", () => {
  const data = { g: [1, 2, 1, 2, 1, 2], x: [1, 2, 3, 4, 5, 6], y: [0, 0, 0, 0, 0, 1] };
  expect(codesOf(credal("y ~ poisson(exp(a + b * x))", data, { vary: "a", by: "g", width: 0.5 }))).toContain(
    "no-maximum",
  );
});

test.each([1, undefined])(
  "a threshold in each group sends the slope to infinity with the sd, with %s nodes",
  (nodes) => {
    const data = { g: [1, 1, 1, 2, 2, 2, 3, 3, 3], x: [0, 1, 2, 0, 1, 2, 0, 1, 2], y: [0, 0, 0, 0, 0, 1, 1, 1, 1] };
    const result = fit(model.replace("a +", "a + b * x +"), data, { nodes, method: "delta" });
    expect([codesOf(result), rowOf(result, "b").estimate]).toEqual([["no-maximum"], null]);
  },
);

test.each([
  "random u[g] ~ normal(0, tau); y ~ bernoulli(pnorm(a + u[g]))",
  "random u[g] ~ normal(0, 1); y ~ bernoulli(invlogit(a + tau * u[g]))",
  "random u[g] ~ normal(0, exp(l)); y + 1 ~ ordinal(u[g], c)",
  "random u[g] ~ normal(0, tau); y + 1 ~ categorical(0, a + u[g])",
  "random u[g] ~ normal(0, tau); random v[h] ~ normal(0, omega); y ~ bernoulli(invlogit(a + u[g] + v[h]))",
])("Laplace's method changes no verdict of the outcomes in %s", (text) => {
  const h = [1, 2, 1, 2, 1, 2];
  const single = fit(text, { g: [1, 2, 3, 4, 5, 6], h, y: [0, 0, 1, 1, 1, 1] }, { nodes: 1 });
  expect(codesOf(single)).toEqual(["not-identified"]);
  expectClose(single.logLik, 4 * Math.log(2 / 3) + 2 * Math.log(1 / 3));
  if (text.includes("categorical")) return;
  const alike = fit(text, { g: [1, 1, 2, 2, 3, 3], h, y: [0, 0, 1, 1, 1, 1] }, { nodes: 1 });
  expect([codesOf(alike), alike.logLik]).toEqual([["no-maximum"], null]);
});

test("an sd with an upper bound stops there when the groups' outcomes are alike", () => {
  const result = fit(
    `param a, tau in (0, 3); ${model}`,
    { g: [1, 1, 2, 2, 3, 3], y: [0, 0, 1, 1, 1, 1] },
    { method: "delta" },
  );
  expect([codesOf(result), rowOf(result, "tau").estimate]).toEqual([["boundary"], 3]);
});

test("a likelihood that is level as the sd grows may still be highest at an sd of 0", () => {
  const x = [-0.1, -1.9, -1.7, -2.1, 1.9, -1, -0.6, -1.3, -0.7, -0.1, 0, -0.3];
  const data = { x, y: [1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1], g: x.map((_, row) => row % 6) };
  const result = fit(model.replace("a +", "a + b * x +"), data, { method: "delta" });
  expect(codesOf(result)).toEqual(["boundary"]);
  expectClose(result.logLik, fit("y ~ bernoulli(invlogit(a + b * x))", data).logLik);
});

test("a credal fit keeps the design's verdict where its own maximum has a tie", () => {
  const data = {
    g: [0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1],
    x: [1, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0],
    w: [0, 1, 1, 0, 1, 1, 0, 0, 1, 0, 1],
    y: [0, 0, 1, 1, 0, 1, 1, 1, 0, 1, 1],
  };
  const codes = (predictor) =>
    codesOf(credal(`y ~ bernoulli(invlogit(${predictor}))`, data, { vary: "a", by: "g", width: 0.5 }));
  expect(codes("a + b * x + c * w")).toContain("no-maximum");
  expect(codes("a + b * x + c * (x - 1)")).toContain("not-identified");
});

test.each([
  "y * (a + u[g]) - softplus(a + u[g])",
  "logpdf(bernoulli(pnorm(a + u[g])), y)",
  "y * log(invlogit(a + u[g])) + (1 - y) * log(1 - invlogit(a + u[g]))",
  "-softplus((2 * y - 1) * (a + u[g]))",
])("the raw term %s has the verdicts of a binary outcome", (term) => {
  const [text, y] = [`random u[g] ~ normal(0, tau); loglik ${term}`, [0, 0, 1, 1, 1, 1]];
  const single = fit(text, { g: [1, 2, 3, 4, 5, 6], y });
  expect(codesOf(single)).toEqual(["not-identified"]);
  expectClose(single.logLik, 4 * Math.log(2 / 3) + 2 * Math.log(1 / 3));
  expect(codesOf(fit(text, { g: [1, 1, 2, 2, 3, 3], y }, { nodes: 1 }))).toEqual(["no-maximum"]);
});

test.each([
  "y ~ bernoulli(invlogit(a + b * x + u[g]))",
  "x + 3 ~ exponential(exp(a + u[g])) censored right when y >= 0",
])("where %s makes every outcome certain, any sd of the effect will do", (statement) => {
  const g = Array.from({ length: 24 }, (_, i) => i >> 2);
  const x = g.map((_, i) => 2 * Math.sin(i * i));
  const result = fit(`random u[g] ~ normal(0, tau); ${statement}`, { g, x, y: x.map((v) => +(v > 0.2)) });
  expect(codesOf(result)).toEqual(["no-maximum"]);
  expect(rowOf(result, "tau")).toMatchObject({ lower: 0, upper: Infinity });
});

// As the sd grows, the likelihood tends to the product of each threshold's normal probability of lying in its group's gap.
test.each([
  [
    [
      0.14, -0.86, -1.01, 0.07, -0.16, 0.43, -1.69, -0.45, -0.81, 0.83, 0.54, 0.4, -0.15, 0.09, 0.34, -0.92, 1.48, 1.23,
      1.82, -0.39, 1.04, 0.05, -0.86, 1.06, -0.59, -0.56, 0.37, -0.97, -0.44, 0.87, 1.34, 0.58, 1.28, -0.49, 1.12, 1.33,
      1.31, -2.5, 1.85, -0.57,
    ],
    "1111000001001110111110010010001000001011",
  ],
  [
    [
      -0.97, -0.73, -0.59, 1.49, 1.66, 0.87, 1.68, -0.31, 0.96, -0.23, 0.11, 0.95, 1.24, 0.14, -0.19, 0.41, -0.34, 0.31,
      0.23, -0.9, -0.83, 1.34, -0.07, 0.34, 0.84, 1.34, -1.0, -0.27, -0.68, 1.4, -0.98, -1.36, -0.19, -0.04, 1.72, 1.13,
      -0.65, 1.27, 1.25, -2.37,
    ],
    "0001111100001000111011111101010011110110",
  ],
])("a maximum that only the quadrature has, at a huge sd, is no estimate (%#)", (x, outcomes) => {
  const data = { x, y: [...outcomes].map(Number), g: x.map((_, i) => i >> 2) };
  const result = fit("random u[g] ~ normal(0, tau); y ~ bernoulli(invlogit(a + b * x + u[g]))", data);
  expect(codesOf(result)).toEqual(["no-maximum"]);
  expect(rowOf(result, "tau").estimate).toBeNull();
});

test("where the likelihood of a finite sd levels off within the cut, the default has no upper limit either", () => {
  const x = [
    0.12, 0.2, 0.76, -0.5, 1.64, 0.32, -0.64, -0.55, -0.66, -0.88, 1.38, -1.3, 0.09, -1.37, -0.05, 1.42, 0.8, -0.24,
    -0.23, 0.7, -0.07, 0.1, 1.35, -0.49, 0.36, -0.58, -1.43, -1.87, -0.1, -0.19, -0.96, 1.49, 0.04, 0.46, 0.21, 0.83,
    0.73, -0.1, -0.84, -0.29,
  ];
  const y = [
    0, 0, 1, 0, 1, 1, 0, 1, 0, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0,
    1,
  ];
  const model = "random u[g] ~ normal(0, tau); y ~ bernoulli(invlogit(a + b * x + u[g]))";
  const result = fit(model, { g: x.map((_, i) => i >> 2), x, y }, { only: ["tau"] });
  expect(rowOf(result, "tau")).toMatchObject({ estimate: expect.any(Number), upper: Infinity });
});
