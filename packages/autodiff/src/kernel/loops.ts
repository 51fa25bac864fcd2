/**
 * Where to cut a row's work into loops. The processor overlaps the iterations of a short loop, which hides the latency
 * of the long chains in exp and log, but every value that crosses a cut costs a store and a load.
 */
import { type Expr, type Op, variesByRow } from "../graph/expr.ts";
import { addOp, divOp, mulOp, sqrtOp, squareOp, subOp } from "../ops/arithmetic.ts";

/** Computing a node, or with `sum`, adding it to that total. */
export interface Step {
  node: Expr;
  sum?: number;
}

const MAX_STEPS = 32;
/** Each sum holds a register throughout its loop. */
const MAX_SUMS = 6;
/** About how many instructions can wait for their operands at once. */
const WINDOW = 70;
// The cycles that each takes from an iteration.
const STEP = 0.3;
const LOAD = 0.3;
const STORE = 0.5;
const LOOP = 0.3;

/** In cycles. Any other instruction takes about one. */
const latencies = new Map<Op | undefined, number>([
  [addOp, 3],
  [subOp, 3],
  [mulOp, 3],
  [squareOp, 3],
  [divOp, 14],
  [sqrtOp, 20],
]);

/** The steps as numbers. A value is numbered by the step that computes it, and a column comes after all the steps. */
interface Flow {
  /** The distinct values that step i reads are `operands` from `firsts[i]` up to `firsts[i + 1]`. */
  firsts: Int32Array;
  operands: Int32Array;
  /** For each value, the last step that reads it. */
  lastUse: Int32Array;
  latency: Int32Array;
  isSum: Int32Array;
}

function flowOf(steps: readonly Step[], kept: ReadonlySet<Expr>): Flow {
  const count = steps.length;
  const [firsts, latency, isSum] = [new Int32Array(count + 1), new Int32Array(count), new Int32Array(count)];
  const numbers = new Map<Expr, number>();
  const operands: number[] = [];
  steps.forEach(({ node, sum }, i) => {
    (sum === undefined ? node.args : [node]).forEach((arg, k, args) => {
      if (!variesByRow(arg) || args.indexOf(arg) < k) return;
      if (!numbers.has(arg)) numbers.set(arg, count + numbers.size);
      operands.push(numbers.get(arg) as number);
    });
    if (sum === undefined) numbers.set(node, i);
    firsts[i + 1] = operands.length;
    latency[i] = sum === undefined ? (latencies.get(node.op) ?? 1) : 3;
    isSum[i] = +(sum !== undefined);
  });
  const lastUse = new Int32Array(count + numbers.size);
  for (let i = 0; i < count; i++) for (let k = firsts[i]; k < firsts[i + 1]; k++) lastUse[operands[k]] = i;
  for (const node of kept) if (numbers.has(node)) lastUse[numbers.get(node) as number] = count;
  return { firsts, operands: Int32Array.from(operands), lastUse, latency, isSum };
}

interface Cuts {
  /** For the first i steps, the fewest cycles found, and where their last loop then starts. */
  least: Float64Array;
  startOf: Int32Array;
  /** Scratch: the cycle at which each step's value is ready, and the last start from which each value was loaded. */
  ready: Int32Array;
  seenBy: Int32Array;
}

/** Tries each loop that begins at `start`. */
function tryLoopsFrom(start: number, flow: Flow, { least, startOf, ready, seenBy }: Cuts): void {
  const { firsts, operands, lastUse, latency, isSum } = flow;
  const count = latency.length;
  const end = Math.min(count, start + MAX_STEPS);
  let loads = 0;
  let stores = 0;
  let sums = 0;
  let longest = 0;
  for (let i = start; i < end; i++) {
    let waits = 0;
    for (let k = firsts[i]; k < firsts[i + 1]; k++) {
      const operand = operands[k];
      if (operand >= start && operand < count) {
        if (ready[operand] > waits) waits = ready[operand];
        if (lastUse[operand] === i) stores--;
      } else if (seenBy[operand] !== start) loads++;
      seenBy[operand] = start;
    }
    ready[i] = waits + latency[i];
    if (ready[i] > longest) longest = ready[i];
    stores += 1 - isSum[i];
    sums += isSum[i];
    if (sums > MAX_SUMS) break;
    const length = i + 1 - start;
    const cycles = least[start] + LOOP + LOAD * loads + STORE * stores + length * Math.max(STEP, longest / WINDOW);
    if (cycles < least[i + 1]) {
      least[i + 1] = cycles;
      startOf[i + 1] = start;
    }
  }
}

/** The cuts that cost the fewest cycles by an approximate model, found by dynamic programming. */
export function cutIntoLoops(steps: readonly Step[], kept: ReadonlySet<Expr>): Step[][] {
  const count = steps.length;
  const flow = flowOf(steps, kept);
  const cuts: Cuts = {
    least: new Float64Array(count + 1).fill(Infinity, 1),
    startOf: new Int32Array(count + 1),
    ready: new Int32Array(count),
    seenBy: new Int32Array(flow.lastUse.length).fill(-1),
  };
  for (let start = 0; start < count; start++) tryLoopsFrom(start, flow, cuts);
  const loops: Step[][] = [];
  for (let end = count; end > 0; end = cuts.startOf[end]) loops.push(steps.slice(cuts.startOf[end], end));
  return loops.reverse();
}
