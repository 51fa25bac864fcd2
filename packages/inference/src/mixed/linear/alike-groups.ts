/**
 * Groups with the same block of AᵀA, as those of one size have under a random intercept, enter the likelihood through their
 * number and the sums of products of their columns. The rows of a triangular root of those sums can stand for them all.
 */
import { stretchProduct, zeroVectors } from "@thetahat/autodiff";
import { Pattern } from "../../numerics/sparse/pattern.ts";
import { incommensurate } from "../../optimise/diagnose/maximum.ts";
import { addMultiple, allEntries } from "./entries.ts";
import type { SparseSums } from "./sparse-sums.ts";

/** If nearly all of so many groups differ, the rest are not looked at. */
const TRIAL = { groups: 1000, sets: 900 };

/** The groups in sets whose blocks are equal in every table. `undefined` if hardly any are. */
function alikeSets(tables: readonly Float64Array[], groups: number): number[][] | undefined {
  const block = tables[0].length / groups;
  const keys = new Float64Array(groups);
  for (const [t, table] of tables.entries())
    for (let k = 0; k < block; k++) {
      const weight = incommensurate(t * block + k);
      for (let g = 0; g < groups; g++) keys[g] += weight * table[g * block + k];
    }
  const isSame = (a: number, b: number): boolean => {
    for (const table of tables)
      for (let k = 0; k < block; k++) if (table[a * block + k] !== table[b * block + k]) return false;
    return true;
  };
  const [sets, byKey] = [[] as number[][], new Map<number, number[]>()];
  for (let g = 0; g < groups; g++) {
    if (g === TRIAL.groups && sets.length > TRIAL.sets) return undefined;
    const set = byKey.get(keys[g]);
    if (set && isSame(set[0], g)) set.push(g);
    else byKey.set(keys[g], sets[sets.push([g]) - 1]);
  }
  return sets;
}

/** The columns of R, where QR has the given columns, by modified Gram–Schmidt. It overwrites them. */
function triangularRoot(columns: readonly Float64Array[]): Float64Array[] {
  const root = zeroVectors(columns.length, columns.length);
  for (const [i, pivot] of columns.entries()) {
    const norm = Math.sqrt(stretchProduct(pivot, 0, pivot, 0, pivot.length));
    root[i][i] = norm;
    for (let j = i + 1; norm > 0 && j < columns.length; j++) {
      root[j][i] = stretchProduct(pivot, 0, columns[j], 0, pivot.length) / norm;
      addMultiple(columns[j], -root[j][i] / norm, pivot);
    }
  }
  return root;
}

/** For one grouping factor with `width` effects in each group. The sums stay as they are unless they can be halved. */
export function withAlikeMerged(sums: SparseSums, width: number): SparseSums {
  const groups = sums.pattern.size / width;
  const length = sums.cross.length * sums.cross[0].length * width;
  if (groups < 2 * length || sums.pattern.fullFrom < sums.pattern.size) return sums;
  const tables = zeroVectors(sums.pairs.length, sums.pattern.entries);
  for (const [t, { entries }] of sums.pairs.entries())
    for (let k = 0; k < entries.slots.length; k++) tables[t][entries.slots[k]] = entries.values[k];
  const sets = alikeSets(tables, groups);
  const count = sets?.reduce((sum, set) => sum + Math.min(set.length, length), 0) ?? groups;
  if (!sets || 2 * count > groups) return sums;

  const pattern = Pattern.ofBlocks(count, width);
  const block = pattern.entries / count;
  const values = zeroVectors(tables.length, pattern.entries);
  const cross = sums.cross.map((own) => zeroVectors(own.length, pattern.size));
  const [before, after] = [sums.cross.flat(), cross.flat()];
  const multiplicities = new Float64Array(pattern.size);
  let first = 0;
  for (const set of sets) {
    const columns = zeroVectors(length, set.length);
    for (const [c, column] of columns.entries()) {
      const source = before[Math.floor(c / width)];
      for (let i = 0; i < set.length; i++) column[i] = source[set[i] * width + (c % width)];
    }
    const kept = Math.min(set.length, length);
    for (const [c, column] of (kept < set.length ? triangularRoot(columns) : columns).entries())
      for (let i = 0; i < kept; i++) after[Math.floor(c / width)][(first + i) * width + (c % width)] = column[i];
    for (const [t, table] of tables.entries())
      for (let k = 0; k < kept * block; k++) values[t][first * block + k] = table[set[0] * block + (k % block)];
    multiplicities.fill(set.length / kept, first * width, (first + kept) * width);
    first += kept;
  }
  const all = allEntries(pattern);
  const pairs = sums.pairs.map((pair, t) => ({ ...pair, entries: { ...all, values: values[t] } }));
  return { pattern, pairs, cross, multiplicities };
}
