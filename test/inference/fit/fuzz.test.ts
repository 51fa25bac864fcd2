import fc from "fast-check";
import { fit, InputError, isFailure } from "thetahat";
import { expect, test } from "vitest";
import { data, modelTexts } from "./random-models.ts";

// For a long run: RUNS=20000 SEED=7 npm test -- fuzz
const numRuns = Number(process.env.RUNS ?? 100);
const seed = Number(process.env.SEED ?? 1);
const options = fc.constantFrom({}, {}, { method: "delta" }, { method: "profile" }, { vcov: "robust" });

test("any model text gives a sound result or a located error", { timeout: 1000 * numRuns }, () => {
  fc.assert(
    fc.property(modelTexts, options, (text, chosen) => {
      let result = null;
      try {
        result = fit(text, data, chosen);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(chosen.vcov ?? error.refusal.place ?? error.refusal.cell).toBeDefined();
        return;
      }
      expect(result.logLik).not.toBeNaN();
      for (const { estimate, se, lower, upper, method } of result.estimates) {
        expect([estimate, se, lower, upper].filter(Number.isNaN)).toEqual([]);
        if (lower === null || upper === null)
          expect(result.diagnostics.some((found) => isFailure(found) || found.code === "boundary")).toBe(true);
        // Limits that correct a bias may leave the estimate out.
        else if (!/^(delta.*|profile|profile-robust)$/.test(method)) expect(lower).toBeLessThanOrEqual(upper);
        else if (Number.isFinite(estimate)) {
          const rounding = 1e-9 * (Math.abs(estimate) + Math.min(upper - lower, 1e300));
          expect(lower <= estimate + rounding && estimate <= upper + rounding).toBe(true);
        }
      }
    }),
    { seed, numRuns },
  );
});
