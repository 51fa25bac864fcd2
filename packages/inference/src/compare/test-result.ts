import { logBetaUpper, logGammaUpper } from "@thetahat/autodiff";
import type { Diagnostic } from "../base/diagnostic.ts";
import { brief, named } from "../base/wording.ts";

/** What has no value is `null`, and a diagnostic says why. */
export interface TestResult {
  test: "wald" | "likelihood-ratio";
  statistic: number | null;
  /** How many independent restrictions the null makes. */
  df: number | null;
  /** Set if the p-value is an F's. */
  denominatorDf?: number;
  /**
   * What the statistic is referred to. `chi-bar-squared` is an even mixture of χ² with `df` − 1 and `df`, and `corrected`
   * is χ² after the correction that the default limits get.
   */
  reference: "chi-squared" | "chi-bar-squared" | "F" | "corrected";
  p: number | null;
  diagnostics: Diagnostic[];
}

export const noTest = (test: TestResult["test"], diagnostics: Diagnostic[], df: number | null = null): TestResult => ({
  test,
  statistic: null,
  df,
  reference: "chi-squared",
  p: null,
  diagnostics,
});

export const chiSquaredTail = (x: number, df: number): number =>
  x <= 0 ? 1 : df === 0 ? 0 : Math.exp(logGammaUpper(df / 2, x / 2).value);

export const fTail = (f: number, df: number, denominatorDf: number): number =>
  f <= 0 ? 1 : Math.exp(logBetaUpper(df / 2, denominatorDf / 2, Math.log((df * f) / denominatorDf)).value);

/** Where a null lies in the larger model, if not at an ordinary inner point. */
export interface Irregularity {
  /** The quantities that it puts at an end of their range, or at infinity. */
  atEnd: string[];
  /** The parameters that have no effect under it. */
  lost: string[];
}

/** A smaller gain is only the searches' rounding, and must not halve the p-value of 1. */
const LEAST_GAIN = 1e-8;

/** Twice the gain in log-likelihood, referred to the distribution that holds at such a null (Self and Liang, 1987). */
export function ratioTest(gain: number, df: number, { atEnd, lost }: Irregularity): TestResult {
  const statistic = gain < LEAST_GAIN ? 0 : 2 * gain;
  const plain = chiSquaredTail(statistic, df);
  const base = { test: "likelihood-ratio", statistic, df, reference: "chi-squared", p: plain } as const;
  if (!atEnd.length && !lost.length) return { ...base, diagnostics: [] };
  const flagged = (message: string): Diagnostic[] => [
    { code: "null-on-boundary", message, names: [...atEnd, ...lost] },
  ];
  const where = atEnd.length
    ? `The null puts ${named(atEnd)} on a boundary`
    : "The null is a singular point of the larger model";
  if (lost.length) {
    const message = `${where}, where ${named(lost)} ${lost.length === 1 ? "has" : "have"} no effect. The statistic then follows no χ² distribution, so there is no p-value. Compare by AIC or BIC, or simulate the statistic under the null.`;
    return { ...base, p: null, diagnostics: flagged(message) };
  }
  if (atEnd.length > 1)
    return {
      ...base,
      diagnostics: flagged(`${where}, so the p-value from χ² is too large and the test is conservative.`),
    };
  const message = `${where}, so the p-value is from an even mixture of χ² with ${df - 1} and ${df} degrees of freedom. Plain χ² would give ${brief(plain, 3)}.`;
  const p = (plain + chiSquaredTail(statistic, df - 1)) / 2;
  return { ...base, reference: "chi-bar-squared", p, diagnostics: flagged(message) };
}
