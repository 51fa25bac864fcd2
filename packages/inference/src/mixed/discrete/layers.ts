/** The effects in the order of their sums, the outermost first, each with the terms that it is the innermost to read. */
import { type Expr, LOG_ROOT_TWO_PI, lazy, mul, sqrt, square, stabilise, sub, substitute } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { isDiscrete, meanOf, supportOf, varianceOf } from "../../distributions/index.ts";
import { valuesOf } from "../../model/effects/discrete.ts";
import { withParents } from "../../model/effects/statement.ts";
import type { RandomEffect } from "../../model/model.ts";
import { GroupedSum, type Groups, type State } from "../grouped-sum.ts";
import type { Grouping, Levels } from "../grouping.ts";
import { planFor } from "../integrand.ts";
import { centred, LARGE_COUNT, largeCountOf, unrounded } from "./large-counts.ts";
import type { Prior } from "./mode-search.ts";
import { PowerSeries } from "./power-series.ts";
import { type Shape, shapeOf } from "./shape.ts";

/** Values that take the place of some z. */
export type Fixed = ReadonlyMap<Expr, Expr>;

const keyOf = (fixed: Fixed): string => [...fixed.values()].map(({ value }) => value).join();

/** A term's sums by group, for each set of fixed values. */
export type Part = (fixed: Fixed) => GroupedSum;

export function partOf(term: Expr, grouping: Grouping, groups: Groups, levels?: Levels): Part {
  const made = new Map<string, GroupedSum>();
  return (fixed) =>
    cached(made, keyOf(fixed), () => {
      const own = fixed.size ? stabilise(substitute([term], fixed)[0]) : term;
      return new GroupedSum(planFor(own, grouping.joint, []), grouping, levels, groups);
    });
}

/** How the terms are written: as they are, for a count that need not be whole, for a large count, or in its distance from its mean. */
export type Form = "plain" | "unrounded" | "large" | "centred";

export class Layer implements Groups {
  readonly count: number;
  /** Each row's group, or `count` if it has none. */
  readonly ofRow: Int32Array;
  /** Each group's coordinate in z. */
  readonly coordinates: Int32Array;
  /** A support that is short, and the same in every group. */
  readonly values: readonly number[] | undefined;
  /** For each of the inner layer's groups, the one here that holds it. */
  readonly holders: Int32Array;
  /** The effect in the rows, or in the groups. */
  readonly z: Expr;
  private readonly levels: Levels;
  private readonly shape: Shape;
  /** The rows that no layer further in has, if there are any. */
  private readonly rows: Groups | undefined;
  private readonly priorParts: Part[];
  private readonly large: { density: Expr; centre: Expr; centres: Part } | undefined;
  private readonly parts = new Map<Form, Part[]>();
  private readonly allSeries = new Map<string, () => PowerSeries | undefined>();

  constructor(
    readonly effect: RandomEffect,
    private readonly grouping: Grouping,
    readonly inner: Layer | undefined,
  ) {
    const { joint } = grouping;
    this.levels = grouping.levelsOf(effect);
    const { first, labels, groupingFactor } = this.levels;
    const count = labels.length;
    const inRows = grouping.coordinates.get(groupingFactor.memberships[0].standardised[0]) as Int32Array;
    this.count = count;
    this.ofRow = inRows.map((i) => (i < grouping.size ? (i - first) / groupingFactor.members.length : count));
    this.coordinates = Int32Array.from(grouping.coordinatesOf(effect));
    this.values = valuesOf(effect);
    this.holders = inner ? this.hold(inner) : new Int32Array(0);

    this.z = joint.atLevel(effect.standardised);
    const own = this.ofRow.map((group, row) => (inner && inner.ofRow[row] < inner.count ? count : group));
    this.rows = own.some((group) => group < count) ? { count, ofRow: own } : undefined;

    const shape = shapeOf(effect, joint.model);
    this.shape = { ...shape, hasModes: shape.hasModes || !!inner?.hasClasses };
    const { applied } = effect;
    const { lo, hi } = supportOf(applied);
    const described = shape.isWhole && !this.values ? [lo, hi, meanOf(applied), sqrt(varianceOf(applied))] : [];
    this.priorParts = described.map((expr) => this.byGroup(expr));
    const large = largeCountOf(effect);
    this.large = large && { ...large, centres: this.byGroup(large.centre) };
  }

  /** Whether this or an inner effect is one of a few classes, each of which can give an outer effect a mode. */
  private get hasClasses(): boolean {
    return this.values !== undefined || !!this.inner?.hasClasses;
  }

  /** The sums as power series, if they are such. */
  series(fixed: Fixed): PowerSeries | undefined {
    const { inner, shape, effect, z } = this;
    if (inner || !shape.isWhole || shape.hasModes || supportOf(effect.applied).lo.value !== 0) return undefined;
    return cached(this.allSeries, keyOf(fixed), () => lazy(() => PowerSeries.of(this.terms(fixed, "plain"), z)))();
  }

  private inZ(expr: Expr): Expr {
    const { joint } = this.grouping;
    return joint.inStandardised(joint.atLevel(expr));
  }

  /** The effect's log density, and the rows' term. */
  private formulas(form: Form): Expr[] {
    const { effect, large, z, grouping } = this;
    const { standardised, standardDensity = mul(-0.5, square(standardised)) } = effect;
    const { rowTerm } = grouping.joint;
    const plain = [this.inZ(this.shape.isWhole ? standardDensity : sub(standardDensity, LOG_ROOT_TWO_PI)), rowTerm];
    if (form === "unrounded") return plain.map((term) => unrounded(term, z));
    if (form === "plain" || !large) return plain;
    if (form === "large") return [this.inZ(large.density), rowTerm];
    return [this.inZ(centred(large.density, standardised, large.centre)), centred(rowTerm, z, this.inZ(large.centre))];
  }

  /** The effect's density and any rows, by group. */
  terms(fixed: Fixed, form: Form): GroupedSum[] {
    const parts = cached(this.parts, form, () => {
      const [density, rowTerm] = this.formulas(form);
      return [this.ofGroups(density), ...(this.rows ? [partOf(rowTerm, this.grouping, this.rows)] : [])];
    });
    return parts.map((part) => part(fixed));
  }

  /** An expression of a group's own columns, its effects and those of the groups that hold it. */
  byGroup(expr: Expr): Part {
    return this.ofGroups(this.inZ(expr));
  }

  private ofGroups(term: Expr): Part {
    const { grouping, count, levels } = this;
    return partOf(term, grouping, { count, ofRow: new Int32Array(count).map((_, group) => group) }, levels);
  }

  /** The form that keeps its digits for these distributions. */
  formFor(priors: readonly Prior[]): Form {
    return this.large && priors.some(({ mean }) => mean > LARGE_COUNT) ? "large" : "plain";
  }

  /** What the centred form's values are measured from. */
  centres(state: State & { fixed: Fixed }): Float64Array {
    return this.large?.centres(state.fixed).values(state) as Float64Array;
  }

  /** z, with this effect at a value in each group. */
  placed(effects: Float64Array, values: Float64Array): Float64Array {
    const placed = effects.slice();
    for (let g = 0; g < this.count; g++) placed[this.coordinates[g]] = values[g];
    return placed;
  }

  /** What each group's effect is known to be like, given the outer ones. */
  priors(state: State, fixed: Fixed): Prior[] {
    const { isWhole, isRough, hasModes } = this.shape;
    if (!isWhole) return Array(this.count).fill({ ...this.shape, lo: -Infinity, hi: Infinity, mean: 0, sd: 1 });
    const [los, his, means, sds] = this.priorParts.map((part) => part(fixed).values(state));
    const priorOf = (g: number): Prior => ({
      isWhole,
      isRough,
      hasModes,
      lo: los[g],
      hi: his[g],
      mean: means[g],
      sd: sds[g],
    });
    return Array.from(this.coordinates, (_, g) => priorOf(g));
  }

  /** A row that reads only the inner effect joins the group that holds its own. */
  private hold(inner: Layer): Int32Array {
    const { count, ofRow } = this;
    const holders = new Int32Array(inner.count + 1).fill(count);
    inner.ofRow.forEach((group, row) => {
      if (group === inner.count || ofRow[row] === count) return;
      if (holders[group] < count && holders[group] !== ofRow[row]) this.refuseCrossing(inner, group);
      holders[group] = ofRow[row];
    });
    if (holders.indexOf(count) < inner.count) this.refuseCrossing(inner, holders.indexOf(count));
    inner.ofRow.forEach((group, row) => {
      if (group < inner.count) ofRow[row] = holders[group];
    });
    return holders;
  }

  private refuseCrossing({ effect, levels }: Layer, group: number): never {
    const [own, other] = [effect, this.effect].map(({ parameter }) => parameter.factor?.name);
    return this.grouping.joint.model.scope.refuse(
      effect.place,
      `with a discrete effect the groups must be nested, and the rows of "${levels.labels[group]}" of \`${own}\` are not all in one group of \`${other}\``,
      `if its labels repeat, write \`${effect.parameter.name}[${other}, ${own}]\`; if the columns are crossed, make one of them a fixed factor`,
    );
  }
}

/** The outermost layer, which holds the rest. */
export function layersOf(grouping: Grouping): Layer {
  const { model, factors } = grouping.joint;
  for (const { memberships, effects } of factors) {
    if (memberships.length > 1)
      model.scope.refuse(
        effects[0].place,
        `with a discrete effect each row must be in one group, so the likelihood can read this effect only as \`${effects[0].effect.name}\``,
      );
  }
  const size = (effect: RandomEffect): number => grouping.levelsOf(effect).labels.length;
  // Given a class, the terms of another effect have one mode, and not one for each class.
  // A count is cheapest innermost.
  const rank = (effect: RandomEffect): number => (valuesOf(effect) ? 0 : isDiscrete(effect.applied) ? 2 : 1);
  const wanted = model.random.toSorted((a, b) => size(a) - size(b) || rank(a) - rank(b));
  const ordered = withParents(wanted.map(({ effect }) => effect));
  return ordered.reduceRight<Layer | undefined>(
    (inner, effect) => new Layer(effect, grouping, inner),
    undefined,
  ) as Layer;
}
