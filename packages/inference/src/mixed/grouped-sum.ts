/** A term that is summed over rows, which are the data's or a stratum's levels. The kernel evaluates it, and its values are added up by slot. */
import {
  type Expr,
  Frame,
  isConstant,
  type Jet,
  newColumn,
  type Point,
  type RowSum,
  type Site,
} from "@thetahat/autodiff";
import type { GroupedSumPlan, SlopePlan, Slot, Stores, SumPlan } from "./grouped-sum-plan.ts";
import type { Grouping, Levels } from "./grouping.ts";
import { addBySlot, addMovesBySlot, addProductsBySlot, bySlot } from "./slots.ts";

/** Where the terms are evaluated. Each table has a last entry for the rows that read no score. */
export interface State {
  point: Point;
  effects: Float64Array;
  /** By component. */
  shares?: Float64Array;
  /** By coordinate. */
  adjoints?: Float64Array;
  /** By entry of the Hessian in the scores. */
  multipliers?: Float64Array;
}

/** Totals by each kind of slot. */
export interface Totals {
  components: Float64Array;
  scores: Float64Array;
  pairs: Float64Array;
}

/** Rows that take their aggregates from the data. */
class OwnFrame extends Frame {
  constructor(
    rows: number,
    source: (variable: Expr) => Float64Array,
    private readonly data: Frame,
  ) {
    super(rows, source, data.control);
  }

  override scalar(expr: Expr): number {
    return this.data.scalar(expr);
  }
}

export class GroupedSum {
  readonly frame: Frame;
  readonly rowComponents: Int32Array;
  readonly coordinates: (score: Expr) => Int32Array;
  private readonly pairSlots = new Map<Slot, Int32Array>();
  private readonly buffers: Float64Array[] = [];
  private readonly tables = new Map<Expr, keyof Omit<State, "point">>();

  /** With `levels`, it has a row for each of those. */
  constructor(
    readonly plan: GroupedSumPlan,
    private readonly grouping: Grouping,
    levels?: Levels,
  ) {
    const { frame } = grouping.data;
    const rows = levels ? levels.labels.length : frame.rows;
    const known = new Map(levels ? [] : grouping.coordinates);
    for (const score of levels ? plan.scores : []) {
      const { stratum, first, rows: picked } = levels as Levels;
      const member = stratum.links[0].scores.indexOf(score);
      const all = grouping.coordinates.get(score) as Int32Array;
      const coordinateOf = (row: number, level: number): number =>
        member >= 0 ? first + level * stratum.members.length + member : (all[row] ?? grouping.size);
      known.set(score, Int32Array.from(picked, coordinateOf));
    }
    this.coordinates = (score) => known.get(score) as Int32Array;
    this.rowComponents = new Int32Array(rows).fill(grouping.components);
    for (const coordinates of plan.scores.map(this.coordinates)) {
      for (let row = 0; row < rows; row++)
        if (coordinates[row] < grouping.size) this.rowComponents[row] = grouping.componentOf[coordinates[row]];
    }
    const indices = new Map<Expr | undefined, Slot>([[plan.share.index, "component"]]);
    this.tables.set(plan.share, "shares");
    plan.scores.forEach((score, a) => {
      indices.set(score.index, { score });
      this.tables.set(score, "effects").set(plan.adjoints[a], "adjoints");
    });
    for (const { multiplier, slot } of plan.pairs) {
      indices.set(multiplier.index, slot);
      this.tables.set(multiplier, "multipliers");
    }
    const source = (variable: Expr): Float64Array => {
      const slot = indices.get(variable);
      if (!slot && !levels) return frame.column(variable);
      const column = newColumn(rows);
      column.set(
        slot ? this.slots(slot) : (levels as Levels).rows.map((row) => frame.column(variable)[Math.max(row, 0)]),
      );
      return column;
    };
    this.frame = new OwnFrame(rows, source, frame);
  }

  private slots(slot: Slot): Int32Array {
    if (slot === "component") return this.rowComponents;
    if ("score" in slot) return this.coordinates(slot.score);
    let slots = this.pairSlots.get(slot);
    if (!slots) {
      const { pattern, size } = this.grouping;
      const [first, second] = slot.pair.map(this.coordinates);
      slots = new Int32Array(first.length);
      for (let row = 0; row < slots.length; row++)
        slots[row] = first[row] < size && second[row] < size ? pattern.entry(first[row], second[row]) : pattern.entries;
      this.pairSlots.set(slot, slots);
    }
    return slots;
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

  /** Gives each expression's values by row. They last until this sheet next runs. */
  run(stores: Stores, state: State): (expr: Expr) => Float64Array {
    const { exprs } = stores;
    while (this.buffers.length < exprs.length) this.buffers.push(newColumn(this.frame.rows));
    if (exprs.length) this.frame.run(stores.program, this.site(state), undefined, this.buffers.slice(0, exprs.length));
    return (expr) => this.buffers[exprs.indexOf(expr)];
  }

  addSums({ outputs, stores }: SumPlan, state: State, totals: Partial<Totals>): void {
    const valuesOf = this.run(stores, state);
    for (const { value, slot } of outputs) {
      const target = slot === "component" ? totals.components : "score" in slot ? totals.scores : totals.pairs;
      addBySlot(target as Float64Array, this.slots(slot), valuesOf(value), 1);
    }
  }

  /** Adds to `totals[i]` the outputs' derivatives in θᵢ, as the scores move with it at `pace` times `moves[i]`. */
  addSlopes(
    plan: SlopePlan,
    state: State,
    totals: readonly Float64Array[],
    moves: readonly Float64Array[] = [],
    pace = 1,
  ): void {
    const { point } = state;
    const designs = plan.inTheta.map(({ design }) =>
      point.sources(
        design.map(({ input }) => input),
        1,
      ),
    );
    const valuesOf = this.run(plan.stores, state);
    plan.inTheta.forEach(({ value, slot, design }, j) => {
      const [slots, values] = [this.slots(slot), valuesOf(value)];
      design.forEach(({ input, column, sign }, t) => {
        const source = designs[j][t];
        const addTo = (target: Float64Array, scale: number): void =>
          isConstant(column)
            ? addBySlot(target, slots, values, scale * column.value)
            : addProductsBySlot(target, slots, values, this.frame.column(column), scale);
        if (input.index) {
          const [positions, levels, x] = [
            point.space.tableOf(input),
            this.frame.column(input.index),
            this.frame.column(column),
          ];
          for (let row = 0; row < slots.length; row++) {
            const position = positions[levels[row]];
            if (position >= 0) totals[position][slots[row]] += sign * values[row] * x[row];
          }
        } else if (typeof source !== "number") {
          for (const [i, slope] of source.gradient.entries()) if (slope !== 0) addTo(totals[i], sign * slope);
        } else if (source >= 0) addTo(totals[source], sign);
      });
    });
    for (const { value, slot, score } of moves.length ? plan.inScores : []) {
      let [slots, values, coordinates] = [this.slots(slot), valuesOf(value), this.coordinates(score)];
      if (this.grouping.joint.isGrouped && slots.length > 8 * totals[0].length)
        [slots, values, coordinates] = bySlot(totals[0].length, slots, values, coordinates);
      addMovesBySlot(totals, slots, values, moves, coordinates, pace);
    }
  }

  /** Adds a sum's derivatives in θ, with the scores held. */
  addJet(sum: RowSum, state: State, jet: Jet): void {
    sum.addTo(jet, this.site(state), state.point.sources(sum.inputs, jet.order));
  }
}
