/** In a result, what has no finite value is `null`. */
export const finiteOrNull = (x: number): number | null => (Number.isFinite(x) ? x : null);
