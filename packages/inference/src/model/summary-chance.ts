/** How likely an honest cell is to agree with the sum or the mean of some others. */

/** Relative. Spreadsheets write 15 digits, and a long sum loses a few. */
export const SUM_TOLERANCE = 1e-12;
/** Relative to a column's spread. Differences of larger numbers, as of a series, carry those numbers' rounding errors. */
const DIGIT_TOLERANCE = 1e-9;
/** The digits and the spread of a column show in this many cells. */
const SAMPLE_CELLS = 1000;
/** Shares such as k / 30 are recognised if the two closest lie within this many steps. */
const MOST_STEPS = 30;
/** A coarser grid than the digits show must be this many times coarser, or any numbers would seem to lie on it. */
const LEAST_STEP = 10;
/** A few numbers can be related in ways that digits do not show, as log 2 + log 3 = log 6. Each gives at most this factor. */
const LEAST_CHANCE_PER_CELL = 0.1;
/** A value that this share of the cells have, as in a column of 0 and 1, is no sign of anything. */
const COMMON = 0.25;

export type Statistic = "sum" | "mean";

/** A row that may summarise the rows from `start` up to `end`. */
export interface Block {
  row: number;
  start: number;
  end: number;
}

export interface Totals {
  sum: number;
  count: number;
}

export function totalsOf(values: Float64Array, start: number, end: number): Totals {
  let sum = 0;
  for (let row = start; row < end; row++) sum += values[row];
  if (!Number.isNaN(sum)) return { sum, count: end - start };
  let count = 0;
  sum = 0;
  for (let row = start; row < end; row++) {
    if (Number.isNaN(values[row])) continue;
    sum += values[row];
    count++;
  }
  return { sum, count };
}

const isMultiple = (x: number, step: number, tolerance: number): boolean =>
  Math.abs(x - step * Math.round(x / step)) <= tolerance;

/** The place of a number's last decimal, and at most 1. */
function lastPlace(x: number, spread = 0): number {
  const tolerance = Math.max(SUM_TOLERANCE * Math.abs(x), DIGIT_TOLERANCE * spread);
  let scale = 1;
  while (!isMultiple(x * scale, 1, tolerance * scale) && scale < 1e300) scale *= 10;
  return 1 / scale;
}

/** The step of which all are multiples, as far as their decimals tell: 0.1, 500 or 1 / 30. */
function gridStep(sorted: Float64Array, place: number): number {
  const largest = Math.max(-sorted[0], sorted[sorted.length - 1]);
  let gap = largest;
  for (let i = 0; i < sorted.length; i++) {
    const [size, rise] = [Math.abs(sorted[i]), i ? sorted[i] - sorted[i - 1] : 0];
    if (size > place / 2) gap = Math.min(gap, size);
    if (rise > place / 2) gap = Math.min(gap, rise);
  }
  for (let steps = 1; steps <= MOST_STEPS && gap / steps >= LEAST_STEP * place; steps++) {
    const step = largest / Math.round((largest * steps) / gap);
    if (sorted.every((x) => isMultiple(x, step, place))) return step;
  }
  return place;
}

/** Student's t on 3 degrees of freedom, whose tails allow for skewed data and outliers. */
const density = (z: number): number => 2 / (Math.PI * Math.sqrt(3) * (1 + (z * z) / 3) ** 2);

/**
 * The chance that a cell drawn like the block's others comes as near to their statistic as this one does: the width of
 * that window times the density there. It is `undefined` if the two differ by more than rounding for print explains.
 */
export function chanceOfAgreement(
  values: Float64Array,
  { row, start, end }: Block,
  statistic: Statistic,
  { sum, count }: Totals,
): number | undefined {
  const [cell, mean, isSum] = [values[row], sum / count, statistic === "sum"];
  const error = Math.abs(cell - (isSum ? sum : mean));
  // A sum of rounded numbers is off by about √count / 3.5 of the last place.
  const places = isSum ? Math.sqrt(count) / 2 : 0.5;
  if (count < 2 || !(error <= places) || error > places * lastPlace(cell) + SUM_TOLERANCE * Math.abs(sum))
    return undefined;
  // Centred columns and coded designs have a sum and a mean of 0.
  if (cell === 0) return 1;
  const last = Math.min(end, start + SAMPLE_CELLS);
  let ties = 0;
  for (let i = start; i < last; i++) if (values[i] === cell) ties++;
  if (ties > COMMON * (last - start)) return 1;
  const sample = values.slice(start, last).sort();
  // Missing cells sort last.
  const others = sample.subarray(0, totalsOf(sample, 0, sample.length).count);

  const spread = others[others.length - 1] - others[0];
  let [place, squares] = [1, 0];
  for (const x of others) {
    place = Math.min(place, lastPlace(x, spread));
    squares += (x - mean) ** 2;
  }
  // The centre point of a balanced design is the mean of the others on purpose.
  const midrange = (others[0] + others[others.length - 1]) / 2;
  if (others.length < 2 || (!isSum && Math.abs(cell - midrange) < place / 4)) return 1;
  const step = gridStep(others, place);
  const scale = Math.sqrt(squares / (others.length - 1) + step ** 2);
  const width = Math.max(2 * error + (isSum ? step : step / count), SUM_TOLERANCE * Math.abs(sum));
  // If one cell alone has more decimals, any was as likely to be that one.
  const oddOneOut = lastPlace(cell, spread) < place ? 1 / (others.length + 1) : 1;
  const chance = (oddOneOut * width * density((cell - mean) / scale)) / scale;
  return Math.min(1, Math.max(chance, ties / others.length, LEAST_CHANCE_PER_CELL ** count));
}
