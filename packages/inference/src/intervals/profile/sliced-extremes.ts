/** Which parameters a region is sliced across, and a function's extreme over the slices. */
import { type Expr, variesByRow } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { kinksIn, withoutHuber } from "../../model/kinks.ts";
import type { Parameter } from "../../model/parameter.ts";
import { type Coordinate, variableOf } from "../../model/parameter-layout.ts";
import { parametersIn } from "../../model/structure.ts";
import { freePositions } from "../../optimise/diagnose/maximum.ts";
import { stepBetween, type Target } from "../../optimise/objective.ts";
import type { Scan } from "../../optimise/scan.ts";
import { scaleFor } from "../scale.ts";
import { newtonToCut } from "./newton.ts";
import { profilePointAt } from "./profile-point.ts";
import type { Extreme, Region } from "./region.ts";
import { type Approach, type Places, SliceGrid } from "./slice-grid.ts";
import { extremesOf, Slices } from "./slices.ts";

const SLICING = {
  parameters: 3, // Each costs about a hundred ascents.
  rows: 5000, // With more, the knot's passing a row changes the profile too little to stop Newton's method short.
  growth: 0.25, // A function that makes this share of its whole change in the last step of an approach is unbounded.
};

/** At these multiples of its width from a row, a logistic step has made 5%, 27%, 73% and 95% of its rise. */
const STEP_WIDTHS = [-3, -1, 1, 3];

function extremeOver(grid: SliceGrid, target: Target, side: number): Extreme | undefined {
  const { slices } = grid;
  const { at, height } = extremesOf(slices, target, side);
  // The last slices before a singular one may be too ill-conditioned for Newton's method.
  const solved = (approach: Approach): Approach =>
    approach.shorter && at(approach.last)?.stalled ? solved(approach.shorter) : approach;
  const approaches = grid.approaches.map(solved);
  const atCentre = side * target(slices.centre, 0).value;
  const isInfinite = (found?: Extreme): boolean =>
    !!found && side * found.value > atCentre && slices.hasDiverged(target, found);
  const { offsets } = grid;
  const exact = (offset: number): number => (at(offset)?.stalled ? -Infinity : height(offset));
  const furthest = Math.max(...offsets.map(exact));
  const diverges = ({ last, before, remainder }: Approach): boolean => {
    const end = at(last);
    // The slices may have stopped soon on the way to infinity, but a function of their parameter can be followed on.
    const onward = end && !remainder ? slices.fixedValue(target, end.theta, 2 * last) : undefined;
    const [from, to] = onward === undefined ? [height(before), height(last)] : [height(last), side * onward];
    const isFurthest = height(last) >= furthest && furthest > -Infinity;
    return isFurthest && to > atCentre && to - from >= SLICING.growth * (to - atCentre);
  };
  const diverged = offsets.map(at).find(isInfinite) ?? approaches.filter(diverges).map(({ last }) => at(last))[0];
  if (diverged) return { value: side * Infinity, theta: diverged.theta };
  const best = offsets.reduce((a, b) => (height(b) > height(a) ? b : a), grid.highest(exact, atCentre));
  const found = at(best);
  if (!found || isInfinite(found)) return found && { value: side * Infinity, theta: found.theta };
  const { before = best, remainder = 0 } = approaches.find(({ last }) => last === best) ?? {};
  return remainder ? { ...found, value: found.value + side * remainder * (height(best) - height(before)) } : found;
}

/** The parameters that place a kink among the rows, if they are few. Where all do, as in a median regression, slices are no smoother. */
function knotsOf({ likelihood }: Solution): Parameter[] {
  const { model } = likelihood.data;
  const switches = kinksIn(withoutHuber(model.rowTerm)).filter(variesByRow);
  const knots = [...new Set(switches.flatMap(parametersIn))];
  return knots.length < SLICING.parameters && !knots.some(({ factor }) => factor) ? knots : [];
}

/** What the quantities of one fit share, by the drop and a parameter's position. */
const grids = new WeakMap<Solution, Map<string, SliceGrid>>();
const newtonEnds = new WeakMap<Solution, Map<string, boolean>>();

function shared<T>(store: WeakMap<Solution, Map<string, T>>, region: Region, position: number, find: () => T): T {
  const known = cached(store, region.solution, () => new Map<string, T>());
  return cached(known, `${position} ${region.drop}`, find);
}

/** Whether Newton's method finds both limits of a parameter. If not, the region may have a branch that any function follows. */
function hasNewtonLimits(region: Region, coordinate: Coordinate): boolean {
  const { likelihood, maximum } = region.solution;
  return shared(newtonEnds, region, coordinate.position, () => {
    const target = likelihood.target(scaleFor(coordinate.parameter.range).of(variableOf(coordinate)));
    const start = profilePointAt(region, target, maximum.iterate);
    return [-1, 1].every((side) => newtonToCut(region, target, side, start));
  });
}

const positionsOf = ({ likelihood }: Solution, parameters: readonly Parameter[]): number[] =>
  likelihood.data.layout.coordinates.flatMap(({ parameter, position }) =>
    parameters.includes(parameter) && !parameter.factor ? position : [],
  );

/** The scan of the one parameter that places a kink or a sharp step among the rows. Two could swap places, and repeat the fit. */
function soleScan({ likelihood }: Solution): Scan | undefined {
  const { unimodal, scans } = likelihood.search;
  const [scan, ...others] = unimodal ? [] : (scans?.() ?? []).filter(({ knot }) => knot !== undefined);
  return others.length ? undefined : scan;
}

/** The positions to slice across: any knots, and where a local search is in doubt, the nonlinear parameters or g's own. */
function positionsFor(region: Region, expr: Expr, inDoubt: boolean): number[] {
  const { solution } = region;
  const { data, search, latent } = solution.likelihood;
  // An integral over random effects costs too much for a scan.
  if (latent || (!inDoubt && search.rows > SLICING.rows)) return [];
  const knots = search.smoothing ? positionsOf(solution, knotsOf(solution)) : [];
  if (knots.length || solution.maximum.smoothed) return knots;
  const step = search.smoothing ? undefined : soleScan(solution)?.knot;
  if (step !== undefined) return [step];
  const own = (): number[] => (inDoubt && !search.unimodal ? positionsOf(solution, parametersIn(expr)) : []);
  const nonlinear = search.projected ? freePositions(search.projected) : own();
  if (nonlinear.length > SLICING.parameters) return [];
  const isRegular = (coordinate: Coordinate): boolean =>
    !nonlinear.includes(coordinate.position) ||
    region.held[coordinate.position] === 1 ||
    hasNewtonLimits(region, coordinate);
  return inDoubt || !data.layout.coordinates.every(isRegular) ? nonlinear : [];
}

/** Those of a knot that places its kink among the rows by itself. */
function placesOf({ solution, objective }: Region, { centre, position }: Slices): Places | undefined {
  const scan = soleScan(solution);
  if (scan?.knot !== position) return undefined;
  const { size, pointAt } = scan.through(centre);
  const offsets = new Map<number, number | undefined>();
  const shifted = (index: number, widths = 0): number | undefined => {
    const point = pointAt(index, widths);
    return point && stepBetween(objective, centre, point)[position];
  };
  const offsetAt = (index: number): number | undefined => cached(offsets, index, () => shifted(index));
  const around = (index: number): number[] => {
    if (scan.kind === "abrupt" || index % 2) return [];
    const [from = Number.NaN, to = Number.NaN] = [index - 1, index + 1].map(offsetAt);
    return STEP_WIDTHS.flatMap((widths) => shifted(index, widths) ?? []).filter((at) => (at - from) * (at - to) < 0);
  };
  return { size, offsetAt, around };
}

/** Whether the model is a regression that is linear in all but a few parameters, and is smooth or has one knot. */
export function canSlice(solution: Solution): boolean {
  const { search, latent } = solution.likelihood;
  if (latent || !search.projected || solution.maximum.smoothed) return false;
  return search.smoothing
    ? knotsOf(solution).length === 1
    : freePositions(search.projected).length <= SLICING.parameters;
}

/** Whether one parameter is the model's only knot, or the only one that it is not linear in. Each slice is then regular. */
export function hasRegularSlices({ solution }: Region): boolean {
  const { search, latent } = solution.likelihood;
  if (latent) return false;
  if (search.smoothing) return knotsOf(solution).length === 1;
  return !!search.projected && freePositions(search.projected).length === 1;
}

/** Whether the model has a wave of unknown frequency. Slices can then run on into its aliases, which repeat the fit. */
export function hasAliases({ solution }: Region): boolean {
  const { unimodal, scans } = solution.likelihood.search;
  return !unimodal && !!scans?.().some(({ kind }) => kind === "frequency");
}

/** The extremes of an expression on one side over the slices across each parameter that calls for them. */
export function slicedExtremes(region: Region, expr: Expr, side: number, inDoubt: boolean): Extreme[] {
  return positionsFor(region, expr, inDoubt).flatMap((position) => {
    const grid = shared(grids, region, position, () => {
      const slices = new Slices(region, position);
      return new SliceGrid(slices, placesOf(region, slices));
    });
    return extremeOver(grid, region.solution.likelihood.target(expr), side) ?? [];
  });
}
