import { derivative } from "../graph/derivative.ts";
import { apply, type Expr, ONE, type Op } from "../graph/expr.ts";
import { reals } from "../graph/interval.ts";
import { Tape } from "../graph/tape.ts";
import { lazy } from "../graph/walk.ts";
import { add, mul, sub } from "../ops/arithmetic.ts";
import { closure, type HoleSlope, throughHoles } from "./closure.ts";
import { type LogFunction, type Masses, NEGLIGIBLE } from "./quadrature.ts";
import { type Results, remembering } from "./recent.ts";

/** Chooses the points of a sum or an integral of exp(f), given the values of its settings. */
export type Rule = (f: LogFunction, settings: readonly number[]) => Masses;

/**
 * The log of a sum or an integral of exp(f) over `bound`, in a domain that the piecewise constant `settings` fix.
 * Its derivatives are means, weighted by exp(f), of ∂exp(f) / exp(f), and one pass over the points gives them all.
 */
export function logMass(name: string, f: Expr, bound: Expr, rule: Rule, settings: readonly Expr[]): Expr {
  const { body, holes, args: parts } = closure(f, bound);
  const inputs = [bound, ...holes];
  const bodyTape = lazy(() => new Tape([body], inputs));
  const integrands: Expr[] = [];
  const means = new Map<string, Op>();

  /** The log mass, then the mean of each integrand that has been asked for so far. */
  function evaluator(): Results {
    const meanTape = new Tape(integrands, inputs);
    return remembering(1 + integrands.length, (args) => {
      const values = Float64Array.of(0, ...args.slice(settings.length));
      const at = (tape: Tape, x: number): Float64Array => {
        values[0] = x;
        return tape.run(values);
      };
      const { points, logs } = rule((x) => at(bodyTape(), x)[0], args);
      const largest = logs.reduce((a, b) => Math.max(a, b), -Infinity);
      const sums = integrands.map(() => 0);
      if (!Number.isFinite(largest)) return [args.some(Number.isNaN) ? Number.NaN : largest, ...sums];
      let mass = 0;
      for (let i = 0; i < points.length; i++) {
        if (logs[i] < largest - NEGLIGIBLE - 4) continue;
        const weight = Math.exp(logs[i] - largest);
        mass += weight;
        const row = at(meanTape, points[i]);
        // Where the integrand is about to underflow, its reciprocal overflows in its derivatives.
        if (logs[i] < -600 && !row.every(Number.isFinite)) continue;
        for (let j = 0; j < sums.length; j++) sums[j] += weight * row[j];
      }
      return [largest + Math.log(mass), ...sums.map((sum) => sum / mass)];
    });
  }
  let results = lazy(evaluator);

  const member = (position: number, slope: HoleSlope): Op => ({
    name,
    domain: [...settings, ...holes].map(() => reals),
    evaluate: (...args) => results()(args, position),
    derivative: throughHoles(settings.length, slope),
    range: () => reals,
  });

  /** The mean of ∂exp(f) / exp(f) in the holes `by` and `hole`, from the integrand of the holes `by`. */
  function mean(by: readonly number[], before: Expr, hole: number, args: readonly Expr[]): Expr {
    const all = [...by, hole].sort((a, b) => a - b);
    let op = means.get(all.join());
    if (!op) {
      const integrand = add(derivative(before, holes[hole]), mul(before, derivative(body, holes[hole])));
      op = member(integrands.push(integrand), (next, at, node) =>
        sub(mean(all, integrand, next, at), mul(node, mean([], ONE, next, at))),
      );
      means.set(all.join(), op);
      results = lazy(evaluator);
    }
    return apply(op, ...args);
  }

  const op = member(0, (hole, args) => mean([], ONE, hole, args));
  return apply(op, ...settings, ...parts);
}
