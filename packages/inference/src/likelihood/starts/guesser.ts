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
  isConstant,
  isLinearStep,
  isProduct,
  isSum,
  linearForm,
  mulOp,
  negOp,
  perExpression,
  powOp,
  squareOp,
  variesByRow,
} from "@thetahat/autodiff";
import { isJump, isKink } from "../../model/kinks.ts";
import { isParameter, type Parameter, referenceOf } from "../../model/parameter.ts";
import { finiteValues, type RowSample } from "../../model/row-sample.ts";
import { parametersIn } from "../../model/structure.ts";

/** Bounds the recursion. Parameters that lie deeper get the default for their range. */
const MAX_DEPTH = 40;
/** What each nonlinear term beside the leading one takes of a sum. Unequal shares keep like terms, such as two decays, apart. */
const MINOR_SHARE = 0.3;
/** What a linear term takes of a sum where it should not start at 0. */
const SMALL_SHARE = 0.1;

/** A sum as its terms, those without parameters too, each with its sign or multiple. */
const termsOf: (sum: Expr) => { term: Expr; sign: number }[] = perExpression((sum) =>
  linearForm(sum, { isFixed: () => false, opens: (node) => isSum(node) && hasParameter(node) }).terms.map(
    ({ term, coefficient }) => ({ term, sign: coefficient.value }),
  ),
);

/** Whether the term is one parameter times data. */
function isSlope(term: Expr): boolean {
  let factor: Expr | undefined = term;
  while (factor && isLinearStep(factor) && !isSum(factor)) factor = factor.args.find(hasParameter);
  return factor !== undefined && isParameter(factor);
}

/** The median size of the values that are not 0, with the sign that most have. It overwrites them. */
function typicalOf(sizes: Float64Array): number {
  let zeros = 0;
  let negatives = 0;
  for (let i = 0; i < sizes.length; i++) {
    if (sizes[i] === 0) zeros++;
    else if (sizes[i] < 0) negatives++;
    sizes[i] = Math.abs(sizes[i]);
  }
  const count = sizes.length - zeros;
  return count ? (2 * negatives > count ? -1 : 1) * sizes.sort()[zeros + (count >> 1)] : 1;
}

/**
 * Finds values for parameters by passing a target down an expression, as in dimensional analysis: in `K + conc`, K is
 * a typical concentration; in `exp(-k * t)`, k is one over a typical time. So the guesses follow the data's units.
 * A parameter keeps the first value that it is given.
 */
export class Guesser {
  readonly values: Map<Parameter, number> = new Map();
  private sample!: RowSample;
  private readonly scaled = new Set<Expr>();
  private depth = 0;

  /** With `random`, each choice is varied. Once the `wanted` parameters have values, no more are looked for. */
  constructor(
    private readonly random?: () => number,
    private readonly wanted?: readonly Parameter[],
  ) {}

  on(sample: RowSample): this {
    this.sample = sample;
    return this;
  }

  /** A value in the range, when nothing suggests one. It is off the middle, which is often a stationary point. */
  defaultIn({ lo, hi }: Interval): number {
    if (lo > -Infinity && hi < Infinity) return lo + (hi - lo) * (this.random ? 0.05 + 0.9 * this.random() : 0.55);
    return lo > -Infinity ? lo + this.size() : hi < Infinity ? hi - this.size() : this.signedSize();
  }

  /** Sets the unset parameters of an expression so that it is about `target` in a typical row. */
  match(node: Expr, target: number): void {
    if (!this.hasUnset(node)) return;
    if (!Number.isFinite(target)) this.scaleToData(node);
    else if (this.depth < MAX_DEPTH) this.deeper(() => this.matchNode(node, target));
  }

  /** With no target: sets them to the scale of the data beside them, so that the expression is not flat in them. */
  scaleToData(node: Expr): void {
    if (!this.hasUnset(node) || this.depth >= MAX_DEPTH || this.scaled.has(node)) return;
    this.scaled.add(node);
    this.deeper(() => this.scaleNode(node));
  }

  private deeper(visit: () => void): void {
    this.depth++;
    visit();
    this.depth--;
  }

  /** 1, or in a variation a number within a factor of e⁴ of it. */
  private size(): number {
    return this.random ? Math.exp(4 * (this.random() - this.random())) : 1;
  }

  private signedSize(): number {
    return this.size() * (this.random && this.random() < 0.3 ? -1 : 1);
  }

  private hasUnset(node: Expr): boolean {
    return hasParameter(node) && !this.areSet(parametersIn(node)) && !this.isDone;
  }

  private areSet(parameters: readonly Parameter[]): boolean {
    for (const parameter of parameters) if (!this.values.has(parameter)) return false;
    return true;
  }

  get isDone(): boolean {
    return this.wanted !== undefined && this.areSet(this.wanted);
  }

  private evaluated(node: Expr): Float64Array {
    if (this.isDone) return Float64Array.of(1);
    const valueOfInput = (input: Expr): number => this.values.get(referenceOf(input)?.parameter as Parameter) ?? 1;
    return finiteValues(this.sample.values(node, valueOfInput));
  }

  /** The median, or in a variation some other quantile, which may lie a little outside the values. */
  private median(node: Expr, varied = false): number {
    if (isConstant(node)) return node.value;
    const sorted = this.evaluated(node).sort();
    const share = varied && this.random ? 1.2 * this.random() - 0.1 : 0.5;
    const span = sorted[sorted.length - 1] - sorted[0];
    if (share < 0 || share > 1) return share < 0 ? sorted[0] + 3 * share * span : sorted[0] + (3 * share - 2) * span;
    const at = share * (sorted.length - 1);
    return (sorted[Math.floor(at)] + sorted[Math.ceil(at)]) / 2;
  }

  private typical(node: Expr): number {
    return isConstant(node) ? node.value || 1 : typicalOf(this.evaluated(node));
  }

  private matchNode(node: Expr, target: number): void {
    const parameter = referenceOf(node)?.parameter;
    const [a, b] = node.args;
    if (parameter) {
      const inside = [target, -target].find((value) => contains(parameter.range, value));
      this.values.set(parameter, inside ?? this.defaultIn(parameter.range));
    } else if (isSum(node)) this.matchSum(node, target);
    else if (isProduct(node)) this.matchProduct(a, b, target);
    else if (node.op === divOp) this.matchQuotient(a, b, target);
    else if (node.op === ifOp) for (const branch of node.args.slice(1)) this.match(branch, target);
    else if (node.op?.inverse && !(b && this.hasUnset(b)))
      this.match(a, node.op.inverse[0](target, b ? this.typical(b) : Number.NaN).value);
    this.scaleToData(node);
  }

  /** One term, an intercept if there is one, takes what the others leave of the target. Slopes beside it start at 0. */
  private matchSum(sum: Expr, target: number): void {
    const unset = termsOf(sum).filter(({ term }) => this.hasUnset(term));
    let rest = target;
    for (const { term, sign } of termsOf(sum)) if (!this.hasUnset(term)) rest -= sign * this.median(term) || 0;
    const lead =
      unset.find(({ term }) => isParameter(term) && !referenceOf(term)?.parameter.hasPinnedLevel) ??
      unset.find(({ term }) => !variesByRow(term)) ??
      unset.find(({ term }) => !isSlope(term));
    if (!lead) {
      for (const { term, sign } of unset) this.match(term, (1 / unset.length / sign) * rest);
      return;
    }
    for (const { term, sign } of unset.filter((entry) => entry !== lead)) {
      const share = this.random ? this.random() - 0.4 : this.shareBesideLead(term);
      this.match(term, (share / sign) * (rest || 1));
      if (share) rest -= sign * this.median(term) || 0;
    }
    this.match(lead.term, rest / lead.sign);
  }

  private shareBesideLead(term: Expr): number {
    if (!isSlope(term)) return MINOR_SHARE;
    return parametersIn(term).every(({ range }) => contains(range, 0)) ? 0 : SMALL_SHARE;
  }

  /** In A · f(x), f takes its scale from the data, and the amplitude A then meets the target. */
  private matchProduct(a: Expr, b: Expr, target: number): void {
    const isAmplitude = (side: Expr): boolean =>
      this.hasUnset(side) && (isParameter(side) || isProduct(side) || !variesByRow(side));
    const [amplitude, other] = !this.hasUnset(a) || (!isAmplitude(a) && isAmplitude(b)) ? [b, a] : [a, b];
    this.scaleToData(other);
    this.match(amplitude, target && target / this.typical(other));
  }

  private matchQuotient(above: Expr, below: Expr, target: number): void {
    if (!this.hasUnset(above)) this.match(below, this.typical(above) / target);
    else if (this.isStandardised(above, below)) {
      this.scaleToData(above);
      this.match(below, Math.abs(this.typical(above) / (target || 1)));
    } else {
      this.scaleToData(below);
      this.match(above, target * this.typical(below));
    }
  }

  /** Whether the quotient is like (x − centre) / width, where the data give the centre and then the width. */
  private isStandardised(above: Expr, below: Expr): boolean {
    const isWrapper = ({ op, args }: Expr): boolean =>
      op === negOp || op === squareOp || op === absOp || (op === mulOp && isConstant(args[0]));
    let inner = above;
    while (isWrapper(inner)) inner = inner.args[inner.args.length - 1];
    const hasColumn = termsOf(inner).some(({ term }) => variesByRow(term) && !this.hasUnset(term));
    return hasColumn && this.hasUnset(below) && !variesByRow(below);
  }

  private scaleNode(node: Expr): void {
    const parameter = referenceOf(node)?.parameter;
    const [a, b] = node.args;
    if (parameter) this.values.set(parameter, this.defaultIn(parameter.range));
    else if (termsOf(node).length > 1) this.scaleSum(termsOf(node).map(({ term }) => term));
    // An exponent is of order 1. One that holds data, as in exp(−k t) or 2^(−t / h), is taken for a decay.
    else if (node.op === powOp) this.match(b, (hasParameter(a) || !variesByRow(b) ? 1 : -1) * this.signedSize());
    else if (node.op === expOp && termsOf(a).length === 1 && variesByRow(a)) this.match(a, -this.signedSize());
    else if (isProduct(node) || node.op === divOp) {
      // A parameter that multiplies or divides the rest brings it to order 1.
      const hasScaleFactor = node.args.some((arg) => !this.hasUnset(arg) || isParameter(arg));
      if (node.op === divOp && !isParameter(a)) this.scaleToData(a);
      if (hasScaleFactor) this.matchNode(node, this.signedSize());
    } else if ((isKink(node) || isJump(node)) && b && this.hasUnset(a) !== this.hasUnset(b)) {
      // A threshold starts among the values that it is compared with.
      const [threshold, known] = this.hasUnset(a) ? [a, b] : [b, a];
      if (variesByRow(known)) this.match(threshold, this.median(known, true));
    }
    for (const arg of isAggregate(node) ? [a] : node.args) this.scaleToData(arg);
  }

  /** A parameter added to a column, or taken from it, is like one of that column's values. */
  private scaleSum(terms: readonly Expr[]): void {
    // In c^h + x^h, h comes first, so that x^h is a known column for c^h to match.
    const powers = terms.filter(({ op, args }) => op === powOp && !this.hasUnset(args[0]));
    for (const { args } of powers) this.match(args[1], this.size());
    const known = terms.filter((term) => !this.hasUnset(term));
    const unset = terms.filter((term) => this.hasUnset(term));
    const lead = unset.find((term) => !variesByRow(term) || isParameter(term)) ?? unset[0];
    if (!lead) return;
    const column = known.find(variesByRow);
    const level = column
      ? this.median(column, true)
      : known.length
        ? this.median(known[0], true) * (0.5 * this.size())
        : this.signedSize();
    if (!this.random)
      for (const term of unset) if (term !== lead && isSlope(term)) this.match(term, column ? 0 : SMALL_SHARE * level);
    for (const term of [lead, ...unset]) this.match(term, term === lead ? level : MINOR_SHARE * level * this.size());
  }
}
