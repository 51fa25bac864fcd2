/** The limits of `delta` and `auto` in every row that has no obstacle. */
import {
  add,
  derivative,
  type Expr,
  Frame,
  GAPS,
  type Interval,
  ifElse,
  lt,
  mul,
  neg,
  newColumn,
  ROW,
  RowProgram,
  reals,
  sub,
  variable,
  variesByRow,
} from "@thetahat/autodiff";
import { distanceFromZero } from "../intervals/delta.ts";
import type { Request } from "../intervals/method.ts";
import { scaleFor } from "../intervals/scale.ts";
import type { Formula } from "../model/prediction/restate.ts";
import type { PredictionRows } from "../model/prediction/rows.ts";
import { fromLine } from "../numerics/range-transform.ts";
import { functionOf, type RowAnswers, stateCode } from "./row-intervals.ts";
import { type RowShape, rowShapes } from "./row-scales.ts";

type Pair = readonly [Float64Array, Float64Array];

/** An end other than 0 keeps its digits only if the distance is measured from it, so the upper half is mirrored. */
function fromScale({ lo, hi }: Interval, t: Expr): Expr {
  const { value } = fromLine({ lo, hi }, t);
  if (lo === 0 || hi - lo === Infinity) return value;
  return ifElse(lt(t, 0), value, neg(fromLine({ lo: -hi, hi: -lo }, neg(t)).value));
}

/** Normal limits on the range's scale, from estimates and standard errors that `onScale` says are on it already. */
function limitsOf(
  range: Interval,
  columns: Pair,
  onScale: boolean,
  { critical, solution }: Request,
  into?: Pair,
): Pair {
  const [x, se] = ["estimate", "se"].map((name) => variable(name, reals, ROW | GAPS));
  const centre = onScale ? x : scaleFor(range).of(x);
  const reach = mul(mul(critical, se), derivative(centre, x));
  const stores = [sub(centre, reach), add(centre, reach)].map((t) => fromScale(range, t));
  const rows = columns[0].length;
  const frame = new Frame(rows, (input) => columns[input === x ? 0 : 1], solution.watch);
  const limits = into ?? [newColumn(rows), newColumn(rows)];
  frame.run(new RowProgram({ stores, once: true }), undefined, undefined, limits);
  return limits;
}

/** For each row, whether a denominator's own interval holds 0. */
function nearZero(denominator: Expr, rows: PredictionRows, request: Request): (row: number) => boolean {
  if (!variesByRow(denominator)) {
    const near = distanceFromZero(denominator, request) <= request.critical;
    return () => near;
  }
  const f = functionOf(denominator, rows, request.solution);
  const [variance, value] = [f.variance(request.solution.covariance), f.value()];
  return (row) => Math.abs(value[row]) <= request.critical * Math.sqrt(variance[row]);
}

/** Copies the limits of the `members`, by default all rows, and gives back those whose estimate is at an end of the range. */
function takeLimits(
  answers: RowAnswers,
  members: readonly number[] | undefined,
  range: Interval,
  limits: Pair,
): number[] {
  const { estimate, se, lower, upper, method, state } = answers;
  const name = scaleFor(range).method;
  const isPlain = name === "delta";
  const { lo, hi } = range;
  const atEnd: number[] = [];
  if (!members) method.fill(name);
  for (let i = 0, count = members?.length ?? state.length; i < count; i++) {
    const row = members ? members[i] : i;
    if (members) [lower[row], upper[row], method[row]] = [limits[0][row], limits[1][row], name];
    if (!isPlain && !(estimate[row] > lo && estimate[row] < hi && se[row] > 0) && !state[row]) atEnd.push(row);
  }
  return atEnd;
}

/** A probability of 1 − 1e-20 is stored as 1, so its logit is evaluated anew, which the rewrites make exact. */
function answerAtEnd(
  chosen: readonly number[],
  range: Interval,
  formula: Formula,
  rows: PredictionRows,
  answers: RowAnswers,
  request: Request,
): void {
  const f = functionOf(scaleFor(range).of(formula.value), rows, request.solution);
  const se = f.variance(request.solution.covariance).map(Math.sqrt);
  const [lower, upper] = limitsOf(range, [f.value(), se], true, request);
  for (const row of chosen) {
    const x = answers.estimate[row];
    if (se[row] > 0 && Number.isFinite(f.value()[row] + se[row]))
      [answers.lower[row], answers.upper[row]] = [lower[row], upper[row]];
    else if (answers.se[row] > 0) answers.state[row] = stateCode("singly");
    else [answers.lower[row], answers.upper[row], answers.method[row]] = [x, x, "delta"];
  }
}

function markDoubtful(
  { range, denominators, members }: RowShape,
  rows: PredictionRows,
  { state }: RowAnswers,
  request: Request,
): void {
  const reachesEnd = range.lo < range.hi && !(range.loOpen && range.hiOpen);
  const tests = reachesEnd ? [() => true] : denominators.map((denominator) => nearZero(denominator, rows, request));
  const singly = stateCode("singly");
  for (const test of tests) for (const row of members ?? state.keys()) if (test(row)) state[row] ||= singly;
}

export function addLimits(formula: Formula, rows: PredictionRows, answers: RowAnswers, request: Request): void {
  const shapes: RowShape[] =
    request.options.method === "delta" ? [{ range: reals, denominators: [] }] : rowShapes(formula, rows);
  for (const shape of shapes) {
    const { members } = shape;
    const range = shape.range.lo < shape.range.hi ? shape.range : reals;
    markDoubtful(shape, rows, answers, request);
    const limits = limitsOf(
      range,
      [answers.estimate, answers.se],
      false,
      request,
      members ? undefined : [answers.lower, answers.upper],
    );
    const atEnd = takeLimits(answers, members, range, limits);
    if (atEnd.length) answerAtEnd(atEnd, range, formula, rows, answers, request);
  }
}
