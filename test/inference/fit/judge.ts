/** Holds a fit's maximum and profile limits to those of a brute-force search. */
import { fit } from "thetahat";
import { isFailure } from "../../../packages/inference/src/base/diagnostic.ts";
import { seededDraws } from "../credal/data.ts";
import { families, maximumOf, type Problem, type Profile } from "./brute-force.ts";

/** Half the 95% point of χ² with one degree of freedom. */
const DROP = 1.920729410347;
/** In log-likelihood. At a limit it is about a thousandth of a standard error. */
const TOLERANCE = 2e-3;
/** As a share of its distance from the estimate, how near a limit must be to a jump of the profile. */
const NUDGE = 1e-5;
/** A coefficient has no limit if its profile is above the cut at one of these multiples of its size. It may dip before. */
const FAR = [30, 3e5, 3e9];
/** A limit of 0 stands for one that is less than this share of the estimate, as the manual says. */
const VANISHING = Math.exp(-25);
/** A profile that falls by less than this from its maximum to a grid's next values is level. */
const LEVEL = 1e-7;

/** A family's problem for a seed, with its rows in a random order. */
export function problemOf(family: string, seed: number): Problem {
  const draws = seededDraws(seed);
  const { data, ...problem } = families[family](draws);
  const keys = data.y.map(draws.uniform);
  const order = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
  const columns = Object.entries(data).map(([name, column]) => [name, order.map((row) => column[row])]);
  return { ...problem, data: Object.fromEntries(columns) };
}

function limitFaults({ name, estimate, lower, upper }, { at, grid, end }: Profile, cut: number): string[] {
  const size = Math.max(0, ...[estimate, lower, upper].filter(Number.isFinite).map(Math.abs));
  return [lower, upper].flatMap((limit, k) => {
    if (limit === null) return [];
    const isEnd = limit === 0 || limit === end || !Number.isFinite(limit);
    const far = limit === 0 ? [VANISHING * estimate] : FAR.map((times) => (k ? times : -times) * (size || 1));
    const places = isEnd ? [...(grid ? [grid.at(-k)] : []), ...(!grid || limit === 0 ? far : [])] : [limit];
    const excess = Math.max(...places.map(at)) - cut;
    if (excess > -TOLERANCE && (isEnd || excess < TOLERANCE)) return [];
    // A profile can jump, as where a knot passes the last row.
    const [inside, outside] = [-NUDGE, NUDGE].map((share) =>
      at(limit + share * (limit - (estimate ?? (k ? Math.min(0, 2 * limit) : Math.max(0, 2 * limit))))),
    );
    if (!isEnd && inside > cut && outside < cut) return [];
    return [`the profile of ${name} has fallen by ${DROP - excess} at its limit ${limit}`];
  });
}

/** Whether a profile is highest at one place, inside its grid. */
function hasFiniteMaximum({ at, grid }: Required<Profile>): boolean {
  const [place, height] = maximumOf(at, grid);
  const nearest = grid.indexOf(grid.reduce((a, b) => (Math.abs(b - place) < Math.abs(a - place) ? b : a)));
  return [0, nearest - 1, nearest + 1, grid.length - 1].every((i) => i in grid && at(grid[i]) < height - LEVEL);
}

/** The code of any failure, whether a finite maximum exists all the same, and every wrong number. */
export function judge({ model, data, profiles }: Problem): {
  failure?: string;
  hasMaximum?: boolean;
  faults: string[];
} {
  const result = fit(model, data, { method: "profile" });
  const failure = result.diagnostics.find(isFailure)?.code;
  const gridded = Object.entries(profiles).filter(([, { grid }]) => grid) as [string, Required<Profile>][];
  const verdict = failure && { failure, hasMaximum: gridded.every(([, profile]) => hasFiniteMaximum(profile)) };
  const [[, first]] = gridded;
  const rows = result.estimates.filter(
    ({ name, lower, upper }) => name in profiles && (!failure || lower !== null || upper !== null),
  );
  // Beside a parameter that is not identified, the manual promises only the limits with that one held.
  if (!rows.length || failure === "not-identified") return { ...verdict, faults: [] };
  // A maximum beyond the grid is the fit's to find, but it must then be as high as it says. One at infinity has no place to check.
  const { name, estimate } = rows[0];
  const found = estimate === null ? result.logLik : profiles[name].at(estimate);
  const top = Math.max(maximumOf(first.at, first.grid)[1], found);
  if (!(Math.abs(result.logLik - top) < TOLERANCE))
    return { ...verdict, faults: [`logLik is ${result.logLik}, not ${top}`] };
  const faults = rows.flatMap((row) => limitFaults(row, profiles[row.name], top - DROP));
  // Unless the fit names another maximum, no value outside the limits may be above the cut.
  if (!result.diagnostics.some(({ code }) => code === "multiple-maxima"))
    for (const { name, lower, upper } of rows) {
      const { at, grid = [] } = profiles[name];
      const missed = grid.find((x) => (x < (lower ?? x) || x > (upper ?? x)) && at(x) > top - DROP + TOLERANCE);
      if (missed !== undefined) faults.push(`the limits of ${name}, ${lower} and ${upper}, leave out ${missed}`);
    }
  return { ...verdict, faults };
}
