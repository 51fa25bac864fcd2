/**
 * Nodes that read other rows: sums within groups, and the states of recursions. Each has a derivative rule, which holds
 * for any input that is the same in all the rows that the node joins. So a gathered parameter may stand in one only if
 * its level never changes within a group or a series.
 */
import { type Expr, hasParameter, isAcross, isAggregate, type Op } from "../graph/expr.ts";
import { fold, perExpression, postOrder } from "../graph/walk.ts";
import type { Column } from "../kernel/column.ts";
import type { RowProgram, RunControl } from "../kernel/program.ts";

/** The columns of a data set. */
export interface ColumnSource {
  column(expr: Expr): Float64Array;
  readonly control: RunControl;
  readonly isRough: boolean;
}

/** One pass, which gives a column for each of `nodes`. */
export interface Stage {
  nodes: readonly Expr[];
  program: RowProgram;
  /** For a scan, the column that numbers its series. */
  series?: Expr;
  /** The nodes' values from what the program stored, unless they are the same. */
  reduce?(stored: readonly Float64Array[], data: ColumnSource): Column[];
}

/** Nodes that are one linear map of the rows, applied to their `bodies`. Those may read the nodes themselves. */
export interface RowMap {
  nodes: readonly Expr[];
  bodies: readonly Expr[];
  /** Reverse mode: from the slopes of a total in the nodes, its slopes in the bodies, by every path. */
  adjoints(slopes: readonly Expr[]): Expr[];
}

export interface AcrossOp extends Op {
  readonly role: "across";
  /** Nodes with the same answer can share a pass, unless one needs another. */
  passOf(node: Expr): string;
  stage(nodes: readonly Expr[], once: boolean): Stage;
  /** Absent if it has no derivative. */
  mapOf?(node: Expr): RowMap;
}

export const acrossOp = ({ op }: Expr): AcrossOp => op as AcrossOp;

const isSettled = (node: Expr): boolean => !hasParameter(node) || isAggregate(node);

/** The nodes below the roots that read other rows and have a parameter, each after those that it needs. */
export const acrossNodesOf = (roots: readonly Expr[]): Expr[] =>
  postOrder(roots, isSettled).filter((node) => isAcross(node) && hasParameter(node));

const stages = perExpression(() => new Map<string, Stage>());

function stageOf(nodes: readonly Expr[]): Stage {
  const [known, key] = [stages(nodes[0]), `${nodes.map(({ id }) => id)}`];
  const stage = known.get(key) ?? acrossOp(nodes[0]).stage(nodes, false);
  known.set(key, stage);
  return stage;
}

/** The passes that compute those nodes, in order. */
export function stagesFor(roots: readonly Expr[]): Stage[] {
  const byDepth: Map<string, Expr[]>[] = [];
  const place = (node: Expr, below: number[]): number => {
    const depth = below.reduce((most, one) => Math.max(most, one), 0);
    if (!isAcross(node) || !hasParameter(node)) return depth;
    byDepth[depth] ??= new Map();
    const pass = acrossOp(node).passOf(node);
    byDepth[depth].set(pass, [...(byDepth[depth].get(pass) ?? []), node]);
    return depth + 1;
  };
  fold(roots, place, isSettled);
  return byDepth.flatMap((passes) => [...passes.values()].map(stageOf));
}
