import { mersenne } from "pure-rand/generator/mersenne";

/**
 * Uniform numbers in (0, 1) with 53 random bits, from a 32-bit seed: the Mersenne Twister, whose period is 2¹⁹⁹³⁷ − 1.
 * They are the same on every machine, and the same as NumPy's `RandomState(seed).random_sample()`.
 */
export function uniforms(seed: number): () => number {
  const generator = mersenne(seed);
  // An exact 0 would be an infinite draw from most distributions.
  return () => ((generator.next() >>> 5) * 2 ** 26 + (generator.next() >>> 6) || 0.5) / 2 ** 53;
}
