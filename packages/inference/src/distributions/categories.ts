import {
  add,
  anyOf,
  type Expr,
  eq,
  exp,
  ge,
  ifElse,
  lift,
  log1mexp,
  logsumexp,
  mul,
  neg,
  type Operand,
  reals,
  softplus,
  square,
  sub,
  sumOf,
} from "@thetahat/autodiff";
import { distribution } from "./define.ts";
import type { Formulas } from "./derive.ts";
import type { Applied, Law, Slot } from "./distribution.ts";

/** The choice for outcome y, counted from 1. */
const pick = (y: Expr, choices: readonly Operand[]): Expr =>
  choices.map(lift).reduceRight((later, choice, i) => ifElse(eq(y, i + 1), choice, later));

const numbered = (stem: string, count: number): Slot[] =>
  Array.from({ length: count }, (_, i) => ({ name: `${stem} ${i + 1}`, range: reals }));

/** How often each of the outcomes 1 to K occurs, kept off 0. */
const tally = (y: Float64Array, outcomes: number): number[] =>
  Array.from({ length: outcomes }, (_, i) => y.filter((value) => value === i + 1).length + 0.5);

function onOutcomes(count: number, law: Pick<Law, "logpdf" | "logcdf" | "logsf" | "clash">): Formulas {
  const outcomes = Array.from({ length: count }, (_, i) => lift(i + 1));
  const mean = (): Expr => add(1, sumOf(outcomes.slice(0, -1).map((k) => exp(law.logsf(k)))));
  return {
    ...law,
    support: { lo: 1, hi: count },
    mean,
    variance: () => sumOf(outcomes.map((k) => mul(square(sub(k, mean())), exp(law.logpdf(k))))),
  };
}

/** The log of the sum of the first 1, 2, … exponentials. */
function runningTotals(logs: readonly Expr[]): Expr[] {
  const totals = [logs[0]];
  for (const next of logs.slice(1)) totals.push(logsumexp(totals[totals.length - 1], next));
  return totals;
}

/** Outcome k, of 1 to K, has a probability in proportion to exp(etas[k − 1]). */
export function categorical(etas: readonly Expr[]): Applied {
  const softmax = distribution({
    slots: numbered("log odds", etas.length),
    discrete: true,
    law(_, args) {
      const upTo = runningTotals(args);
      const from = runningTotals(args.toReversed()).reverse();
      const after = [...from.slice(1), lift(-Infinity)];
      return onOutcomes(args.length, {
        logpdf: (y) => sub(pick(y, args), upTo[args.length - 1]),
        logcdf: (y) => neg(softplus(sub(pick(y, after), pick(y, upTo)))),
        logsf: (y) => neg(softplus(sub(pick(y, upTo), pick(y, after)))),
      });
    },
    start({ y, known }) {
      const logs = tally(y, etas.length).map(Math.log);
      const base = known.findIndex((value) => !Number.isNaN(value));
      return logs.map((value) => (base < 0 ? value - logs[0] : value - logs[base] + known[base]));
    },
  });
  const margins = (y: Expr, args: readonly Expr[]): Expr[] => args.map((eta) => sub(pick(y, args), eta));
  return { distribution: Object.assign(softmax, { margins, isLogConcave: true as const }), args: etas };
}

/** Outcomes 1 to K, with logit P(Y ≤ k) = cuts[k − 1] − eta. The K − 1 cuts must rise. */
export function ordinal(eta: Expr, cuts: readonly Expr[]): Applied {
  const cumulativeLogit = distribution({
    slots: [{ name: "eta", range: reals }, ...numbered("cut", cuts.length)],
    discrete: true,
    law(_, [predictor, ...limits]) {
      const gaps = limits.slice(1).map((limit, i) => sub(limits[i], limit));
      const logcdf = (y: Expr): Expr => neg(softplus(sub(predictor, pick(y, [...limits, Infinity]))));
      const logAbove = (limit: Expr): Expr => neg(softplus(sub(limit, predictor)));
      return onOutcomes(limits.length + 1, {
        clash: anyOf(gaps.map((gap) => ge(gap, 0))),
        // F(b) − F(a) = F(b) (1 − F(a)) (1 − e^(a − b)) for the logistic F, which subtracts no probabilities.
        logpdf: (y) =>
          sumOf([logcdf(y), logAbove(pick(y, [-Infinity, ...limits])), pick(y, [0, ...gaps.map(log1mexp), 0])]),
        logcdf,
        logsf: (y) => logAbove(pick(y, [...limits, Infinity])),
      });
    },
    start({ y, known }) {
      const counts = tally(y, cuts.length + 1);
      const sum = (some: number[]): number => some.reduce((a, b) => a + b);
      const logits = cuts.map((_, i) => Math.log(sum(counts.slice(0, i + 1)) / sum(counts.slice(i + 1))));
      const fixed = known.findIndex((value) => !Number.isNaN(value));
      const predictor = fixed < 0 ? 0 : known[fixed] - (logits[fixed - 1] ?? 0);
      return [predictor, ...logits.map((value) => value + predictor)];
    },
    singlePeak: { slot: "eta", links: ["identity"] },
  });
  const margins = (y: Expr, [predictor, ...limits]: readonly Expr[]): Expr[] => [
    sumOf(limits.map((limit, i) => mul(eq(y, i + 1), sub(limit, predictor)))),
    sumOf(limits.map((limit, i) => mul(eq(y, i + 2), sub(predictor, limit)))),
  ];
  return { distribution: Object.assign(cumulativeLogit, { margins }), args: [eta, ...cuts] };
}
