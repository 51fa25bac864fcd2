/** h(θ, z), the joint log density of the data and the standardised effects z, with the derivatives that its integral over z needs. */
import { dot, type Expr, type Jet, perExpression, sumOf, variablesOf } from "@thetahat/autodiff";
import { GroupedSum, type State, type Totals } from "./grouped-sum.ts";
import { GroupedSumPlan, type Weighting } from "./grouped-sum-plan.ts";
import type { Grouping, Levels } from "./grouping.ts";
import type { Joint } from "./joint.ts";

const plans = perExpression((): { plan?: GroupedSumPlan } => ({}));

/** The plan for a term in the given z, and in any others that it reads. */
function planFor(term: Expr, joint: Joint, given: readonly Expr[]): GroupedSumPlan {
  const known = plans(term);
  const { memberships } = joint;
  const read = new Set([...given, ...variablesOf([term])]);
  const memberOf = (z: Expr): unknown =>
    memberships.flatMap(({ standardised, groupingFactor }) => groupingFactor.members[standardised.indexOf(z)] ?? [])[0];
  known.plan ??= new GroupedSumPlan(
    term,
    memberships.flatMap(({ standardised }) => standardised).filter((z) => read.has(z)),
    (a, b) => memberOf(a) === memberOf(b),
  );
  return known.plan;
}

/** A standard normal z's own part, −z² / 2, is added here in closed form. */
export class Integrand {
  /** The data's rows first. */
  readonly parts: GroupedSum[];
  /** Whether h is quadratic in z, so that Laplace's formula is exact. */
  readonly isGaussian: boolean;
  private readonly parameters: number;

  constructor(readonly grouping: Grouping) {
    const { joint, levels, data } = grouping;
    const densityPart = (own: Levels): GroupedSum[] => {
      const densities = own.groupingFactor.effects.flatMap(({ standardDensity }) => standardDensity ?? []);
      if (!densities.length) return [];
      const term = joint.inStandardised(joint.atLevel(sumOf(densities)));
      return [new GroupedSum(planFor(term, joint, own.groupingFactor.memberships[0].standardised), grouping, own)];
    };
    const all = joint.memberships.flatMap(({ standardised }) => standardised);
    this.parts = [new GroupedSum(planFor(joint.rowTerm, joint, all), grouping), ...levels.flatMap(densityPart)];
    this.isGaussian = this.parts.every(({ plan }) => plan.isQuadratic);
    this.parameters = data.layout.size;
  }

  /** h by component. */
  values(state: State): Float64Array {
    return this.sum("value", state, {}).components;
  }

  /** h by component, its gradient in z, and minus its Hessian in z. */
  expansion(state: State): Totals {
    const { size, isNormal, pattern } = this.grouping;
    const totals = { gradient: new Float64Array(size + 1), pairs: new Float64Array(pattern.entries + 1) };
    for (let i = 0; i < size; i++) {
      if (!isNormal[i]) continue;
      totals.gradient[i] = -state.effects[i];
      totals.pairs[pattern.starts[pattern.place[i]]] = 1;
    }
    return this.sum("newton", state, totals);
  }

  private sum<T extends Partial<Totals>>(
    kind: "value" | "newton",
    state: State,
    totals: T,
  ): T & Pick<Totals, "components"> {
    const { size, isNormal, componentOf, components: count } = this.grouping;
    const { effects } = state;
    const components = new Float64Array(count + 1);
    for (let i = 0; i < size; i++) if (isNormal[i]) components[componentOf[i]] -= 0.5 * effects[i] * effects[i];
    const all = { ...totals, components };
    for (const part of this.parts) part.addSums(part.plan.sums(kind), state, all);
    return all;
  }

  /** The gradient in z of h times its shares (`weighted`), or of ½ tr(M h_zz) for the multipliers M (`leverage`). */
  gradientInEffects(kind: "weighted" | "leverage", state: State): Float64Array {
    const gradient = new Float64Array(this.grouping.size + 1);
    if (kind === "weighted") this.subtractNormal(gradient, state, state.effects, 1);
    for (const part of this.parts) part.addSums(part.plan.sums(kind), state, { gradient });
    return gradient;
  }

  private subtractNormal(totals: Float64Array, state: State, vector: Float64Array, scale: number): void {
    const { size, isNormal, componentOf } = this.grouping;
    const shares = state.shares as Float64Array;
    for (let i = 0; i < size; i++) if (isNormal[i]) totals[i] -= scale * shares[componentOf[i]] * vector[i];
  }

  /** For each parameter, a derivative at each of `length` slots. */
  private slopes(
    kind: Parameters<GroupedSumPlan["slopes"]>[0],
    length: number,
    state: State,
    sensitivities?: readonly Float64Array[],
    scale?: number,
  ): Float64Array[] {
    const all = new Float64Array(this.parameters * (length + 1));
    const totals = Array.from({ length: this.parameters }, (_, i) =>
      all.subarray(i * (length + 1), (i + 1) * (length + 1)),
    );
    for (const part of this.parts) part.addSlopes(part.plan.slopes(kind), state, totals, sensitivities, scale);
    return totals;
  }

  /** h_zθ */
  crossSlopes(state: State): Float64Array[] {
    return this.slopes("gradient", this.grouping.size, state);
  }

  /** The change of −h_zz with each parameter, with z following it. */
  curvatureChanges(state: State, sensitivities: readonly Float64Array[]): Float64Array[] {
    return this.slopes("curvature", this.grouping.pattern.entries, state, sensitivities);
  }

  /** The same for the diagonal alone, by coordinate. */
  diagonalChanges(state: State, sensitivities: readonly Float64Array[]): Float64Array[] {
    return this.slopes("diagonal", this.grouping.size, state, sensitivities);
  }

  /** The change of h times its share with each parameter, by component, with z following it. */
  valueChanges(state: State, sensitivities: readonly Float64Array[]): Float64Array[] {
    const { size, isNormal, componentOf, components } = this.grouping;
    const totals = this.slopes("weighted value", components, state, sensitivities);
    const shares = state.shares as Float64Array;
    sensitivities.forEach((sensitivity, k) => {
      for (let i = 0; i < size; i++)
        if (isNormal[i]) totals[k][componentOf[i]] -= shares[componentOf[i]] * state.effects[i] * sensitivity[i];
    });
    return totals;
  }

  /** The surrogate's gradient in θ, by component. */
  componentScores(state: State): Float64Array[] {
    return this.slopes("score", this.grouping.components, state);
  }

  /**
   * Adds the gradient in θ of S, which is h times its shares, plus for the surrogate aᵀh_z + ½ tr(M h_zz).
   * At order 2 it adds [I; J]ᵀ S″ [I; J] too, where J is `sensitivities`.
   */
  addDerivatives(weighting: Weighting, state: State, sensitivities: readonly Float64Array[], jet: Jet): void {
    for (const part of this.parts) part.addJet(part.plan.rowSum(`${weighting} ${jet.order}`), state, jet);
    if (jet.order < 2 || !sensitivities.length) return;
    // With T = S_zθ + ½ S_zz J, what remains is JᵀT + TᵀJ.
    const mixed = this.slopes(`${weighting} gradient`, this.grouping.size, state, sensitivities, 0.5);
    for (const [i, sensitivity] of sensitivities.entries()) this.subtractNormal(mixed[i], state, sensitivity, 0.5);
    for (let i = 0; i < sensitivities.length; i++)
      for (let j = 0; j <= i; j++)
        jet.hessian.add(i, j, dot(sensitivities[i], mixed[j]) + dot(sensitivities[j], mixed[i]));
  }
}
