/** Verdicts that the outcomes settle, where the ascent has ended in underflow or rounding and its path shows nothing. */
import { add, hasParameter, mulOrZero, not, sqrt, total } from "@thetahat/autodiff";
import { isDiscrete } from "../distributions/index.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Term } from "../model/model.ts";
import { CERTAIN, hasFlatness, incommensurate, isOrdinary, type Maximum } from "../optimise/diagnose/maximum.ts";
import { maximise } from "../optimise/maximise.ts";
import type { Likelihood } from "./likelihood.ts";
import { type ColumnExtent, columnExtent } from "./recentring.ts";

/** Whether the likelihood is a product of probabilities, which can tend to 1, and whether that is by censoring alone. */
export function probabilitiesOf({ model, frame }: Dataset): "censored" | "discrete" | undefined {
  const isCensored = ({ observation, active, perRow }: Term): boolean => {
    if (!observation) return false;
    const exact = mulOrZero(active, not(add(observation.censoredLeft, observation.censoredRight)));
    return frame.scalar(perRow ? total(exact) : exact) === 0;
  };
  if (model.terms.every(isCensored)) return "censored";
  return model.terms.every(({ observation }) => observation && isDiscrete(observation.applied))
    ? "discrete"
    : undefined;
}

/** No finite value gives every outcome probability 1, though a bound may give it to a discrete one. */
function isCertain({ value, boundaries }: Maximum, data: Dataset): boolean {
  const kind = Math.abs(value) < CERTAIN && probabilitiesOf(data);
  return kind === "censored" || (kind === "discrete" && !boundaries.length);
}

const SPIKE = {
  shape: 1e9, // Beyond this, an ascent towards infinity may end in rounding error.
  variation: 1e-4, // The coefficient of variation is then less than this.
  sds: 0.1, // A fitted mean this near its outcome in standard deviations,
  share: 1e-7, // or relatively, is exact but for that rounding, which hides a square of 1e-14.
};

/** Whether a shape has grown until the density is a spike at each outcome, as a gamma's does on equal values. */
function hasCollapsed(maximum: Maximum, { data, at }: Likelihood): boolean {
  const { model } = data;
  const [{ observation, active, perRow }, ...others] = model.terms;
  if (!observation || others.length || !perRow || model.dependence || isDiscrete(observation.applied)) return false;
  const isNarrow = ({ centre, spread }: ColumnExtent): boolean => spread < SPIKE.variation * centre;
  // Rounding error can look like an ordinary maximum, but a check of every row is worth its cost only for equal values.
  if (
    isOrdinary(maximum) &&
    (hasParameter(observation.response) || !isNarrow(columnExtent(data, observation.response)))
  )
    return false;
  const { distribution, args } = observation.applied;
  const law = distribution.at(args);
  // A scale's collapse shows in the ascent itself.
  if (law.support.lo.value !== 0) return false;
  const here = at(maximum.theta, data.frame.inMemory);
  const [y, isActive, ...values] = here.columns([observation.response, active, ...args.filter(hasParameter)]);
  const isEvery = (test: (row: number) => boolean): boolean => isActive.every((flag, row) => !flag || test(row));
  if (!values.some((value) => isEvery((row) => value[row] > SPIKE.shape))) return false;
  const [mean, sd] = here.columns([law.mean(), sqrt(law.variance())]);
  // At a true maximum some outcome is about a standard deviation from its mean, however narrow the sample.
  const share = isOrdinary(maximum) ? 0 : SPIKE.share;
  const toleranceAt = (row: number): number => Math.max(SPIKE.sds * sd[row], share * y[row]);
  return isEvery((row) => sd[row] < SPIKE.variation * y[row] && Math.abs(y[row] - mean[row]) < toleranceAt(row));
}

/** The maximum, with its lack of curvature put down to the cause that the data show, if they show one. */
export function withOutcomeVerdict(maximum: Maximum, likelihood: Likelihood): Maximum {
  const { data, objective, search } = likelihood;
  const { converged, smoothed, flats, boundaries, theta } = maximum;
  if (smoothed || hasFlatness(maximum, "unbounded")) return maximum;
  const sizes = theta.map((x, i) => (Math.abs(x) || 1) * incommensurate(i));
  if (hasCollapsed(maximum, likelihood))
    return { ...maximum, converged: true, boundaries: [], flats: [{ cause: "unbounded", directions: [sizes] }] };
  const isKnown = hasFlatness(maximum, "divergent") && !boundaries.length;
  if (!converged || !flats.length || isKnown || !isCertain(maximum, data)) return maximum;
  const directions = [sizes.map((size, i) => size * maximum.held[i]), ...flats.flatMap((flat) => flat.directions)];
  const approach = maximise(objective, search.start(0))?.path;
  return { ...maximum, boundaries: [], flats: [{ cause: "divergent", directions, approach }] };
}
