import {
  absOp,
  contains,
  divOp,
  type Expr,
  expOp,
  hasParameter,
  type Interval,
  ifOp,
  isAggregate,
  isCondition,
  isConstant,
  maxOp,
  minOp,
  mulOp,
  mulOrZeroOp,
  negOp,
  powOp,
  squareOp,
  variesByRow,
} from "@thetahat/autodiff";
import { type Parameter, referenceOf } from "../../model/parameter.ts";
import { finiteValues, type RowSample } from "../../model/row-sample.ts";
import { parametersIn, termsOf } from "../../model/structure.ts";

/** Guessing looks no deeper than this; what lies below gets plain defaults. */
const MAX_DEPTH = 40;

const isProduct = (node: Expr): boolean => node.op === mulOp || node.op === mulOrZeroOp;

/**
 * Finds values for parameters by passing a target down an expression, as in dimensional analysis: in `K + conc`, K is
 * a typical concentration; in `exp(-k * t)`, k is one over a typical time. So the guesses follow the data's units.
 */
export class Guesser {
  readonly values: Map<Parameter, number> = new Map();
  private preview!: RowSample;
  private readonly shaped = new Set<Expr>();
  private depth = 0;

  /** With `random`, each choice is varied. */
  constructor(private readonly random?: () => number) {}

  on(preview: RowSample): this {
    this.preview = preview;
    return this;
  }

  /** A value in the range, when nothing suggests one. */
  plain({ lo, hi }: Interval): number {
    if (lo > -Infinity && hi < Infinity) return lo + (hi - lo) * (this.random ? 0.05 + 0.9 * this.random() : 0.55);
    return lo > -Infinity ? lo + this.size() : hi < Infinity ? hi - this.size() : this.size() * this.sign();
  }

  /** Makes the expression about `target` in a typical row. */
  aim(node: Expr, target: number): void {
    if (!this.isOpen(node)) return;
    if (!Number.isFinite(target)) this.shape(node);
    else if (this.depth < MAX_DEPTH) this.deeper(() => this.aimAt(node, target));
  }

  /** Gives the parameters in an expression values at which it responds to them, whatever it then equals. */
  shape(node: Expr): void {
    if (!this.isOpen(node) || this.depth >= MAX_DEPTH || this.shaped.has(node)) return;
    this.shaped.add(node);
    this.deeper(() => this.shapeAt(node));
  }

  private deeper(visit: () => void): void {
    this.depth++;
    visit();
    this.depth--;
  }

  private size(): number {
    return this.random ? Math.exp(4 * (this.random() - this.random())) : 1;
  }

  private sign(): number {
    return this.random && this.random() < 0.3 ? -1 : 1;
  }

  private isOpen(node: Expr): boolean {
    return hasParameter(node) && parametersIn(node).some((parameter) => !this.values.has(parameter));
  }

  private evaluated(node: Expr): Float64Array {
    const values = this.preview.values(
      node,
      (input) => this.values.get(referenceOf(input)?.parameter as Parameter) ?? 1,
    );
    return finiteValues(values);
  }

  /** The median, or in a variation some other quantile, which may lie a little outside the values. */
  private middle(node: Expr, varied = false): number {
    if (isConstant(node)) return node.value;
    const sorted = this.evaluated(node).sort();
    const share = varied && this.random ? 1.2 * this.random() - 0.1 : 0.5;
    const span = sorted[sorted.length - 1] - sorted[0];
    if (share < 0 || share > 1) return share < 0 ? sorted[0] + 3 * share * span : sorted[0] + (3 * share - 2) * span;
    const at = share * (sorted.length - 1);
    return (sorted[Math.floor(at)] + sorted[Math.ceil(at)]) / 2;
  }

  /** The median size of the values that are not 0, with the sign that most have. */
  private typical(node: Expr): number {
    const values = this.evaluated(node).filter((x) => x !== 0);
    const negative = 2 * values.filter((x) => x < 0).length > values.length;
    return (negative ? -1 : 1) * (values.map(Math.abs).sort()[values.length >> 1] ?? 1);
  }

  private aimAt(node: Expr, target: number): void {
    const parameter = referenceOf(node)?.parameter;
    const [a, b] = node.args;
    const inverse = b ? undefined : node.op?.inverse?.[0];
    if (parameter) {
      const { range } = parameter;
      this.values.set(
        parameter,
        contains(range, target) ? target : contains(range, -target) ? -target : this.plain(range),
      );
    } else if (termsOf(node)[0].term !== node) this.aimSum(node, target);
    else if (inverse) this.aim(a, inverse(target, Number.NaN).value);
    else if (isProduct(node)) {
      const isAmplitude = (side: Expr): boolean =>
        this.isOpen(side) && (referenceOf(side) !== undefined || isProduct(side) || !variesByRow(side));
      const [amplitude, other] = !this.isOpen(a) || (!isAmplitude(a) && isAmplitude(b)) ? [b, a] : [a, b];
      this.shape(other);
      this.aim(amplitude, target && target / this.typical(other));
    } else if (node.op === divOp && this.isOpen(a) && this.isStandardised(a, b)) {
      this.shape(a);
      this.aim(b, Math.abs(this.typical(a) / (target || 1)));
    } else if (node.op === divOp && this.isOpen(a)) {
      this.shape(b);
      this.aim(a, target * this.typical(b));
    } else if (node.op === divOp) this.aim(b, this.typical(a) / target);
    else if (node.op === ifOp) for (const branch of node.args.slice(1)) this.aim(branch, target);
    else if (node.op === powOp && !this.isOpen(b)) this.aim(a, target ** (1 / this.typical(b)));
    this.shape(node);
  }

  /** The intercept takes what the known terms leave of the target, and slopes start at 0. */
  private aimSum(node: Expr, target: number): void {
    const open = termsOf(node).filter(({ term }) => this.isOpen(term));
    let rest = target;
    for (const { term, sign } of termsOf(node)) if (!this.isOpen(term)) rest -= sign * this.middle(term) || 0;
    const isIntercept = ({ term }: { term: Expr }): boolean =>
      referenceOf(term) !== undefined && referenceOf(term)?.parameter.base === undefined;
    const lead =
      open.find(isIntercept) ??
      open.find(({ term }) => !variesByRow(term)) ??
      open.find(({ term }) => !this.isSlope(term));
    for (const entry of open) {
      const { term, sign } = entry;
      if (entry === lead) continue;
      const isFlat = lead !== undefined && this.isSlope(term);
      const share = lead ? (this.random ? this.random() - 0.4 : isFlat ? 0 : 0.3) : 1 / open.length;
      // A coefficient that cannot be 0 starts small instead.
      const reaches = share !== 0 || parametersIn(term).every(({ range }) => contains(range, 0));
      this.aim(term, sign * (reaches ? share : 0.1) * (lead ? rest || 1 : rest));
      if (lead && (share !== 0 || !reaches)) rest -= sign * this.middle(term) || 0;
    }
    if (lead) this.aim(lead.term, lead.sign * rest);
  }

  /** Whether the quotient is like (x − centre) / width, where the data give the centre and then the width. */
  private isStandardised(above: Expr, below: Expr): boolean {
    let inner = above;
    while (
      inner.op === negOp ||
      inner.op === squareOp ||
      inner.op === absOp ||
      (inner.op === mulOp && isConstant(inner.args[0]))
    )
      inner = inner.args[inner.args.length - 1];
    return (
      this.isOpen(below) &&
      !variesByRow(below) &&
      termsOf(inner).some(({ term }) => variesByRow(term) && !this.isOpen(term))
    );
  }

  /** Whether the term is one parameter times data. */
  private isSlope(term: Expr): boolean {
    const varying = term.args.filter(hasParameter);
    const scaled = (isProduct(term) || (term.op === divOp && varying[0] === term.args[0])) && varying.length === 1;
    return (
      referenceOf(term) !== undefined ||
      (scaled && this.depth < MAX_DEPTH && varying[0].args.length <= 2 && this.isSlope(varying[0]))
    );
  }

  private shapeAt(node: Expr): void {
    const parameter = referenceOf(node)?.parameter;
    const [a, b] = node.args;
    const terms = termsOf(node);
    if (parameter) this.values.set(parameter, this.plain(parameter.range));
    else if (terms.length > 1) this.shapeSum(terms);
    else if (node.op === powOp) {
      if (hasParameter(a) || !variesByRow(b)) this.aim(b, this.size() * this.sign());
      else this.aim(b, -this.size() * this.sign());
      // In x^h / (c^h + x^h) the bare base is reached as a term of the sum, with a target.
      if (!referenceOf(a)) this.shape(a);
    } else if (isProduct(node) || node.op === divOp) {
      const isScale = !this.isOpen(a) || !this.isOpen(b) || referenceOf(a) || referenceOf(b);
      if (node.op === divOp && this.isOpen(a) && !referenceOf(a)) this.shape(a);
      if (isScale) this.aimAt(node, this.size() * this.sign());
    } else if (
      (node.op === maxOp || node.op === minOp || isCondition(node)) &&
      b &&
      this.isOpen(a) !== this.isOpen(b)
    ) {
      const [open, known] = this.isOpen(a) ? [a, b] : [b, a];
      if (variesByRow(known)) this.aim(open, this.middle(known, true));
    } else if (node.op === expOp && termsOf(a).length === 1 && variesByRow(a)) this.aim(a, -this.size() * this.sign());
    for (const arg of isAggregate(node) ? [a] : node.args) this.shape(arg);
  }

  /** A parameter added to a column, or taken from it, is like one of that column's values. */
  private shapeSum(terms: readonly { term: Expr; sign: number }[]): void {
    const exponents = terms.flatMap(({ term }) =>
      term.op === powOp && !this.isOpen(term.args[0]) ? [term.args[1]] : [],
    );
    for (const exponent of exponents) this.aim(exponent, this.size());
    const known = terms.filter(({ term }) => !this.isOpen(term));
    const open = terms.filter(({ term }) => this.isOpen(term));
    const anchor = known.find(({ term }) => variesByRow(term)) ?? known[0];
    const first = open.find(({ term }) => !variesByRow(term) || referenceOf(term)) ?? open[0];
    if (!first) return;
    const level = anchor
      ? this.middle(anchor.term, true) * (variesByRow(anchor.term) ? 1 : 0.5 * this.size())
      : this.size() * this.sign();
    for (const { term } of open)
      if (term !== first.term && this.isSlope(term) && !this.random)
        this.aim(term, anchor && variesByRow(anchor.term) ? 0 : 0.1 * level);
    for (const { term } of [first, ...open]) this.aim(term, term === first.term ? level : 0.3 * level * this.size());
  }
}
