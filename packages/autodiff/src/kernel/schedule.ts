import { type Expr, variesByRow } from "../graph/expr.ts";
import { postOrder } from "../graph/walk.ts";
import { cutIntoLoops, type Step } from "./loops.ts";

export interface Schedule {
  loops: Step[][];
  columns: Expr[];
  uniforms: Expr[];
  gathers: Expr[];
  /** Which block-long vector holds a node: a column, a result, or a value that passes from one loop to a later one. */
  vectorOf: Map<Expr, number>;
  vectors: number;
}

/**
 * Orders the work into short loops over a block of rows. The `kept` nodes stay in vectors to the end. With `states`, one
 * more loop comes last: it has all that depends on them, and its `sum` steps give each its `next` value.
 */
export function schedule(
  sums: readonly Expr[],
  kept: readonly Expr[],
  isLeaf: (node: Expr) => boolean,
  { states, next }: { states: readonly Expr[]; next: readonly Expr[] },
): Schedule {
  const all = postOrder([...sums, ...kept, ...next], isLeaf);
  const carried = new Set(states);
  if (states.length) for (const node of all) if (node.args.some((arg) => carried.has(arg))) carried.add(node);
  const order = states.length ? all.filter((node) => !carried.has(node)) : all;
  const gathers = order.filter((node) => node.index);
  const isRead = (node: Expr): boolean => isLeaf(node) || (!node.op && !node.index);
  const positions = gathers.map((node) => node.index as Expr);
  const columns = [...new Set([...order.filter((node) => isRead(node) && variesByRow(node)), ...positions])];
  const uniforms = order.filter((node) => !variesByRow(node));

  const sumsOf = new Map<Expr, number[]>();
  for (const [i, node] of sums.entries()) sumsOf.set(node, [...(sumsOf.get(node) ?? []), i]);
  const isKept = new Set(kept);
  const steps: Step[] = [];
  for (const node of order) {
    if (!isRead(node) || (isKept.has(node) && !variesByRow(node))) steps.push({ node });
    for (const sum of sumsOf.get(node) ?? []) steps.push({ node, sum });
  }
  const loops = cutIntoLoops(steps, isKept);
  if (states.length)
    loops.push([...[...carried].map((node) => ({ node })), ...next.map((node, sum) => ({ node, sum }))]);

  const lastLoop = new Map<Expr, number>();
  loops.forEach((loop, i) => {
    for (const { node, sum } of loop)
      for (const operand of sum === undefined ? node.args : [node]) lastLoop.set(operand, i);
  });
  const vectorOf = new Map(columns.map((column, i) => [column, i]));
  let vectors = columns.length;
  const free: number[] = [];
  const freedAfter: number[][] = loops.map(() => []);
  loops.forEach((loop, i) => {
    for (const { node, sum } of loop) {
      const last = lastLoop.get(node) ?? i;
      if (sum !== undefined || !(isKept.has(node) || last > i)) continue;
      const vector = free.pop() ?? vectors++;
      vectorOf.set(node, vector);
      if (!isKept.has(node)) freedAfter[last].push(vector);
    }
    free.push(...freedAfter[i]);
  });
  return { loops, columns, uniforms, gathers, vectorOf, vectors };
}
