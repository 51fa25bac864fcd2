import { newIntegers } from "../kernel/tasks.ts";

/** A column of places in a table, in the form that loops over the rows read fastest. */
export interface Positions {
  whole: Int32Array;
  /** One more than the greatest. */
  count: number;
  hasFractions: boolean;
  /** If they never fall, the row after the last of each place. */
  ends?: Int32Array;
}

const known = new WeakMap<Float64Array, Positions>();

function read(column: Float64Array): Positions {
  const whole = newIntegers(column.length);
  let most = 0;
  let hasFractions = false;
  let isSorted = true;
  for (let row = 0; row < whole.length; row++) {
    const place = column[row] | 0;
    whole[row] = place;
    if (place !== column[row]) hasFractions = true;
    if (place < most) isSorted = false;
    else most = place;
  }
  const ends = isSorted ? new Int32Array(most + 1) : undefined;
  if (ends) {
    for (let row = 0; row < whole.length; row++) ends[whole[row]] = row + 1;
    for (let place = 1; place <= most; place++) ends[place] ||= ends[place - 1];
  }
  return { whole, count: most + 1, hasFractions, ends };
}

export function positionsIn(column: Float64Array): Positions {
  const positions = known.get(column) ?? read(column);
  known.set(column, positions);
  return positions;
}
