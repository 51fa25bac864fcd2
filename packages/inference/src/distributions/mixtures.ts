import {
  add,
  anyOf,
  closedUnit,
  div,
  type Expr,
  eq,
  exp,
  gt,
  ifElse,
  le,
  log,
  logsumexp,
  max,
  min,
  mul,
  mulOrZero,
  or,
  square,
  sub,
  sumOf,
  ZERO,
} from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { distribution } from "./define.ts";
import type { Formulas } from "./derive.ts";
import type { Applied, Distribution, Sample, Slot, Support } from "./distribution.ts";
import {
  clashOf,
  isDiscrete,
  logDensity,
  logProbability,
  meanOf,
  quantileOf,
  supportOf,
  varianceOf,
} from "./operations.ts";
import { supportFrom } from "./support.ts";

/** Splits a flat list, weights first, among the parts. */
function byPart<T>(items: readonly T[], weights: number, parts: readonly Applied[]): T[][] {
  const rest = items.slice(weights);
  return parts.map(({ args }) => rest.splice(0, args.length));
}

function hull(supports: readonly Support[]): Support {
  const lo = supports.map((s) => s.lo).reduce((a, b) => min(a, b));
  const hi = supports.map((s) => s.hi).reduce((a, b) => max(a, b));
  return {
    lo,
    hi,
    loOpen: supports.every((s) => s.loOpen || s.lo.value > lo.value),
    hiOpen: supports.every((s) => s.hiOpen || s.hi.value < hi.value),
  };
}

function mixtureFormulas(given: readonly Expr[], parts: readonly Applied[]): Formulas {
  const weights = [...given, sub(1, sumOf(given))];
  const weighted = (value: (part: Applied) => Expr): Expr =>
    sumOf(parts.map((part, i) => mulOrZero(weights[i], value(part))));
  const logWeighted = (value: (part: Applied) => Expr): Expr =>
    parts.map((part, i) => add(log(weights[i]), value(part))).reduce((a, b) => logsumexp(a, b));
  return {
    support: hull(parts.map(supportOf)),
    clash: anyOf([given.length > 1 ? gt(sumOf(given), 1) : 0, ...parts.map(clashOf)]),
    logpdf: (y) => logWeighted((part) => logDensity(part, y)),
    logProbability: (range) => logWeighted((part) => logProbability(part, range)),
    mean: () => weighted(meanOf),
    variance() {
      const mean = weighted(meanOf);
      return weighted((part) => add(varianceOf(part), square(sub(meanOf(part), mean))));
    },
  };
}

const startOf = ({ distribution: { start, slots } }: Applied, sample: Sample): number[] =>
  start?.(sample) ?? slots.map(() => Number.NaN);

/** Gives each part its own stretch of the sorted outcomes, so that parts of one kind start apart. */
function mixtureStart(parts: readonly Applied[], { y, known }: Sample): number[] {
  const sorted = y.toSorted();
  const knowns = byPart(known, parts.length - 1, parts);
  const starts = parts.flatMap((part, i) => {
    const [from, to] = [Math.floor((i * y.length) / parts.length), Math.ceil(((i + 1) * y.length) / parts.length)];
    return startOf(part, { y: sorted.subarray(from, to), known: knowns[i] });
  });
  return [...parts.slice(1).map(() => 1 / parts.length), ...starts];
}

/** f(y) = Σ wᵢ fᵢ(y). There is one weight fewer than there are parts: the last part has what is left. */
export function mixture(weights: readonly Expr[], parts: readonly Applied[]): Applied {
  if (weights.length !== parts.length - 1) {
    const needed = parts.length === 2 ? "1 weight" : `${parts.length - 1} weights`;
    const reason = `a mixture of ${parts.length} distributions needs ${needed}, not ${weights.length}`;
    throw new InputError({ code: "model", reason, hint: "the last distribution has the weight that is left" });
  }
  const discrete = isDiscrete(parts[0]);
  if (parts.some((part) => isDiscrete(part) !== discrete)) {
    throw new InputError({ code: "model", reason: "a mixture's distributions must be all discrete or all continuous" });
  }
  const slots: Slot[] = [
    ...weights.map((_, i) => ({ name: `weight ${i + 1}`, range: closedUnit })),
    ...parts.flatMap((part, i) => part.distribution.slots.map((slot) => ({ ...slot, name: `${slot.name} ${i + 1}` }))),
  ];
  const mixed = distribution({
    slots,
    roles: {},
    discrete,
    law(_, args) {
      const own = byPart(args, weights.length, parts);
      const components = parts.map((part, i) => ({ ...part, args: own[i] }));
      return mixtureFormulas(args.slice(0, weights.length), components);
    },
    start: (sample) => mixtureStart(parts, sample),
  });
  return { distribution: mixed, args: [...weights, ...parts.flatMap((part) => part.args)], parts };
}

const zero: Applied = {
  distribution: distribution({
    slots: [],
    discrete: true,
    law: () => ({
      support: { lo: 0, hi: 0 },
      logpdf: () => ZERO,
      logcdf: () => ZERO,
      mean: () => ZERO,
      variance: () => ZERO,
    }),
  }),
  args: [],
};

function inflated(p: Expr, part: Applied): Formulas {
  const both = mixtureFormulas([p], [zero, part]);
  return {
    ...both,
    // A continuous part gives 0 no probability, whatever its density there.
    logpdf: (y) =>
      ifElse(eq(y, 0), isDiscrete(part) ? both.logpdf(ZERO) : log(p), add(log(sub(1, p)), logDensity(part, y))),
    quantile(level) {
      const negative = mul(sub(1, p), exp(logProbability(part, supportFrom({ lo: -Infinity, hi: 0, hiOpen: true }))));
      const isNegative = le(level, negative);
      const own = quantileOf(part, div(ifElse(isNegative, level, sub(level, p)), sub(1, p)));
      return ifElse(or(isNegative, gt(level, add(negative, p))), own, 0);
    },
  };
}

/** 0 with probability p, and else an outcome of the distribution, which may be continuous. */
export function zeroInflated(p: Expr, part: Applied): Applied {
  const discrete = isDiscrete(part);

  const withZeros: Distribution = distribution({
    // The zeros stay where they are, so nothing is a location.
    roles: { predictor: part.distribution.slots[part.distribution.slotOf("predictor") ?? -1]?.name },
    slots: [{ name: "zero probability", range: closedUnit }, ...part.distribution.slots],
    discrete,
    law: (_, [share, ...args]) => inflated(share, { ...part, args }),
    start({ y, known }) {
      const others = y.filter((value) => value !== 0);
      const zeros = (y.length - others.length + 0.5) / (y.length + 1);
      return [discrete ? zeros / 2 : zeros, ...startOf(part, { y: others.length ? others : y, known: known.slice(1) })];
    },
  });
  return { distribution: withZeros, args: [p, ...part.args], parts: [part] };
}
