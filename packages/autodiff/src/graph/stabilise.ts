/** Rewrites that keep a value but compute it without cancellation, overflow or 0 · ∞. */
import { heldMaxBy, heldMaxByOp, sumBy, sumByOp } from "../across/sums.ts";
import {
  add,
  addOp,
  divOp,
  mul,
  mulOp,
  mulOrZero,
  neg,
  negOp,
  sqrtOp,
  squareOp,
  sub,
  subOp,
} from "../ops/arithmetic.ts";
import { exp, expm1, expm1Op, expOp, log, log1p, log1pOp, logOp, pow, powOp } from "../ops/elementary.ts";
import { eq, ifElse, ifOp } from "../ops/logic.ts";
import {
  invlogit,
  invlogitOp,
  log1mexp,
  log1mexpOp,
  logitOp,
  logsumexp,
  logsumexpOp,
  softplus,
  softplusOp,
} from "../ops/logistic.ts";
import { logpnorm, logpnormOp, pnorm, pnormOp, qnormOp } from "../special/index.ts";
import { continuousBranches, continuousProduct } from "./continuous.ts";
import { type Expr, hasParameter, isAcross, isConstant, isValue, ONE, type Op } from "./expr.ts";
import { isPositive } from "./interval.ts";
import { isProduct, linearForm } from "./linear.ts";
import { fold, perExpression, postOrder, withArgs } from "./walk.ts";

/** How far a rewrite looks down a product or a sum. It bounds the recursion, and the work on shared nodes. */
const MAX_DEPTH = 8;

/** x, if the node is 1 + x. */
const pastOne = (e: Expr): Expr | undefined => (e.op === addOp && isValue(e.args[0], 1) ? e.args[1] : undefined);
const argumentOf = (op: Op, e: Expr | undefined): Expr | undefined => (e?.op === op ? e.args[0] : undefined);

/** 1 − xᵏ as −expm1(k log x), which keeps its digits near x = 1. A cell of 0 has no log, and keeps the power. */
function complementOfPower({ op, args: [x, k] }: Expr): Expr | undefined {
  if (op !== powOp || !hasParameter(k) || (hasParameter(x) && !isPositive(x.range))) return undefined;
  const stable = neg(expm1(mul(k, logOf(x))));
  return isPositive(x.range) ? stable : ifElse(eq(x, 0), sub(1, pow(0, k)), stable);
}

/** 1 − x */
function complement(x: Expr, depth = 0): Expr {
  const [a, b, c] = x.args;
  if (x.op === invlogitOp) return invlogit(neg(a));
  if (x.op === pnormOp) return pnorm(neg(a));
  if (x.op === expOp) return a.op === log1mexpOp ? exp(a.args[0]) : neg(expm1(a));
  if (x.op === negOp && a.op === expm1Op) return exp(a.args[0]);
  if (x.op === ifOp && depth < MAX_DEPTH) return ifElse(a, complement(b, depth + 1), complement(c, depth + 1));
  return complementOfPower(x) ?? sub(1, x);
}

/** Whether the node is an exponential, perhaps scaled, so that it can underflow or overflow where its log does not. */
function isExponential(e: Expr, depth: number): boolean {
  if (e.op === expOp || e.op === invlogitOp || e.op === pnormOp) return true;
  const passesOn = e.op === mulOp || e.op === divOp || e.op === addOp;
  return passesOn && depth < MAX_DEPTH && e.args.some((arg) => isExponential(arg, depth + 1));
}

function logOfSum(a: Expr, b: Expr, depth: number): Expr | undefined {
  if (isValue(a, 1)) return logOfOnePlus(b);
  // A mixture written with densities. Weights must be positive, since log w has no derivative at w = 0.
  const bothSafe = a.range.lo >= 0 && b.range.lo >= 0 && isExponential(a, depth) && isExponential(b, depth);
  return bothSafe ? logsumexp(logOf(a, depth), logOf(b, depth)) : undefined;
}

function logOfOnePlus(x: Expr): Expr {
  if (x.op === expOp) return softplus(x.args[0]);
  const rest = x.op === negOp ? complement(x.args[0]) : undefined;
  return rest && rest.op !== subOp ? logOf(rest) : log1p(x);
}

function logOfOneMinusExp(x: Expr): Expr {
  if (x.op === logpnormOp) return logpnorm(neg(x.args[0]));
  const odds = argumentOf(softplusOp, argumentOf(negOp, x));
  return odds ? neg(softplus(neg(odds))) : log1mexp(x);
}

/** A node as scale · exp(power), where the scale has no parameter. */
export function scaledExponential(e: Expr): { scale: Expr; power: Expr } | undefined {
  if (e.op === expOp) return { scale: ONE, power: e.args[0] };
  const [fixed, varying] = hasParameter(e.args[0] ?? ONE) ? e.args.toReversed() : e.args;
  const inner = isProduct(e) && !hasParameter(fixed) ? scaledExponential(varying) : undefined;
  return inner && { ...inner, scale: mulOrZero(fixed, inner.scale) };
}

/** log Σ w eˣ = m + log Σ w eˣ⁻ᵐ, with m the greatest x that counts. */
function logOfGroupSum(body: Expr, groups: Expr): Expr | undefined {
  const { scale, power } = scaledExponential(body) ?? {};
  if (!scale || !power || postOrder([power], isAcross).some(({ op }) => op === heldMaxByOp)) return undefined;
  const shift = heldMaxBy(ifElse(scale, power, -Infinity), groups);
  return add(shift, log(sumBy(mulOrZero(scale, exp(sub(power, shift))), groups)));
}

function logOf(x: Expr, above = 0): Expr {
  const [a, b, c] = x.args;
  const depth = above + 1;
  if (x.op === expOp) return a;
  if (x.op === invlogitOp) return neg(softplus(neg(a)));
  if (x.op === pnormOp) return logpnorm(a);
  if (x.op === negOp && a.op === expm1Op) return logOfOneMinusExp(a.args[0]);
  if (x.op === subOp && isValue(a, 1)) return log1p(neg(b));
  if (depth > MAX_DEPTH) return log(x);
  if (x.op === addOp) return logOfSum(a, b, depth) ?? log(x);
  if (!hasParameter(x)) return log(x);
  if (x.op === sumByOp) return logOfGroupSum(a, b) ?? log(x);
  if (x.op === sqrtOp) return mul(0.5, logOf(a, depth));
  if (x.op === squareOp && a.range.lo >= 0) return mul(2, logOf(a, depth));
  if (x.op === powOp && a.range.lo >= 0) return mulOrZero(b, logOf(a, depth));
  if (x.op === ifOp && (b.op || c.op)) return ifElse(a, logOf(b, depth), logOf(c, depth));
  if ((x.op === mulOp || x.op === divOp) && (isPositive(a.range) || isPositive(b.range))) {
    return (x.op === mulOp ? add : sub)(logOf(a, depth), logOf(b, depth));
  }
  return log(x);
}

/** Whether the node is −∞ where some probability or mean is 0. */
function isLogarithm(e: Expr): boolean {
  const inner = e.op === negOp ? e.args[0] : e;
  return inner.op === logOp || inner.op === log1pOp || inner.op === log1mexpOp;
}

function quotient(a: Expr, b: Expr): Expr | undefined {
  const power = argumentOf(expOp, pastOne(b));
  if (!power) return undefined;
  return a === pastOne(b) ? invlogit(power) : mul(a, invlogit(neg(power)));
}

/** logsumexp(A, e + B) − softplus(e), a mixture with log odds e, as logsumexp(A − softplus(e), B − softplus(−e)). */
function mixtureOfOdds({ args }: Expr, odds: Expr): Expr | undefined {
  for (const [plain, weighted] of [args, args.toReversed()]) {
    const { offset, terms } = linearForm(weighted, { isFixed: isConstant, opens: (node) => node !== odds });
    if (!terms.some(({ term, coefficient }) => term === odds && isValue(coefficient, 1))) continue;
    const rest = terms.reduce(
      (sum, { term, coefficient }) => (term === odds ? sum : add(sum, mul(coefficient, term))),
      offset,
    );
    return logsumexp(sub(plain, softplus(odds)), sub(rest, softplus(neg(odds))));
  }
  return undefined;
}

function difference(a: Expr, b: Expr): Expr | undefined {
  if (isValue(a, 1)) return complement(b);
  if (a.op === logsumexpOp && b.op === softplusOp) return mixtureOfOdds(a, b.args[0]);
  return isValue(b, 1) && a.op === expOp ? expm1(a.args[0]) : undefined;
}

const rewrites = new Map<Op | undefined, (args: Expr[], original: Expr) => Expr | undefined>([
  [logOp, ([x]) => logOf(x)],
  [log1pOp, ([x]) => logOfOnePlus(x)],
  [log1mexpOp, ([x]) => logOfOneMinusExp(x)],
  [expOp, ([x]) => (x.op === logpnormOp ? pnorm(x.args[0]) : undefined)],
  [subOp, ([a, b]) => difference(a, b)],
  [divOp, ([a, b]) => quotient(a, b)],
  [ifOp, ([condition, yes, no]) => continuousBranches(condition, yes, no)],
  [logitOp, ([p]) => argumentOf(invlogitOp, p)],
  [qnormOp, ([p]) => argumentOf(pnormOp, p)],
  [powOp, ([a, b]) => (a.op === expOp ? exp(mul(a.args[0], b)) : powerOfScaled(a, b))],
  [
    mulOp,
    ([a, b], { args }) => {
      if (isConstant(a)) return undefined;
      const kink = continuousProduct(a, b) ?? continuousProduct(b, a);
      if (kink) return kink;
      return isLogarithm(args[1]) ? mulOrZero(a, b) : isLogarithm(args[0]) ? mulOrZero(b, a) : undefined;
    },
  ],
]);

/** (x / s)^k as exp(k (log x − log s)): log x is then computed once, and not on every pass. */
function powerOfScaled(base: Expr, exponent: Expr): Expr | undefined {
  if (!hasParameter(exponent) || (base.op !== mulOp && base.op !== divOp)) return undefined;
  const logarithm = logOf(base);
  return logarithm.op === logOp ? undefined : exp(mulOrZero(exponent, logarithm));
}

/** Data-only subexpressions are left as written, so that they give the same bits wherever they stand. */
export const stabilise: (expr: Expr) => Expr = perExpression(
  (expr) =>
    fold<Expr>(
      [expr],
      (node, args) => (args.length ? rewrites.get(node.op)?.(args, node) : undefined) ?? withArgs(node, args),
      (node) => !hasParameter(node),
    )[0],
);
