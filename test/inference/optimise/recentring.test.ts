import { fit } from "thetahat";
import { expect, test } from "vitest";
import { codesOf, expectClose, expectFields, rowOf } from "../../support.ts";

test.each([2000, 1.7e9])("an ordinal regression on a column near %d is that on the centred column", (origin) => {
  const [x, y] = [
    [-3, -2, -2, -1, 0, 0, 1, 2, 2, 3],
    [1, 1, 2, 3, 1, 2, 2, 3, 2, 3],
  ];
  const [centred, shifted] = [0, origin].map((by) =>
    fit("y ~ ordinal(b * x, c1, c2)", { y, x: x.map((v) => v + by) }, { method: "profile" }),
  );
  const { estimate, se, lower, upper } = rowOf(centred, "b");
  expectFields(rowOf(shifted, "b"), { estimate, se, lower, upper });
  expectClose(rowOf(shifted, "c1").estimate, rowOf(centred, "c1").estimate + origin * estimate);
});

test.each(["gamma(k, r)", "gamma(k, 1 / s)", "gamma(k, k / m)"])(
  "%s is a normal when its coefficient of variation is tiny",
  (law) => {
    for (const cv of [1e-6, 1e-8]) {
      const y = [-1, -1, -1, -1, 1, 1, 1, 1].map((z) => 50 * (1 + cv * z));
      const result = fit(`y ~ ${law}`, { y }, { method: "profile" });
      expect(codesOf(result)).toEqual([]);
      expectClose(result.logLik, -4 * (Math.log(2 * Math.PI * (50 * cv) ** 2) + 1));
      const { estimate, se, lower, upper } = rowOf(result, "k");
      expectClose([estimate, se], [cv ** -2, cv ** -2 / 2]);
      // The deviance of a precision at w times its estimate is n (w − 1 − log w).
      for (const w of [lower / estimate, upper / estimate]) expectClose(8 * (w - 1 - Math.log(w)), 3.8414588207, 1e-5);
    }
  },
);
