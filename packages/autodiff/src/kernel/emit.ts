import { type Expr, isConstant, ONE, type Op, variesByRow } from "../graph/expr.ts";
import { squareOp } from "../ops/arithmetic.ts";
import { assemble, type FunctionBody, I32, V128 } from "./assembler.ts";
import { emitGrams, PANEL, Tiling } from "./gram.ts";
import { BYTES, type Layout, WEIGHT } from "./layout.ts";
import type { Step } from "./loops.ts";
import { lower } from "./lower.ts";
import { machineCode } from "./machine-ops.ts";
import { accumulateLanes, entryAddress, kernelFunction, scatterFunction } from "./reductions.ts";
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

/** What to compute from each row, and how to reduce it. */
export interface RowPlan {
  sums?: readonly Expr[];
  /** Kept row by row. */
  stores?: readonly Expr[];
  grams?: readonly Gram[];
  scatters?: readonly Scatter[];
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

interface Addresses {
  vector: (node: Expr) => number | undefined;
  uniform: (node: Expr) => number;
  gatherTable: (node: Expr) => number;
  totalsAt: number;
  calls: readonly Op[];
}

/** How many of a loop's fixed numbers are loaded before it starts. More would not find registers. */
const HELD_UNIFORMS = 12;

const alignTo = (size: number, at: number): number => Math.ceil(at / size) * size;

function loopFunction(steps: readonly Step[], at: Addresses): FunctionBody {
  const f = kernelFunction();
  const [row, zero] = [f.local(I32), f.local(I32)];
  const localOf = new Map<Expr, number>();
  const totals: { sum: number; lanes: number }[] = [];

  const push = (node: Expr): FunctionBody => {
    const local = localOf.get(node);
    if (local !== undefined) return f.get(local);
    if (!variesByRow(node)) return f.int(0).memory("v128.load", at.uniform(node));
    const loaded = f.local(V128);
    localOf.set(node, loaded);
    const address = at.vector(node) as number;
    return f.load(row, address).op("local.tee", loaded);
  };
  const laneByLane = (scalar: (lane: number) => void): void => {
    scalar(0);
    f.op("f64x2.splat");
    scalar(1);
    f.op("f64x2.replace_lane", 1);
  };
  const compute = (node: Expr): void => {
    const { op, index, args } = node;
    const code = op && machineCode.get(op);
    if (!variesByRow(node)) push(node);
    else if (index) {
      laneByLane((lane) => {
        entryAddress(f, at.gatherTable(node), row, (at.vector(index) as number) + 8 * lane, 8);
        f.memory("f64.load", 0);
      });
    } else if (code) {
      for (const arg of op === squareOp ? [args[0], args[0]] : args) push(arg);
      if (code.shift) f.int(code.shift);
      f.op(code.instruction);
    } else {
      laneByLane((lane) => {
        for (const arg of args) push(arg).op("f64x2.extract_lane", lane);
        f.op("call", at.calls.indexOf(op as Op));
      });
    }
  };

  const fixed = new Set(steps.flatMap(({ node }) => node.args).filter((arg) => !variesByRow(arg)));
  for (const node of [...fixed].slice(0, HELD_UNIFORMS)) {
    const local = f.local(V128);
    push(node).set(local);
    localOf.set(node, local);
  }
  f.loop(row, 16, BYTES, () => {
    for (const { node, sum } of steps) {
      const local = f.local(V128);
      if (sum !== undefined) {
        push(node).get(local).op("f64x2.add").set(local);
        totals.push({ sum, lanes: local });
        continue;
      }
      compute(node);
      f.set(local);
      localOf.set(node, local);
      const vector = at.vector(node);
      if (vector !== undefined) f.get(row).get(local).memory("v128.store", vector);
    }
  });
  for (const { sum, lanes } of totals) accumulateLanes(f, zero, at.totalsAt + 8 * sum, lanes);
  return f;
}

/** Lays out memory and writes the module. Its one export runs every loop over one block of rows. */
export function emit({ sums = [], stores = [], grams = [], scatters = [], once = false }: RowPlan): Emitted {
  const outputs = [
    ...stores,
    ...grams.flatMap(({ weight = ONE, left, right }) => [weight, ...left, ...right]),
    ...scatters.flatMap(({ index, values }) => [index, ...values]),
  ];
  const { roots, isLeaf } = lower([...sums, ...outputs], !once);
  const [summed, kept] = [roots.slice(0, sums.length), roots.slice(sums.length)];
  const loweredOf = new Map(outputs.map((output, i) => [output, kept[i]]));
  const { loops, columns, uniforms: fixed, gathers, vectorOf, vectors } = schedule(summed, kept, isLeaf);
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
  const blockRows = vectors <= 24 ? 2048 : 1024;
  const rightLists = grams.map(({ right }) => (right.length % 2 ? [...right, right[0]] : right));
  const listsAt = 16 * constants.length;
  const uniformsAt = alignTo(16, listsAt + 4 * rightLists.flat().length);
  const tablesAt = uniformsAt + 16 * uniforms.length;
  const vectorsAt = alignTo(64, tablesAt + 4 * (scatters.length + gathers.length));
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
    gatherTable: (node) => tablesAt + 4 * (scatters.length + gathers.indexOf(node)),
    totalsAt,
    calls,
  };
  const functions: FunctionBody[] = [];
  const declare = (f: FunctionBody): number => calls.length + functions.push(f) - 1;
  const block = kernelFunction();
  for (const f of [
    ...loops.map((steps) => loopFunction(steps, addresses)),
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
    scatterWidths: scatters.map(({ values }) => values.length),
  };
  const arities = calls.map((op) => op.domain.length);
  return { bytes: assemble(arities, [...functions, block]), layout, calls, columns, uniforms, gathers, tilings };
}
