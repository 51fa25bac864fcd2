/** Quantile residuals (Dunn and Smyth, 1996): Φ⁻¹(F(y)), drawn at random within the step of a count or a censored row. */
import { type Expr, eq, ifElse, logpnormOp, logsumexpOp, qnormOp, sub } from "@thetahat/autodiff";
import { checkOptions, refuseUsage } from "../base/options.ts";
import { type Seeded, seedRules, uniforms } from "../base/random.ts";
import { decorrelate } from "../correlated/residuals.ts";
import { isDiscrete } from "../distributions/index.ts";
import { wholeEnds } from "../distributions/support.ts";
import { type FitResult, solutionOf } from "../fit/result.ts";
import { isCorrelated } from "../model/correlation/clause.ts";
import type { Observation } from "../model/model.ts";
import { columnOf, inflatesZero, logTails, responsesOf } from "../model/responses.ts";
import { coxResiduals } from "./cox-residuals.ts";
import { RowFunctions } from "./row-function.ts";
import { requireEstimates, truthOf } from "./truth.ts";

/** The outcome is known to lie in (from, to], or to be `to` where they are equal. */
function knownRange({ response, applied, censoredLeft, censoredRight, interval }: Observation): [Expr, Expr] {
  const discrete = isDiscrete(applied);
  const before = (y: Expr): Expr =>
    discrete ? sub(y, 1) : inflatesZero(applied) ? ifElse(eq(y, 0), -Number.MIN_VALUE, y) : y;
  const from = ifElse(censoredLeft, -Infinity, ifElse(censoredRight, response, before(response)));
  const to = ifElse(censoredRight, Infinity, response);
  if (!interval) return [from, to];
  const { range, when } = interval;
  const [first, last] = discrete ? wholeEnds(range) : [range.lo, range.hi];
  const isExact = eq(range.lo, range.hi);
  return [
    ifElse(when, ifElse(isExact, before(range.lo), discrete ? before(first) : first), from),
    ifElse(when, ifElse(isExact, range.lo, last), to),
  ];
}

/** Below this, eˣ underflows. */
const LEAST_LOG = -700;

/** Φ⁻¹(eˣ), also where eˣ underflows. There the slope of log Φ is −z to four digits, so Newton's method is soon done. */
function normalQuantile(logTail: number): number {
  if (logTail > LEAST_LOG || logTail === -Infinity) return qnormOp.evaluate(Math.exp(logTail));
  let z = -Math.sqrt(-2 * logTail);
  for (let steps = 0; steps < 5; steps++) z += (logpnormOp.evaluate(z) - logTail) / z;
  return z;
}

/** The log of a probability that lies a `share` of the way between two others. */
const between = (from: number, to: number, share: number): number =>
  from === to ? to : logsumexpOp.evaluate(Math.log1p(-share) + from, Math.log(share) + to);

/** `tails` are the lower and upper log tails at the start of the outcome's known range, and then at its end. */
function residualOf(tails: Float64Array, share: number): number {
  const below = between(tails[0], tails[2], share);
  return below < -Math.LN2 ? normalQuantile(below) : -normalQuantile(between(tails[1], tails[3], share));
}

/**
 * One column for each observation statement, named after its response's column, with NaN in the rows that it leaves out.
 * They are standard normal if the model is right. Random effects stand at their predictions, and discrete ones are drawn
 * given the data. `cox` has two columns. Correlated rows are normalised to be independent.
 */
export function residuals(result: FitResult, options: Seeded = {}): Record<string, Float64Array> {
  checkOptions(options, seedRules);
  const solution = solutionOf(result);
  requireEstimates(solution, "take residuals from");
  const { likelihood } = solution;
  const { data } = likelihood;
  const responses = responsesOf(data.model)
    .ordered.filter(({ term }) => term.perRow)
    .sort((a, b) => a.term.place.span.start - b.term.place.span.start);
  const ofCox = coxResiduals(solution);
  if (!responses.length && !ofCox.length)
    refuseUsage(
      "a quantile residual needs a distribution for each row, and the model has none",
      "write y ~ distribution(...)",
    );
  const uniform = uniforms(options.seed ?? 1);
  const theta = truthOf(solution);
  const drawn = likelihood.latent?.drawDiscrete?.(theta, uniform);
  const functions = new RowFunctions({
    data,
    likelihood,
    effectsAt({ name }, labels) {
      const own = (result.random?.effects ?? []).filter(({ effect }) => effect === name);
      const modes = drawn?.get(name) ?? new Map(own.map(({ level, estimate }) => [level, estimate]));
      return Float64Array.from(labels, (label) => modes.get(label) ?? Number.NaN);
    },
  });
  const columns = new Map<string, Float64Array>();
  for (const { term, observation, subject } of responses) {
    const tails = functions.of(knownRange(observation).flatMap((y) => logTails(observation, y)));
    functions.load(likelihood.at(theta).inputs);
    const weights = data.frame.column(term.weight);
    const values = weights.map((weight, row) => (weight > 0 ? residualOf(tails(row), uniform()) : Number.NaN));
    if (isCorrelated(term)) decorrelate(values, likelihood, term, theta);
    const name = subject ? columnOf(subject) : "response";
    const earlier = columns.get(name);
    const sharesColumn = earlier?.every((value, row) => Number.isNaN(value) || Number.isNaN(values[row]));
    if (earlier && sharesColumn) earlier.set(values.map((value, row) => (Number.isNaN(value) ? earlier[row] : value)));
    else columns.set(earlier ? `${name} (${columns.size + 1})` : name, values);
  }
  return Object.fromEntries([...columns, ...ofCox]);
}
