/** Exact order statistics: one scan counts the rows between some values of the sample, and a second lists those of a few such bins. */
import {
  and,
  anyOf,
  type Expr,
  eq,
  gt,
  ifElse,
  isFiniteNumber,
  lift,
  lt,
  ONE,
  type RowSource,
} from "@thetahat/autodiff";
import type { RemoteRows } from "./remote-rows.ts";

const BINS = 512;

/** How many of the cuts from `from` to `to` are at most x, by bisection. */
function binOf(x: Expr, cuts: readonly number[], from = 0, to = cuts.length): Expr {
  if (from === to) return lift(from);
  const middle = (from + to) >> 1;
  return ifElse(lt(x, cuts[middle]), binOf(x, cuts, from, middle), binOf(x, cuts, middle + 1, to));
}

export function sortedValues(
  rows: RemoteRows,
  ...[x, frequency, ranksOf]: Parameters<RowSource["sorted"]>
): ReturnType<RowSource["sorted"]> {
  const weight = ifElse(and(isFiniteNumber(x), gt(frequency, 0)), frequency, 0);
  const [values, weights] = rows.inMemory.columns([x, weight]);
  const sample = values.filter((_, row) => weights[row] > 0).sort();
  const cuts = [...new Set(sample.filter((_, i) => i % Math.ceil(sample.length / BINS) === 0))];
  const bin = binOf(x, cuts);
  /** In the order of the bins, and of `value` within each. */
  const countsBy = (value: Expr): { bin: number; value: number; count: number }[] => {
    const writer = rows.writer();
    const [sum, ...keys] = writer.terms([weight, bin, value]);
    return rows.scanner
      .sums(writer, [sum], keys)
      .map((group) => ({ bin: Number(group.keys[0]), value: Number(group.keys[1]), count: group.sums[0] }))
      .filter(({ count }) => count > 0)
      .sort((a, b) => a.bin - b.bin || a.value - b.value);
  };
  let total = 0;
  const bins = countsBy(ONE).map((each) => {
    total += each.count;
    return { ...each, end: total };
  });
  const listed = new Set(ranksOf(total).flatMap((rank) => bins.find(({ end }) => end > rank)?.bin ?? []));
  const found = countsBy(ifElse(anyOf([...listed].map((each) => eq(bin, each))), x, 0));
  // The rows of any other bin are put at its lower end.
  const placeOf = (each: (typeof found)[number]): number =>
    listed.has(each.bin) ? each.value : (cuts[each.bin - 1] ?? -Number.MAX_VALUE);
  return [Float64Array.from(found, placeOf), Float64Array.from(found, ({ count }) => count)];
}
