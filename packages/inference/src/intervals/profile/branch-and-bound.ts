/** A smooth extreme takes about 20. */
const MAX_SPLITS = 100;
/** The slope at a cell's end is measured over this share of the way to the middle. */
const BESIDE = 1 / 32;

export type Cell = readonly [number, number];

/**
 * The offset at which a function is highest, by branch and bound from the best that is known. Within a cell the function is
 * smooth, and where it is concave its value at the middle bounds it. An inflection can hide a peak beside the higher end,
 * which the tangent there bounds. Cells that cannot pass `least` are left alone.
 */
export function highestIn(
  cells: readonly Cell[],
  height: (offset: number) => number,
  known: number,
  least: (best: number) => number,
): number {
  let best = known;
  const tried = (offset: number): number => {
    if (height(offset) > height(best)) best = offset;
    return height(offset);
  };
  const boundOf = (ends: Cell, middle: number): number => {
    const [low, high = low] = ends.filter((end) => Number.isFinite(height(end))).sort((a, b) => height(a) - height(b));
    if (low === undefined) return -Infinity;
    const concave = 2 * tried(middle) - height(low);
    if (height(middle) > height(high)) return concave;
    return Math.max(concave, height(high) + (tried(high + BESIDE * (middle - high)) - height(high)) / BESIDE);
  };
  const bounded = ([from, to]: Cell) => {
    const middle = (from + to) / 2;
    return { from, middle, to, bound: boundOf([from, to], middle) };
  };
  const open = cells.map(bounded);
  for (let splits = 0; splits < MAX_SPLITS; splits++) {
    const top = open.sort((a, b) => a.bound - b.bound || 0).pop();
    if (!top || !(top.bound > least(height(best)))) break;
    open.push(bounded([top.from, top.middle]), bounded([top.middle, top.to]));
  }
  return best;
}
