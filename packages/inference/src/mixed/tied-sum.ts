/**
 * The rows' total h where effects are tied. A row's own derivative in its effect then misses the other rows' effects, but
 * a derivative along a direction is an expression like any other, and the gradient of its total is exact. So each column
 * of h_zz is one pass, ∇ Dh[eₖ], and with M = H⁻¹ the trace tr(M h_zz) is Σₖ D²h[eₖ, M eₖ]. All the blocks share a pass.
 */
import {
  add,
  directional,
  dot,
  type Expr,
  gathered,
  hasParameter,
  inputsOf,
  isAggregate,
  type Jet,
  type ParameterSpace,
  Point,
  perExpression,
  sin,
  substitute,
  total,
  unitVector,
  variable,
  withArgs,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { GroupedSum, type State, type Totals } from "./grouped-sum.ts";
import type { GroupedSumPlan, SlopeKind, Sum, Weighting } from "./grouped-sum-plan.ts";
import type { Grouping } from "./grouping.ts";
import type { Ties } from "./ties.ts";

/** The vector of a pass has four parts, each laid out as (z, θ): the point, two directions in z, and a direction in both. */
const [POINT, FIRST, SECOND, BOTH] = [0, 1, 2, 3];

/** What a variable is a change in, and which part of the vector holds it. */
const tangents = new WeakMap<Expr, { of: Expr; part: number }>();

const derivativesOf = perExpression(() => new Map<number, Expr>());

/** The derivative along the direction that one part holds. */
function along(expr: Expr, part: number, standardised: readonly Expr[]): Expr {
  return cached(derivativesOf(expr), part, () => {
    const change = (input: Expr): Expr => along(input, part, standardised);
    if (isAggregate(expr)) return withArgs(expr, [change(expr.args[0]), expr.args[1]]);
    const inputs = inputsOf([expr]).filter(hasParameter);
    if (expr.op) return directional(new Map(inputs.map((input) => [input, change(input)])))(expr);
    if (!hasParameter(expr) || tangents.has(expr) || (part !== BOTH && !standardised.includes(expr))) return ZERO;
    const tangent = expr.index ? gathered("change", expr.index) : variable("change");
    tangents.set(tangent, { of: expr, part });
    return tangent;
  });
}

function spaceOf({ size, coordinates, data: { layout } }: Grouping): ParameterSpace {
  const width = size + 1 + layout.size;
  const meaningOf = (node: Expr): { of: Expr; part: number } => tangents.get(node) ?? { of: node, part: POINT };
  const inTheta = (position: number, part: number): number => (position < 0 ? -1 : part * width + size + 1 + position);
  const tables = new Map<Expr, Int32Array>();
  return {
    size: (BOTH + 1) * width,
    lead: 0,
    positionOf: (node) => inTheta(layout.positionOf(meaningOf(node).of), meaningOf(node).part),
    tableOf: (node) =>
      cached(tables, node, () => {
        const { of, part } = meaningOf(node);
        return coordinates.has(of)
          ? new Int32Array(size + 1).map((_, i) => (i < size ? part * width + i : -1))
          : layout.tableOf(of).map((position) => inTheta(position, part));
      }),
  };
}

/** h as a function of θ alone, with fixed, unequal values for the effects. */
const atSomeEffects = ({ term, standardised }: GroupedSumPlan): Expr =>
  total(substitute([term], new Map(standardised.map((z) => [z, sin(add(z.index as Expr, 1))])))[0]);

function addTo(totals: Float64Array, values: Float64Array, scale = 1): void {
  for (let i = 0; i < totals.length; i++) totals[i] += scale * values[i];
}

/** It serves only Laplace's method, for which every share is 1, and keeps what one of that method's calls finds for the next. */
export class TiedSum extends GroupedSum {
  private readonly space: ParameterSpace;
  private readonly vector: Float64Array;
  private readonly width: number;
  /** Where θ starts in a part. */
  private readonly thetaAt: number;
  /** ∇ ½ tr(M h_zz) at the last multipliers M. */
  private leverage: Float64Array = new Float64Array(0);
  /** The change of −h_zz with each parameter, which the surrogate's Hessian gives on the way. */
  private curvatures: Float64Array[] = [];
  private readonly withFixedEffects = atSomeEffects(this.plan);

  constructor(
    plan: GroupedSumPlan,
    grouping: Grouping,
    private readonly ties: Ties,
  ) {
    super(plan, grouping);
    this.space = spaceOf(grouping);
    this.vector = new Float64Array(this.space.size);
    this.width = this.space.size / (BOTH + 1);
    this.thetaAt = grouping.size + 1;
  }

  private set(part: number, z: ArrayLike<number>, theta: ArrayLike<number> = []): void {
    this.vector.set(z, part * this.width);
    this.vector.set(theta, part * this.width + this.thetaAt);
  }

  /** 0 for each parameter that cancels, as an intercept does in a risk set. Its derivatives here would be rounding error. */
  private flagsOfMoving({ space, theta }: Point): Uint8Array {
    const { gradient, hessian } = new Point(this.frame, space, theta).jet(this.withFixedEffects, 2);
    const flags = Uint8Array.from(gradient, (slope) => +(slope !== 0));
    hessian.forEach((i, j, value) => {
      if (value !== 0) flags[i] = flags[j] = 1;
    });
    return flags;
  }

  /** The gradient, in all four parts, of the derivative of h along some of them. */
  private gradient(...parts: number[]): Float64Array {
    const { term, standardised } = this.plan;
    const derivative = parts.reduce((expr, part) => along(expr, part, standardised), total(term));
    return new Point(this.frame, this.space, this.vector).jet(derivative, 1).gradient;
  }

  /** Visits each column k, with eₖ as the first direction and M eₖ as the second. */
  private forEachColumn(visit: (k: number) => void, multipliers?: Float64Array): void {
    const { vector, width, ties } = this;
    ties.columns.forEach((entries, k) => {
      for (let i = 0; i < entries.length; i++) {
        vector[FIRST * width + i] = +(ties.ranks[i] === k);
        if (multipliers) vector[SECOND * width + i] = multipliers[entries[i]];
      }
      visit(k);
    });
  }

  /** Subtracts column k of a symmetric matrix, which one part of a gradient holds. */
  private subtractColumn(pairs: Float64Array, k: number, gradient: Float64Array, part: number): void {
    const { ranks, columns } = this.ties;
    for (let i = 0; i < ranks.length; i++) if (ranks[i] >= k) pairs[columns[k][i]] -= gradient[part * this.width + i];
  }

  override addSums(kind: Sum, state: State, { components, gradient, pairs }: Partial<Totals>): void {
    if (components) super.addSums("value", state, { components });
    if (!gradient) return;
    this.set(POINT, state.effects, state.point.theta);
    if (kind === "leverage") {
      this.leverage = new Float64Array(this.width);
      this.forEachColumn(() => addTo(this.leverage, this.gradient(FIRST, SECOND), 0.5), state.multipliers);
    }
    addTo(gradient, kind === "leverage" ? this.leverage : this.gradient());
    if (pairs) this.forEachColumn((k) => this.subtractColumn(pairs, k, this.gradient(FIRST), POINT));
  }

  /** The slopes of a weighted gradient are left out, since `addJet` gives the whole Hessian. */
  override addSlopes(of: SlopeKind, { point, effects }: State, totals: Float64Array[]): void {
    if (of === "curvature") for (const [i, slopes] of totals.entries()) addTo(slopes, this.curvatures[i]);
    if (of !== "gradient") return;
    this.set(POINT, effects, point.theta);
    this.flagsOfMoving(point).forEach((moves, i) => {
      if (!moves) return;
      this.set(BOTH, new Float64Array(this.thetaAt), unitVector(totals.length, i));
      addTo(totals[i], this.gradient(BOTH));
    });
  }

  /** Adds the gradient of S in θ, and [I; J]ᵀ S″ [I; J]. The surrogate's leverage has just been found. */
  override addJet(weighting: Weighting, state: State, jet: Jet, sensitivities: Float64Array[]): void {
    const { point, effects, adjoints, multipliers } = state;
    const { thetaAt } = this;
    /** The gradient of h, plus for the surrogate aᵀh_z, or of their derivative along a part. */
    const withoutTrace = (...parts: number[]): Float64Array => {
      const sum = this.gradient(...parts).slice(0, this.width);
      if (!adjoints) return sum;
      this.set(FIRST, adjoints);
      addTo(sum, this.gradient(FIRST, ...parts));
      return sum;
    };
    this.set(POINT, effects, point.theta);
    const [moves, slopes] = [this.flagsOfMoving(point), withoutTrace()];
    if (weighting === "surrogate") addTo(slopes, this.leverage);
    for (let i = 0; i < moves.length; i++) jet.gradient[i] += moves[i] * slopes[thetaAt + i];
    this.curvatures = sensitivities.map((sensitivity, i) => {
      const inTheta = moves.map((flag, j) => (i === j ? flag : 0));
      this.set(BOTH, sensitivity, inTheta);
      const [change, curvature] = [withoutTrace(BOTH), new Float64Array(this.ties.pattern.entries + 1)];
      const addColumn = (k: number): void => {
        const gradient = this.gradient(FIRST, SECOND, BOTH);
        addTo(change, gradient, 0.5);
        this.subtractColumn(curvature, k, gradient, SECOND);
      };
      if (weighting === "surrogate") this.forEachColumn(addColumn, multipliers);
      for (let j = 0; j <= i; j++)
        jet.hessian.add(i, j, moves[j] * change[thetaAt + j] + dot(sensitivities[j], change));
      return curvature;
    });
  }
}
