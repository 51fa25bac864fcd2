import { add, addOp, div, divOp, mul, mulOp, mulOrZeroOp, neg, negOp, subOp } from "../ops/arithmetic.ts";
import { type Expr, hasParameter, isZero, ONE, ZERO } from "./expr.ts";
import { postOrder } from "./walk.ts";

export interface ScaledTerm {
  term: Expr;
  coefficient: Expr;
}

/** offset + Σ coefficient · term. The terms come in the order written, each once, and none with a coefficient of 0. */
export interface LinearForm {
  offset: Expr;
  terms: ScaledTerm[];
}

export interface LinearReading {
  /** What the offset and the coefficients are made of. By default, the nodes with no parameter. */
  isFixed?: (node: Expr) => boolean;
  /** Which linear operations to read through. The others stay whole, as terms. */
  opens?: (node: Expr) => boolean;
}

const isData = (node: Expr): boolean => !hasParameter(node);

export const isSum = ({ op }: Expr): boolean => op === addOp || op === subOp || op === negOp;
export const isProduct = ({ op }: Expr): boolean => op === mulOp || op === mulOrZeroOp;

/** Whether the node's own operation is linear in its arguments that are not fixed. */
export function isLinearStep(node: Expr, isFixed: (node: Expr) => boolean = isData): boolean {
  return isSum(node) || (isProduct(node) ? node.args.some(isFixed) : node.op === divOp && isFixed(node.args[1]));
}

/** Coefficients pass from the root downwards, as adjoints do in reverse mode, so a shared node is read once. */
export function linearForm(expr: Expr, { isFixed = isData, opens = () => true }: LinearReading = {}): LinearForm {
  const isLeaf = (node: Expr): boolean => isFixed(node) || !isLinearStep(node, isFixed) || !opens(node);
  const coefficients = new Map([[expr, ONE]]);
  const pass = (node: Expr, coefficient: Expr): void => {
    const earlier = coefficients.get(node);
    coefficients.set(node, earlier ? add(earlier, coefficient) : coefficient);
  };
  const leaves: ScaledTerm[] = [];
  for (const node of postOrder([expr], isLeaf).reverse()) {
    const coefficient = coefficients.get(node);
    if (!coefficient || isZero(coefficient)) continue;
    const [a, b] = node.args;
    if (isLeaf(node)) leaves.push({ term: node, coefficient });
    else if (node.op === negOp) pass(a, neg(coefficient));
    else if (node.op === divOp) pass(a, div(coefficient, b));
    else if (isProduct(node)) pass(isFixed(a) ? b : a, mul(coefficient, isFixed(a) ? a : b));
    else {
      pass(a, coefficient);
      pass(b, node.op === subOp ? neg(coefficient) : coefficient);
    }
  }
  const form: LinearForm = { offset: ZERO, terms: [] };
  for (const leaf of leaves.reverse()) {
    if (isFixed(leaf.term)) form.offset = add(form.offset, mul(leaf.coefficient, leaf.term));
    else form.terms.push(leaf);
  }
  return form;
}
