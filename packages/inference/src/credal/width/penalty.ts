import { structureOf } from "../../model/structure.ts";
import { transformName } from "../../numerics/range-transform.ts";
import { bracketedNewton } from "../../numerics/roots.ts";
import { TIE } from "../outer/ascend.ts";
import type { Fitter } from "../outer/fitter.ts";
import type { Fit } from "../outer/resolve.ts";
import type { CredalProblem } from "../problem/problem.ts";

const MOST_SPLITS = 200;
/** The relative error of the chosen width: by Newton's method, and in spreads by values alone. */
const [WIDTH_TOLERANCE, BRACKET_TOLERANCE] = [1e-10, 1e-9];
/** Rounding, in a multiplier (relative) and in a penalised log-likelihood. Among ties the least width is taken. */
const ROUNDING = 1e-11;
/** A stationary width that is this far below the best one tried is not the maximum, which is then at a kink. */
const SHORTFALL = 1e-7;

/** A free scale can make the log-likelihood convex in the width, and can leave it with no bound. */
const isConcaveInWidth = ({ concave, data, shared }: CredalProblem): boolean =>
  concave && structureOf(data.model).unimodal && shared.every(({ range }) => transformName(range) === "identity");

/** With no penalty, the least width that loses nothing. There is none if some unit's mode is at infinity. */
function unpenalised(fitter: Fitter): number | undefined {
  const { theta } = fitter.free();
  const [{ range, spread }] = fitter.problem.axes;
  const span = fitter.usedWidth(fitter.reduced.endsOf(theta, [Infinity]));
  if (span === Infinity) return undefined;
  return fitter.usedWidth(fitter.at(Math.min(2 * span + spread, range.hi - range.lo)).ends);
}

/** The width that maximises the log-likelihood less `penalty` times the width; the least, among ties. */
export function penalisedWidth(fitter: Fitter, penalty: number): number | undefined {
  const [{ spread, range }] = fitter.problem.axes;
  const level = penalty * (1 + ROUNDING);
  const excess = (width: number): { value: number; slope: number } => {
    const { multiplier, multiplierSlope } = fitter.at(width);
    return { value: multiplier - level, slope: multiplierSlope };
  };
  const isSimple = isConcaveInWidth(fitter.problem);
  if (!isSimple && fitter.free().unbounded) return undefined;
  if (penalty === 0) return unpenalised(fitter);
  if (isSimple) return excess(0).value > 0 ? bracketedNewton(excess, [0, Infinity], spread, WIDTH_TOLERANCE) : 0;

  // The log-likelihood never falls as the width grows, so between widths a and b nothing beats F(b) − penalty · a.
  const penalised = ({ value, widths }: Fit): number => value - penalty * widths[0];
  const fits = [fitter.at(0)];
  const bestPenalised = (): number => Math.max(...fits.map(penalised));
  const ceiling = fitter.free().value;
  for (let width = spread; ; width *= 2) {
    const fit = fitter.at(width);
    fits.push(fit);
    if (!fit.maximum) return undefined;
    if (!(ceiling - penalty * width > bestPenalised() + TIE) || width >= range.hi - range.lo) break;
  }
  const widthAt = (j: number): number => fits[j].widths[0];
  const split = (j: number): Fit[] => fits.splice(j + 1, 0, fitter.at((widthAt(j) + widthAt(j + 1)) / 2));
  const upperBound = (j: number): number => fits[j + 1].value - penalty * widthAt(j);
  const cells = (): number[] => {
    const best = bestPenalised();
    return [...fits.keys()].slice(0, -1).filter((j) => upperBound(j) >= best);
  };
  const fineness = fitter.problem.concave ? 1 / 8 : 1 / 128;
  const isWide = (j: number): boolean => widthAt(j + 1) - widthAt(j) > fineness * Math.max(spread, widthAt(j));
  for (let splits = 0; splits < MOST_SPLITS; splits++) {
    const [j] = cells()
      .filter(isWide)
      .sort((a, b) => upperBound(b) - upperBound(a));
    if (j === undefined) break;
    split(j);
  }
  const stationary = cells()
    .filter((j) => fits[j].multiplier > level && !(fits[j + 1].multiplier > level))
    .map((j) => fitter.at(bracketedNewton(excess, [widthAt(j), widthAt(j + 1)], spread, WIDTH_TOLERANCE)));
  const candidates = [fits[0], ...stationary];
  const best = Math.max(...candidates.map(penalised));
  const found =
    best >= bestPenalised() - SHORTFALL ? candidates.find((fit) => penalised(fit) >= best - 10 * ROUNDING) : undefined;
  if (found) return found.widths[0];

  // On a kink, as with absolute deviations, the multiplier is no slope, so the values alone must bracket the maximum.
  for (let splits = 0; ; splits++) {
    const j = fits.findIndex((fit) => penalised(fit) >= bestPenalised() - ROUNDING);
    const [before, here, after] = [Math.max(j - 1, 0), j, Math.min(j + 1, fits.length - 1)].map(widthAt);
    if (after - before < BRACKET_TOLERANCE * spread || splits === MOST_SPLITS) return here;
    split(after - here > here - before ? j : j - 1);
  }
}
