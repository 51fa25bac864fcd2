/**
 * Many densities have the form log f = G + log |G′|, where the log tail G is made of terms of log f, as the Weibull,
 * Gompertz, Pareto and Burr densities do. G then takes the place of a quadrature.
 */
import {
  add,
  dependents,
  derivative,
  type Expr,
  ifElse,
  ifOp,
  inputsOf,
  isMissing,
  isValue,
  linearForm,
  logpnorm,
  mul,
  neg,
  ONE,
  postOrder,
  replacing,
  type ScaledTerm,
  squareOp,
  stabilise,
  sub,
  sumOf,
  Tape,
} from "@thetahat/autodiff";
import type { Formulas } from "./derive.ts";
import { FEWEST_TELLING, hasBranches, type Template, trialsOf } from "./trials.ts";

/** Every candidate is compiled and tried, so a larger log density is left to the quadrature. */
const MAX_NODES = 300;
/** The sums of n terms make 2ⁿ candidates. */
const MAX_COMBINED_TERMS = 5;
/** A slope below this has lost digits to underflow, and tests nothing. */
const MIN_SLOPE = 1e-290;
/** On the log density, relative to 1 + |G|: far above rounding, and far below what a wrong candidate misses by. */
const MATCH_TOLERANCE = 1e-8;
/** A candidate must be testable at this share of the trial points. */
const MIN_TESTED_SHARE = 0.8;

/** The terms of a log density that are not fixed, looking through the guards that give −∞. */
function termsOf(logpdf: Expr, isFixed: (node: Expr) => boolean, factor: Expr = ONE): ScaledTerm[] {
  return linearForm(logpdf, { isFixed }).terms.flatMap(({ term, coefficient }) => {
    const branches = term.op === ifOp ? term.args.slice(1).filter((branch) => !isValue(branch, -Infinity)) : [];
    const scale = mul(factor, coefficient);
    return branches.length === 1 ? termsOf(branches[0], isFixed, scale) : [{ term, coefficient: scale }];
  });
}

function* candidates(terms: readonly ScaledTerm[]): Generator<Expr> {
  for (const { term, coefficient } of terms) {
    // Where the term is a logarithm, log |G′| adds to its coefficient.
    for (const shift of [0, 1, -1]) yield mul(add(coefficient, shift), term);
    if (term.op === squareOp) yield* [logpnorm(term.args[0]), logpnorm(neg(term.args[0]))];
  }
  if (terms.length > MAX_COMBINED_TERMS) return;
  const scaled = terms.map(({ term, coefficient }) => mul(coefficient, term));
  for (let subset = 3; subset < 1 << terms.length; subset++)
    if (subset & (subset - 1)) yield sumOf(scaled.filter((_, i) => subset & (1 << i)));
}

/** A log tail in closed form, if one of a few candidates has the density as its derivative. */
export function closedTail(template: Template): ((args: readonly Expr[]) => Partial<Formulas>) | undefined {
  const { y, logpdf, support } = template;
  if (postOrder([logpdf]).length > MAX_NODES) return undefined;
  const varying = dependents(logpdf, y);
  const terms = termsOf(logpdf, (node) => !varying.has(node));
  if (hasBranches(terms.flatMap(({ term, coefficient }) => [term, coefficient]))) return undefined;

  const inputs = [...new Set([y, ...inputsOf([logpdf, support.lo, support.hi])])];
  const trials = trialsOf(template, inputs);
  const ends = new Tape([support.lo, support.hi], inputs);

  /** The candidate less its value at the end of the support where this tail holds everything. */
  function anchored(candidate: Expr, end: 0 | 1): Expr | undefined {
    const tape = new Tape([candidate], inputs);
    const atEnd = ({ at }: (typeof trials)[number]): number => tape.run(at.with(0, ends.run(at)[end]))[0];
    if (trials.every((trial) => atEnd(trial) === 0)) return candidate;
    const limit = end ? support.hi : support.lo;
    if (Math.abs(limit.value) === Infinity || !trials.every((trial) => Number.isFinite(atEnd(trial)))) return undefined;
    return sub(candidate, replacing(candidate, [y], [limit]));
  }

  function givesDensity(tail: Expr, sign: number): boolean {
    const stable = stabilise(tail);
    const tape = new Tape([stable, derivative(stable, y)], inputs);
    let tested = 0;
    for (const { at, log } of trials) {
      const [value, slope] = tape.run(at);
      if (!Number.isFinite(value + slope) || Math.abs(slope) < MIN_SLOPE) continue;
      if (!(Math.abs(value + Math.log(sign * slope) - log) < MATCH_TOLERANCE * (1 + Math.abs(value)))) return false;
      tested++;
    }
    return tested >= Math.max(FEWEST_TELLING, MIN_TESTED_SHARE * trials.length);
  }

  for (const candidate of trials.length < FEWEST_TELLING ? [] : candidates(terms)) {
    for (const end of [0, 1] as const) {
      const tail = anchored(candidate, end);
      if (!tail || !givesDensity(tail, end ? 1 : -1)) continue;
      // The formula holds from its own end onwards, so where it fails the density has run out.
      const formula = ifElse(isMissing(tail), -Infinity, tail);
      return (args) => ({
        [end ? "logcdf" : "logsf"]: (at: Expr) => replacing(formula, [y, ...template.args], [at, ...args]),
      });
    }
  }
  return undefined;
}
