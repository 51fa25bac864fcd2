import {
  add,
  type Expr,
  type Interval,
  isConstant,
  type Order,
  type ParameterSpace,
  Point,
  variablesOf,
} from "@thetahat/autodiff";
import type { Watch } from "../../base/watch.ts";
import { Conditioning } from "../../likelihood/conditioning.ts";
import { clustersOf } from "../../likelihood/covariance/clusters.ts";
import type { Likelihood } from "../../likelihood/likelihood.ts";
import { plainLikelihood } from "../../likelihood/plain.ts";
import type { Dataset } from "../../model/dataset.ts";
import { hasKinks } from "../../model/kinks.ts";
import type { Parameter } from "../../model/parameter.ts";
import { isOrdinary } from "../../optimise/diagnose/maximum.ts";
import type { Target } from "../../optimise/objective.ts";
import { type SearchResult, search } from "../../optimise/search.ts";
import { smoothingFor } from "../outer/smoothing.ts";
import { isConcave } from "./shape.ts";
import { columnOf, type Membership, picked, placesWhere, UnitSet } from "./unit-set.ts";
import { UnitTerm } from "./unit-term.ts";

/** Modes that differ by less than this many standard errors differ by rounding, and give no scale. */
const NO_SPREAD = 1e-9;

/** A varied parameter, with the sizes that tolerances and first steps are measured in. */
export interface Axis {
  parameter: Parameter;
  range: Interval;
  /** The places of the interval's two ends in a vector of ends. */
  lower: number;
  upper: number;
  /** Its value where searches start. */
  centre: number;
  /** About how far the units' own modes lie from the centre. */
  spread: number;
  /** The smaller of `spread` and one unit's standard error. */
  resolution: number;
  /** The mean size of a unit's slope at the centre. */
  meanSlope: number;
  /** For each unit, 1 if its likelihood does not depend on this parameter. */
  flat: Uint8Array | undefined;
}

function membershipOf(data: Dataset, term: UnitTerm, by: string | undefined): Membership {
  const { model, frame } = data;
  const weights = isConstant(model.rowWeight) ? undefined : frame.column(model.rowWeight);
  const fitted = weights && placesWhere(frame.rows, (row) => weights[row] > 0);
  const rows = fitted?.length === frame.rows ? undefined : fitted;
  const ofRows = (all: ArrayLike<number>): Float64Array => (rows ? picked(all, rows) : columnOf(all));
  if (by === undefined)
    return { count: rows?.length ?? frame.rows, rows, copies: term.copies && ofRows(frame.column(model.frequency)) };
  const { count, ofRow } = clustersOf(data, by);
  return { count, rows, units: ofRows(ofRow) };
}

/**
 * What every credal fit of one model to one data set shares. A vector of *ends* is θ with each interval's lower end in
 * its parameter's place, followed by the upper ends.
 */
export class CredalProblem {
  readonly likelihood: Likelihood;
  readonly ordinary: SearchResult;
  /** Where searches start: the ordinary fit, if it is a proper maximum. */
  readonly origin: Float64Array;
  readonly term: UnitTerm;
  readonly all: UnitSet;
  readonly axes: Axis[];
  /** The names of the varied parameters, and the parameters that are not varied. */
  readonly vary: string[];
  readonly shared: Parameter[];
  /** The length of θ. */
  readonly size: number;
  readonly space: ParameterSpace;
  /** For each entry of a vector of ends, the entry of θ that moves it at fixed widths. */
  readonly inTheta: number[];
  /** The priors and the terms that have no rows, as a function of the ends. */
  readonly once: Target;
  readonly concave: boolean;
  /** Whether each unit's log-likelihood is a parabola in the one varied parameter. */
  readonly quadratic: boolean;
  readonly kinked: boolean;
  /** For each entry of θ, about the standard error that one unit would give it. */
  readonly scales: Float64Array;

  constructor(
    readonly data: Dataset,
    varied: readonly Parameter[],
    readonly by: string | undefined,
    readonly watch: Watch,
  ) {
    const { model, layout, frame } = data;
    this.likelihood = plainLikelihood(data, new Conditioning(data, varied));
    const { compile, objective } = this.likelihood;
    watch.enter("finding the ordinary fit");
    this.ordinary = search(objective, this.likelihood.search);
    const { maximum } = this.ordinary;
    const smoothing = smoothingFor(this.likelihood, maximum);
    const unitTerm = (graph: Expr): UnitTerm => new UnitTerm(graph, model, varied, by === undefined, smoothing);
    const term = compile(smoothing?.term ?? model.rowTerm, unitTerm);
    this.term = term;
    this.all = new UnitSet(term, frame, membershipOf(data, term, by));
    this.size = layout.size;
    this.vary = varied.map(({ name }) => name);
    this.shared = model.parameters.filter((parameter) => !varied.includes(parameter));
    const ends = new Map(
      varied.flatMap(({ variable }, a) => [
        [term.lowers[a], layout.positionOf(variable)],
        [term.uppers[a], layout.size + a],
      ]),
    );
    this.space = {
      size: layout.size + varied.length,
      lead: layout.lead,
      positionOf: (node) => ends.get(node) ?? layout.positionOf(node),
      tableOf: (gathered) => layout.tableOf(gathered),
    };
    const inEnds = (graph: Expr) => (at: Float64Array, order: Order) => this.pointAt(at).jet(graph, order);
    this.once = compile(add(model.onceTerm, model.logPrior), inEnds);
    this.concave = isConcave(data, varied);
    this.kinked = hasKinks([model.rowTerm]);
    this.quadratic = varied.length === 1 && !this.kinked && !variablesOf([term.outputs[2]]).includes(term.values[0]);

    const isUsable = isOrdinary(maximum) || (this.kinked && !maximum.boundaries.length);
    const starts = isUsable ? [] : [0, 1, 2, 3].map((attempt) => this.likelihood.search.start(attempt));
    this.origin = starts.find((theta) => Number.isFinite(objective.evaluate(theta, 2).value)) ?? maximum.theta;
    const { hessian } = this.origin === maximum.theta ? maximum.iterate.jet : objective.evaluate(this.origin, 2);
    this.scales = this.origin.map((x, i) =>
      usable(Math.sqrt(this.all.count / Math.abs(hessian.diagonal(i))), Math.abs(x), 1),
    );
    this.axes = this.measure(varied);
    this.inTheta = [...this.origin.keys(), ...this.axes.map(({ lower }) => lower)];
  }

  isShared(position: number): boolean {
    return this.axes.every(({ lower }) => lower !== position);
  }

  /** A copy of θ with these values in the places of the varied parameters. */
  withVaried(theta: Float64Array, values: readonly number[]): Float64Array {
    const copy = theta.slice();
    for (const [a, { lower }] of this.axes.entries()) copy[lower] = values[a];
    return copy;
  }

  /** What to add to a varied parameter's entries of the ends for its values as written: not 0 if a column was centred. */
  shiftOf(ends: Float64Array, a: number): number {
    const { lower } = this.axes[a];
    return this.likelihood.valuesAt(ends.slice(0, this.size).fill(0, lower, lower + 1))[lower];
  }

  pointAt(ends: Float64Array): Point {
    return new Point(this.data.frame, this.space, ends);
  }

  private measure(varied: readonly Parameter[]): Axis[] {
    const { all, origin, data } = this;
    const point = this.pointAt(origin);
    const positions = varied.map(({ variable }) => data.layout.positionOf(variable));
    for (const [a, position] of positions.entries()) all.values[a].fill(origin[position]);
    const results = all.probe(point);
    const axes = varied.map((parameter, a): Axis => {
      const [slopes, curvatures] = [results[1 + a], results[curvatureAt(varied.length, a, a)]];
      let [slopeSum, curvatureSum, flats] = [0, 0, 0];
      for (let i = 0; i < all.count; i++) {
        slopeSum += Math.abs(slopes[i]);
        curvatureSum += Math.abs(curvatures[i]);
        if (slopes[i] === 0 && curvatures[i] === 0) flats++;
      }
      const centre = origin[positions[a]];
      const se = Math.sqrt((all.count - flats) / curvatureSum);
      const newtonStep = slopeSum > NO_SPREAD * curvatureSum * se ? slopeSum / curvatureSum : 0;
      const spread = usable(newtonStep, se, Math.abs(centre), 1);
      return {
        parameter,
        range: parameter.range,
        lower: positions[a],
        upper: this.size + a,
        centre,
        spread,
        resolution: Math.min(spread, usable(se, spread)),
        meanSlope: usable(slopeSum / (all.count - flats), 1 / spread),
        flat: flats ? Uint8Array.from(slopes, (slope, i) => +(slope === 0 && curvatures[i] === 0)) : undefined,
      };
    });
    if (axes.some(({ flat }) => flat)) this.confirmFlat(axes, results[0].slice(), point);
    all.flat = axes[0].flat?.map((_, i) => +axes.every((axis) => axis.flat?.[i]));
    return axes;
  }

  /** A unit that is flat at the centre may only be on a plateau, or at a kink. */
  private confirmFlat(axes: readonly Axis[], logLiks: Float64Array, point: Point): void {
    const { all } = this;
    const compare = (flat: Uint8Array): void => {
      const [values] = all.probe(point);
      for (let i = 0; i < all.count; i++) if (Math.abs(values[i] - logLiks[i]) > 0) flat[i] = 0;
    };
    for (const [a, { flat, centre, spread, range }] of axes.entries()) {
      if (!flat) continue;
      for (const roots of a === 0 && !this.concave ? all.residualRoots(point) : []) {
        for (const [row, x] of roots.entries())
          if (x > range.lo && x < range.hi) all.values[0][all.members.units?.[row] ?? row] = x;
        compare(flat);
      }
      for (const step of this.concave ? [-30, 30] : [-1e4, -100, -10, -2, 2, 10, 100, 1e4]) {
        const x = centre + step * spread;
        all.values[a].fill(x <= range.lo ? (centre + range.lo) / 2 : x >= range.hi ? (centre + range.hi) / 2 : x);
        compare(flat);
      }
      all.values[a].fill(centre);
    }
  }
}

/** The first of these that is positive and finite. */
const usable = (...sizes: number[]): number => sizes.find((size) => size > 0 && size < Infinity) as number;

/** Where a second derivative is among a probe's results, for b ≤ a. */
export const curvatureAt = (axes: number, a: number, b: number): number => 1 + axes + (a * (a + 1)) / 2 + b;
