/** Loops that add the rows' values to the totals of their slots. */

export function addBySlot(totals: Float64Array, slots: Int32Array, values: Float64Array, scale: number): void {
  for (let row = 0; row < slots.length; row++) totals[slots[row]] += scale * values[row];
}

export function addProductsBySlot(
  totals: Float64Array,
  slots: Int32Array,
  values: Float64Array,
  column: Float64Array,
  scale: number,
): void {
  for (let row = 0; row < slots.length; row++) totals[slots[row]] += scale * values[row] * column[row];
}

/** Three parameters at a time share the reading of each row. */
export function addMovesBySlot(
  totals: readonly Float64Array[],
  slots: Int32Array,
  values: Float64Array,
  moves: readonly Float64Array[],
  coordinates: Int32Array,
  scale: number,
): void {
  let i = 0;
  for (; i + 2 < moves.length; i += 3)
    addThreeMoves(totals.slice(i, i + 3), slots, values, moves.slice(i, i + 3), coordinates, scale);
  for (; i < moves.length; i++) {
    const [total, move] = [totals[i], moves[i]];
    for (let row = 0; row < slots.length; row++) total[slots[row]] += scale * values[row] * move[coordinates[row]];
  }
}

function addThreeMoves(
  [first, second, third]: readonly Float64Array[],
  slots: Int32Array,
  values: Float64Array,
  [a, b, c]: readonly Float64Array[],
  coordinates: Int32Array,
  scale: number,
): void {
  for (let row = 0; row < slots.length; row++) {
    const slot = slots[row];
    const from = coordinates[row];
    const value = scale * values[row];
    first[slot] += value * a[from];
    second[slot] += value * b[from];
    third[slot] += value * c[from];
  }
}

/** Merges the rows of each slot, which in one group all read the same coordinate. */
export function bySlot(
  count: number,
  slots: Int32Array,
  values: Float64Array,
  coordinates: Int32Array,
): [Int32Array, Float64Array, Int32Array] {
  const [each, sums, read] = [new Int32Array(count), new Float64Array(count), new Int32Array(count)];
  for (let slot = 0; slot < count; slot++) each[slot] = slot;
  for (let row = 0; row < slots.length; row++) {
    sums[slots[row]] += values[row];
    read[slots[row]] = coordinates[row];
  }
  return [each, sums, read];
}
