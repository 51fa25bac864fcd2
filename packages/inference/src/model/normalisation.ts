/** A user's density must integrate to 1, and its other formulas must agree with it. */
import { type Expr, exp, lift } from "@thetahat/autodiff";
import { brief } from "../base/wording.ts";
import { templateOf } from "../distributions/define.ts";
import type { Distribution } from "../distributions/index.ts";
import { wholeEnds } from "../distributions/support.ts";
import { type CandidateSupport, Density, DIVERGENT_MASS, usualSupports } from "./density.ts";
import { MASS_TOLERANCE } from "./infer-support.ts";
import { supportSource } from "./text-distribution.ts";

export interface Evidence {
  /** The value of an input of the density: a slot by its position, or a column or parameter that it reads by itself. */
  valueOf(input: Expr, slot: number): number;
  /** Outcomes at which the density was used with these very values, in rising order. There may be none. */
  outcomes: readonly number[];
  /** Whether no tail, quantile or moment was asked for. */
  onlyDensity: boolean;
}

export interface Fault {
  reason: string;
  hint: string;
}

/** A probability from a formula is compared with a mass, and each may be off by the mass's tolerance. */
const PROBABILITY_TOLERANCE = 3 * MASS_TOLERANCE;
/** The closest that a quadrature comes to an end, relative to that end: some 50 units of rounding. */
const POLE_GAP = 1e-14;
/** A pole like gap^(b − 1) has gap · f / b of the mass within the gap. This allows b down to 0.005. */
const POLE_FACTOR = 200;

const isOne = (mass: number): boolean => Math.abs(mass - 1) < MASS_TOLERANCE;

/** A density at the values of its inputs. */
interface Instance {
  density: Density;
  values: readonly number[];
  outcomes: readonly number[];
}

/** Cut at the outcomes, so that no narrow mode near them is missed. */
function piecewiseMass({ density, values, outcomes }: Instance, { discrete, lo, hi }: CandidateSupport): number {
  const [from, to] = [density.value(lo, values), density.value(hi, values)];
  const inside = outcomes.map((y) => (discrete ? Math.floor(y) + 0.5 : y)).filter((y) => y > from && y < to);
  const cuts = [from, ...new Set(inside), to];
  return cuts.slice(1).reduce((sum, cut, i) => sum + density.mass(values, discrete, cuts[i], cut), 0);
}

/** With `atoms`, an end or an outcome that the formula singles out may have a probability of its own. */
function isNormalised(instance: Instance, candidate: CandidateSupport, mass: number, atoms: boolean): boolean {
  if (isOne(mass) || candidate.discrete || !(mass < 1)) return isOne(mass);
  const { density, values, outcomes } = instance;
  const height = (y: number): number => Math.exp(density.value(density.logpdf, values, y)) || 0;
  const ends = [candidate.lo, candidate.hi].map((end) => density.value(end, values)).filter(Number.isFinite);
  // Next to a pole at an end, double precision has no points for a share of the mass.
  const gaps = ends.flatMap((end) => [-POLE_GAP * end, POLE_GAP * end].map((gap) => Math.abs(gap) * height(end + gap)));
  if (mass > 0 && 1 - mass < MASS_TOLERANCE + POLE_FACTOR * Math.max(0, ...gaps)) return true;
  const points = [...new Set([...ends, ...density.singledOut.map((point) => density.value(point, values))])];
  const choices = [points.filter((y) => outcomes.includes(y)), points, ...points.map((y) => [y])];
  return atoms && density.hasBranches && choices.some((some) => isOne(some.reduce((sum, y) => sum + height(y), mass)));
}

const CONSTANTS = "give the log density with all its constants";
const SUPPORT = "declare its support, as in (y > 0; ...), (y in [0, 2 * pi); ...) or (integer y >= 1; ...)";

const wrongMass = (mass: number, declared: boolean): Fault => ({
  reason: `integrates to ${brief(mass > DIVERGENT_MASS ? Infinity : mass, 6)}, not 1`,
  hint: `${CONSTANTS}${declared ? "" : `, and ${SUPPORT}`}; a term that is no density belongs in \`loglik\``,
});

/** For a density whose support is not declared. It is at fault only if no support can be meant. */
function openFault(instance: Instance, onlyDensity: boolean): Fault | undefined {
  const { density, values, outcomes } = instance;
  const holdsOutcomes = ({ discrete, lo, hi }: CandidateSupport): boolean => {
    const [from, to] = density.isPeriodic ? [-Infinity, Infinity] : [lo, hi].map((end) => density.value(end, values));
    return outcomes.every((y) => y >= from && y <= to && (!discrete || Number.isInteger(y)));
  };
  const fits = (candidate: CandidateSupport): boolean =>
    isNormalised(instance, candidate, density.massOver(candidate, values), true) &&
    !density.isCertain(candidate, values);
  if ([...usualSupports, ...density.otherSupports()].filter(holdsOutcomes).some(fits))
    return onlyDensity ? undefined : { reason: "has no cdf until its support is known", hint: SUPPORT };
  const areWhole = outcomes.length > 1 && outcomes.every(Number.isInteger);
  const masses = usualSupports
    .filter((candidate) => candidate.hi.value === Infinity && holdsOutcomes(candidate))
    .map((candidate) => piecewiseMass(instance, candidate));
  const finite = masses.find((mass) => mass < DIVERGENT_MASS);
  if (finite !== undefined || !onlyDensity) return wrongMass(finite ?? Infinity, false);
  // The formula needs limits, and some may give mass 1 unless the outcomes' own span holds more.
  const [least, most] = [outcomes[0], outcomes[outcomes.length - 1]];
  const spans = [false, areWhole].map((discrete) => density.mass(values, discrete, least, most));
  return spans.every((mass) => mass > 1 + MASS_TOLERANCE) ? wrongMass(Infinity, false) : undefined;
}

export function faultOf(distribution: Distribution, evidence: Evidence): Fault | undefined {
  const { y, args, logpdf, support } = templateOf(distribution);
  const law = distribution.at(args);
  const [lo, hi] = law.discrete ? wholeEnds(support) : [support.lo, support.hi];
  const candidate = { discrete: law.discrete, lo, hi };
  const source = supportSource(distribution);
  const usesTails = !evidence.onlyDensity && source !== "open";
  const formulas = usesTails ? [exp(law.logcdf(y)), exp(law.logsf(y)), law.quantile(lift(0.3))] : [];
  const density = new Density(logpdf, y, [...args, lo, hi, ...formulas]);
  const values = density.inputs.map((input) => evidence.valueOf(input, args.indexOf(input)));
  if (!values.every(Number.isFinite)) return undefined;
  const instance = { density, values, outcomes: evidence.outcomes };
  const [from, to] = [density.value(lo, values), density.value(hi, values)];
  const below = (point: number): number => density.mass(values, law.discrete, from, point);

  const plain = below(to);
  const mass = isOne(plain) ? plain : piecewiseMass(instance, candidate);
  if (Number.isNaN(mass)) return undefined;
  if (!isNormalised(instance, candidate, mass, evidence.onlyDensity)) {
    // A lifetime may never end. Its survival function then says so by staying above 0.
    const never = hi.value === Infinity && source !== "open" && !law.logProbability ? law.logsf(y) : undefined;
    const left = never && [1e300, 1e30].map((far) => Math.exp(density.value(never, values, far))).find((p) => p >= 0);
    if (!isOne(mass + (left ?? 0)))
      return source === "declared" ? wrongMass(mass, from > -Infinity) : openFault(instance, evidence.onlyDensity);
  }
  if (!usesTails || !isOne(mass)) return undefined;

  const [cdf, survival, quantile] = formulas;
  const third = density.value(quantile, values);
  const point = evidence.outcomes[evidence.outcomes.length >> 1] ?? third;
  const at = law.discrete ? Math.floor(point) : point;
  const differs = (a: number, b: number): boolean => Math.abs(a - b) > PROBABILITY_TOLERANCE;
  const mismatch = (x: number, probability: number, objection: string): Fault => ({
    reason: `gives P(Y <= ${brief(x)}) = ${brief(probability)}, but ${objection}`,
    hint: "correct the formula, or leave it out to have it derived",
  });
  if (at > from && at < to)
    for (const given of [density.value(cdf, values, at), 1 - density.value(survival, values, at)])
      if (differs(given, below(at))) return mismatch(at, below(at), `its own formula gives ${brief(given)}`);
  const reached = Math.min(Math.max(0.3, below(law.discrete ? third - 1 : third)), below(third));
  return differs(reached, 0.3) ? mismatch(third, reached, "that is its own formula's 0.3 quantile") : undefined;
}
