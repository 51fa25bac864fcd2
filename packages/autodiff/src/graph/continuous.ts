/** A comparison makes no jump where it multiplies what is 0 as it switches, as in r · (r < 0). Such forms are rewritten as kinks. */
import { add, div, divOp, mul, sub } from "../ops/arithmetic.ts";
import { leOp, ltOp, min } from "../ops/logic.ts";
import { constant, type Expr, GAPS, hasParameter, isConstant, isInput, isZero, ONE, ZERO } from "./expr.ts";
import { isProduct, isSum, type LinearForm, linearForm } from "./linear.ts";
import { postOrder, substitute } from "./walk.ts";

/** How far down a product a comparison or a factor is looked for. */
const MAX_DEPTH = 4;

const isInequality = (node: Expr): boolean => (node.op === ltOp || node.op === leOp) && hasParameter(node);
const formOf = (expr: Expr): LinearForm => linearForm(expr, { isFixed: isConstant });

function inequalityIn(node: Expr, depth = 0): Expr | undefined {
  if (isInequality(node)) return node;
  if (depth === MAX_DEPTH || !hasParameter(node) || !(isSum(node) || isProduct(node))) return undefined;
  return inequalityIn(node.args[0], depth + 1) ?? (node.args[1] && inequalityIn(node.args[1], depth + 1));
}

/** The constant c with a = c · b, if there is one. */
function ratioOf(a: LinearForm, b: LinearForm): number | undefined {
  const own = new Map(a.terms.map(({ term, coefficient }) => [term, coefficient.value]));
  if (!b.terms.length || own.size !== b.terms.length) return undefined;
  const ratio = (own.get(b.terms[0].term) ?? Number.NaN) / b.terms[0].coefficient.value;
  const agrees = b.terms.every(({ term, coefficient }) => own.get(term) === ratio * coefficient.value);
  return agrees && a.offset.value === ratio * b.offset.value ? ratio : undefined;
}

/** The q with expr = q · divisor, if the form shows one. */
function exactQuotient(expr: Expr, divisor: LinearForm, depth = 0): Expr | undefined {
  const form = formOf(expr);
  const ratio = ratioOf(form, divisor);
  if (ratio !== undefined) return constant(ratio);
  if (depth === MAX_DEPTH || !isZero(form.offset) || form.terms.length > MAX_DEPTH) return undefined;
  let sum = ZERO;
  for (const { term, coefficient } of form.terms) {
    const quotient = quotientOfProduct(term, divisor, depth + 1);
    if (!quotient) return undefined;
    sum = add(sum, mul(coefficient, quotient));
  }
  return sum;
}

function quotientOfProduct(term: Expr, divisor: LinearForm, depth: number): Expr | undefined {
  const [a, b] = term.args;
  if (!isProduct(term) && term.op !== divOp) return undefined;
  const first = exactQuotient(a, divisor, depth);
  if (term.op === divOp)
    return first && (b.range.lo > 0 || (b.range.lo === 0 && b.range.loOpen)) ? div(first, b) : undefined;
  const second = first ? undefined : exactQuotient(b, divisor, depth);
  return first ? mul(first, b) : second && mul(a, second);
}

/** factor · (u < v) as q · min(u − v, 0), where factor = q · (u − v). */
function asKink(factor: Expr, { args: [u, v] }: Expr): Expr | undefined {
  const quotient = exactQuotient(factor, formOf(sub(u, v)));
  return quotient && mul(quotient, min(sub(u, v), 0));
}

/** a · b, where b takes two values as a comparison in it fails or holds. */
export function continuousProduct(a: Expr, b: Expr): Expr | undefined {
  const condition = inequalityIn(b);
  const kink = condition && asKink(a, condition);
  if (!condition || !kink) return undefined;
  const [no, yes] = [ZERO, ONE].map((truth) => substitute([b], new Map([[condition, truth]]))[0]);
  return add(isZero(no) ? ZERO : mul(a, no), mul(sub(yes, no), kink));
}

/** Whether it has a value in every row, so that it may be evaluated where a branch would not have been taken. */
const isPolynomial = (expr: Expr): boolean =>
  !(expr.level & GAPS) &&
  postOrder([expr]).every((node) => isConstant(node) || isInput(node) || isSum(node) || isProduct(node));

/** if(u < v, yes, no), where the branches meet at u = v. */
export function continuousBranches(condition: Expr, yes: Expr, no: Expr): Expr | undefined {
  if (!isInequality(condition) || ![condition.args[0], condition.args[1], yes, no].every(isPolynomial))
    return undefined;
  const kink = asKink(sub(yes, no), condition);
  return kink && add(no, kink);
}
