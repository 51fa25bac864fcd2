import { type Expr, isZero, type Op, ZERO } from "../graph/expr.ts";
import { type Interval, increasing, reals } from "../graph/interval.ts";
import { mul, mulOrZero, sumOf } from "./arithmetic.ts";

type Rule = Op["derivative"];
/** f′(x), given x and f(x). */
type Slope = (x: Expr, value: Expr) => Expr;

/** The chain rule for a finite slope. */
export const smooth =
  (slope: Slope): Rule =>
  (node, d) =>
    mul(slope(node.args[0], node), d(node.args[0]));

/** The chain rule for a slope that may be infinite (√x at 0): an argument that stands still contributes nothing. */
export const steep =
  (slope: Slope): Rule =>
  (node, d) =>
    mulOrZero(d(node.args[0]), slope(node.args[0], node));

/** The chain rule for a slope that dies away faster than its argument can grow (eˣ as x → −∞). */
export const vanishing =
  (slope: Slope): Rule =>
  (node, d) =>
    mulOrZero(slope(node.args[0], node), d(node.args[0]));

/** The chain rule from one partial derivative an argument. Only those whose argument varies are built. */
export const partials =
  (...slopes: ((args: readonly Expr[], value: Expr) => Expr)[]): Rule =>
  (node, d) =>
    sumOf(
      node.args.map((arg, i) => {
        const change = d(arg);
        return isZero(change) ? ZERO : mulOrZero(change, slopes[i](node.args, node));
      }),
    );

export const piecewiseConstant: Rule = () => ZERO;

/** An entry for a function of one argument that rises throughout its domain. */
export function rising(
  name: string,
  evaluate: (x: number) => number,
  rest: Pick<Op, "derivative" | "simplify" | "expand" | "inverse">,
  domain: Interval = reals,
): Op {
  return { name, evaluate, domain: [domain], range: increasing(evaluate, domain), ...rest };
}
