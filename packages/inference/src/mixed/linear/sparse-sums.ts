/** The cross products in which the effects' design A = Σ λ Z stands, kept apart by the relative scales λ. */
import { addByGroup } from "@thetahat/autodiff";
import type { Pattern } from "../../numerics/sparse/pattern.ts";
import { type Design, gram } from "./design.ts";
import type { Entries } from "./entries.ts";

export interface SparseSums {
  pattern: Pattern;
  /** I + AᵀA, in parts that each go with two of the λ. An index of −1 stands for a factor of 1. */
  pairs: { s: number; t: number; entries: Entries }[];
  /** For each λ, the products of its Z with each of the other columns. */
  cross: Float64Array[][];
  /** How many effects each stands for in log det(I + AᵀA), if not 1. */
  multiplicities?: Float64Array;
}

/** In each row, a value and the coordinate of the effect that it multiplies, with the index of their λ. */
export interface EffectCells {
  values: Float64Array;
  at: Int32Array;
  scale: number;
}

/** The entries that some pairs of coordinates have in a pattern, and a way to add up two sets of cells in them. */
function pairEntries(
  pattern: Pattern,
  first: Int32Array,
  second: Int32Array,
): (a: EffectCells, b: EffectCells) => Entries {
  const { size } = pattern;
  const numbers = new Int32Array(pattern.entries);
  const ofRow = new Int32Array(first.length);
  const most = Math.min(first.length, pattern.entries) + 1;
  const found = [new Int32Array(most), new Int32Array(most), new Int32Array(most)];
  let count = 0;
  for (let row = 0; row < first.length; row++) {
    if (first[row] === size || second[row] === size) continue;
    if (row && first[row] === first[row - 1] && second[row] === second[row - 1]) {
      ofRow[row] = ofRow[row - 1];
      continue;
    }
    const slot = pattern.entry(first[row], second[row]);
    if (!numbers[slot]) {
      numbers[slot] = ++count;
      found[0][count] = first[row];
      found[1][count] = second[row];
      found[2][count] = slot;
    }
    ofRow[row] = numbers[slot];
  }
  const [rows, columns, slots] = found.map((array) => array.slice(1, count + 1));
  // It gives AᵀA for one set of cells, and AᵀB + BᵀA for two.
  return (a, b) => {
    const sums = new Float64Array(count + 1);
    addByGroup(sums, ofRow, a.values, 1, b.values);
    const values = sums.subarray(1);
    for (let k = 0; a !== b && k < count; k++) if (rows[k] === columns[k]) values[k] *= 2;
    return { rows, columns, slots, values };
  };
}

export function sparseSums(pattern: Pattern, cells: readonly EffectCells[], scales: number, rest: Design): SparseSums {
  const { size, order, starts } = pattern;
  const identity = {
    rows: order,
    columns: order,
    slots: starts.subarray(0, size),
    values: new Float64Array(size).fill(1),
  };
  const pairs: SparseSums["pairs"] = [{ s: -1, t: -1, entries: identity }];
  const coordinates = [...new Set(cells.map(({ at }) => at))];
  for (const [i, first] of coordinates.entries())
    for (const second of coordinates.slice(0, i + 1)) {
      const entriesOf = pairEntries(pattern, first, second);
      const [left, right] = [first, second].map((own) => cells.filter(({ at }) => at === own));
      for (const [k, a] of left.entries())
        for (const b of first === second ? right.slice(0, k + 1) : right)
          pairs.push({ s: a.scale, t: b.scale, entries: entriesOf(a, b) });
    }
  const cross = Array.from({ length: scales }, (_, s) =>
    gram(rest, { width: size, cells: cells.filter(({ scale }) => scale === s) }),
  );
  return { pattern, pairs, cross };
}
