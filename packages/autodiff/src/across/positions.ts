/** A column of places in a table, in the form that loops over the rows read fastest. */
export interface Positions {
  whole: Int32Array;
  /** One more than the greatest. */
  count: number;
  hasFractions: boolean;
}

const known = new WeakMap<Float64Array, Positions>();

function read(column: Float64Array): Positions {
  const whole = new Int32Array(column.length);
  let most = 0;
  let hasFractions = false;
  for (let row = 0; row < whole.length; row++) {
    const place = column[row] | 0;
    whole[row] = place;
    if (place !== column[row]) hasFractions = true;
    if (place > most) most = place;
  }
  return { whole, count: most + 1, hasFractions };
}

export function positionsIn(column: Float64Array): Positions {
  const positions = known.get(column) ?? read(column);
  known.set(column, positions);
  return positions;
}
