import { describe, expect, test } from "vitest";
import { solutionOf } from "../../fit/result.ts";
import { fit } from "../../public-entry.ts";
import { quantityFor } from "../question.ts";
import { constrainedMaximum } from "./constrained.ts";
import { extentOf } from "./extent.ts";
import { interiorPoint } from "./interior-point.ts";
import { opposite } from "./multistart.ts";
import { newtonToCut } from "./newton.ts";
import { Profile } from "./profile.ts";
import { profilePointAt } from "./profile-point.ts";
import { Region } from "./region.ts";

/** ℓ = −((a − 3)² + (b − 4)²) / 2, so that the region is the disc of radius 2 about (3, 4). */
const DISC = "3 ~ normal(a, 1); 4 ~ normal(b, 1)";

function problem(text, model = DISC) {
  const solution = solutionOf(fit(model, {}, { method: "delta" }));
  const quantity = quantityFor(text, solution.likelihood.data);
  const target = solution.likelihood.target(quantity.expr);
  return { region: new Region(solution, 2), target, profile: new Profile(solution, quantity), ...solution.maximum };
}

describe("a profile", () => {
  test.each([0.5, 4, 9, 300])("of the distance from the origin has the root 5 − g at %d", (value) => {
    const { profile } = problem("sqrt(a^2 + b^2)");
    expect(profile.root(profile.at(profile.scaled(value), 1e-16))).toBeCloseTo(5 - value, 5);
  });

  test.each([0.01, 2, 60])("of a Poisson mean has the Poisson deviance at %d", (m) => {
    const { profile } = problem("m", "7 ~ poisson(m); 1 ~ normal(c + m, 1)");
    expect(profile.root(profile.at(profile.scaled(m), 1e-16)) ** 2).toBeCloseTo(2 * (7 * Math.log(7 / m) - 7 + m), 5);
  });

  test("does not step across a pole", () => {
    expect(problem("1 / a").profile.at(-1)).toBeUndefined();
  });

  test("has no point at a value that g never takes", () => {
    expect(problem("a - a^2 / 10").profile.at(3)).toBeUndefined();
  });
});

describe.each([-1, 1])("on side %d, the limit of a + b is 7 ± 2√2", (side) => {
  const limit = 7 + side * 2 * Math.SQRT2;

  test("by Newton's method", () => {
    const { region, target, iterate } = problem("a + b");
    expect(newtonToCut(region, target, side, profilePointAt(region, target, iterate)).value).toBeCloseTo(limit, 10);
  });

  test("by the interior-point method", () => {
    const { region, target, theta } = problem("a + b");
    const goal = { target, origin: 7, unit: 1, infinite: 1e10 };
    expect(interiorPoint(region, goal, side, theta, 1).value).toBeCloseTo(limit, 8);
  });
});

test("Newton's method does not take the short steps of a far too large multiplier for convergence", () => {
  const { region, target } = problem("sqrt(a^2 + b^2)");
  const start = profilePointAt(region, target, Float64Array.of(1, 4), 1e12);
  expect(newtonToCut(region, target, -1, start)?.value ?? 3).toBeCloseTo(3, 6);
});

test("the interior-point method finds an extreme inside the region", () => {
  const { region, target, theta } = problem("1 + (a - 4)^2 + (b - 4)^2");
  expect(interiorPoint(region, { target, origin: 2, unit: 1, infinite: 1e10 }, -1, theta, 1).value).toBeCloseTo(1, 7);
});

test("the search leaves a stationary point along a direction in which the likelihood has no curvature", () => {
  const { region, theta } = problem("a", "param a start 0; loglik -a^4");
  const { expr, range } = quantityFor("a^2", region.solution.likelihood.data);
  expect(extentOf(region, expr, range, { centre: theta })[1].value).toBeCloseTo(Math.SQRT2, 6);
});

test("the augmented Lagrangian gives the constrained maximum and the profile's slope", () => {
  const { region, target, theta } = problem("a + b");
  const { value, multipliers } = constrainedMaximum(region, [{ target, value: 10, unit: 1 }], { theta });
  expect(region.deviance(value)).toBeCloseTo(4.5, 8);
  expect(multipliers[0]).toBeCloseTo(-1.5, 6);
});

test("of a saddle's two local extremes on one side, the further is found", () => {
  // On the circle of radius 2, a² − b² + a / 100 is 4.02 at a = 2, and has a local maximum of 3.98 at a = −2.
  const { region, theta } = problem("a", "0 ~ normal(a, 1); 0 ~ normal(b, 1)");
  const { expr } = quantityFor("a^2 - b^2 + a / 100", region.solution.likelihood.data);
  const target = region.solution.likelihood.target(expr);
  const local = { value: 3.98, theta: theta.with(0, -2) };
  expect(opposite(region, target, 1, local).value).toBeCloseTo(4.02, 8);
});
