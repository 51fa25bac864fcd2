/** The parameters in which a model's form gives the likelihood many local maxima. */

import {
  absOp,
  add,
  cosOp,
  divOp,
  type Expr,
  expOp,
  hasParameter,
  isConstant,
  isLinearStep,
  leOp,
  linearForm,
  log,
  logOp,
  ltOp,
  mul,
  perExpression,
  postOrder,
  powOp,
  sinOp,
  squareOp,
  sub,
  variesByRow,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { withoutEffects } from "./effects/statement.ts";
import { isJump, isKink } from "./kinks.ts";
import type { Model } from "./model.ts";
import type { Parameter } from "./parameter.ts";
import { replaced } from "./prediction/restate.ts";
import { parametersIn, writtenFormulas } from "./structure.ts";

/** slope · column + offset, where only the column varies by row. */
interface Line {
  column: Expr;
  slope: Expr;
  offset: Expr;
}

/** A node that rises and falls with the sine of a line whose slope is unknown. Each frequency that the data resolve can be a local maximum. */
export interface Wave extends Line {
  node: Expr;
  frequency: Parameter;
  phase?: Parameter;
}

/** A step, a kink or a bump that lies where a line is 0. Each gap between the column's values can hold a local maximum. */
export interface Transition extends Line {
  location: Parameter;
  /** A kink or a jump is `abrupt`, and has no width. A `bump` is the same on both sides, so only the rows near it say where it is. */
  kind: "abrupt" | "bump" | "smooth";
}

/** The one term of an expression that is only data, if it has just one. */
export function lineIn(expr: Expr): Line | undefined {
  const { offset, terms } = linearForm(expr, { isFixed: (node) => !variesByRow(node) });
  const [data, ...more] = terms.filter(({ term }) => !hasParameter(term));
  return data && !more.length ? { column: data.term, slope: data.coefficient, offset } : undefined;
}

export const isWave = ({ op }: Expr): boolean => op === sinOp || op === cosOp;

/** A parameter without levels that an expression has, and another has not. */
const ownParameter = (expr: Expr, other: Expr): Parameter | undefined =>
  parametersIn(expr).find((parameter) => !parameter.factor && !parametersIn(other).includes(parameter));

/** The line whose sine a wave follows: cos x = sin(x + π/2), and a square or a size follows ∓cos 2x. */
function sineLine({ op }: Expr, { column, slope, offset }: Line, isFolded: boolean): Line {
  const [multiple, quarters] = isFolded ? [2, op === sinOp ? -1 : 1] : [1, op === sinOp ? 0 : 1];
  return { column, slope: mul(multiple, slope), offset: add(mul(multiple, offset), (quarters * Math.PI) / 2) };
}

/** One for each distinct slope. */
export const wavesIn: (rowTerm: Expr) => Wave[] = perExpression((rowTerm) => {
  const waves = new Map<Expr, Wave>();
  const nodes = postOrder([rowTerm]);
  for (const wave of nodes.filter(isWave)) {
    const line = lineIn(wave.args[0]);
    const frequency = line && ownParameter(line.slope, ZERO);
    if (!frequency) continue;
    const folded = nodes.find(({ op, args }) => (op === squareOp || op === absOp) && args[0] === wave);
    const phase = ownParameter(line.offset, line.slope);
    waves.set(line.slope, { ...sineLine(wave, line, folded !== undefined), node: folded ?? wave, frequency, phase });
  }
  return [...waves.values()];
});

/** What is 0 where an operation changes its course, if there is such a place. */
function turningOf(node: Expr): Expr | undefined {
  const { op, args } = node;
  if (op === ltOp || op === leOp) return sub(args[0], args[1]);
  if (op?.kink) return op.kink(...args);
  if (op === powOp && isConstant(args[0])) return args[1];
  const isCurve = args.length === 1 && op?.domain[0].lo === -Infinity && !isLinearStep(node) && !isWave(node);
  return isCurve ? args[0] : undefined;
}

const isEven = ({ op, args }: Expr): boolean => args.length === 1 && op?.evaluate(-1) === op?.evaluate(1);

/** The arguments that an operation can fade away with. A square that is in none, as in a parabola or a GARCH variance, makes no bump. */
const fadingArguments = ({ op, args }: Expr): readonly Expr[] =>
  op === expOp || op === powOp ? args : op === divOp ? [args[1]] : [];

const kindOf = (node: Expr, isFading: boolean): Transition["kind"] =>
  isKink(node) || isJump(node) ? "abrupt" : isFading && isEven(node) ? "bump" : "smooth";

/** log(x / m) as log x − log m, which is a line in log x. */
const withLogsApart = (expr: Expr): Expr =>
  replaced([expr], ({ op, args: [ratio] }) =>
    op === logOp && ratio.op === divOp ? sub(log(ratio.args[0]), log(ratio.args[1])) : undefined,
  )[0];

const transitions = new WeakMap<Model, Transition[]>();

/** The columns at which the likelihood has a density: a response, or what `logpdf` reads beside a raw term. */
function outcomesOf({ terms, uses }: Model): (Expr | undefined)[] {
  const responses = terms.flatMap(({ kind, observation }) => (kind === "prior" ? [] : [observation?.response]));
  return uses.map(({ outcome }) => outcome).filter((outcome) => responses.some((y) => !y || y === outcome));
}

/** One for each location. Those of a distribution's own formula are left to its starts. */
export const transitionsIn = (model: Model): Transition[] =>
  cached(transitions, model, () => {
    const found = new Map<Parameter, Transition>();
    const outcomes = outcomesOf(model);
    const nodes = postOrder(writtenFormulas(model).map(withoutEffects));
    const fading = new Set(postOrder(nodes.flatMap(fadingArguments)));
    for (const node of nodes) {
      const turning = hasParameter(node) && variesByRow(node) && turningOf(node);
      const line = turning ? (lineIn(turning) ?? lineIn(withLogsApart(turning))) : undefined;
      const location = line && ownParameter(line.offset, line.slope);
      if (!location || outcomes.includes(line.column)) continue;
      const [known, kind] = [found.get(location)?.kind, kindOf(node, fading.has(node))];
      if (known !== "abrupt" && (known !== "bump" || kind !== "smooth"))
        found.set(location, { ...line, location, kind });
    }
    return [...found.values()];
  });
