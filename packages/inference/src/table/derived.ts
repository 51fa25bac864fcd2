/** Columns that are made from others by more than row-by-row arithmetic. */
import { newColumn, positionsIn } from "@thetahat/autodiff";
import { encode, type TextColumn } from "./table.ts";

/** The combinations that occur, labelled "a,x". */
export function combinedLabels(parts: readonly TextColumn[], separator?: string): TextColumn {
  return parts.reduce((left, right) => {
    const width = right.levels.length;
    const keyAt = (row: number): number | undefined => {
      const key = left.codes[row] * width + right.codes[row];
      return Number.isNaN(key) ? undefined : key;
    };
    return encode(left.codes.length, keyAt, (key) =>
      joinLabels([left.levels[Math.floor(key / width)], right.levels[key % width]], separator),
    );
  });
}

export const joinLabels = (labels: readonly string[], separator = ","): string => labels.join(separator);

export function lagged(values: Float64Array, steps: number, by?: TextColumn): Float64Array {
  const result = newColumn(values.length).fill(Number.NaN, 0, by ? undefined : steps);
  if (!by) {
    if (steps < values.length) result.set(values.subarray(0, values.length - steps), steps);
    return result;
  }
  const earlier: number[][] = by.levels.map(() => []);
  for (let row = 0; row < values.length; row++) {
    const rows = earlier[by.codes[row]];
    if (!rows) continue;
    if (rows.length >= steps) result[row] = values[rows[rows.length - steps]];
    rows.push(row);
  }
  return result;
}

/** Each row's number from 1, among the rows of its level. */
export function rowNumbers(rows: number, by?: TextColumn): Float64Array {
  const [numbers, counts] = [newColumn(rows), new Float64Array(by?.levels.length ?? 1)];
  for (let row = 0; row < rows; row++) numbers[row] = ++counts[by ? by.codes[row] : 0];
  return numbers;
}

/** 1 in the first row of each level that `counts` accepts, else 0. */
export function firstOfEachLevel({ codes, levels }: TextColumn, counts: (label: string) => boolean): Float64Array {
  const flags = newColumn(codes.length);
  const pending = levels.map(counts);
  for (let row = 0; row < codes.length; row++) {
    if (!pending[codes[row]]) continue;
    pending[codes[row]] = false;
    flags[row] = 1;
  }
  return flags;
}

/**
 * The sets of rows that a chain of shared levels joins, numbered from 0. Each key numbers its levels from 0. A row that is
 * not `joining` links nothing, and is in no set; a set with no `counted` row gets no number. Such rows have −1.
 */
export function joinedRows(
  keys: readonly Float64Array[],
  { joining, counted = joining }: { joining?: Float64Array; counted?: Float64Array },
): { ofRow: Int32Array; count: number } {
  const [{ whole: first, count: levels }, ...others] = keys.map(positionsIn);
  const parent = new Int32Array(levels).map((_, level) => level);
  const root = (level: number): number => {
    let at = level;
    while (parent[at] !== at) at = parent[at] = parent[parent[at]];
    return at;
  };
  for (const { whole, count } of others) {
    const met = new Int32Array(count).fill(-1);
    for (let row = 0; row < whole.length; row++) {
      if (joining && !joining[row]) continue;
      if (met[whole[row]] < 0) met[whole[row]] = first[row];
      parent[root(first[row])] = root(met[whole[row]]);
    }
  }
  const [roots, numbers] = [others.length ? parent.map(root) : parent, new Int32Array(levels).fill(-1)];
  let count = 0;
  for (let row = 0; row < first.length; row++)
    if (numbers[roots[first[row]]] < 0 && (!counted || counted[row])) numbers[roots[first[row]]] = count++;
  const ofRow = new Int32Array(first.length);
  for (let row = 0; row < first.length; row++) ofRow[row] = joining && !joining[row] ? -1 : numbers[roots[first[row]]];
  return { ofRow, count };
}
