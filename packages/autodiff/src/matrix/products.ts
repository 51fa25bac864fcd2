import { type Expr, ROW, variable } from "../graph/expr.ts";
import { reals } from "../graph/interval.ts";
import { lazy } from "../graph/walk.ts";
import { RowProgram } from "../kernel/program.ts";
import { zeros } from "./zeros.ts";

/** How many vectors are taken at a time, on each side. */
export const BAND = 32;

const compiled = lazy(() => {
  const vectors: Expr[] = Array.from({ length: 2 * BAND }, () => variable("vector", reals, ROW));
  const program = new RowProgram({
    grams: [{ left: vectors.slice(0, BAND), right: vectors.slice(BAND), lower: false }],
  });
  return {
    program,
    order: program.columns.map((column) => vectors.indexOf(column)),
    places: Int32Array.from({ length: BAND * BAND }, (_, at) => program.productAt(0, Math.floor(at / BAND), at % BAND)),
  };
});

/** Sets `products[BAND · i + j]` to left[i] · right[j], by the row kernel. The vectors are all of one length. */
export function innerProducts(
  left: readonly Float64Array[],
  right: readonly Float64Array[],
  products: Float64Array,
): void {
  const { program, order, places } = compiled();
  const columns = order.map((i) => (i < BAND ? left[i] : right[i - BAND]) ?? left[0]);
  const pass = { rows: left[0].length, columns, stores: [], uniforms: zeros(0), gatherTables: [], scatterLevels: [] };
  const totals = program.run(pass, { threads: 1 });
  for (let at = 0; at < places.length; at++) products[at] = totals[places[at]];
}

/** The inner product of two stretches, in four sums that the processor can overlap. */
export function stretchProduct(a: Float64Array, aAt: number, b: Float64Array, bAt: number, count: number): number {
  let s0 = 0;
  let s1 = 0;
  let s2 = 0;
  let s3 = 0;
  let k = 0;
  for (; k + 3 < count; k += 4) {
    s0 += a[aAt + k] * b[bAt + k];
    s1 += a[aAt + k + 1] * b[bAt + k + 1];
    s2 += a[aAt + k + 2] * b[bAt + k + 2];
    s3 += a[aAt + k + 3] * b[bAt + k + 3];
  }
  for (; k < count; k++) s0 += a[aAt + k] * b[bAt + k];
  return s0 + s1 + s2 + s3;
}
