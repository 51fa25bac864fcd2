// Summaries from which starting guesses are made.

export function meanOfSample(y: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < y.length; i++) sum += y[i];
  return sum / y.length;
}

/** A known value if there is one, and else the guess. */
export const knownOr = (known: number, guess: number): number => (Number.isNaN(known) ? guess : known);

/** The guess if it is a usable scale. */
export const positiveOr = (guess: number, fallback = 1): number => (guess > 0 && guess < Infinity ? guess : fallback);

/** The mean, and the root mean square distance from it or from a known centre, which is never 0. */
export function moments(y: Float64Array, centre: number = Number.NaN): [mean: number, sd: number] {
  const mean = knownOr(centre, meanOfSample(y));
  let squares = 0;
  for (let i = 0; i < y.length; i++) squares += (y[i] - mean) ** 2;
  return [mean, positiveOr(Math.sqrt(squares / y.length))];
}

/** The moments of the logs of the positive outcomes. */
export function logMoments(y: Float64Array): [mean: number, sd: number] {
  const logs = y.map(Math.log).filter(Number.isFinite);
  return logs.length ? moments(logs) : [0, 1];
}

const medianOf = (y: Float64Array): number => y.toSorted()[y.length >> 1];

/** The median, and the median distance from it or from a known centre, which is never 0. */
export function medians(y: Float64Array, known: number = Number.NaN): [centre: number, spread: number] {
  const centre = knownOr(known, medianOf(y));
  return [centre, positiveOr(medianOf(y.map((value) => Math.abs(value - centre))), moments(y)[1])];
}

/** The share of successes, kept off 0 and 1. */
export function shareOf(y: Float64Array, trials: number): number {
  const share = (meanOfSample(y) * y.length + 0.5) / (knownOr(trials, 1) * y.length + 1);
  return share < 1 ? share : 0.9;
}
