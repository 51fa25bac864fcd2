import { mersenne } from "pure-rand/generator/mersenne";
import { numberRule, type Rules } from "./options.ts";

/**
 * Uniform numbers in (0, 1) with 53 random bits, from a 32-bit seed: the Mersenne Twister, whose period is 2¹⁹⁹³⁷ − 1.
 * They are the same on every machine, and the same as NumPy's `RandomState(seed).random_sample()`.
 */
export function uniforms(seed: number): () => number {
  const generator = mersenne(seed);
  // An exact 0 would be an infinite draw from most distributions.
  return () => ((generator.next() >>> 5) * 2 ** 26 + (generator.next() >>> 6) || 0.5) / 2 ** 53;
}

export interface Seeded {
  /** The same seed gives the same numbers. By default 1. */
  seed?: number;
}

export const seedRules: Rules<Seeded> = {
  seed: numberRule("a whole number from 0 to 4294967295", (x) => x >>> 0 === x),
};
