import {
  contains,
  derivative,
  type Expr,
  exp,
  type Interval,
  lift,
  stabilise,
  Tape,
  variable,
} from "@thetahat/autodiff";
import { checkOptions, levelsRule, numberRule, type Rules, refuseUsage } from "../base/options.ts";
import { distribution } from "./define.ts";
import type { Applied, Distribution } from "./distribution.ts";
import { isDiscrete, logCdf, logDensity, logSf, meanOf, quantileOf, totalMass, varianceOf } from "./operations.ts";
import { above, upTo } from "./support.ts";

/** One way in which a distribution's formulas disagree with each other. */
export interface Discrepancy {
  readonly check: "mass" | "tail" | "quantile" | "moment" | "derivative";
  readonly message: string;
}

export interface CheckOptions {
  /** Relative. Derivatives are allowed 100 times as much, since differences are less exact. */
  readonly tolerance?: number;
  /** The distribution is checked at its quantiles for these probabilities. */
  readonly levels?: readonly number[];
}

/** A function of the arguments' values followed by one more number, an outcome or a probability. */
type Evaluator = (point: readonly number[]) => number;

/** Central differences with two rounds of Richardson's extrapolation. */
function richardson(f: (x: number) => number, x: number, step: number): number {
  const [coarse, middle, fine] = [step, step / 2, step / 4].map((h) => (f(x + h) - f(x - h)) / (2 * h));
  return (64 * fine - 20 * middle + coarse) / 45;
}

/** How far an argument can move, and the size of a step that matters. */
const roomOf = (x: number, { lo, hi }: Interval): number => Math.min(x - lo, hi - x, Math.max(Math.abs(x), 1));

/** The best step is not known, so a derivative passes if it agrees with the quotient for any of these shares of the room. */
const STEPS = [1e-2, 1e-3, 1e-1, 1e-5, 1e-7];

/** The rounding error of a difference quotient, relative to the value over the room. */
const QUOTIENT_NOISE = 1e-10;

/** A distribution at the values under check. */
class Battery {
  readonly found: Discrepancy[] = [];
  private readonly last = variable("y");
  private readonly inputs: Expr[];
  private readonly applied: Applied;

  constructor(
    subject: Distribution,
    private readonly values: readonly number[],
    private readonly tolerance: number,
  ) {
    const args = subject.slots.map(({ name, range }) => variable(name, range));
    this.inputs = [...args, this.last];
    this.applied = { distribution: subject, args };
  }

  private compiled(expr: Expr): Evaluator {
    const tape = new Tape([stabilise(expr)], this.inputs);
    return (point) => tape.run(point)[0];
  }

  private at(expr: Expr): (last: number) => number {
    const evaluate = this.compiled(expr);
    return (last) => evaluate([...this.values, last]);
  }

  private compare(
    check: Discrepancy["check"],
    what: string,
    given: number,
    source: string,
    wanted: number,
    slack: number,
  ): void {
    if (given === wanted || Math.abs(given - wanted) <= slack) return;
    this.found.push({ check, message: `${what} is ${given}, but ${source} ${wanted}` });
  }

  mass(): void {
    const mass = this.at(totalMass(this.applied))(0);
    this.compare("mass", "the total probability", mass, "it should be", 1, this.tolerance);
  }

  tails(outcomes: readonly number[]): void {
    const { applied, last } = this;
    for (const [name, tail, range] of [
      ["P(Y <= y)", logCdf, upTo],
      ["P(Y > y)", logSf, above],
    ] as const) {
      const [given, wanted] = [this.at(exp(tail(applied, last))), this.at(totalMass(applied, range(last)))];
      for (const y of outcomes) {
        this.compare("tail", `${name} at ${y}`, given(y), "the density gives", wanted(y), this.tolerance * wanted(y));
      }
    }
  }

  /** Returns the quantiles. */
  quantiles(levels: readonly number[]): number[] {
    const { applied, last } = this;
    const [quantile, cdf] = [this.at(quantileOf(applied, last)), this.at(exp(logCdf(applied, last)))];
    return levels.map((p) => {
      const y = quantile(p);
      const gap = isDiscrete(applied) ? 1 : 4 * Number.EPSILON * Math.abs(y);
      const nearest = Math.min(Math.max(p, cdf(y - gap)), cdf(isDiscrete(applied) ? y : y + gap));
      const slack = this.tolerance * Math.min(p, 1 - p);
      this.compare("quantile", `the cdf at the ${p} quantile`, nearest, "it should be", p, slack);
      return y;
    });
  }

  moments(): void {
    const { applied } = this;
    const { support, logpdf, discrete } = applied.distribution.at(applied.args);
    const bare = { distribution: distribution({ slots: [], discrete, law: () => ({ support, logpdf }) }), args: [] };
    const spread = Math.sqrt(this.at(varianceOf(bare))(0));
    for (const [name, moment] of [
      ["mean", meanOf],
      ["variance", varianceOf],
    ] as const) {
      const [given, wanted] = [applied, bare].map((each) => this.at(moment(each))(0));
      if (!Number.isFinite(given) && !Number.isFinite(wanted)) continue;
      const size = Math.abs(wanted) + (name === "mean" ? (spread < Infinity ? spread : 1) : 0);
      this.compare("moment", `the ${name}`, given, "the density gives", wanted, this.tolerance * size);
    }
  }

  /** First and second derivatives in each argument that is free to move both ways. */
  derivatives(name: string, build: (applied: Applied, last: Expr) => Expr, lasts: readonly number[]): void {
    const { applied, inputs, values } = this;
    const free = applied.distribution.slots.flatMap(({ integer, range }, i) =>
      !integer && values[i] > range.lo && values[i] < range.hi ? [i] : [],
    );
    const room = (i: number): number => roomOf(values[i], inputs[i].range);
    /** The formula's rounding errors are those of terms of size `unit`, if it is smaller itself. */
    const checked = (what: string, expr: Expr, i: number, unit: number): Expr => {
      const slope = derivative(expr, inputs[i]);
      const [f, exact] = [this.compiled(expr), this.at(slope)];
      for (const last of lasts) {
        const along = (x: number): number => f([...values.with(i, x), last]);
        const [value, given] = [along(values[i]), exact(last)];
        const quotient = (share: number): number => richardson(along, values[i], share * room(i));
        const noise = (QUOTIENT_NOISE * Math.max(Math.abs(value), unit)) / room(i);
        const agrees = (share: number): boolean =>
          Math.abs(quotient(share) - given) <= 100 * this.tolerance * Math.abs(given) + noise;
        if (Number.isFinite(value) && !STEPS.some(agrees)) {
          this.compare("derivative", `${what} at ${last}`, given, "differences give", quotient(STEPS[1]), 0);
        }
      }
      return slope;
    };
    for (const i of free) {
      const what = `the derivative of ${name} in ${inputs[i].name}`;
      const slope = checked(what, stabilise(build(applied, this.last)), i, 1);
      for (const j of free) if (j <= i) checked(`${what} and ${inputs[j].name}`, slope, j, 1 / room(i));
    }
  }
}

const checkRules: Rules<CheckOptions> = {
  tolerance: numberRule("a positive number", (x) => x > 0),
  levels: levelsRule,
};

/**
 * Checks a distribution at the given values of its arguments: that its mass is 1, that its tails, quantiles and moments
 * agree with its density, and that its derivatives agree with differences. The list is empty if all is well.
 */
export function checkDistribution(
  subject: Distribution,
  values: readonly number[],
  options: CheckOptions = {},
): Discrepancy[] {
  if (!subject?.slots || !Array.isArray(values))
    refuseUsage("`checkDistribution` takes a distribution, and a list of values for its slots");
  checkOptions(options, checkRules);
  const { tolerance = 1e-8, levels = [0.001, 0.2, 0.55, 0.9, 0.999] } = options;
  const { slots } = subject;
  if (values.length !== slots.length)
    refuseUsage(`the distribution takes ${slots.length} arguments, not ${values.length}`);
  const wrong = slots.findIndex(({ range }, i) => !contains(range, values[i]));
  if (wrong >= 0) refuseUsage(`\`${slots[wrong].name}\` cannot be ${values[wrong]}`);

  const battery = new Battery(subject, values, tolerance);
  battery.mass();
  const outcomes = [...new Set(battery.quantiles(levels))];
  battery.tails(outcomes);
  battery.moments();
  battery.derivatives("the log density", logDensity, outcomes);
  battery.derivatives("log P(Y <= y)", logCdf, outcomes);
  battery.derivatives("log P(Y > y)", logSf, outcomes);
  if (!subject.at(values.map(lift)).discrete) battery.derivatives("the quantile", quantileOf, levels);
  battery.derivatives("the mean", meanOf, [0]);
  return battery.found;
}
