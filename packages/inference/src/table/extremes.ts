/** What one pass over a column finds of its unusual cells. */
export interface Extremes {
  /** Whether some cell is missing or infinite. */
  hasGaps: boolean;
  /** The row of its far outlier, if it has one after its first value. */
  farthestRow: number;
}

const RUN = 8;

/**
 * Puts in `found` the start of the run of 8 rows whose sum is farthest from `usual`, and then the total of those distances.
 * It costs a quarter of a test for each row, and passes over a run with a missing cell.
 */
function farthestRun(x: Float64Array, usual: number, found: Float64Array): void {
  let most = 0;
  for (let i = 0; i + RUN <= x.length; i += RUN) {
    const distance = Math.abs(
      x[i] + x[i + 1] + (x[i + 2] + x[i + 3]) + (x[i + 4] + x[i + 5] + (x[i + 6] + x[i + 7])) - usual,
    );
    found[1] += distance;
    if (distance > most) {
      most = distance;
      found[0] = i;
    }
  }
}

const isGap = (value: number): boolean => !Number.isFinite(value);

export function extremesOf(values: Float64Array): Extremes {
  const first = values.find(Number.isFinite) ?? 0;
  const found = new Float64Array(2);
  farthestRun(values, RUN * first, found);
  let [farthestRow, most, total] = [found[0], 0, found[1]];
  for (const start of [found[0], Math.max(0, values.length - RUN)]) {
    for (let row = start; row < Math.min(values.length, start + RUN); row++) {
      const distance = Math.abs(values[row] - first);
      total += distance;
      if (distance > most) [farthestRow, most] = [row, distance];
    }
  }
  // Finite cells can overflow the total too.
  return { hasGaps: isGap(total) && values.some(isGap), farthestRow };
}
