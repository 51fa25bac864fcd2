/** The delta method for all rows at once. It marks the rows that it cannot answer. */
import {
  add,
  derivative,
  type Expr,
  Frame,
  GAPS,
  type Interval,
  lazy,
  mul,
  newColumn,
  ROW,
  RowProgram,
  reals,
  sub,
  variable,
} from "@thetahat/autodiff";
import { isUndetermined } from "../intervals/answer.ts";
import { LimitRule, plainLimits } from "../intervals/delta.ts";
import { hasDivergentLimits } from "../intervals/divergent.ts";
import type { MethodLabel } from "../intervals/estimate.ts";
import type { Request } from "../intervals/method.ts";
import { assessFunctions } from "../intervals/obstacles.ts";
import { scaleFor } from "../intervals/scale.ts";
import type { Formula } from "../model/prediction/restate.ts";
import type { PredictionRows } from "../model/prediction/rows.ts";
import { type RowShape, rowShapes } from "./row-scales.ts";
import { rowFunctions } from "./row-variance.ts";

/** What stands in a row's way. `individual`: it must be answered by itself, as a report is. `constant`: no parameter affects it. */
export const states = [
  "fine",
  "missing",
  "aliased",
  "divergent",
  "unbounded",
  "undefined",
  "unobserved",
  "individual",
  "constant",
] as const;
export type State = (typeof states)[number];
export const stateCode = (state: State): number => states.indexOf(state);

/** NaN marks what has no value. */
export interface RowAnswers {
  estimate: Float64Array;
  se: Float64Array;
  lower: Float64Array;
  upper: Float64Array;
  method: MethodLabel[];
  /** Present if some row has degrees of freedom. */
  df?: Float64Array;
  /** Places in `states`. */
  state: Uint8Array;
}

export function degreesOfFreedom(answers: RowAnswers): Float64Array {
  answers.df ??= new Float64Array(answers.state.length).fill(Number.NaN);
  return answers.df;
}

/** Estimates and standard errors. The limits and methods are yet to be filled in. */
export function assessRows(expr: Expr, rows: PredictionRows, state: Uint8Array, request: Request): RowAnswers {
  const { solution, options } = request;
  const profilesDivergent = hasDivergentLimits(expr, request);
  const f = rowFunctions(expr, rows, solution);
  const [onBoundary, divergent]: number[][] = [[], []];
  const form = { expr, mayHavePole: true, keepsGradient: f.keepsGradient };
  const { estimate, se } = assessFunctions(f, form, solution, (row, obstacle) => {
    if (obstacle === "boundary" && options.method === "delta") onBoundary.push(row);
    else if (obstacle === "divergent" && profilesDivergent) divergent.push(row);
    else state[row] ||= stateCode(isUndetermined(obstacle) || obstacle === "undefined" ? obstacle : "individual");
  }) as Pick<RowAnswers, "estimate" | "se">;
  for (const row of onBoundary) if (Number.isNaN(se[row])) state[row] ||= stateCode("individual");
  for (const row of divergent) [estimate[row], state[row]] = [Number.NaN, state[row] || stateCode("individual")];
  const count = state.length;
  return { estimate, se, lower: newColumn(count), upper: newColumn(count), method: new Array(count), state };
}

/** Normal limits on the range's scale, from estimates and standard errors that `onScale` says are on it already. */
export function limitsOf(
  range: Interval,
  columns: readonly Float64Array[],
  onScale: boolean,
  { critical, solution }: Request,
  into: Float64Array[] = columns.map(({ length }) => newColumn(length)),
): Float64Array[] {
  const [x, se] = ["estimate", "se"].map((name) => variable(name, reals, ROW | GAPS));
  const scale = scaleFor(range);
  const centre = onScale ? x : scale.of(x);
  const halfWidth = mul(mul(critical, se), derivative(centre, x));
  const stores = [sub(centre, halfWidth), add(centre, halfWidth)].map(scale.inverse);
  const frame = new Frame(into[0].length, (input) => columns[input === x ? 0 : 1], solution.watch);
  frame.run(new RowProgram({ stores, once: true }), undefined, undefined, into);
  return into;
}

/** The limits of the rows that share a range, where `LimitRule` leaves them to the delta method. */
function addShapeLimits(
  expr: Expr,
  shape: RowShape,
  rows: PredictionRows,
  answers: RowAnswers,
  request: Request,
): void {
  const { estimate, se, lower, upper, method, state } = answers;
  const { members } = shape;
  const range = shape.range.lo < shape.range.hi ? shape.range : reals;
  const rule = new LimitRule({ ...shape, expr }, (each) => rowFunctions(each, rows, request.solution), request);
  const name = scaleFor(range).method;
  const scaled = limitsOf(range, [estimate, se], false, request, members ? undefined : [lower, upper]);
  const transformed = lazy(() => limitsOf(range, rule.onScale() as Float64Array[], true, request));

  if (!members) method.fill(name);
  for (const row of members ?? rule.doubtful(estimate, se)) {
    if (state[row]) continue;
    const choice = rule.choose(row, estimate[row], se[row]);
    if (choice === "profile") state[row] = stateCode("individual");
    else if (choice === "plain") {
      [lower[row], upper[row]] = plainLimits(estimate[row], request.critical * se[row], range);
      method[row] = "delta";
    } else {
      const limits = choice === "scaled" ? scaled : transformed();
      [lower[row], upper[row], method[row]] = [limits[0][row], limits[1][row], name];
    }
  }
}

export function addLimits(formula: Formula, rows: PredictionRows, answers: RowAnswers, request: Request): RowShape[] {
  const shapes = request.options.method === "delta" ? [{ range: reals, denominators: [] }] : rowShapes(formula, rows);
  for (const shape of shapes) addShapeLimits(formula.value, shape, rows, answers, request);
  if (request.reference.df !== undefined) degreesOfFreedom(answers).fill(request.reference.df);
  return shapes;
}
