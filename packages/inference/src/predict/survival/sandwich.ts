/**
 * The sandwich of a cumulative baseline hazard (Lin, Wei, Yang and Ying, 2000). A unit's influence on it is A = a − b G,
 * where G is the model's variance so far. Only the entry or exit of one of the unit's rows changes a and b, so sums over
 * the units are kept up to date from place to place.
 */

import { ONE, scoresByGroup } from "@thetahat/autodiff";
import { partitionOf } from "../../intervals/robust/corrections.ts";
import type { BaselineHazard } from "../../likelihood/baseline-hazard.ts";
import { influenceOf } from "../../likelihood/covariance/influence.ts";
import { scoredRows } from "../../likelihood/covariance/score-products.ts";
import type { Solution } from "../../likelihood/solution.ts";

/** By place. */
export interface BaselineScatter {
  /** Σ A² */
  squares: Float64Array;
  /** Σ A s, where s is the unit's score; one vector after another. */
  withScores: Float64Array;
}

class UnitSums {
  private readonly units = new Map<number, [a: number, b: number]>();
  private aa = 0;
  private ab = 0;
  private bb = 0;
  private readonly as: Float64Array;
  private readonly bs: Float64Array;

  constructor(
    private readonly scores: Float64Array,
    private readonly size: number,
  ) {
    [this.as, this.bs] = [new Float64Array(size), new Float64Array(size)];
  }

  /** The unit stands for `copies` like ones, among which its a, b and score are shared out. */
  change(unit: number, da: number, db: number, copies: number): void {
    const [a, b] = this.units.get(unit) ?? [0, 0];
    this.units.set(unit, [a + da, b + db]);
    this.aa += (da * (2 * a + da)) / copies;
    this.ab += (a * db + b * da + da * db) / copies;
    this.bb += (db * (2 * b + db)) / copies;
    for (let j = 0; j < this.size; j++) {
      const score = this.scores[unit * this.size + j] / copies;
      this.as[j] += da * score;
      this.bs[j] += db * score;
    }
  }

  write({ squares, withScores }: BaselineScatter, place: number, g: number): void {
    squares[place] = this.aa - 2 * g * this.ab + g * g * this.bb;
    for (let j = 0; j < this.size; j++) withScores[place * this.size + j] = this.as[j] - g * this.bs[j];
  }
}

export function baselineScatter(baseline: BaselineHazard, solution: Solution): BaselineScatter {
  const { sets, risks, steps, term } = baseline;
  const { likelihood, maximum } = solution;
  const { model, frame, layout } = likelihood.data;
  const partition = partitionOf(solution);
  const scored = likelihood.compile(scoredRows(model), influenceOf);
  const scores = scoresByGroup(
    likelihood.at(maximum.theta).inputs,
    scored,
    partition?.count ?? frame.rows,
    partition?.ofRow,
  );
  const [weights, events, copies] = frame.columns([term.weight, term.cox.event, partition ? ONE : model.frequency]);
  const count = sets.times.length;
  const [entering, leaving] = [0, 1].map(() => Array.from({ length: count }, (): number[] => []));
  for (let row = 0; row < frame.rows; row++) {
    if (!weights[row]) continue;
    leaving[sets.exit[row]].push(row);
    if (sets.entry) entering[sets.entry[row]].push(row);
  }
  const scatter = { squares: new Float64Array(count), withScores: new Float64Array(count * layout.size) };
  const variance = baseline.variance();
  for (const [k, first] of sets.firsts.entries()) {
    const end = sets.firsts[k + 1] ?? count;
    if (!sets.entry) entering[first] = leaving.slice(first, end).flat();
    const sums = new UnitSums(scores, layout.size);
    const change = (row: number, da: number, db: number): void =>
      sums.change(partition?.ofRow[row] ?? row, da, db, copies[row]);
    for (let place = first; place < end; place++) {
      const g = variance[place];
      for (const row of entering[place]) change(row, risks[row] * g, risks[row]);
      for (const row of leaving[place]) {
        const own =
          events[row] &&
          (weights[row] * steps.hazard[place]) / steps.events[place] + risks[row] * steps.tiedSlope[place];
        change(row, own - risks[row] * g, -risks[row]);
      }
      sums.write(scatter, place, g);
    }
  }
  return scatter;
}
