/** A smooth extreme takes about 20. */
const MAX_SPLITS = 100;
const MAX_PARABOLAS = 10;

export type Cell = readonly [number, number];

/**
 * The offset at which a function is highest, by branch and bound from the best that is known. Within a cell the function is
 * smooth, and where it is concave its value at the middle bounds it. Cells that cannot pass `least` are left alone.
 */
export function highestIn(
  cells: readonly Cell[],
  height: (offset: number) => number,
  known: number,
  least: (best: number) => number,
): number {
  let best = known;
  const seen = cells.flat();
  const bounded = ([from, to]: Cell) => {
    const ends = [from, to].map(height).filter(Number.isFinite);
    const middle = (from + to) / 2;
    if (ends.length) seen.push(middle);
    if (ends.length && height(middle) > height(best)) best = middle;
    return { from, middle, to, bound: ends.length ? 2 * height(middle) - Math.min(...ends) : -Infinity };
  };
  const open = cells.map(bounded);
  for (let splits = 0; splits < MAX_SPLITS; splits++) {
    const top = open.sort((a, b) => a.bound - b.bound || 0).pop();
    if (!top || !(top.bound > least(height(best)))) break;
    open.push(bounded([top.from, top.middle]), bounded([top.middle, top.to]));
  }
  // An inflection in a cell can hide a peak beside the best point, which a parabola through its neighbours shows.
  for (let steps = 0; steps < MAX_PARABOLAS; steps++) {
    const [left, right] = [Math.max(...seen.filter((x) => x < best)), Math.min(...seen.filter((x) => x > best))];
    if (!(right - left < Infinity)) break;
    const [rise, fall] = [left, right].map((x) => (height(x) - height(best)) / (x - best));
    const curvature = (rise - fall) / (right - left);
    const shift = (rise - curvature * (best - left)) / (2 * curvature);
    const isInCell = cells.some(([from, to]) => from < best + shift && best + shift < to);
    if (!isInCell || !(height(best) + curvature * shift ** 2 > least(height(best)))) break;
    seen.push(best + shift);
    if (height(best + shift) > height(best)) best += shift;
  }
  return best;
}
