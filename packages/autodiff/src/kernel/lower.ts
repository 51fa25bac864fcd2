/** From the graph that a model builds to one whose row-level nodes are all vector instructions or calls. */
import {
  DATA_SCALAR,
  type Expr,
  GAPS,
  hasParameter,
  isAcross,
  isConstant,
  isValue,
  isVariable,
  isZero,
  type Op,
  variesByRow,
} from "../graph/expr.ts";
import { expanded, fold, postOrder, withArgs } from "../graph/walk.ts";
import { div, divOp, mul, mulOrZeroOp, neg, negOp } from "../ops/arithmetic.ts";
import { expm1Op, expOp, log1pOp, logOp, powOp } from "../ops/elementary.ts";
import {
  abs,
  andOp,
  eqOp,
  ifOp,
  isCondition,
  isFiniteOp,
  isMissingOp,
  leOp,
  ltOp,
  maxOp,
  minOp,
  neOp,
  orOp,
} from "../ops/logic.ts";
import { vectorExp, vectorExpm1, vectorLog, vectorLog1p } from "./exp-log.ts";
import {
  atLeast,
  atMost,
  bitAnd,
  bitAndNot,
  bitOr,
  machineCode,
  maskEq,
  maskLe,
  maskLt,
  maskNe,
  select,
} from "./machine-ops.ts";
import { sparingUntaken } from "./untaken.ts";

const isUniform = (node: Expr): boolean => !variesByRow(node);
/** What no kernel can compute from one row. */
const isGiven = (node: Expr): boolean => isUniform(node) || isAcross(node);
const isData = (node: Expr): boolean => variesByRow(node) && !hasParameter(node);
const isStep = (node: Expr): boolean => node.op?.jumps === true;

const fromMask = (mask: Expr): Expr => bitAnd(mask, 1);
const toMask = (x: Expr): Expr => (x.op === bitAnd.op && isValue(x.args[1], 1) ? x.args[0] : maskNe(x, 0));

const isFiniteVariable = (node: Expr): boolean => isVariable(node) && !(node.level & (GAPS | DATA_SCALAR));

/** A minus sign moves outwards, where a sum or a product can absorb it. Guards in a row share one mask. */
function choose(mask: Expr, yes: Expr, no: Expr): Expr {
  const isSigned = (x: Expr): boolean => x.op === negOp || isConstant(x);
  if (isSigned(yes) && isSigned(no) && (yes.op || no.op)) return neg(choose(mask, neg(yes), neg(no)));
  if (isZero(no)) return bitAnd(yes, mask);
  if (!isZero(yes)) return select(yes, no, mask);
  const isGuarded = no.op === bitAndNot.op && no.args[1].level === mask.level;
  return isGuarded ? bitAndNot(no.args[0], bitOr(no.args[1], mask)) : bitAndNot(no, mask);
}

type Lowering = (args: Expr[], node: Expr) => Expr;

const cheapLowerings = new Map<Op | undefined, Lowering>([
  [ltOp, ([a, b]) => fromMask(maskLt(a, b))],
  [leOp, ([a, b]) => fromMask(maskLe(a, b))],
  [eqOp, ([a, b]) => fromMask(maskEq(a, b))],
  [neOp, ([a, b]) => fromMask(maskNe(a, b))],
  [isMissingOp, ([a]) => fromMask(maskNe(a, a))],
  [isFiniteOp, ([a]) => fromMask(maskLt(abs(a), Infinity))],
  [andOp, ([a, b]) => fromMask(bitAnd(toMask(a), toMask(b)))],
  [orOp, ([a, b]) => fromMask(bitOr(toMask(a), toMask(b)))],
  [
    mulOrZeroOp,
    ([a, b], node) => {
      if (isCondition(node.args[0])) return bitAnd(b, toMask(a));
      return isFiniteVariable(b) ? mul(a, b) : bitAndNot(mul(a, b), maskEq(a, 0));
    },
  ],
  [minOp, ([a, b], node) => (isConstant(a) ? atMost(b, a) : withArgs(node, [a, b]))],
  [maxOp, ([a, b], node) => (isConstant(a) ? atLeast(b, a) : withArgs(node, [a, b]))],
  [ifOp, ([test, yes, no]) => choose(toMask(test), yes, no)],
]);

const lowerings = new Map<Op | undefined, Lowering>([
  ...cheapLowerings,
  [expOp, ([x], node) => vectorExp(x, node.args[0].range)],
  [expm1Op, ([x], node) => vectorExpm1(x, node.args[0].range)],
  [logOp, ([x], node) => vectorLog(x, node.args[0].range)],
  [log1pOp, ([x], node) => vectorLog1p(x, node.args[0].range)],
]);

/**
 * The nodes that must agree with plain evaluation to the last bit, so that `log(x) >= log(10)` holds at 10 and
 * `2^k` is a whole number. The kernel calls JavaScript for their functions.
 */
function exactNodes(roots: readonly Expr[], isLeaf: (node: Expr) => boolean): Set<Expr> {
  const sensitive = (node: Expr): boolean => isStep(node) || (node.op === powOp && !isConstant(node.args[1]));
  const tops = postOrder(roots, isLeaf).filter((node) => isData(node) && sensitive(node));
  return new Set(postOrder(tops, isLeaf));
}

const hasVectorCode = (op: Op): boolean => machineCode.has(op) || lowerings.has(op);

/** The data-only nodes that cost more to recompute on each pass than to read from a column of their own. */
function worthStoring(roots: readonly Expr[]): Set<Expr> {
  const stored = new Set<Expr>();
  fold<{ steps: number; reads: number }>(
    roots,
    (node, args) => {
      if (!isData(node) || !node.op || isAcross(node)) return { steps: 0, reads: 0 };
      const steps = args.reduce((sum, arg) => sum + arg.steps, 1);
      const reads = args.reduce((sum, arg) => sum + arg.reads, 0);
      const cheap = machineCode.has(node.op) || cheapLowerings.has(node.op);
      if (cheap && steps <= 12 && reads <= (isStep(node) && node.op !== isFiniteOp ? 0 : 1)) return { steps, reads };
      stored.add(node);
      return { steps: 0, reads: 1 };
    },
    isGiven,
  );
  return stored;
}

/** One division serves all the quotients that have the same denominator. */
function shareReciprocals(roots: readonly Expr[], isLeaf: (node: Expr) => boolean): Expr[] {
  const isQuotient = (node: Expr): boolean => node.op === divOp && hasParameter(node) && !isLeaf(node);
  const uses = new Map<Expr, number>();
  for (const node of postOrder(roots, isLeaf))
    if (isQuotient(node)) uses.set(node.args[1], (uses.get(node.args[1]) ?? 0) + 1);
  const isShared = (denominator: Expr): boolean => isUniform(denominator) || uses.get(denominator) !== 1;
  return fold<Expr>(
    roots,
    (node, args) => (isQuotient(node) && isShared(node.args[1]) ? mul(args[0], div(1, args[1])) : withArgs(node, args)),
    isLeaf,
  );
}

export interface Lowered {
  roots: Expr[];
  /** Whether the kernel reads a node, as a column or as one number, and does not compute it. */
  isLeaf: (node: Expr) => boolean;
}

/** With `repeated`, costly data-only nodes become columns, which the frame computes once. */
export function lower(outputs: readonly Expr[], repeated: boolean): Lowered {
  const exact = repeated ? new Set<Expr>() : exactNodes(outputs, isGiven);
  const staysWhole = (node: Expr): boolean => isGiven(node) || (repeated ? isData(node) : exact.has(node));
  const simpler = sparingUntaken(expanded(outputs, staysWhole, hasVectorCode), staysWhole, (op) => !hasVectorCode(op));
  const stored = repeated ? worthStoring(simpler) : new Set<Expr>();
  const isLeaf = (node: Expr): boolean => isGiven(node) || stored.has(node);
  const roots = fold<Expr>(
    shareReciprocals(simpler, isLeaf),
    (node, args) => {
      const lowering = args.length ? (exact.has(node) ? cheapLowerings : lowerings).get(node.op) : undefined;
      return lowering ? lowering(args, node) : withArgs(node, args);
    },
    isLeaf,
  );
  return { roots, isLeaf };
}
