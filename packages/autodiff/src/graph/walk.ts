import { apply, type Expr, isAggregate, isInput, isVariable, type Op } from "./expr.ts";
import type { Interval } from "./interval.ts";
import { countStep } from "./polling.ts";

/**
 * Each node below the roots once, arguments first, without entering the nodes that `isLeaf` accepts.
 * It does not recurse, since a sum of 10,000 terms is that deep.
 */
export function postOrder(roots: readonly Expr[], isLeaf: (node: Expr) => boolean = isAggregate): Expr[] {
  const order: Expr[] = [];
  const seen = new Set<Expr>();
  const path: Expr[] = [];
  const nextArg: number[] = [];
  const enter = (node: Expr): void => {
    if (seen.has(node)) return;
    countStep();
    seen.add(node);
    if (node.op === undefined || isLeaf(node)) order.push(node);
    else {
      path.push(node);
      nextArg.push(0);
    }
  };
  for (const root of roots) {
    enter(root);
    while (path.length) {
      const top = path.length - 1;
      const node = path[top];
      if (nextArg[top] < node.args.length) enter(node.args[nextArg[top]++]);
      else {
        order.push(node);
        path.pop();
        nextArg.pop();
      }
    }
  }
  return order;
}

/** Every node, those inside aggregates too. */
export const allNodes = (roots: readonly Expr[]): Expr[] => postOrder(roots, () => false);

/** The variables and aggregates that the roots read directly. */
export const inputsOf = (roots: readonly Expr[]): Expr[] => postOrder(roots).filter(isInput);

/** Every variable, those inside aggregates too. */
export const variablesOf = (roots: readonly Expr[]): Expr[] => allNodes(roots).filter(isVariable);

/** The nodes below `root` that depend on `bound`, arguments first. */
export function dependents(root: Expr, bound: Expr): Set<Expr> {
  const found = new Set([bound]);
  for (const node of postOrder([root])) if (node.args.some((arg) => found.has(arg))) found.add(node);
  return found;
}

/** Computes a result for each node from its arguments' results. A leaf is given none. */
export function fold<T>(
  roots: readonly Expr[],
  combine: (node: Expr, args: T[]) => T,
  isLeaf: (node: Expr) => boolean = isAggregate,
): T[] {
  const results = new Map<Expr, T>();
  const resultOf = (node: Expr): T => results.get(node) as T;
  const order = postOrder(roots, isLeaf);
  for (let i = 0; i < order.length; i++) {
    const node = order[i];
    const args: T[] = [];
    if (!isLeaf(node)) for (let k = 0; k < node.args.length; k++) args.push(resultOf(node.args[k]));
    results.set(node, combine(node, args));
  }
  return roots.map(resultOf);
}

/** The node with other arguments; itself if they are its own, or if it is given none. */
export function withArgs(node: Expr, args: readonly Expr[]): Expr {
  return node.op && args.some((arg, i) => arg !== node.args[i]) ? apply(node.op, ...args) : node;
}

/** Replaces nodes, inside aggregates too. */
export function substitute(roots: readonly Expr[], replacements: ReadonlyMap<Expr, Expr>): Expr[] {
  return fold<Expr>(
    roots,
    (node, args) => replacements.get(node) ?? withArgs(node, args),
    (node) => replacements.has(node),
  );
}

/** The expression with each of `nodes` replaced by the value in the same place. */
export function replacing(expr: Expr, nodes: readonly Expr[], values: readonly Expr[]): Expr {
  return substitute([expr], new Map(nodes.map((node, i) => [node, values[i]])))[0];
}

/** Replaces each operation that is not `native` by its `expand`, and so those that this brings in. */
export function expanded(
  roots: readonly Expr[],
  isLeaf: (node: Expr) => boolean,
  isNative: (op: Op) => boolean,
): Expr[] {
  let current = [...roots];
  for (let changed = true; changed; ) {
    changed = false;
    current = fold<Expr>(
      current,
      (node, args) => {
        const rebuilt = withArgs(node, args);
        const { op } = rebuilt;
        const expansion = !op?.expand || isLeaf(rebuilt) || isNative(op) ? undefined : op.expand(...rebuilt.args);
        changed ||= expansion !== undefined;
        return expansion ?? rebuilt;
      },
      isLeaf,
    );
  }
  return current;
}

/** Interval arithmetic: a range that holds the expression while the given nodes stay in theirs. Ends are rounded to nearest. */
export function rangeOf(expr: Expr, given: ReadonlyMap<Expr, Interval>): Interval {
  return fold<Interval>(
    [expr],
    (node, args) => given.get(node) ?? node.op?.range(...args) ?? node.range,
    (node) => given.has(node),
  )[0];
}

/** Remembers what was built for an expression for as long as the expression lives. */
export function perExpression<T>(build: (expr: Expr) => T): (expr: Expr) => T {
  const cache = new WeakMap<Expr, T>();
  return (expr) => {
    let built = cache.get(expr);
    if (built === undefined) {
      built = build(expr);
      cache.set(expr, built);
    }
    return built;
  };
}

/** A value that is computed when it is first asked for. */
export function lazy<T>(compute: () => T): () => T {
  let known: { value: T } | undefined;
  return () => {
    known ??= { value: compute() };
    return known.value;
  };
}
