/** A fill-reducing order of elimination, with the entries that the Cholesky factor then has. */

export interface Elimination {
  /** The vertices, first eliminated first. */
  order: Int32Array;
  /** For each vertex, its neighbours when it is eliminated. */
  later: ArrayLike<number>[];
}

/**
 * Once every vertex has this share of the rest as neighbours, they are taken to be all joined. The dense kernels are so much
 * the faster that a far smaller share will do for `many` connected vertices, once a round eliminates only a `slow` share of them.
 */
const NEARLY_DENSE = { share: 0.7, many: 100, shareOfMany: 0.15, slow: 0.05 };

function isConnected(vertices: readonly number[], neighbours: ArrayLike<number>[]): boolean {
  const reached = new Set([vertices[0]]);
  for (const vertex of reached) {
    if (reached.size === vertices.length) return true;
    for (let k = 0; k < neighbours[vertex].length; k++) reached.add(neighbours[vertex][k]);
  }
  return false;
}

/** Appends to `list` those of `vertices` that do not have the stamp yet, and gives its new length. */
function appendUnseen(list: Int32Array, length: number, vertices: Int32Array, seen: Int32Array, stamp: number): number {
  let count = length;
  for (let k = 0; k < vertices.length; k++) {
    const vertex = vertices[k];
    // Written without a branch, which could not be predicted.
    list[count] = vertex;
    count += +(seen[vertex] !== stamp);
    seen[vertex] = stamp;
  }
  return count;
}

/**
 * Multiple minimum degree (Liu, 1985): each round eliminates vertices of about the least degree, no two of them
 * neighbours, and then joins up the neighbours of each. It overwrites `neighbours`, which may list a vertex twice.
 */
export function minimumDegree(neighbours: Int32Array[]): Elimination {
  const size = neighbours.length;
  const order = new Int32Array(size);
  const [seen, touchedIn, isGone] = [new Int32Array(size), new Int32Array(size), new Uint8Array(size)];
  const [joined, gone] = [new Int32Array(size + 1), new Int32Array(size)];
  let stamp = 0;
  const rejoin = (vertex: number): void => {
    const known = neighbours[vertex];
    let [count, cliques] = [0, 0];
    seen[vertex] = ++stamp;
    for (let n = 0; n < known.length; n++) {
      const next = known[n];
      if (isGone[next]) gone[cliques++] = next;
      else if (seen[next] !== stamp) joined[count++] = next;
      seen[next] = stamp;
    }
    for (let c = 0; c < cliques; c++) count = appendUnseen(joined, count, neighbours[gone[c]], seen, stamp);
    if (cliques || count < known.length) neighbours[vertex] = joined.slice(0, count);
  };
  let remaining = Array.from(neighbours.keys());
  for (const vertex of remaining) rejoin(vertex);
  for (let done = 0, round = 1, before = Infinity; remaining.length; round++) {
    const least = remaining.reduce((degree, vertex) => Math.min(degree, neighbours[vertex].length), size);
    const { share, many, shareOfMany, slow } = NEARLY_DENSE;
    const isFilling =
      remaining.length >= many && least >= shareOfMany * remaining.length && remaining.length > (1 - slow) * before;
    before = remaining.length;
    if (least >= share * (remaining.length - 1) || (isFilling && isConnected(remaining, neighbours))) {
      order.set(remaining, done);
      for (; done < size; done++) neighbours[order[done]] = order.subarray(done + 1);
      break;
    }
    const candidates = remaining.filter((vertex) => neighbours[vertex].length <= 1.5 * least + 1);
    for (const vertex of candidates.sort((a, b) => neighbours[a].length - neighbours[b].length)) {
      if (touchedIn[vertex] === round) continue;
      order[done++] = vertex;
      isGone[vertex] = 1;
      const own = neighbours[vertex];
      for (let k = 0; k < own.length; k++) touchedIn[own[k]] = round;
    }
    remaining = remaining.filter((vertex) => !isGone[vertex]);
    for (const vertex of remaining) if (touchedIn[vertex] === round) rejoin(vertex);
  }
  return { order, later: neighbours };
}
