/** Insertions, deletions, substitutions and swaps of neighbours (the optimal string alignment distance). */
export function editDistance(a: string, b: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const substitution = previous[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1);
      row[j] = Math.min(previous[j] + 1, row[j - 1] + 1, substitution, swapped ? twoBack[j - 2] + 1 : Infinity);
    }
    [twoBack, previous] = [previous, row];
  }
  return previous[b.length];
}

const foldCase = (name: string): string => name.normalize("NFKC").toLowerCase();

/**
 * The known name that `name` is most likely a slip for: one that differs only in letter case, or else the fewest
 * edits away. The leeway is no edit up to 2 characters, one up to 5, two up to 11, then three.
 */
export function nearestName(name: string, known: Iterable<string>): string | undefined {
  const wanted = foldCase(name);
  // The distance takes quadratic time, and nobody mistypes a name of hundreds of characters.
  const leeway = wanted.length > 200 ? 0 : [3, 6, 12].filter((length) => wanted.length >= length).length;
  let nearest: string | undefined;
  let least = leeway + 1;
  for (const candidate of known) {
    if (candidate === name) return name;
    const folded = foldCase(candidate);
    if (Math.abs(folded.length - wanted.length) >= least) continue;
    const distance = folded === wanted ? 0 : leeway ? editDistance(wanted, folded) : Infinity;
    if (distance < least) [nearest, least] = [candidate, distance];
  }
  return nearest;
}
