/** Starting values: the fit that takes the rows as independent, and then correlations of several strengths. */

import { type Expr, isZero, lazy, ONE } from "@thetahat/autodiff";
import { uniforms } from "../base/random.ts";
import type { Conditioning } from "../likelihood/conditioning.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { flagsOf } from "../likelihood/plain.ts";
import { previewAt } from "../likelihood/preview.ts";
import { Guesser } from "../likelihood/starts/guesser.ts";
import { variesMostlyBetween } from "../mixed/between-groups.ts";
import type { Starts } from "../mixed/start.ts";
import { type CorrelatedTerm, correlatedTerms } from "../model/correlation/clause.ts";
import { correlatedGroups } from "../model/correlation/groups.ts";
import { pairFrame, whereRead } from "../model/correlation/pairs.ts";
import { withoutEffects } from "../model/effects/statement.ts";
import { hasStart } from "../model/given-starts.ts";
import type { Parameter } from "../model/parameter.ts";
import { RowSample, spreadRows } from "../model/row-sample.ts";
import { isGeneralisedLinear, parametersIn } from "../model/structure.ts";
import { maximise } from "../optimise/maximise.ts";
import { multistart, rankedMaxima } from "../optimise/multistart.ts";
import type { Objective } from "../optimise/objective.ts";
import { sampleSize } from "../optimise/subsample.ts";

/** What a start aims at. */
interface Aim {
  /** The correlation of a typical pair of rows. */
  typical: number;
  /** The sd of a random effect, as a share of the rows' own. */
  effect: number;
  /** What then multiplies a correlation's parameters that have no upper bound, such as a range or its inverse. */
  stretch?: number;
}

/** The weakest correlation is nearly always positive definite. */
const AIMS: Aim[] = [
  { typical: 0.3, effect: 0.7 },
  { typical: 0.7, effect: 0.3 },
  { typical: 0.05, effect: 1.5 },
  { typical: -0.3, effect: 0.7 },
  { typical: 1e-4, effect: 0.7 },
  ...[0.04, 0.08, 0.16, 0.3, 0.55, 2, 6].map((stretch) => ({ typical: 0.25, effect: 0.7, stretch })),
];
/** At these the differences between groups have no weight, so that the slopes are those within groups. */
const WITHIN_GROUPS = { byCorrelation: { typical: 0.999, effect: 0.7 }, byEffect: { typical: 0.05, effect: 1000 } };
const PREVIEW_ROWS = 256;
/** The fit of independent rows is only near the maximum, so more rows or a tighter tolerance would not improve the start. */
const ENOUGH_ROWS = 2000;
const LOOSE = { tolerance: 0.1, maxSteps: 30 };
/** How many maxima of a nonlinear mean with independent rows are followed up. */
const MOST_RIVALS = 3;

/** Marks the parameters that only the covariances of different rows depend on. */
function outsideRows({ data }: Likelihood): Uint8Array {
  const inRows = parametersIn(withoutEffects(data.model.logLik));
  return flagsOf(data, (parameter) => !inRows.includes(parameter));
}

/** The maxima of the model with independent rows and no effects, the highest first. */
export function independentFits(plain: Likelihood): Float64Array[] {
  const { model, frame, layout } = plain.data;
  const size = sampleSize(plain.search, ENOUGH_ROWS, layout.size);
  const rows = size && !layout.lead ? frame.sample(spreadRows(frame.rows, size)) : frame;
  const objective = { ...plain.objective, evaluate: plain.target(withoutEffects(model.objective), rows) };
  const held = outsideRows(plain);
  const start = plain.search.start(0);
  if (isGeneralisedLinear(model)) {
    const end = maximise(objective, start, { held, ...LOOSE });
    return [end?.status === "converged" ? end.theta : start];
  }
  const found = rankedMaxima(multistart({ ...plain.search, held }, objective)).map(({ theta }) => theta);
  return found.length ? found.slice(0, MOST_RIVALS) : [start];
}

/** The parameters that have no scale of their own, such as a range. */
const stretchable = ({ correlation }: CorrelatedTerm): Parameter[] =>
  parametersIn(correlation.written).filter(
    ({ range }) => range.hi === Infinity && (range.lo === 0 || range.lo === -Infinity),
  );

/** θ with guesses at the parameters that only the covariances of different rows depend on. */
function withCovariances(
  plain: Likelihood,
  from: Float64Array,
  attempt: number,
  conditioning: Conditioning,
  { typical, effect, stretch = 1 }: Aim = AIMS[attempt % AIMS.length],
): Float64Array {
  const { data } = plain;
  const { model, layout, frame } = data;
  const guesser = new Guesser(attempt < AIMS.length ? undefined : uniforms(attempt));
  const values = plain.valuesAt(from);
  const inRows = parametersIn(withoutEffects(model.logLik));
  const isKept = (parameter: Parameter): boolean =>
    inRows.includes(parameter) || (hasStart(parameter, plain.data) && !attempt);
  for (const { parameter, position } of layout.coordinates)
    if (isKept(parameter)) guesser.values.set(parameter, values[position]);
  let sd = 1;
  for (const term of correlatedTerms(model)) {
    const { written, loadings, sd: own } = term.correlation;
    const pairs = pairFrame(data, correlatedGroups(data, term).pairs);
    const isRead = whereRead(term.correlation.value, (node) => node === written);
    guesser.on(new RowSample(pairs, isZero(isRead) ? ONE : isRead, PREVIEW_ROWS)).match(written, typical);
    for (const parameter of stretchable(term).filter((each) => !isKept(each)))
      guesser.values.set(parameter, stretch * (guesser.values.get(parameter) ?? 1));
    if (!loadings.length) continue;
    [sd] = previewAt(plain, from, term.active, 1)(own);
    guesser.on(new RowSample(frame, term.active, PREVIEW_ROWS));
    for (const parameter of loadings.flatMap(({ loading }) => parametersIn(loading)))
      if (parameter.range.lo === -1 && !guesser.values.has(parameter)) guesser.values.set(parameter, 0);
    // The last of some correlated effects has the simplest loading.
    for (const { loading } of loadings.toReversed()) guesser.match(loading, effect * sd);
  }
  for (const { parameter, position } of layout.coordinates)
    if (!isKept(parameter)) values[position] = guesser.values.get(parameter) ?? values[position];
  const theta = plain.thetaFor(values);
  // An intercept that is taken at the centre of a column starts uncorrelated with its slope, and alike in size.
  for (const { sds, spread, intercept } of conditioning.centredEffects) {
    const guesses = [effect * sd, (effect * sd) / spread, 0];
    for (const [k, node] of [...sds.map(({ variable }) => variable), intercept.restrictions[2][0]].entries())
      theta[layout.positionOf(node)] = guesses[k];
  }
  return theta;
}

/** A covariate that varies mostly between groups can have a maximum at its slope within them, too. */
function aimsWithinGroups({ data }: Likelihood): Aim[] {
  const hasRival = (factor: Expr | undefined): boolean => !!factor && variesMostlyBetween(data, factor);
  return [
    ...(correlatedTerms(data.model).some(({ correlation }) => hasRival(correlation.within))
      ? [WITHIN_GROUPS.byCorrelation]
      : []),
    ...(data.model.random.some(({ parameter }) => hasRival(parameter.factor)) ? [WITHIN_GROUPS.byEffect] : []),
  ];
}

/** The first start is the best of the guesses, unless the user gave one. Its rivals are the fits within groups, and the others in `independent`. */
export function correlatedStarts(
  plain: Likelihood,
  conditioning: Conditioning,
  independent: readonly Float64Array[],
  objective: Objective,
): Starts {
  const [best, ...rivals] = independent;
  const guess = (from: Float64Array, attempt: number): Float64Array =>
    withCovariances(plain, from, attempt, conditioning);
  const aims = aimsWithinGroups(plain);
  const fitAt = (aim: Aim): Float64Array => {
    const theta = withCovariances(plain, best, 1, conditioning, aim);
    return maximise(objective, theta, { held: outsideRows(plain), ...LOOSE })?.theta ?? theta;
  };
  const ranked = lazy(() => {
    const canStretch = correlatedTerms(plain.data.model).flatMap(stretchable).length > 0;
    const tried = AIMS.filter(({ stretch }) => canStretch || !stretch).map((_, attempt) => {
      const theta = guess(best, attempt);
      const { value } = objective.evaluate(theta, 0);
      return { theta, attempt, value: Number.isFinite(value) ? value : -Number.MAX_VALUE };
    });
    const isUsers = ({ attempt }: { attempt: number }): number => +(!attempt && plain.search.hasUserStarts);
    tried.sort((a, b) => isUsers(b) - isUsers(a) || b.value - a.value);
    return tried
      .map(({ theta }) => theta)
      .toSpliced(1, 0, ...aims.map(fitAt), ...rivals.map((rival) => guess(rival, tried[0].attempt)));
  });
  return {
    start: (attempt) => ranked()[attempt]?.slice() ?? guess(attempt % 2 ? best : plain.search.start(attempt), attempt),
    rivals: aims.length + rivals.length,
  };
}
