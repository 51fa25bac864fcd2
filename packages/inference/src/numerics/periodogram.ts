/** The frequencies at which a series, observed at any times, varies most. */

const GRID = {
  binsPerGap: 4, // Moving a time to its bin turns a wave by at most π/8, at the Nyquist frequency.
  padding: 4, // Frequencies lie a quarter of a cycle over the whole span apart.
  mostBins: 2 ** 22, // A longer series is binned more coarsely.
};

/** The discrete Fourier transform, in place, of a length that is a power of 2: Cooley and Tukey (1965). */
function fourierTransform(real: Float64Array, imaginary: Float64Array): void {
  const { length } = real;
  for (let i = 1, reversed = 0; i < length; i++) {
    let bit = length >> 1;
    for (; reversed & bit; bit >>= 1) reversed ^= bit;
    reversed ^= bit;
    if (i < reversed) for (const part of [real, imaginary]) [part[i], part[reversed]] = [part[reversed], part[i]];
  }
  const cosines = new Float64Array(length / 2).map((_, k) => Math.cos((2 * Math.PI * k) / length));
  const sines = cosines.map((_, k) => -Math.sin((2 * Math.PI * k) / length));
  for (let half = 1, stride = length / 2; half < length; half *= 2, stride /= 2) {
    for (let block = 0; block < length; block += 2 * half) {
      for (let a = block, b = block + half, k = 0; a < block + half; a++, b++, k += stride) {
        const turnedReal = cosines[k] * real[b] - sines[k] * imaginary[b];
        const turnedImaginary = cosines[k] * imaginary[b] + sines[k] * real[b];
        real[b] = real[a] - turnedReal;
        imaginary[b] = imaginary[a] - turnedImaginary;
        real[a] += turnedReal;
        imaginary[a] += turnedImaginary;
      }
    }
  }
}

/**
 * The angular frequencies of the periodogram's local maxima, the highest first. They go up to the Nyquist frequency of
 * the median gap between distinct times. If they are fewer than `least`, the other frequencies follow, by their power.
 */
export function strongestFrequencies(times: Float64Array, values: Float64Array, least = 0): number[] {
  const sorted = times.toSorted();
  const gaps = sorted.map((time, i) => time - sorted[i - 1]).filter((gap) => gap > 0);
  if (!gaps.length) return [];
  const gap = gaps.sort()[gaps.length >> 1];
  const span = sorted[sorted.length - 1] - sorted[0];
  const bin = Math.max(gap / GRID.binsPerGap, (GRID.padding * span) / GRID.mostBins);
  const length = 2 ** Math.ceil(Math.log2((GRID.padding * span) / bin));
  const [real, imaginary] = [new Float64Array(length), new Float64Array(length)];
  for (let i = 0; i < times.length; i++) real[Math.round((times[i] - sorted[0]) / bin)] += values[i];
  fourierTransform(real, imaginary);
  const power = real.map((x, k) => x ** 2 + imaginary[k] ** 2);
  const nyquist = (length / 2) * Math.min(1, bin / gap);
  const maxima: number[] = [];
  for (let k = 1; k < nyquist; k++)
    if (power[k] > power[k - 1] && (power[k] >= power[k + 1] || k + 1 >= nyquist)) maxima.push(k);
  /** The vertex of the parabola through three neighbours, unless the power still rises at the last frequency. */
  const refined = (k: number): number => {
    const [rise, fall] = [power[k] - power[k - 1], power[k] - power[k + 1]];
    return fall < 0 ? k : k + (rise - fall) / (2 * (rise + fall));
  };
  const byPower = (a: number, b: number): number => power[b] - power[a];
  const others: number[] = [];
  if (maxima.length < least) for (let k = 1; k < nyquist; k++) if (!maxima.includes(k)) others.push(k);
  return [...maxima.sort(byPower).map(refined), ...others.sort(byPower)].map((k) => (2 * Math.PI * k) / (length * bin));
}
