/** The distribution that a standardised distance is referred to: the normal, or Student's t. */
import { constant, type Expr, pnormOp, qnormOp, Tape, variablesOf } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { refuseUsage } from "../base/options.ts";
import { counted } from "../base/wording.ts";
import {
  type Applied,
  builtInDistribution,
  type Distribution,
  isDiscrete,
  logSf,
  quantileOf,
} from "../distributions/index.ts";
import { rowDependence } from "../likelihood/likelihood.ts";
import { isRobust, type Solution } from "../likelihood/solution.ts";
import type { Model } from "../model/model.ts";
import { type Parameter, referenceOf } from "../model/parameter.ts";
import { type IntervalOptions, methodTraits } from "./options.ts";

export interface Reference {
  /** Absent for the normal. */
  df?: number;
  /** The distance that is exceeded with this probability. */
  critical(tail: number): number;
  /** The probability of exceeding a distance. */
  tail(distance: number): number;
  /** The reference for a profile's signed root, where that differs. */
  ofProfile?: Reference;
}

/** The probability that each limit leaves beyond it. */
export function tailOf({ level = 0.95, side = "both" }: Pick<IntervalOptions, "level" | "side">): number {
  if (side !== "both" && level <= 0.5) refuseUsage(`a one-sided limit needs a \`level\` above 0.5, not ${level}`);
  return side === "both" ? (1 - level) / 2 : 1 - level;
}

const normal: Reference = { critical: (tail) => -qnormOp.evaluate(tail), tail: (z) => pnormOp.evaluate(-z) };

/** The value of an expression of constants. */
export const computed = (expr: Expr): number => new Tape([expr]).run([])[0];

const MOST_QUANTILES = 256;
const quantiles = new Map<Distribution, Map<string, number>>();

/** A quantile of a built-in distribution with constant arguments. Solving for one costs as much as a small fit, and many fits share it. */
export function knownQuantile(law: Applied, p: number): number {
  const known = cached(quantiles, law.distribution, () => new Map<string, number>());
  if (known.size >= MOST_QUANTILES) known.clear();
  return cached(known, `${p} ${law.args.map(({ value }) => value)}`, () => computed(quantileOf(law, p)));
}

export function student(df: number = Infinity): Reference {
  if (df === Infinity) return normal;
  const applied = { distribution: builtInDistribution("student_t") as Distribution, args: [df, 0, 1].map(constant) };
  return {
    df,
    critical: (tail) => -knownQuantile(applied, tail),
    tail: (t) => Math.exp(computed(logSf(applied, t))),
  };
}

/** The same distribution for a distance that is a rising, odd function of t. */
const through = (t: Reference, of: (t: number) => number, back: (x: number) => number): Reference => ({
  df: t.df,
  critical: (tail) => of(t.critical(tail)),
  tail: (x) => t.tail(Math.sign(x) * back(Math.abs(x))),
});

/** The parameters in the predictors of the responses, if each is continuous and has one. */
function predictorParameters({ terms }: Model): Set<Parameter | undefined> | undefined {
  const predictors: Expr[] = [];
  for (const { kind, observation } of terms) {
    if (kind === "prior") continue;
    if (!observation || isDiscrete(observation.applied)) return undefined;
    const at = observation.applied.distribution.slotOf("predictor");
    if (at === undefined) return undefined;
    predictors.push(observation.applied.args[at]);
  }
  return new Set(variablesOf(predictors).map((node) => referenceOf(node)?.parameter));
}

/**
 * A scale that is estimated by maximum likelihood divides by n, where t needs one that divides by the degrees of freedom.
 * So t is stretched by √(n / df), and a profile's root is √(n log(1 + t² / df)). Both are exact for a normal linear model.
 */
function residual(solution: Solution): Reference {
  const { likelihood, maximum, clusters } = solution;
  const { data, units } = likelihood;
  const { model, layout } = data;
  if (clusters) return student(clusters.count - 1);
  if ("why" in units || units.dependence)
    refuseUsage(
      `there is no one count of residual degrees of freedom, since ${rowDependence(likelihood)}`,
      "give `df` a number",
    );
  const { count } = units;
  const coefficients = predictorParameters(model);
  const free = layout.coordinates.filter(({ position }) => !maximum.held[position]);
  const spent = free.filter(({ parameter }) => coefficients?.has(parameter) ?? true).length;
  const df = count - spent;
  if (!(df > 0))
    refuseUsage(`${counted(count, "row")} and ${counted(spent, "parameter")} leave no residual degrees of freedom`);
  if (spent === free.length && !isRobust(solution)) return student(df);
  const divisor = solution.options.reml && !isRobust(solution) ? df : count;
  const stretch = Math.sqrt(divisor / df);
  const stretched = through(
    student(df),
    (t) => t * stretch,
    (z) => z / stretch,
  );
  if (isRobust(solution)) return stretched;
  const ofProfile = through(
    student(df),
    (t) => Math.sqrt(divisor * Math.log1p((t * t) / df)),
    (r) => Math.sqrt(df * Math.expm1((r * r) / divisor)),
  );
  return { ...stretched, ofProfile };
}

export function referenceFor(solution: Solution, { df = Infinity, method = "auto" }: IntervalOptions): Reference {
  if (df !== Infinity && methodTraits[method].refusesDf)
    refuseUsage(
      `\`${method}\` allows for a small sample by itself, and takes no \`df\``,
      "leave `df` out, or set it to Infinity",
    );
  return df === "residual" ? residual(solution) : student(df);
}
