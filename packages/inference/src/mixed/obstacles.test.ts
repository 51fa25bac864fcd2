import { expect, test, vi } from "vitest";
import { uniforms } from "../base/random.ts";
import { Watch } from "../base/watch.ts";
import { ModelCache } from "../model/model-cache.ts";
import { marginalLikelihood } from "./likelihood.ts";
import { AdaptiveRule } from "./nodes.ts";

const uniform = uniforms(1);
const g = Array.from({ length: 180 }, (_, row) => row % 30);
const columns = {
  g,
  y: g.map((group) => Math.floor(6 * uniform()) * (group % 3)),
  x: g.map((group) => (group % 3) + 3 * uniform()),
};

test.each([
  ["y ~ poisson(a + u[g])", /out of its range/],
  ["loglik -abs(x - u[g])", /kink/],
])("%j is refused after few integrals", (term, message) => {
  const integrals = vi.spyOn(AdaptiveRule.prototype, "choose").mockClear();
  const data = new ModelCache(`random u[g] ~ normal(0, tau); ${term}`).bind(columns, {}, new Watch({}));
  expect(() => marginalLikelihood(data, {})).toThrow(message);
  expect(integrals.mock.calls.length).toBeLessThan(40);
});
