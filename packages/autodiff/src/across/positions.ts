/** A column of places in a table, in the form that loops over the rows read fastest. */
export interface Positions {
  whole: Int32Array;
  /** One more than the greatest. */
  count: number;
}

const known = new WeakMap<Float64Array, Positions>();

export function positionsIn(column: Float64Array): Positions {
  let positions = known.get(column);
  if (!positions) {
    const whole = new Int32Array(column);
    let most = 0;
    for (let row = 0; row < whole.length; row++) if (whole[row] > most) most = whole[row];
    positions = { whole, count: most + 1 };
    known.set(column, positions);
  }
  return positions;
}
