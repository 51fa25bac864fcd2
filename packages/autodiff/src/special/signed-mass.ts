import { derivative } from "../graph/derivative.ts";
import { apply, type Expr, type Op } from "../graph/expr.ts";
import { nonNegative, reals } from "../graph/interval.ts";
import { Tape } from "../graph/tape.ts";
import { lazy, rangeOf } from "../graph/walk.ts";
import { closure, throughHoles } from "./closure.ts";
import type { Rule } from "./log-mass.ts";
import { NEGLIGIBLE } from "./quadrature.ts";
import { type Results, remembering } from "./recent.ts";

/** The points of a rule that is fitted to |f|, with their weights; `undefined` if f has no value among or beside them. */
function weighted(f: (x: number) => number, rule: Rule, settings: readonly number[]): [number, number][] | undefined {
  const [logs, gaps] = [new Map<number, number>(), [] as number[]];
  const masses = rule((x) => {
    const log = Math.log(Math.abs(f(x)));
    if (Number.isNaN(log)) gaps.push(Math.abs(x));
    logs.set(x, log);
    return log;
  }, settings);
  const largest = masses.logs.reduce((a, b) => Math.max(a, b), -Infinity);
  const kept = masses.points
    .map((x, i): [number, number] => [x, masses.logs[i]])
    .filter(([, log]) => log > -Infinity && log >= largest - NEGLIGIBLE);
  // Far beyond the mass, as at 1e130, a formula may overflow harmlessly.
  const sizes = kept.map(([x]) => Math.abs(x));
  const [least, most] = sizes.length ? [Math.min(...sizes) / 2, Math.max(...sizes) * 2] : [0, Infinity];
  if (gaps.some((x) => x >= least && x <= most)) return undefined;
  return kept.map(([x, log]) => [x, Math.exp(log - (logs.get(x) as number))]);
}

/**
 * A sum or an integral of f over `bound`, in a domain that the piecewise constant `settings` fix. Each derivative is
 * that of the derivative of f, by the same points; or if f is 0 throughout, by points of its own.
 */
export function signedMass(name: string, f: Expr, bound: Expr, rule: Rule, settings: readonly Expr[]): Expr {
  const { body, holes, args: parts } = closure(f, bound);
  const inputs = [bound, ...holes];
  const bodyTape = lazy(() => new Tape([body], inputs));
  const integrands: Expr[] = [];
  const ops = new Map<string, Op>();

  function evaluator(): Results {
    const tape = new Tape(integrands, inputs);
    return remembering(integrands.length, (args) => {
      const values = Float64Array.of(0, ...args.slice(settings.length));
      const at = (own: Tape, x: number): Float64Array => own.run(values.fill(x, 0, 1));
      let points = weighted((x) => at(bodyTape(), x)[0], rule, args);
      if (points?.length === 0) points = weighted((x) => Math.hypot(...at(tape, x)), rule, args);
      const sums = integrands.map(() => (points && !args.some(Number.isNaN) ? 0 : Number.NaN));
      for (const [x, weight] of points ?? []) for (const [j, value] of at(tape, x).entries()) sums[j] += weight * value;
      return sums;
    });
  }
  let results = lazy(evaluator);

  function member(by: readonly number[], integrand: () => Expr): Op {
    const known = ops.get(by.join());
    if (known) return known;
    const position = integrands.push(integrand()) - 1;
    const slope = (hole: number, args: readonly Expr[]): Expr => {
      const all = [...by, hole].sort((a, b) => a - b);
      return apply(
        member(all, () => derivative(integrands[position], holes[hole])),
        ...args,
      );
    };
    const op: Op = {
      name,
      domain: [...settings, ...holes].map(() => reals),
      evaluate: (...args) => results()(args, position),
      derivative: throughHoles(settings.length, slope),
      range: (...ranges) => {
        const given = new Map(holes.map((hole, i) => [hole, ranges[settings.length + i]]));
        return rangeOf(integrands[position], given).lo >= 0 ? nonNegative : reals;
      },
    };
    ops.set(by.join(), op);
    results = lazy(evaluator);
    return op;
  }

  return apply(
    member([], () => body),
    ...settings,
    ...parts,
  );
}
