/**
 * The weighted inner products of two lists of vectors. Four left vectors at a time are weighted into a scratch panel,
 * which stays in the first cache while the right ones pass it in pairs. Eight sums, six operands and a product fill the
 * fifteen vector registers that V8 allocates on x86-64; a ninth sum would be spilled, and halve the speed.
 */
import { F64, FunctionBody, I32, V128 } from "./assembler.ts";
import { BYTES, WEIGHT } from "./layout.ts";

export const PANEL = 4;
const TILE_TOTALS = 2 * PANEL;
const TILE_BYTES = 8 * TILE_TOTALS;

export interface GramShape {
  left: { length: number };
  right: { length: number };
  lower: boolean;
}

/** The left vectors from `last` downwards, and how many of them each pair of right vectors meets. */
interface Panel {
  last: number;
  heights: number[];
  /** Where its products start among the totals. */
  at: number;
}

/** How the products of one Gram matrix are cut into tiles, and where each is among the totals. */
export class Tiling {
  readonly panels: Panel[] = [];
  readonly end: number;

  constructor({ left, right, lower }: GramShape, start: number) {
    let at = start;
    for (let last = left.length - 1; last >= 0; last -= PANEL) {
      const pairs = Math.ceil((lower ? last + 1 : right.length) / 2);
      const heights = Array.from({ length: pairs }, (_, pair) => Math.min(PANEL, last + 1 - (lower ? 2 * pair : 0)));
      this.panels.push({ last, heights, at });
      at += TILE_TOTALS * pairs;
    }
    this.end = at;
  }

  productAt(i: number, j: number): number {
    const below = this.panels[0].last - i;
    return this.panels[Math.floor(below / PANEL)].at + TILE_TOTALS * (j >> 1) + 2 * (below % PANEL) + (j & 1);
  }
}

/** A Gram matrix's operands, as addresses. */
export interface PlacedGram {
  tiling: Tiling;
  weightAt: number;
  leftAt: readonly number[];
  /** A list of the right vectors' addresses, of even length. */
  rightListAt: number;
}

/** Takes the bytes to work on, then the addresses of the weights and of each left vector. */
function weighingFunction(panelAt: readonly number[]): FunctionBody {
  const f = new FunctionBody(Array(2 + panelAt.length).fill(I32));
  const [row, weight] = [f.local(I32), f.local(V128)];
  const load = (address: number): FunctionBody => f.get(address).get(row).op("i32.add").memory("v128.load", 0);
  f.loop(row, 16, BYTES, () => {
    load(1).set(weight);
    panelAt.forEach((at, i) => {
      f.get(row);
      load(2 + i);
      f.get(weight).op("f64x2.mul").memory("v128.store", at);
    });
  });
  return f;
}

/** Takes BYTES and WEIGHT, the two ends of a stretch of the list of right vectors, and the address of the totals. */
function tilesFunction(panelAt: readonly number[]): FunctionBody {
  const f = new FunctionBody([I32, F64, I32, I32, I32]);
  const [entry, end, totals] = [2, 3, 4];
  const [row, ...rightAt] = f.localsOf(3, I32);
  const [zero, left, ...right] = f.localsOf(4, V128);
  const sums = panelAt.map(() => f.localsOf(2, V128));
  f.loop(entry, 8, end, () => {
    for (const [j, address] of rightAt.entries())
      f.get(entry)
        .memory("i32.load", 4 * j)
        .set(address);
    for (const sum of sums.flat()) f.get(zero).set(sum);
    f.int(0).set(row);
    f.loop(row, 16, BYTES, () => {
      for (const [j, address] of rightAt.entries())
        f.get(address).get(row).op("i32.add").memory("v128.load", 0).set(right[j]);
      for (const [i, at] of panelAt.entries()) {
        f.load(row, at).set(left);
        for (const [j, sum] of sums[i].entries())
          f.get(sum).get(left).get(right[j]).op("f64x2.mul").op("f64x2.add").set(sum);
      }
    });
    for (const [i, [a, b]] of sums.entries()) {
      const offset = 16 * i;
      f.get(totals).load(totals, offset);
      f.get(a).get(b).pickLanes(0, 2).get(a).get(b).pickLanes(1, 3).op("f64x2.add");
      f.get(WEIGHT).op("f64x2.splat").op("f64x2.mul").op("f64x2.add").memory("v128.store", offset);
    }
    f.get(totals).int(TILE_BYTES).op("i32.add").set(totals);
  });
  return f;
}

/** Writes into `block` the calls that add every product to its total. `declare` adds a function and gives its index. */
export function emitGrams(
  block: FunctionBody,
  grams: readonly PlacedGram[],
  { panelAt, totalsAt }: { panelAt: readonly number[]; totalsAt: number },
  declare: (f: FunctionBody) => number,
): void {
  const byHeight = (write: (panelAt: readonly number[]) => FunctionBody): ((height: number) => number) => {
    const indices: number[] = [];
    return (height) => {
      indices[height] ??= declare(write(panelAt.slice(0, height)));
      return indices[height];
    };
  };
  const [weighing, tiles] = [byHeight(weighingFunction), byHeight(tilesFunction)];
  for (const { tiling, weightAt, leftAt, rightListAt } of grams) {
    for (const { last, heights, at } of tiling.panels) {
      block.get(BYTES).int(weightAt);
      for (let i = 0; i < heights[0]; i++) block.int(leftAt[last - i]);
      block.op("call", weighing(heights[0]));
      for (const height of new Set(heights)) {
        const [from, to] = [heights.indexOf(height), heights.lastIndexOf(height) + 1];
        block.get(BYTES).get(WEIGHT);
        block.int(rightListAt + 8 * from).int(rightListAt + 8 * to);
        block.int(totalsAt + 8 * at + TILE_BYTES * from).op("call", tiles(height));
      }
    }
  }
}
