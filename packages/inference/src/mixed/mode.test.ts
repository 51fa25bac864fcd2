import { expect, onTestFinished, test, vi } from "vitest";
import { Watch } from "../base/watch.ts";
import { Conditioning } from "../likelihood/conditioning.ts";
import { ModelCache } from "../model/model-cache.ts";
import { Grouping } from "./grouping.ts";
import { Integrand } from "./integrand.ts";
import { jointOf } from "./joint.ts";
import { ModeFinder } from "./mode.ts";

function finderOf(text, columns) {
  const data = new ModelCache(text).bind(columns, {}, new Watch({}));
  const joint = jointOf(data.model, new Conditioning(data));
  return new ModeFinder(new Integrand(new Grouping(joint, data)));
}

function passesOf(kind) {
  const spy = vi.spyOn(Integrand.prototype, kind);
  onTestFinished(() => spy.mockRestore());
  return spy.mock.calls;
}

// One event in twenty rows, whose rate is √a + 10 z.
const rare = () =>
  finderOf("random u[g] ~ normal(0, 10)\ny ~ poisson(sqrt(a) + u[g])", {
    g: Array(20).fill(1),
    y: Array(20).fill(0).with(0, 1),
  });

test("the search starts again from 0 if the predicted mode is impossible", () => {
  const modes = rare();
  modes.at(Float64Array.of(25)).sensitivities();
  const [z] = modes.at(Float64Array.of(36)).effects;
  // The mode solves 10 (1 / rate − 20) = z.
  expect(10 * (1 / (6 + 10 * z) - 20)).toBeCloseTo(z, 6);
});

test("a predicted mode that is near the last takes no pass to check", () => {
  const modes = rare();
  modes.at(Float64Array.of(25)).sensitivities();
  const passes = passesOf("values");
  expect(modes.at(Float64Array.of(25.1))).toBeDefined();
  expect(passes).toHaveLength(0);
});

test("a mode is found when rounding keeps the steps above the tolerance", () => {
  const y = [1.3e11, 2.9e11, 0.7e11, 4.1e11, 5.3e11];
  const modes = finderOf("random u[g] ~ normal(0, 1)\ny ~ poisson(exp(a + u[g]))", { g: [1, 2, 3, 4, 5], y });
  const { effects } = modes.at(Float64Array.of(25));
  // In conditional standard deviations. The rounding error of h, 1e-16 · y log y, hides the gain of a step of 0.1.
  for (const [g, count] of y.entries())
    expect(Math.abs(25 + effects[g] - Math.log(count)) * Math.sqrt(count)).toBeLessThan(0.1);
});
