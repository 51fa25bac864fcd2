/** The supports that a density might be meant for, and its mass over each. */
import {
  constant,
  cosOp,
  derivative,
  div,
  type Expr,
  eqOp,
  inputsOf,
  isCondition,
  isConstant,
  isZero,
  logIntegral,
  logSeries,
  ONE,
  postOrder,
  sinOp,
  stabilise,
  sub,
  substitute,
  Tape,
  tanOp,
  variable,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";

export interface CandidateSupport {
  readonly discrete: boolean;
  readonly lo: Expr;
  readonly hi: Expr;
}

const [BELOW, ABOVE] = [constant(-Infinity), constant(Infinity)];

export const usualSupports: readonly CandidateSupport[] = [
  { discrete: false, lo: BELOW, hi: ABOVE },
  { discrete: false, lo: ZERO, hi: ABOVE },
  { discrete: false, lo: ZERO, hi: ONE },
  { discrete: true, lo: ZERO, hi: ABOVE },
  { discrete: true, lo: ONE, hi: ABOVE },
  { discrete: true, lo: ZERO, hi: ONE },
  { discrete: true, lo: BELOW, hi: ABOVE },
];

/** Each pair of ends costs a quadrature. */
const MOST_ENDS = 16;
/** A log probability this near 0 is 0 but for rounding. */
const CERTAINTY_TOLERANCE = 1e-9;
/** What a quadrature gives for an integral that diverges without growing fast, as that of a periodic function does. */
export const DIVERGENT_MASS = 1e12;

/** A log density in the variable y, to be tried at numbers. */
export class Density {
  /** What `at` takes values for: the arguments, and any column or parameter that the formula reads by itself. */
  readonly inputs: readonly Expr[];
  private readonly varying: Set<Expr>;
  private readonly range = [variable("lo"), variable("hi")];
  private readonly masses = new Map<boolean, Tape>();
  private readonly tapes = new Map<Expr, Tape>();

  constructor(
    readonly logpdf: Expr,
    private readonly y: Expr,
    read: readonly Expr[],
  ) {
    this.inputs = inputsOf([...read, logpdf]).filter((input) => input !== y);
    this.varying = new Set([y]);
    for (const node of postOrder([logpdf])) if (node.args.some((arg) => this.varying.has(arg))) this.varying.add(node);
  }

  /** An angle's density has mass 1 over any one turn, so its formula cannot say which. */
  get isPeriodic(): boolean {
    return [...this.varying].some(({ op }) => op === sinOp || op === cosOp || op === tanOp);
  }

  get numbers(): number[] {
    return postOrder([this.logpdf]).flatMap((node) => (isConstant(node) ? [node.value] : []));
  }

  get hasBranches(): boolean {
    return [...this.varying].some(isCondition);
  }

  /** The outcomes that the formula singles out, as in if(y == 0, …). */
  get singledOut(): Expr[] {
    const tests = [...this.varying].filter(({ op, args }) => op === eqOp && args.includes(this.y));
    return tests.flatMap(({ args }) => args.filter((arg) => !this.varying.has(arg)));
  }

  /** The places that the formula gives a meaning: its inputs, where a linear part is 0, ±1 or an angle's ±π, and its numbers. */
  private ends(): Expr[] {
    const { y, varying } = this;
    const levels = this.isPeriodic ? [Math.PI, -Math.PI, 0, 1, -1] : [0, 1, -1];
    const slopes = [...varying].map((node) => [node, derivative(node, y)]);
    const linear = slopes.filter(([, slope]) => !isZero(slope) && !inputsOf([slope]).includes(y)).reverse();
    const crossings = levels.flatMap((level) =>
      linear.map(([node, slope]) => div(sub(level, substitute([node], new Map([[y, ZERO]]))[0]), slope)),
    );
    const written = this.numbers.flatMap((x) => [x, Math.exp(x), Math.exp(-x)]).map((x) => Number(x.toPrecision(14)));
    const short = written.filter((x) => x === Number(x.toPrecision(6)));
    const distinct = (ends: Expr[]): Expr[] => [
      ...new Map(ends.map((end) => [isConstant(end) ? end.value : end, end])).values(),
    ];
    const own = distinct([ZERO, ...this.inputs, ...crossings]).slice(0, MOST_ENDS);
    return distinct([...own, ...short.slice(0, MOST_ENDS / 2).map(constant)]);
  }

  /** Half-lines first. */
  otherSupports(): CandidateSupport[] {
    const ends = this.ends();
    const halfLines = ends.flatMap((end) => [
      { lo: end, hi: ABOVE },
      { lo: BELOW, hi: end },
    ]);
    const bounded = ends.flatMap((lo) => ends.filter((hi) => hi !== lo).map((hi) => ({ lo, hi })));
    return [...halfLines, ...bounded].flatMap((range) => [false, true].map((discrete) => ({ discrete, ...range })));
  }

  /** Any expression of the inputs and y. */
  value(expr: Expr, values: readonly number[], y = Number.NaN): number {
    if (isConstant(expr)) return expr.value;
    const tape = cached(this.tapes, expr, () => new Tape([stabilise(expr)], [this.y, ...this.inputs]));
    return tape.run([y, ...values])[0];
  }

  mass(values: readonly number[], discrete: boolean, lo: number, hi: number): number {
    if (!(lo <= hi)) return Number.isNaN(lo + hi) ? Number.NaN : 0;
    const tape = cached(this.masses, discrete, () => {
      const integrand = (x: Expr): Expr => stabilise(substitute([this.logpdf], new Map([[this.y, x]]))[0]);
      const logMass = (discrete ? logSeries : logIntegral)(integrand, this.range[0], this.range[1]);
      return new Tape([logMass], [...this.range, ...this.inputs]);
    });
    return Math.exp(tape.run([discrete ? Math.ceil(lo) : lo, discrete ? Math.floor(hi) : hi, ...values])[0]);
  }

  /** Whether one end holds all the mass, as it does by chance for any formula that is 0 there. */
  isCertain({ discrete, lo, hi }: CandidateSupport, values: readonly number[]): boolean {
    const ends = [Math.ceil(this.value(lo, values)), Math.floor(this.value(hi, values))];
    return discrete && ends.some((end) => this.value(this.logpdf, values, end) > -CERTAINTY_TOLERANCE);
  }

  massOver({ discrete, lo, hi }: CandidateSupport, values: readonly number[]): number {
    return this.mass(values, discrete, this.value(lo, values), this.value(hi, values));
  }
}
