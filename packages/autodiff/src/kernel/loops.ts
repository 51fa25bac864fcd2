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

/** The cuts that cost the fewest cycles by an approximate model, found by dynamic programming. */
export function cutIntoLoops(steps: readonly Step[], kept: ReadonlySet<Expr>): Step[][] {
  const count = steps.length;
  // A value is numbered by the step that computes it, and a column comes after all the steps.
  const numbers = new Map<Expr, number>();
  const numberOf = (node: Expr): number =>
    numbers.get(node) ?? (numbers.set(node, count + numbers.size).get(node) as number);
  const operands = steps.map(({ node, sum }, i) => {
    const own = (sum === undefined ? node.args : [node]).filter(variesByRow).map(numberOf);
    if (sum === undefined) numbers.set(node, i);
    return own;
  });
  const lastUse = new Int32Array(count + numbers.size);
  for (let i = 0; i < count; i++) for (const operand of operands[i]) lastUse[operand] = i;
  for (const node of kept) if (numbers.has(node)) lastUse[numberOf(node)] = count;
  const latency = steps.map(({ node, sum }) => (sum === undefined ? (latencies.get(node.op) ?? 1) : 3));

  const least = new Float64Array(count + 1).fill(Infinity, 1);
  const startOf = new Int32Array(count + 1);
  const ready = new Int32Array(count);
  const seenBy = new Int32Array(lastUse.length).fill(-1);
  for (let start = 0; start < count; start++) {
    let loads = 0;
    let stores = 0;
    let sums = 0;
    let longest = 0;
    for (let i = start; i < Math.min(count, start + MAX_STEPS); i++) {
      let waits = 0;
      for (let k = 0; k < operands[i].length; k++) {
        const operand = operands[i][k];
        if (operand >= start && operand < count) {
          waits = Math.max(waits, ready[operand]);
          if (lastUse[operand] === i && operands[i].indexOf(operand) === k) stores--;
        } else if (seenBy[operand] !== start) loads++;
        seenBy[operand] = start;
      }
      ready[i] = waits + latency[i];
      longest = Math.max(longest, ready[i]);
      if (steps[i].sum === undefined) stores++;
      else if (++sums > MAX_SUMS) break;
      const length = i + 1 - start;
      const cycles = least[start] + LOOP + LOAD * loads + STORE * stores + length * Math.max(STEP, longest / WINDOW);
      if (cycles < least[i + 1]) {
        least[i + 1] = cycles;
        startOf[i + 1] = start;
      }
    }
  }
  const loops: Step[][] = [];
  for (let end = count; end > 0; end = startOf[end]) loops.push(steps.slice(startOf[end], end));
  return loops.reverse();
}
