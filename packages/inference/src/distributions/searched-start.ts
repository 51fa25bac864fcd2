/** A starting guess for any distribution: the arguments that best fit a few of the outcomes, from the density alone. */
import {
  add,
  contains,
  derivatives,
  type Expr,
  type Interval,
  inputsOf,
  Jet,
  log,
  log1p,
  mul,
  square,
  stabilise,
  sub,
  sumOf,
  Tape,
  variable,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { maximise } from "../optimise/maximise.ts";
import type { Distribution, Sample } from "./distribution.ts";
import { logDensity } from "./operations.ts";
import { logMoments, medians, moments } from "./sample.ts";
import { valueIn } from "./trials.ts";

// A start need only be rough, so the search takes few outcomes and sweeps, and ignores small gains in log-likelihood.
const OUTCOMES = 32;
const SWEEPS = 3;
const LEAST_GAIN = 0.1;
const ASCENT = { tolerance: 0.01, maxSteps: 40 };
const CACHED_SAMPLES = 32;
/** The candidates in a range with two ends, as shares of it. */
const SHARES = [0.02, 0.1, 0.3, 0.7, 0.9, 0.98];

/** A weak log prior for ordinary sizes, so that a guess does not diverge where the likelihood is flat. */
function weakPrior(x: Expr): Expr {
  const { lo, hi } = x.range;
  if (Number.isFinite(hi - lo)) return mul(0.1, log(mul(sub(x, lo), sub(hi, x))));
  if (lo === -Infinity && hi === Infinity) return mul(-0.05, log1p(square(x)));
  return mul(-0.01, square(log(lo === -Infinity ? sub(hi, x) : sub(x, lo))));
}

/** What an argument could be, were it a location, a scale, a rate, a limit or a shape. */
function candidates(y: Float64Array, range: Interval): number[] {
  if (Number.isFinite(range.hi - range.lo)) return SHARES.map((share) => valueIn(range, share, 0));
  const [[mean, sd], [median, spread]] = [moments(y), medians(y)];
  const sizes = [0.02, 0.1, 0.4, 2.5, 10, ...[spread, Math.abs(mean), sd * sd].flatMap((size) => [size, 1 / size])];
  const [least, most] = [y[0], y[y.length - 1]];
  const places = [median, logMoments(y)[0], least - 0.1 * spread, 0.9 * least, most + 0.1 * spread, y[y.length >> 2]];
  const all = [...places, ...[...sizes, -0.13, -0.43, -2.3].map((size) => valueIn(range, 0, size))];
  return [...new Set(all)].filter((x) => Number.isFinite(x) && x > range.lo && x < range.hi);
}

export function searchedStart(distribution: Distribution): (sample: Sample) => number[] {
  const { slots } = distribution;
  const args = slots.map(({ name, range }) => variable(name, range));
  const y = variable("y");
  const density = stabilise(logDensity({ distribution, args }, y));
  // A density that reads the model's own columns or parameters cannot be tried by itself.
  if (inputsOf([density]).some((input) => input !== y && !args.includes(input))) return ({ known }) => [...known];
  const plain = new Tape([density], [...args, y]);
  const tapes = new Map<string, Tape>();

  function refined(outcomes: Float64Array, values: readonly number[], free: readonly number[]): number[] {
    const tape = cached(tapes, free.join(), () => {
      const moving = free.map((i) => args[i]);
      const penalised = add(density, mul(1 / OUTCOMES, sumOf(moving.map(weakPrior))));
      const { first, second } = derivatives(penalised, moving, 2);
      return new Tape([penalised, ...first, ...second.flat()], [...args, y]);
    });
    const filled = (theta: Float64Array): number[] => values.map((x, i) => theta[free.indexOf(i)] ?? x);
    const evaluate = (theta: Float64Array): Jet => {
      const jet = new Jet({ size: free.length, lead: 0 }, 2);
      const at = [...filled(theta), 0];
      for (const outcome of outcomes) {
        at[args.length] = outcome;
        const row = tape.run(at);
        jet.value += row[0];
        for (let i = 0, next = 1 + free.length; i < free.length; i++) {
          jet.gradient[i] += row[1 + i];
          for (let j = 0; j <= i; j++) jet.hessian.add(i, j, row[next++]);
        }
      }
      return jet;
    };
    const each = (pick: (i: number) => number): Float64Array => Float64Array.from(free, pick);
    const objective = { lower: each((i) => slots[i].range.lo), upper: each((i) => slots[i].range.hi), evaluate };
    const from = each((i) => values[i]);
    const end = maximise(objective, from, ASCENT);
    const isInside = end?.theta.every((x, k) => contains(slots[free[k]].range, x));
    return end?.status === "converged" && isInside ? filled(end.theta) : [...values];
  }

  function searched({ y: all, known }: Sample): number[] {
    const free = slots.flatMap((_, i) => (Number.isNaN(known[i]) ? [i] : []));
    const sorted = all.toSorted();
    // One outcome says where a density lies, and nothing of its shape.
    if (sorted[0] === sorted.at(-1))
      return known.map((x, i) => (free.includes(i) && i === distribution.slotOf("location") ? sorted[0] : x));
    const count = Math.min(OUTCOMES, sorted.length);
    const outcomes = new Float64Array(count).map((_, i) => sorted[Math.floor(((i + 0.5) * sorted.length) / count)]);
    const extremes = [sorted[0], sorted[sorted.length - 1]];

    /** How many outcomes are impossible, and the log-likelihood of the others. */
    const fitOf = (values: readonly number[]): [misses: number, sum: number] => {
      const at = [...values, 0];
      let [misses, sum] = [0, 0];
      for (let i = -2; i < count; i++) {
        at[args.length] = i < 0 ? extremes[i + 2] : outcomes[i];
        const value = plain.run(at)[0];
        if (!Number.isFinite(value)) misses++;
        else if (i >= 0) sum += value;
      }
      return [misses, sum];
    };
    let values = slots.map(({ range }, i) => (free.includes(i) ? valueIn(range, 0.45, 1.1 + 0.1 * i) : known[i]));
    let best = fitOf(values);
    const choices = free.map((i) => candidates(sorted, slots[i].range));
    for (let sweep = 0, before: number[] = []; sweep < SWEEPS && values !== before; sweep++) {
      before = values;
      for (const [k, i] of free.entries()) {
        for (const trial of choices[k].map((x) => values.with(i, x))) {
          const [misses, sum] = fitOf(trial);
          if (misses < best[0] || (misses === best[0] && sum > best[1] + LEAST_GAIN))
            [values, best] = [trial, [misses, sum]];
        }
      }
    }
    if (best[0] > count) return [...known];
    const possible = outcomes.filter((outcome) => Number.isFinite(plain.run([...values, outcome])[0]));
    const better = refined(possible, values, free);
    return fitOf(better)[0] <= best[0] ? better : values;
  }

  // Each of a fit's many starts asks about the same outcomes.
  const answers = new Map<string, number[]>();
  return (sample) => {
    if (answers.size > CACHED_SAMPLES) answers.clear();
    return [...cached(answers, `${sample.known};${sample.y}`, () => searched(sample))];
  };
}
