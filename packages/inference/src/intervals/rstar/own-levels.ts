/** r* for a few levels of a large factor, from their own rows and the shared parameters, at a cost that is free of the rest. */
import {
  dot,
  type Expr,
  hasParameter,
  inputsOf,
  isAggregate,
  type ParameterSpace,
  Point,
  SymmetricMatrix,
  stabilise,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Dataset } from "../../model/dataset.ts";
import { informationFactor, iterateAt, type Target } from "../../optimise/objective.ts";
import { type Adjustment, adjustmentFrom, type TangentModel } from "./adjustment.ts";
import { type Canonical, canonicalOf } from "./canonical.ts";
import { withHeldFixed } from "./held.ts";
import { addLevelShare, type OtherLevels, otherLevelsOf } from "./other-levels.ts";
import { ChosenRows } from "./rows.ts";

/** With fewer levels the whole likelihood costs little more, and the quadratic for the others is less exact. */
const LEAST_LEVELS = 200;
/** A quantity that reads more than this share of the levels gains nothing. */
const MOST_SHARE = 0.01;

/** A maximum, and the adjustment along any profile from it. */
export interface Problem {
  solution: Solution;
  adjustment: Adjustment;
}

interface Factor {
  others: OtherLevels;
  /** The parameters with levels that a row reads. */
  gathers: Expr[];
  rowsOf: number[][];
}

const asItIs = (graph: Expr): Expr => graph;

function largeFactorOf(solution: Solution, tangent: TangentModel): Factor | undefined {
  const { data, compile } = solution.likelihood;
  const { model, layout, frame } = data;
  const { lead, size } = layout;
  // The quadratic takes a few passes for each pair of shared parameters.
  if (lead < Math.max(LEAST_LEVELS, (size - lead) ** 2) || tangent.form === "recursive") return undefined;
  const inputs = inputsOf([compile(model.rowTerm, asItIs)]).filter(hasParameter);
  const isTied = inputs.some((input) => !input.index && (isAggregate(input) || layout.positionOf(input) < lead));
  if (isTied || hasParameter(model.onceTerm) || !tangent.iterate.jet.hessian.lead) return undefined;
  const others = otherLevelsOf(solution, tangent);
  if (!others) return undefined;
  const gathers = inputs.filter(({ index }) => index);
  const rowsOf = Array.from({ length: lead }, (): number[] => []);
  for (const gather of gathers) {
    const positions = layout.tableOf(gather);
    for (const [row, code] of frame.column(gather.index as Expr).entries()) rowsOf[positions[code]]?.push(row);
  }
  return { others, gathers, rowsOf };
}

/** The rows of some levels. Its θ holds those levels and then the shared parameters, and its tables only what the rows read. */
function ownRows(
  { layout, frame }: Dataset,
  { gathers, rowsOf }: Factor,
  levels: number[],
): Pick<Point, "frame" | "space"> {
  const { lead, size } = layout;
  const place = (position: number): number =>
    position < lead ? levels.indexOf(position) : position - lead + levels.length;
  const rows = [...new Set(levels.flatMap((level) => rowsOf[level]))];
  const [columns, codes, tables] = [new Map<Expr, number[]>(), new Map<Expr, number[]>(), new Map<Expr, Int32Array>()];
  for (const index of new Set(gathers.map((gather) => gather.index as Expr))) {
    const [all, renumbered] = [frame.column(index), new Map<number, number>()];
    columns.set(
      index,
      rows.map((row) => cached(renumbered, all[row], () => renumbered.size)),
    );
    codes.set(index, [...renumbered.keys()]);
  }
  const space: ParameterSpace = {
    size: size - lead + levels.length,
    lead: 0,
    positionOf: (parameter) => place(layout.positionOf(parameter)),
    tableOf: (gather) =>
      cached(tables, gather, () =>
        Int32Array.from(codes.get(gather.index as Expr) as number[], (code) => place(layout.tableOf(gather)[code])),
      ),
  };
  return { frame: new ChosenRows(frame, rows, columns), space };
}

function problemOf(solution: Solution, tangent: TangentModel, factor: Factor, levels: number[]): Problem | undefined {
  const { likelihood, maximum } = solution;
  const { data, compile, objective: whole } = likelihood;
  const { lead } = data.layout;
  const { frame, space } = ownRows(data, factor, levels);
  const count = levels.length;
  const kept = (all: ArrayLike<number>): Float64Array =>
    Float64Array.from({ length: space.size }, (_, i) => all[i < count ? levels[i] : i - count + lead]);
  const [theta, held] = [kept(maximum.theta), Uint8Array.from(kept(maximum.held))];
  const shiftOf = (at: Float64Array): Float64Array =>
    at.subarray(count).map((x, i) => (held[count + i] ? 0 : x - theta[count + i]));
  const targetOf =
    (graph: Expr): Target =>
    (at, order) =>
      new Point(frame, space, at).jet(graph, order);
  const own = targetOf(compile(data.model.objective, asItIs));
  const ownCanonical = canonicalOf(likelihood, tangent.form, new Point(frame, space, theta));
  if (!ownCanonical) return undefined;
  type Entries = Pick<SymmetricMatrix, "get">;
  const restOf = (ofAll: number[][], matrix: Entries, ofOwn: Entries): number[][] => {
    const rest = ofAll.map((row, i) => row.map((entry, j) => entry - ofOwn.get(count + i, count + j)));
    for (const level of levels) addLevelShare(rest, matrix, lead, level, 1);
    return rest;
  };
  const fitted = own(theta, 2);
  const hessian = SymmetricMatrix.from(restOf(factor.others.hessian, tangent.iterate.jet.hessian, fitted.hessian));
  const jacobian = restOf(factor.others.jacobian, tangent.atMaximum.jacobian, ownCanonical(theta).jacobian);
  const slopes = fitted.gradient.subarray(count).map((slope) => -slope);
  const evaluate: Target = (at, order) => {
    const [jet, shift] = [own(at, order), shiftOf(at)];
    const bent = hessian.times(shift);
    jet.value += dot(shift, slopes) + dot(shift, bent) / 2;
    if (order > 0) for (let i = 0; i < shift.length; i++) jet.gradient[count + i] += slopes[i] + bent[i];
    if (order > 1)
      hessian.forEach((i, j, entry) => {
        jet.hessian.add(count + i, count + j, entry);
      });
    return jet;
  };
  const canonical: Canonical = (at) => {
    const [jet, shift] = [ownCanonical(at), shiftOf(at)];
    jacobian.forEach((row, i) => {
      jet.gradient[count + i] += dot(shift, row);
      for (let j = 0; j < row.length; j++) jet.jacobian.add(count + i, count + j, row[j]);
    });
    return jet;
  };
  const objective = { lower: kept(whole.lower), upper: kept(whole.upper), evaluate };
  const iterate = iterateAt(objective, theta, held);
  if (!iterate) return undefined;
  const information = informationFactor(iterate, held);
  const logRest = (at: Float64Array): number => factor.others.logFactor(shiftOf(at));
  const adjustment = adjustmentFrom({ canonical, atMaximum: canonical(theta), iterate }, information, logRest);
  const local: Solution = {
    ...solution,
    likelihood: {
      ...likelihood,
      objective,
      data: Object.create(data, { layout: { value: space }, frame: { value: frame } }),
      target: (expr) => targetOf(compile(stabilise(expr), asItIs)),
    },
    maximum: withHeldFixed({ ...maximum, theta, value: iterate.value, iterate, held, factor: information }),
  };
  return adjustment && { solution: local, adjustment };
}

const factors = new WeakMap<TangentModel, { factor?: Factor }>();

/** The smallest problem that gives r* for a function of θ. */
export function problemFor(expr: Expr, solution: Solution, tangent: TangentModel): Problem {
  const { data, compile } = solution.likelihood;
  const { layout } = data;
  const whole = { solution, adjustment: tangent.adjustment };
  if (layout.lead < LEAST_LEVELS) return whole;
  const inputs = inputsOf([compile(stabilise(expr), asItIs)]).filter(hasParameter);
  if (inputs.some(isAggregate)) return whole;
  const levels = [...new Set(inputs.map((input) => layout.positionOf(input)))].filter((i) => i >= 0 && i < layout.lead);
  if (!levels.length || levels.length > MOST_SHARE * layout.lead || levels.some((i) => solution.maximum.held[i]))
    return whole;
  const { factor } = cached(factors, tangent, () => ({ factor: largeFactorOf(solution, tangent) }));
  return (factor && problemOf(solution, tangent, factor, levels)) ?? whole;
}
