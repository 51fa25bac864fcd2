/** A partial likelihood is the probability of which rows had the events, given the risk sets. */
import { cached } from "../base/cached.ts";
import { type CoxTerm, coxTermsOf } from "../model/across/cox.ts";
import type { Dataset } from "../model/dataset.ts";

/** Two numberings of the same rows' places, as strata with other labels give, must pair off one to one. */
function arePaired(first: Float64Array, second: Float64Array, [rows, others]: readonly (readonly number[])[]): boolean {
  const [to, from] = [new Map<number, number>(), new Map<number, number>()];
  return rows.every((row, i) => {
    const [x, y] = [first[row], second[others[i]]];
    return cached(to, x, () => y) === y && cached(from, y, () => x) === x;
  });
}

/** Each row's stratum, and how far into it the row enters and leaves. */
function spellsIn({ cox }: CoxTerm, data: Dataset): Float64Array[] {
  const { exit, entry, times, firsts } = cox.riskSets(data);
  const firstOf = new Float64Array(times.length);
  for (const [k, first] of firsts.entries()) firstOf.fill(first, first, firsts[k + 1]);
  const strata = exit.map((place) => firstOf[place]);
  return [strata, ...[entry ?? strata, exit].map((places) => places.map((place, row) => place - strata[row]))];
}

/** Why the `cox` terms of two fits cannot be compared, if they cannot. `matched` are the rows that stand for the same cases. */
export function riskSetClash(a: Dataset, b: Dataset, matched: readonly (readonly number[])[]): string | undefined {
  const [first, second] = [a, b].map((data) => coxTermsOf(data.model).map((term) => spellsIn(term, data)));
  if (first.length !== second.length)
    return "the partial likelihood of `cox` is of the order of the events alone, and so can be compared only with another";
  const [rows, others] = matched;
  const areAlike = first.every(([strata, ...places], k) => {
    const [otherStrata, ...otherPlaces] = second[k];
    const isSame = (own: Float64Array, j: number): boolean =>
      rows.every((row, i) => own[row] === otherPlaces[j][others[i]]);
    return arePaired(strata, otherStrata, matched) && places.every(isSame);
  });
  return areAlike ? undefined : "their risk sets differ, by the times, the censoring, the entries or the strata";
}
