import { type Expr, isConstant, ONE, type Op, variesByRow } from "../graph/expr.ts";
import { assemble, type FunctionBody } from "./assembler.ts";
import { emitGrams, PANEL, Tiling } from "./gram.ts";
import { BYTES, type Direction, type Layout, WEIGHT } from "./layout.ts";
import { lower } from "./lower.ts";
import { machineCode } from "./machine-ops.ts";
import { kernelFunction, scatterFunction } from "./reductions.ts";
import { type Addresses, loopFunction, scanFunction } from "./row-loop.ts";
import { type Schedule, schedule } from "./schedule.ts";

/** The inner products Σ weight · left[i] · right[j] over the rows; if `lower`, only those with j ≤ i. */
export interface Gram {
  weight?: Expr;
  left: readonly Expr[];
  right: readonly Expr[];
  lower: boolean;
}

/** The sums of `values` within each level of `index`, a row-level expression whose values are 0, 1, 2, … */
export interface Scatter {
  index: Expr;
  values: readonly Expr[];
}

/** Each of the `states` is 0 in the first row of a level of `series`, and then its step's value in the row before. */
export interface Scan {
  series: Expr;
  states: readonly Expr[];
  steps: readonly Expr[];
  direction: Direction;
}

/** What to compute from each row, and how to reduce it. */
export interface RowPlan {
  sums?: readonly Expr[];
  /** Kept row by row. */
  stores?: readonly Expr[];
  grams?: readonly Gram[];
  scatters?: readonly Scatter[];
  /** Only `stores` may read its states. */
  scan?: Scan;
  /** The program runs once for a data set, so nothing is gained by keeping its data-only parts as columns. */
  once?: boolean;
}

export interface Emitted extends Pick<Schedule, "columns" | "uniforms" | "gathers"> {
  bytes: Uint8Array<ArrayBuffer>;
  layout: Layout;
  /** The operations that have no vector form, in the order of the module's imports. */
  calls: Op[];
  tilings: Tiling[];
}

const alignTo = (size: number, at: number): number => Math.ceil(at / size) * size;

/** Lays out memory and writes the module. Its one export runs every loop over one block of rows. */
export function emit({ sums = [], stores = [], grams = [], scatters = [], scan, once = false }: RowPlan): Emitted {
  const outputs = [
    ...stores,
    ...grams.flatMap(({ weight = ONE, left, right }) => [weight, ...left, ...right]),
    ...scatters.flatMap(({ index, values }) => [index, ...values]),
    ...(scan ? [scan.series] : []),
  ];
  const { states = [], steps = [] } = scan ?? {};
  const { roots, isLeaf } = lower([...sums, ...outputs, ...steps], !once);
  const [summed, kept] = [roots.splice(0, sums.length), roots.splice(0, outputs.length)];
  const scatterWidths = [...scatters.map(({ values }) => values.length), ...(scan ? [states.length] : [])];
  const loweredOf = new Map(outputs.map((output, i) => [output, kept[i]]));
  const {
    loops,
    columns,
    uniforms: fixed,
    gathers,
    vectorOf,
    vectors,
  } = schedule(summed, kept, isLeaf, { states, next: roots });
  const tilings: Tiling[] = [];
  for (const gram of grams) tilings.push(new Tiling(gram, tilings.at(-1)?.end ?? sums.length));
  const constants = [...new Set(fixed.filter(isConstant).map((node) => node.value))];
  const constantSlot = new Map(constants.map((value, i) => [value, i]));
  const uniforms = fixed.filter((node) => !isConstant(node));
  const uniformSlot = new Map(uniforms.map((node, i) => [node, i]));
  const called = loops
    .flat()
    .filter(({ node, sum }) => sum === undefined && variesByRow(node) && node.op && !machineCode.has(node.op));
  const calls = [...new Set(called.map(({ node }) => node.op as Op))];

  // Long blocks are copied faster, and the loops run well from the second cache.
  const blockRows = vectors <= 64 ? 2048 : 1024;
  const rightLists = grams.map(({ right }) => (right.length % 2 ? [...right, right[0]] : right));
  const listsAt = 16 * constants.length;
  const uniformsAt = alignTo(16, listsAt + 4 * rightLists.flat().length);
  const tablesAt = uniformsAt + 16 * uniforms.length;
  const vectorsAt = alignTo(64, tablesAt + 4 * (scatterWidths.length + gathers.length));
  // One spare cache line a vector keeps the same row of different vectors out of the same cache set.
  const vectorBytes = 8 * blockRows + 64;
  const panelAt = Array.from({ length: grams.length && PANEL }, (_, i) => vectorsAt + vectorBytes * (vectors + i));
  const totalsAt = vectorsAt + vectorBytes * (vectors + panelAt.length);
  const vectorAt = (node: Expr): number => vectorsAt + vectorBytes * (vectorOf.get(node) as number);
  const outputAt = (output: Expr): number => vectorAt(loweredOf.get(output) as Expr);

  const image = new Uint8Array(uniformsAt);
  new Float64Array(image.buffer).set(constants.flatMap((value) => [value, value]));
  new Int32Array(image.buffer, listsAt).set(rightLists.flat().map(outputAt));

  const addresses: Addresses = {
    vector: (node) => (vectorOf.has(node) ? vectorAt(node) : undefined),
    uniform: (node) =>
      isConstant(node)
        ? 16 * (constantSlot.get(node.value) as number)
        : uniformsAt + 16 * (uniformSlot.get(node) as number),
    gatherTable: (node) => tablesAt + 4 * (scatterWidths.length + gathers.indexOf(node)),
    totalsAt,
    calls,
  };
  const functions: FunctionBody[] = [];
  const declare = (f: FunctionBody): number => calls.length + functions.push(f) - 1;
  const block = kernelFunction();
  for (const f of [
    ...loops.map((loop, i) =>
      scan && i === loops.length - 1
        ? scanFunction(loop, addresses, scan, {
            tableAt: tablesAt + 4 * scatters.length,
            seriesAt: outputAt(scan.series),
          })
        : loopFunction(loop, addresses),
    ),
    ...scatters.map(({ index, values }, i) => scatterFunction(tablesAt + 4 * i, outputAt(index), values.map(outputAt))),
  ])
    block.get(BYTES).get(WEIGHT).op("call", declare(f));
  const placed = grams.map(({ weight = ONE, left }, g) => ({
    tiling: tilings[g],
    weightAt: outputAt(weight),
    leftAt: left.map(outputAt),
    rightListAt: listsAt + 4 * rightLists.slice(0, g).flat().length,
  }));
  emitGrams(block, placed, { panelAt, totalsAt }, declare);

  const layout: Layout = {
    blockRows,
    image,
    uniformsAt,
    tablesAt,
    columnsAt: columns.map(vectorAt),
    storesAt: stores.map(outputAt),
    totalsAt,
    totalsCount: tilings.at(-1)?.end ?? sums.length,
    scatterWidths,
    direction: scan?.direction,
    seriesAt: scan && outputAt(scan.series),
  };
  const arities = calls.map((op) => op.domain.length);
  return { bytes: assemble(arities, [...functions, block]), layout, calls, columns, uniforms, gathers, tilings };
}
