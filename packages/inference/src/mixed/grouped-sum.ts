/** A term that is summed over rows, which are the data's or a grouping factor's levels. The kernel evaluates it, and its values are added up by slot. */
import {
  addByGroup,
  addGatheredByGroup,
  addGradientsByGroup,
  type Expr,
  Frame,
  type Jet,
  lazy,
  newColumn,
  type Point,
  type Site,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import type { GroupedSumPlan, SlopeKind, Slot, Sum, SumPlan, Weighting } from "./grouped-sum-plan.ts";
import type { Grouping, Levels } from "./grouping.ts";

/** Where the terms are evaluated. Each table has a last entry for the rows that read no effect. */
export interface State {
  point: Point;
  effects: Float64Array;
  /** By component. */
  shares?: Float64Array;
  /** By coordinate. */
  adjoints?: Float64Array;
  /** By entry of the Hessian in z. */
  multipliers?: Float64Array;
}

/** Totals by each kind of slot. */
export interface Totals {
  components: Float64Array;
  gradient: Float64Array;
  pairs: Float64Array;
}

/** A division of some rows. Those in no group have the number `count`. */
export interface Groups {
  count: number;
  ofRow: Int32Array;
}

/** Rows that take their aggregates from the data. */
class OwnFrame extends Frame {
  constructor(
    rows: number,
    source: (variable: Expr) => Float64Array,
    private readonly data: Frame,
    levels?: Levels,
  ) {
    super(rows, source, data.control);
    this.isRough = data.isRough;
    // One row stands for each level, but a sum within groups reads them all.
    if (levels) this.pickedFrom = { frame: data, rows: levels.rows.map((row) => Math.max(row, 0)), isClosed: false };
  }

  override scalar(expr: Expr): number {
    return this.data.scalar(expr);
  }

  protected override isPart(): boolean {
    return true;
  }
}

/** From this many rows a slot, it is quicker to add them up once than once for each parameter. */
const MERGED_ROWS = 8;

/** One row for each slot. With one grouping factor, the rows of a slot all read the same coordinate. */
function mergeRows(
  count: number,
  slots: Int32Array,
  values: Float64Array,
  coordinates: Int32Array,
): [Int32Array, Float64Array, Int32Array] {
  const [each, sums, read] = [new Int32Array(count), new Float64Array(count), new Int32Array(count)];
  for (let slot = 0; slot < count; slot++) each[slot] = slot;
  for (let row = 0; row < slots.length; row++) {
    sums[slots[row]] += values[row];
    read[slots[row]] = coordinates[row];
  }
  return [each, sums, read];
}

/** The coordinate of z at each level: the level's own, or for an outer factor that of one of its rows. */
function byLevel(z: Expr, { groupingFactor, first, rows }: Levels, { coordinates, size }: Grouping): Int32Array {
  const member = groupingFactor.memberships[0].standardised.indexOf(z);
  if (member < 0) return Int32Array.from(rows, (row) => coordinates.get(z)?.[row] ?? size);
  return Int32Array.from(rows, (_, level) => first + level * groupingFactor.members.length + member);
}

function componentsOf(rows: number, read: readonly Int32Array[], { size, components, componentOf }: Grouping): Groups {
  const ofRow = lazy(() => {
    const found = new Int32Array(rows).fill(components);
    for (const coordinates of read)
      for (let row = 0; row < rows; row++) if (coordinates[row] < size) found[row] = componentOf[coordinates[row]];
    return found;
  });
  return {
    count: components,
    get ofRow(): Int32Array {
      return ofRow();
    },
  };
}

export class GroupedSum {
  readonly frame: Frame;
  readonly components: Groups;
  private readonly coordinates: (z: Expr) => Int32Array;
  private readonly pairSlots = new Map<Slot, Int32Array>();
  private readonly buffers: Float64Array[] = [];
  private readonly tables = new Map<Expr, keyof Omit<State, "point">>();

  /** With `levels`, it has a row for each of those. `components` takes the place of the grouping's own. */
  constructor(
    readonly plan: GroupedSumPlan,
    private readonly grouping: Grouping,
    levels?: Levels,
    components?: Groups,
  ) {
    const { frame } = grouping.data;
    const rows = levels ? levels.labels.length : frame.rows;
    const known = levels
      ? new Map(plan.standardised.map((z) => [z, byLevel(z, levels, grouping)]))
      : grouping.coordinates;
    this.coordinates = (z) => known.get(z) as Int32Array;
    const read = [...plan.standardised.map(this.coordinates), ...((!levels && grouping.ties?.links) || [])];
    this.components = components ?? componentsOf(rows, read, grouping);
    const indices = new Map<Expr | undefined, Slot>([[plan.share.index, "component"]]);
    this.tables.set(plan.share, "shares");
    plan.standardised.forEach((z, a) => {
      indices.set(z.index, { z });
      this.tables.set(z, "effects").set(plan.adjoints[a], "adjoints");
    });
    for (const { multiplier, slot } of plan.pairs) {
      indices.set(multiplier.index, slot);
      this.tables.set(multiplier, "multipliers");
    }
    const source = (variable: Expr): Float64Array => {
      const slot = indices.get(variable);
      if (!slot && !levels) return frame.column(variable);
      const column = newColumn(rows);
      const ofLevels = ({ rows }: Levels): number[] => rows.map((row) => frame.column(variable)[Math.max(row, 0)]);
      column.set(slot ? this.slots(slot) : ofLevels(levels as Levels));
      return column;
    };
    this.frame = new OwnFrame(rows, source, frame, levels);
  }

  private slots(slot: Slot): Int32Array {
    if (slot === "component") return this.components.ofRow;
    if ("z" in slot) return this.coordinates(slot.z);
    return cached(this.pairSlots, slot, () => {
      const { pattern, size } = this.grouping;
      const [first, second] = slot.pair.map(this.coordinates);
      const slots = new Int32Array(first.length);
      for (let row = 0; row < slots.length; row++)
        slots[row] = first[row] < size && second[row] < size ? pattern.entry(first[row], second[row]) : pattern.entries;
      return slots;
    });
  }

  private site(state: State): Site {
    const { point } = state;
    return {
      frame: this.frame,
      space: point.space,
      scalar: (input) => point.scalar(input),
      table: (input) => {
        const kind = this.tables.get(input);
        return kind ? (state[kind] as Float64Array) : point.table(input);
      },
    };
  }

  /** Gives each expression's values by row. They last until this sum next runs. */
  private run({ exprs, program }: SumPlan, state: State): (expr: Expr) => Float64Array {
    while (this.buffers.length < exprs.length) this.buffers.push(newColumn(this.frame.rows));
    if (program) this.frame.run(program, this.site(state), undefined, this.buffers.slice(0, exprs.length));
    return (expr) => this.buffers[exprs.indexOf(expr)];
  }

  addSums(kind: Sum, state: State, totals: Partial<Totals>): void {
    const plan = this.plan.sums(kind);
    const valuesOf = this.run(plan, state);
    for (const { value, slot } of plan.outputs) {
      const target = slot === "component" ? totals.components : "z" in slot ? totals.gradient : totals.pairs;
      addByGroup(target as Float64Array, this.slots(slot), valuesOf(value));
    }
  }

  /** The term by component. */
  values(state: State): Float64Array {
    const components = new Float64Array(this.components.count + 1);
    this.addSums("value", state, { components });
    return components;
  }

  /** Adds to `totals[i]` the outputs' derivatives in θᵢ, with dz/dθᵢ = scale · `sensitivities[i]`. */
  addSlopes(of: SlopeKind, state: State, totals: Float64Array[], sensitivities: Float64Array[], scale: number): void {
    const plan = this.plan.slopes(of);
    const valuesOf = this.run(plan, state);
    for (const { value, slot, design } of plan.inTheta)
      addGradientsByGroup(totals, this.slots(slot), valuesOf(value), design, state.point, this.frame);
    for (const { value, slot, z } of sensitivities.length ? plan.inEffects : []) {
      let [slots, slopes, coordinates] = [this.slots(slot), valuesOf(value), this.coordinates(z)];
      if (this.grouping.joint.isGrouped && slots.length > MERGED_ROWS * totals[0].length)
        [slots, slopes, coordinates] = mergeRows(totals[0].length, slots, slopes, coordinates);
      addGatheredByGroup(totals, slots, slopes, sensitivities, coordinates, scale);
    }
  }

  /** Adds a sum's derivatives in θ, with z held. A sum of tied rows also takes the part in which z follows θ. */
  addJet(weighting: Weighting, state: State, jet: Jet, _sensitivities?: Float64Array[]): void {
    const sum = this.plan.rowSum(`${weighting} ${jet.order}`);
    sum.addTo(jet, this.site(state), state.point.sources(sum.inputs, jet.order));
  }
}
