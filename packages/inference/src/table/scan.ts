export interface ColumnScan {
  /** Whether some cell is missing or infinite. */
  hasGaps: boolean;
  /** Changes with the values and with their order. */
  fingerprint: number;
}

/** Fletcher's checksum, a sum of the running sums. Four quarters are read at once, so that their fetches overlap. */
function checksum(values: Float64Array): number {
  const quarter = values.length >> 2;
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let sums = 0;
  for (let i = 4 * quarter; i < values.length; i++) sums = 2 * sums + values[i];
  for (let i = 0; i < quarter; i++) {
    a += values[i];
    b += values[i + quarter];
    c += values[i + 2 * quarter];
    d += values[i + 3 * quarter];
    sums += a + Math.SQRT2 * b + (Math.E * c + Math.PI * d);
  }
  return sums;
}

export function scanColumn(values: Float64Array): ColumnScan {
  const fingerprint = checksum(values);
  if (Number.isFinite(fingerprint)) return { hasGaps: false, fingerprint };
  let [sum, sums, hasGaps] = [0, 0, false];
  for (let i = 0; i < values.length; i++) {
    const isGap = values[i] - values[i] !== 0;
    hasGaps ||= isGap;
    sum += isGap ? Math.PI : values[i];
    sums += sum;
  }
  return { hasGaps, fingerprint: sums };
}
