/** What the default method needs beyond the covariance, as far as that can be kept with no rows. */
import { dot, SymmetricMatrix, unitVector } from "@thetahat/autodiff";
import type { FitOptions } from "../fit/options.ts";
import { assess } from "../intervals/assess.ts";
import { ownCorrection } from "../intervals/auto.ts";
import type { Estimate } from "../intervals/estimate.ts";
import { satterthwaiteFor } from "../intervals/few-groups/limits.ts";
import { Satterthwaite } from "../intervals/few-groups/satterthwaite.ts";
import { requestFor } from "../intervals/method.ts";
import { correctsByDefault } from "../intervals/options.ts";
import { parameterQuantity } from "../intervals/quantity.ts";
import { answerAll } from "../intervals/refit.ts";
import { needsSandwich } from "../intervals/robust/limits.ts";
import { type Probe, probesOf, setProbes } from "../intervals/screen/probes.ts";
import { keepCorrection, type Widening } from "../intervals/without-rows.ts";
import type { Solution } from "../likelihood/solution.ts";
import { type Numbers, vector } from "./solution.ts";

/** Each point has a dense covariance, so with more parameters they would be most of the file. */
const MOST_PARAMETERS = 100;

type SavedPoint = { theta: Numbers; covariance: Numbers[] };

export interface SavedCorrections {
  /** The curvature around the maximum, which says where the delta limits are good enough. */
  probes?: { around: SavedPoint[]; biased: SavedPoint; bias: Numbers };
  /** Present if the fit allows for few groups or clusters. */
  own?: {
    isNeedless: boolean;
    satterthwaite?: {
      centre: SavedPoint;
      near: (SavedPoint & { share: number })[];
      far: (SavedPoint & { root: number })[];
      movesCounted: number;
      positions: readonly number[];
    };
    /** For each position in θ. */
    widenings?: Widening[];
  };
}

/** The lower triangle of the covariance. */
function savedPoint({ theta, covariance }: Probe): SavedPoint {
  const { length } = theta;
  return {
    theta,
    covariance: Array.from({ length }, (_, i) => covariance.times(unitVector(length, i)).slice(0, i + 1)),
  };
}

function pointOf<Point extends SavedPoint>(saved: Point): Omit<Point, keyof Probe> & Probe {
  const matrix = SymmetricMatrix.from(saved.covariance);
  const covariance: Probe["covariance"] = {
    variance: (gradient) => dot(gradient, matrix.times(gradient)),
    times: (gradient) => matrix.times(gradient),
    varianceAt: (position) => matrix.diagonal(position),
  };
  return { ...saved, theta: vector(saved.theta), covariance };
}

/** How the fit's own rows were corrected. */
function wideningsOf(solution: Solution, estimates: readonly Estimate[]): Widening[] {
  const rows = new Map(estimates.map((row) => [row.name, row]));
  const widenings: Widening[] = [];
  for (const coordinate of solution.likelihood.data.layout.coordinates) {
    const { se, df } = rows.get(coordinate.name) ?? {};
    const ratio = df && se ? se / assess(parameterQuantity(coordinate), solution).se : 1;
    widenings[coordinate.position] = { ratio: ratio || 1, df: df ?? Infinity };
  }
  return widenings;
}

export function savedCorrections(
  solution: Solution,
  options: FitOptions,
  estimates: readonly Estimate[],
): SavedCorrections {
  if (!solution.maximum.converged) return {};
  const isSmall = solution.maximum.theta.length <= MOST_PARAMETERS;
  const own = ownCorrection(requestFor(solution, { level: options.level, side: options.side }));
  // What is not found within the time limit is left to the rows.
  const inTime = <T>(find: () => T): T | undefined => solution.watch.attempt("saving", find);
  if (!own) {
    const probes = isSmall ? inTime(() => probesOf(solution).at(-1)?.()) : undefined;
    return {
      probes: probes && { around: probes.around.map(savedPoint), biased: savedPoint(probes.biased), bias: probes.bias },
    };
  }
  if (inTime(own.isNeedless)) return { own: { isNeedless: true } };
  const points = isSmall && !needsSandwich(solution) ? inTime(() => satterthwaiteFor(solution))?.points : undefined;
  const satterthwaite = points && {
    centre: savedPoint(points.centre),
    near: points.near.map((point) => ({ ...savedPoint(point), share: point.share })),
    far: points.far.map((point) => ({ ...savedPoint(point), root: point.root })),
    movesCounted: points.movesCounted,
    positions: points.positions,
  };
  const parameters = solution.likelihood.data.layout.coordinates.map(parameterQuantity);
  const rows = (): readonly Estimate[] =>
    options.only || options.simultaneous
      ? answerAll(parameters, solution, { level: options.level }).answers.map(({ row }) => row)
      : estimates;
  solution.watch.restart();
  const widenings = !points && correctsByDefault(options) ? inTime(() => wideningsOf(solution, rows())) : undefined;
  return { own: { isNeedless: false, satterthwaite, widenings } };
}

/** The values of θ at which the corrections evaluate a function. */
export function pointsIn({ own }: SavedCorrections): Float64Array[] {
  const { centre = [], near = [], far = [] } = own?.satterthwaite ?? {};
  return [centre, near, far].flat().map(({ theta }) => vector(theta));
}

export function restoreCorrections(solution: Solution, { probes, own }: SavedCorrections): void {
  setProbes(
    solution,
    probes && { around: probes.around.map(pointOf), biased: pointOf(probes.biased), bias: vector(probes.bias) },
  );
  if (!own) return;
  const { isNeedless, satterthwaite: points, widenings } = own;
  const satterthwaite =
    points &&
    new Satterthwaite({
      ...points,
      centre: pointOf(points.centre),
      near: points.near.map(pointOf),
      far: points.far.map(pointOf),
    });
  keepCorrection(solution, { isNeedless, satterthwaite, widenings });
}
