import { constant, type Expr, isZero, lift, type Op, type Operand, same, variable, ZERO } from "../graph/expr.ts";
import { linearForm } from "../graph/linear.ts";
import { dependents, replacing, substitute } from "../graph/walk.ts";
import { add, div, mul, mulOrZero, neg, sqrtOp, sub, sumOf } from "../ops/arithmetic.ts";
import { log, log1p, log1pOp, log2Op, log10Op, logOp, powOp } from "../ops/elementary.ts";
import { absOp, and, eq, floor, gt, ifElse, isFiniteNumber, leOp, lt, ltOp, max, min, or } from "../ops/logic.ts";
import { logsumexp } from "../ops/logistic.ts";
import { logMass, type Rule } from "./log-mass.ts";
import { negativeHalf, positiveHalf, quadrature, unitFromEnds, wholeLine } from "./quadrature.ts";
import { signedMass } from "./signed-mass.ts";
import { summation } from "./summation.ts";

const singularAtZero = new Set<Op | undefined>([logOp, log2Op, log10Op, sqrtOp, powOp, absOp]);

/** What is 0 where a node has a kink, a jump or a singularity. */
function trigger({ op, args }: Expr): Expr | undefined {
  const [a, b] = args;
  if (singularAtZero.has(op)) return a;
  if (op === log1pOp) return add(1, a);
  return op === ltOp || op === leOp ? sub(a, b) : op?.kink?.(...args);
}

/** A node of the integrand whose trigger is linear in x. */
interface Break {
  readonly node: Expr;
  readonly slope: Expr;
  triggerAt(x: Expr): Expr;
}

function breaksOf(f: Expr, x: Expr): Break[] {
  return [...dependents(f, x)].flatMap((node) => {
    const g = trigger(node);
    if (!g) return [];
    const varying = dependents(g, x);
    const { terms } = linearForm(g, { isFixed: (part) => !varying.has(part) });
    if (terms.length !== 1 || terms[0].term !== x) return [];
    return [{ node, slope: terms[0].coefficient, triggerAt: (at: Expr) => replacing(g, [x], [at]) }];
  });
}

/** The limits, and the breaks that lie between them, in order. */
function cutsOf(breaks: readonly Break[], lo: Expr, hi: Expr): Expr[] {
  const places = breaks.map(({ slope, triggerAt }) => neg(div(triggerAt(ZERO), slope)));
  let sorted: Expr[] = [];
  for (const place of places.filter((each, i) => places.findIndex((other) => same(each, other)) === i)) {
    const cut = min(max(ifElse(isFiniteNumber(place), place, lo), lo), hi);
    sorted = [...sorted, hi].map((next, i) => (i ? max(sorted[i - 1], min(cut, next)) : min(cut, next)));
  }
  return [lo, ...sorted, hi];
}

const overPiece: Rule = (f, [isOpenBelow, isOpenAbove, isProper]) => {
  if (!isProper) return { points: [], logs: [] };
  if (isOpenBelow) return quadrature(f, isOpenAbove ? wholeLine : negativeHalf);
  return quadrature(f, isOpenAbove ? positiveHalf : unitFromEnds);
};

/** ∫ f over a piece is `width` · ∫ `body` over `offset`, in the domain that the settings of `overPiece` pick. */
interface Piece {
  body: Expr;
  offset: Expr;
  width: Expr;
  openEnds: [Expr, Expr];
}

/**
 * One smooth piece, carried to a fixed domain, so that limits that move need no terms of their own in a derivative.
 * A point is an end plus an offset, and each trigger is built from these two, so that 1 − x is exact near x = 1.
 */
function pieceOf(f: Expr, x: Expr, breaks: readonly Break[], lo: Expr, hi: Expr): Piece {
  const isOpenBelow = lo.range.lo > -Infinity ? ZERO : eq(lo, -Infinity);
  const isOpenAbove = hi.range.hi < Infinity ? ZERO : eq(hi, Infinity);
  const first = ifElse(isOpenBelow, ifElse(isOpenAbove, 0, hi), lo);
  const last = ifElse(isOpenAbove, first, hi);
  const width = ifElse(or(isOpenBelow, isOpenAbove), 1, sub(hi, lo));
  const offset = variable("offset");
  const along = (at: (end: Expr) => Expr, slope: Operand): Expr =>
    add(ifElse(gt(offset, 0), at(first), at(last)), mul(mul(slope, width), offset));

  const replacements = new Map([[x, along((end) => end, 1)]]);
  for (const { node, slope, triggerAt } of breaks) {
    const g = along(triggerAt, slope);
    if (singularAtZero.has(node.op)) replacements.set(node.args[0], g);
    else if (node.op === log1pOp)
      replacements.set(node, ifElse(lt(g, 0.5), log(g), log1p(substitute(node.args, replacements)[0])));
  }
  return { body: substitute([f], replacements)[0], offset, width, openEnds: [isOpenBelow, isOpenAbove] };
}

/** What `integrate` makes of each piece that may have a length. */
function byPieces(
  f: (x: Expr) => Expr,
  lo: Operand,
  hi: Operand,
  integrate: (piece: Piece, lo: Expr, hi: Expr) => Expr,
): Expr[] {
  const x = variable("x");
  const body = f(x);
  const breaks = breaksOf(body, x);
  const cuts = cutsOf(breaks, lift(lo), lift(hi));
  return cuts
    .slice(1)
    .flatMap((to, i) => (same(cuts[i], to) ? [] : integrate(pieceOf(body, x, breaks, cuts[i], to), cuts[i], to)));
}

/**
 * log ∫ exp(f(x)) dx from `lo` to `hi`, either of which may be infinite. Where f is NaN there is no mass.
 * The range is cut where f has a kink, a jump or a singularity at a place that is known in closed form.
 */
export function logIntegral(f: (x: Expr) => Expr, lo: Operand, hi: Operand): Expr {
  const pieces = byPieces(f, lo, hi, ({ body, offset, width, openEnds }, from, to) => {
    const mass = logMass("integral", body, offset, overPiece, [...openEnds, lt(from, to)]);
    return ifElse(or(eq(from, to), gt(from, to)), -Infinity, add(mass, log(width)));
  });
  return pieces.length ? pieces.reduce((a, b) => logsumexp(a, b)) : constant(-Infinity);
}

/** ∫ f(x) dx for an f of either sign, cut in the same way. It has no value if f has none where it matters. */
export function integral(f: (x: Expr) => Expr, lo: Operand, hi: Operand): Expr {
  const upwards = (from: Operand, to: Operand): Expr =>
    sumOf(
      byPieces(f, from, to, ({ body, offset, width, openEnds }, a, b) => {
        // A piece of no length still has a derivative in its ends.
        const isProper = or(lt(a, b), and(eq(a, b), isFiniteNumber(a)));
        return mulOrZero(width, signedMass("integral", body, offset, overPiece, [...openEnds, isProper]));
      }),
    );
  const isReversed = gt(lo, hi);
  return ifElse(isReversed, isZero(isReversed) ? 0 : neg(upwards(hi, lo)), upwards(lo, hi));
}

/** log Σ exp(f(k)) over the whole numbers from `lo` to `hi`, either of which may be infinite. */
export function logSeries(f: (k: Expr) => Expr, lo: Operand, hi: Operand): Expr {
  const k = variable("k");
  // A long sum is taken as an integral, so a test that k is whole must pass between the whole numbers too.
  const body = replacing(f(k), [floor(k), lt(floor(k), k)], [k, ZERO]);
  return logMass("series", body, k, (term, [from, to]) => summation(term, from, to), [lift(lo), lift(hi)]);
}
