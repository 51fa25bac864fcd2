import { structureOf } from "../model/structure.ts";
import { bracketedNewton } from "../numerics/roots.ts";
import type { Fitter } from "./fitter.ts";
import type { Fit } from "./resolve.ts";

const MOST_SPLITS = 200;

/** A free scale can make the log-likelihood bend upwards in the width, and can leave it with no bound. */
function isConcaveInWidth({ setting: { concave, data, axes } }: Fitter): boolean {
  const isPlain = ({ range }: (typeof data.model.parameters)[number]): boolean =>
    range.hi - range.lo === Infinity && range.lo === -range.hi;
  const shared = data.model.parameters.filter((parameter) => parameter !== axes[0].parameter);
  return concave && structureOf(data.model).unimodal && shared.every(isPlain);
}

/** With no penalty, the least width that loses nothing. There is none if some unit's peak is at infinity. */
function unpenalised(fitter: Fitter): number | undefined {
  const { theta } = fitter.free();
  const [{ range, spread }] = fitter.setting.axes;
  const [[least, most]] = fitter.spans({ ends: fitter.reduced.endsOf(theta, [Infinity]) });
  if (most - least === Infinity) return undefined;
  const [[lower, upper]] = fitter.spans(fitter.at(Math.min(2 * (most - least) + spread, range.hi - range.lo)));
  return upper - lower;
}

/** The width that maximises the log-likelihood less `penalty` times the width; the least, among ties. */
export function penalisedWidth(fitter: Fitter, penalty: number): number | undefined {
  const [{ spread, range }] = fitter.setting.axes;
  const level = penalty * (1 + 1e-11);
  const excess = (width: number): { value: number; slope: number } => {
    const { price, bend } = fitter.at(width);
    return { value: price - level, slope: bend };
  };
  const isSimple = isConcaveInWidth(fitter);
  if (!isSimple && fitter.free().unbounded) return undefined;
  if (penalty === 0) return unpenalised(fitter);
  if (isSimple) return excess(0).value > 0 ? bracketedNewton(excess, [0, Infinity], spread, 1e-10) : 0;

  // The log-likelihood never falls as the width grows, so between widths a and b nothing beats F(b) − penalty · a.
  const score = ({ value, widths }: Fit): number => value - penalty * widths[0];
  const fits = [fitter.at(0)];
  const bestScore = (): number => Math.max(...fits.map(score));
  const ceiling = fitter.free().value;
  for (let width = spread; ; width *= 2) {
    const fit = fitter.at(width);
    fits.push(fit);
    if (!fit.maximum) return undefined;
    if (!(ceiling - penalty * width > bestScore() + 1e-9) || width >= range.hi - range.lo) break;
  }
  const promise = (j: number): number => fits[j + 1].value - penalty * fits[j].widths[0];
  const cells = (): number[] => {
    const best = bestScore();
    return [...fits.keys()].slice(0, -1).filter((j) => promise(j) >= best);
  };
  const fineness = fitter.setting.concave ? 1 / 8 : 1 / 128;
  const isWide = (j: number): boolean =>
    fits[j + 1].widths[0] - fits[j].widths[0] > fineness * Math.max(spread, fits[j].widths[0]);
  for (let splits = 0; splits < MOST_SPLITS; splits++) {
    const [j] = cells()
      .filter(isWide)
      .sort((a, b) => promise(b) - promise(a));
    if (j === undefined) break;
    fits.splice(j + 1, 0, fitter.at((fits[j].widths[0] + fits[j + 1].widths[0]) / 2));
  }
  const tops = cells()
    .filter((j) => fits[j].price > level && !(fits[j + 1].price > level))
    .map((j) => fitter.at(bracketedNewton(excess, [fits[j].widths[0], fits[j + 1].widths[0]], spread, 1e-10)));
  const candidates = [fits[0], ...tops];
  const best = Math.max(...candidates.map(score));
  const found = best >= bestScore() - 1e-7 ? candidates.find((fit) => score(fit) >= best - 1e-10) : undefined;
  if (found) return found.widths[0];

  // On a corner, as with absolute deviations, the price is no slope, so the values alone must close in on the top.
  for (let splits = 0; ; splits++) {
    const j = fits.findIndex((fit) => score(fit) >= bestScore() - 1e-11);
    const [before, here, after] = [fits[j - 1] ?? fits[j], fits[j], fits[j + 1] ?? fits[j]].map(
      ({ widths }) => widths[0],
    );
    if (after - before < 1e-9 * spread || splits === MOST_SPLITS) return here;
    if (after - here > here - before) fits.splice(j + 1, 0, fitter.at((here + after) / 2));
    else fits.splice(j, 0, fitter.at((before + here) / 2));
  }
}
