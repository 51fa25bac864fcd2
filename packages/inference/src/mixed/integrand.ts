/** h(θ, z), the joint log density of the data and the standardised effects z, with the derivatives that its integral over z needs. */
import { dot, type Expr, type Jet, sumOf, variablesOf, zeroVectors } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { GroupedSum, type State, type Totals } from "./grouped-sum.ts";
import { GroupedSumPlan, type SlopeKind, type Weighting } from "./grouped-sum-plan.ts";
import type { Grouping, Levels } from "./grouping.ts";
import type { Joint } from "./joint.ts";
import { TiedSum } from "./tied-sum.ts";

const plans = new WeakMap<Expr, GroupedSumPlan>();

/** The plan for a term in the given z, and in any others that it reads. */
export function planFor(term: Expr, { memberships }: Joint, given: readonly Expr[]): GroupedSumPlan {
  return cached(plans, term, () => {
    const read = new Set([...given, ...variablesOf([term])]);
    const members = new Map(
      memberships.flatMap((own) => own.standardised.map((z, k) => [z, own.groupingFactor.members[k]])),
    );
    const standardised = [...members.keys()].filter((z) => read.has(z));
    return new GroupedSumPlan(term, standardised, (a, b) => members.get(a) === members.get(b));
  });
}

/** A standard normal z's own part, −z² / 2, is added here in closed form. */
export class Integrand {
  /** The data's rows first. */
  readonly parts: GroupedSum[];
  /** Whether h is quadratic in z, so that Laplace's formula is exact. */
  readonly isGaussian: boolean;

  constructor(readonly grouping: Grouping) {
    const { joint, levels, ties } = grouping;
    const densityPart = (own: Levels): GroupedSum[] => {
      const densities = own.groupingFactor.effects.flatMap(({ standardDensity }) => standardDensity ?? []);
      if (!densities.length) return [];
      const term = joint.inStandardised(joint.atLevel(sumOf(densities)));
      return [new GroupedSum(planFor(term, joint, own.groupingFactor.memberships[0].standardised), grouping, own)];
    };
    const all = joint.memberships.flatMap(({ standardised }) => standardised);
    const plan = planFor(joint.rowTerm, joint, all);
    const rows = ties ? new TiedSum(plan, grouping, ties) : new GroupedSum(plan, grouping);
    this.parts = [rows, ...levels.flatMap(densityPart)];
    this.isGaussian = this.parts.every(({ plan }) => plan.isQuadratic);
  }

  /** h by component. */
  values(state: State): Float64Array {
    const components = this.normalValues(state);
    for (const part of this.parts) part.addSums("value", state, { components });
    return components;
  }

  /** h by component, its gradient in z, and minus its Hessian in z. */
  expansion(state: State): Totals {
    const { size, isNormal, pattern } = this.grouping;
    const [gradient, pairs] = [new Float64Array(size + 1), new Float64Array(pattern.entries + 1)];
    for (let i = 0; i < size; i++) {
      if (!isNormal[i]) continue;
      gradient[i] = -state.effects[i];
      pairs[pattern.starts[pattern.place[i]]] = 1;
    }
    const totals = { components: this.normalValues(state), gradient, pairs };
    for (const part of this.parts) part.addSums("newton", state, totals);
    return totals;
  }

  private normalValues({ effects }: State): Float64Array {
    const { size, isNormal, componentOf, components } = this.grouping;
    const values = new Float64Array(components + 1);
    for (let i = 0; i < size; i++) if (isNormal[i]) values[componentOf[i]] -= 0.5 * effects[i] * effects[i];
    return values;
  }

  /** The gradient in z of h times its shares (`weighted`), or of ½ tr(M h_zz) for the multipliers M (`leverage`). */
  gradientInEffects(kind: "weighted" | "leverage", state: State): Float64Array {
    const gradient = new Float64Array(this.grouping.size + 1);
    if (kind === "weighted") this.subtractNormal(gradient, state, state.effects, 1);
    for (const part of this.parts) part.addSums(kind, state, { gradient });
    return gradient;
  }

  private subtractNormal(totals: Float64Array, state: State, vector: Float64Array, scale: number): void {
    const { size, isNormal, componentOf } = this.grouping;
    const shares = state.shares as Float64Array;
    for (let i = 0; i < size; i++) if (isNormal[i]) totals[i] -= scale * shares[componentOf[i]] * vector[i];
  }

  /** For each parameter θᵢ, the derivative of a quantity at each of its slots, with dz/dθᵢ = scale · `sensitivities[i]`. */
  slopes(of: SlopeKind, state: State, sensitivities: Float64Array[] = [], scale = 1): Float64Array[] {
    const { size, components, pattern, data } = this.grouping;
    const length = 1 + (of === "curvature" ? pattern.entries : of.endsWith("value") ? components : size);
    const totals = zeroVectors(data.layout.size, length);
    for (const part of this.parts) part.addSlopes(of, state, totals, sensitivities, scale);
    return totals;
  }

  /** The change of h times its share with each parameter, by component, with z following it. */
  valueChanges(state: State, sensitivities: Float64Array[]): Float64Array[] {
    const { size, isNormal, componentOf } = this.grouping;
    const totals = this.slopes("weighted value", state, sensitivities);
    const shares = state.shares as Float64Array;
    sensitivities.forEach((sensitivity, k) => {
      for (let i = 0; i < size; i++)
        if (isNormal[i]) totals[k][componentOf[i]] -= shares[componentOf[i]] * state.effects[i] * sensitivity[i];
    });
    return totals;
  }

  /**
   * Adds the gradient in θ of S, which is h times its shares, plus for the surrogate aᵀh_z + ½ tr(M h_zz).
   * At order 2 it adds [I; J]ᵀ S″ [I; J] too, where J is `sensitivities`.
   */
  addDerivatives(weighting: Weighting, state: State, sensitivities: Float64Array[], jet: Jet): void {
    for (const part of this.parts) part.addJet(weighting, state, jet, sensitivities);
    if (jet.order < 2 || !sensitivities.length) return;
    // With T = S_zθ + ½ S_zz J, what remains is JᵀT + TᵀJ.
    const mixed = this.slopes(`${weighting} gradient`, state, sensitivities, 0.5);
    for (const [i, sensitivity] of sensitivities.entries()) this.subtractNormal(mixed[i], state, sensitivity, 0.5);
    for (let i = 0; i < sensitivities.length; i++)
      for (let j = 0; j <= i; j++)
        jet.hessian.add(i, j, dot(sensitivities[i], mixed[j]) + dot(sensitivities[j], mixed[i]));
  }
}
