/** A support that is not declared is the one over which the density has mass 1. */
import { type Interval, ONE, ZERO } from "@thetahat/autodiff";
import { scattered, valueIn } from "../distributions/trials.ts";
import { type CandidateSupport, type Density, DIVERGENT_MASS, usualSupports } from "./density.ts";

/** Wide enough for a constant that is given to four places, or for a series that is cut short. */
export const MASS_TOLERANCE = 1e-3;
/** The error of the quadrature. A support that meets it is preferred to one that only comes close. */
const EXACT_MASS_TOLERANCE = 1e-7;

type Trial = (range: Interval, i: number) => number;
const sized =
  (size: (i: number) => number): Trial =>
  (range, i) =>
    valueIn(range, 0.2 + (0.53 * (size(i) % 1) * (i + 2)) / (i + 3), size(i));

/** Pairs of values with nothing special about them. Arguments may need to be small or to fall, and not say so. */
const TRIALS: readonly (readonly Trial[])[] = [
  [sized((i) => 1.37 + 0.61 * i), sized((i) => 2.23 + 0.47 * i)],
  [sized((i) => 0.31 + (0.53 * i) / (i + 3)), sized((i) => 0.17 + (0.71 * i) / (i + 2))],
  [sized((i) => 3.41 / (1 + 0.7 * i)), sized((i) => 2.57 / (1 + 0.4 * i))],
];
/** For counts, whose first or second argument may be a number of trials. */
const WHOLE_TRIALS = [0, 1].map((whole) => [3, 4].map((n) => sized((i) => (i === whole ? n : 0.3 + 0.02 * (n + i)))));

/** The same support on (0, ∞) or (0, 1), if the formula has no value outside. */
function narrowed(density: Density, candidate: CandidateSupport): CandidateSupport {
  const draw = scattered();
  const isEmpty = (range: { lo: number; hi: number }): boolean =>
    Array.from({ length: 60 }).every(() => {
      const values = density.inputs.map((input) => draw(input.range, 2));
      return !(density.value(density.logpdf, values, draw(range, 2)) > -Infinity);
    });
  if (candidate.discrete || (candidate.lo.value < 0 && !isEmpty({ lo: -Infinity, hi: 0 }))) return candidate;
  return { ...candidate, lo: ZERO, hi: isEmpty({ lo: 1, hi: Infinity }) ? ONE : candidate.hi };
}

const valuesFor = ({ inputs }: Density, trial: Trial): number[] => inputs.map(({ range }, i) => trial(range, i));

/** The support that has mass 1 in both trials of some pair, and in the `extra` ones. */
function search(density: Density, onlyDiscrete: boolean, extra: readonly Trial[]): CandidateSupport | undefined {
  const trials = [...TRIALS, ...WHOLE_TRIALS].map((pair) => ({
    pair: [...extra, ...pair].map((trial) => valuesFor(density, trial)),
    allows: ({ discrete }: CandidateSupport): boolean => discrete || (!onlyDiscrete && TRIALS.includes(pair)),
  }));
  const fits =
    ({ pair, allows }: (typeof trials)[number], tolerance: number) =>
    (candidate: CandidateSupport): boolean =>
      allows(candidate) &&
      pair.every(
        (values) =>
          Math.abs(density.massOver(candidate, values) - 1) < tolerance && !density.isCertain(candidate, values),
      );

  function usual(tolerance: number): CandidateSupport | undefined {
    for (const trial of trials) {
      const found = usualSupports.find(fits(trial, tolerance));
      if (found) return narrowed(density, found);
    }
    return undefined;
  }

  function other(): CandidateSupport | undefined {
    const candidates = density.otherSupports();
    for (const trial of trials) {
      const found = candidates.filter(fits(trial, EXACT_MASS_TOLERANCE));
      if (!found.length) continue;
      // Either half of a doubled symmetric density has mass 1, so all that fit must share their mass.
      const [values] = trial.pair;
      const ends = (end: "lo" | "hi"): number[] => found.map((candidate) => density.value(candidate[end], values));
      const shared = density.mass(values, found[0].discrete, Math.max(...ends("lo")), Math.min(...ends("hi")));
      return Math.abs(shared - 1) < MASS_TOLERANCE ? found[0] : undefined;
    }
    return undefined;
  }

  return usual(EXACT_MASS_TOLERANCE) ?? usual(MASS_TOLERANCE) ?? (density.isPeriodic ? undefined : other());
}

/** `undefined` if no support gives mass 1, or if several do; "divergent" if, besides, the whole line cannot be meant. */
export function inferSupport(density: Density, onlyDiscrete: boolean): CandidateSupport | "divergent" | undefined {
  // A large number in the formula may be a limit that no mass reaches in trials near 1.
  const large = Math.max(0, ...density.numbers.map(Math.abs).filter(Number.isFinite));
  const far = large < 10 || density.isPeriodic ? [] : [sized(() => 1.3 / large), sized(() => 0.8 * large)];
  const found = (far.length ? search(density, onlyDiscrete, far) : undefined) ?? search(density, onlyDiscrete, []);
  const whole = usualSupports[onlyDiscrete ? 3 : 0];
  const diverges = (pair: readonly Trial[]): boolean =>
    density.massOver(whole, valuesFor(density, pair[0])) > DIVERGENT_MASS;
  return found ?? ([...TRIALS, ...WHOLE_TRIALS].every(diverges) ? "divergent" : undefined);
}
