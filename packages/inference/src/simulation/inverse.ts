import {
  add,
  addOp,
  div,
  divOp,
  type Expr,
  exp,
  expm1,
  expOp,
  invlogit,
  log,
  log1pOp,
  log2Op,
  log10Op,
  logitOp,
  logOp,
  mul,
  mulOp,
  neg,
  negOp,
  type Op,
  pnorm,
  pow,
  powOp,
  qnormOp,
  sqrt,
  sqrtOp,
  square,
  squareOp,
  sub,
  subOp,
} from "@thetahat/autodiff";
import { rowReads } from "../model/responses.ts";

/** An argument, from the operation's value, its other argument, and whether the wanted one comes first. */
type Undo = (value: Expr, other: Expr, first: boolean) => Expr;

const undoing = new Map<Op | undefined, Undo>([
  [addOp, (value, other) => sub(value, other)],
  [subOp, (value, other, first) => (first ? add(value, other) : sub(other, value))],
  [mulOp, (value, other) => div(value, other)],
  [divOp, (value, other, first) => (first ? mul(value, other) : div(other, value))],
  [powOp, (value, other, first) => (first ? pow(value, div(1, other)) : div(log(value), log(other)))],
  [negOp, (value) => neg(value)],
  [expOp, (value) => log(value)],
  [logOp, (value) => exp(value)],
  [log1pOp, (value) => expm1(value)],
  [log2Op, (value) => pow(2, value)],
  [log10Op, (value) => pow(10, value)],
  [sqrtOp, (value) => square(value)],
  [squareOp, (value) => sqrt(value)],
  [logitOp, (value) => invlogit(value)],
  [qnormOp, (value) => pnorm(value)],
]);

/** The `subject` at which an expression has the given value, if it stands there once, under operations that can be undone. */
export function inverseOf(expr: Expr, subject: Expr, value: Expr): Expr | undefined {
  if (expr === subject) return value;
  const [at, twice] = expr.args.flatMap((arg, i) => (rowReads([arg]).includes(subject) ? [i] : []));
  const undo = undoing.get(expr.op);
  if (!undo || at === undefined || twice !== undefined) return undefined;
  return inverseOf(expr.args[at], subject, undo(value, expr.args[1 - at], at === 0));
}
