/** The parts of a kernel that add rows up. */
import { F64, FunctionBody, I32, V128 } from "./assembler.ts";
import { BYTES, WEIGHT } from "./layout.ts";

export const kernelFunction = (): FunctionBody => new FunctionBody([I32, F64]);

/** Adds WEIGHT times the number that `value` puts on the stack to the one at `offset` past the address in a local. */
function accumulate(f: FunctionBody, address: number, offset: number, value: () => void): void {
  f.get(address).get(address).memory("f64.load", offset);
  value();
  f.get(WEIGHT).op("f64.mul").op("f64.add").memory("f64.store", offset);
}

export function accumulateLanes(f: FunctionBody, address: number, offset: number, lanes: number): void {
  accumulate(f, address, offset, () =>
    f.get(lanes).op("f64x2.extract_lane", 0).get(lanes).op("f64x2.extract_lane", 1).op("f64.add"),
  );
}

/** Puts on the stack the address of a table's entry of size `bytes`, for the row at byte `row` of a column of positions. */
export function entryAddress(f: FunctionBody, tableAt: number, row: number, positionsAt: number, bytes: number): void {
  f.get(row).memory("f64.load", positionsAt).op("i32.trunc_f64_s").int(bytes).op("i32.mul");
  f.int(0).memory("i32.load", tableAt).op("i32.add");
}

/** Adds each row's values to the table entry that its position names, two neighbouring values at a time. */
export function scatterFunction(tableAt: number, positionsAt: number, valuesAt: readonly number[]): FunctionBody {
  const f = kernelFunction();
  const [row, ...entries] = f.localsOf(3, I32);
  const [weight, first, second] = f.localsOf(3, V128);
  f.get(WEIGHT).op("f64x2.splat").set(weight);
  f.loop(row, 16, BYTES, () => {
    for (const [lane, entry] of entries.entries()) {
      entryAddress(f, tableAt, row, positionsAt + 8 * lane, 8 * valuesAt.length);
      f.set(entry);
    }
    for (let i = 0; i + 1 < valuesAt.length; i += 2) {
      for (const [j, pair] of [first, second].entries()) {
        const at = valuesAt[i + j];
        f.load(row, at).get(weight).op("f64x2.mul").set(pair);
      }
      const offset = 8 * i;
      for (const [lane, entry] of entries.entries()) {
        f.get(entry).load(entry, offset).get(first).get(second);
        f.pickLanes(lane, lane + 2);
        f.op("f64x2.add").memory("v128.store", offset);
      }
    }
    if (valuesAt.length % 2 === 0) return;
    const last = valuesAt.length - 1;
    for (const [lane, entry] of entries.entries()) {
      accumulate(f, entry, 8 * last, () => f.get(row).memory("f64.load", valuesAt[last] + 8 * lane));
    }
  });
  return f;
}
