/** The greatest leverage of a unit, in one pass over the rows, by Hutchinson's estimator of a trace. */
import {
  type Expr,
  gathered,
  isAggregate,
  isConstant,
  max,
  mul,
  mulOrZero,
  Point,
  type RowProgram,
  slopesOf,
  square,
  stabilise,
  storing,
  sumOf,
  variable,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Model } from "../../model/model.ts";
import { freePositions, incommensurate } from "../../optimise/diagnose/maximum.ts";
import { sumsByUnit } from "./condensed-rows.ts";
import { partitionOf } from "./corrections.ts";
import { curvatureAt } from "./working-rows.ts";
import { workingTerms } from "./working-terms.ts";

/** It is estimated from this many directions. */
const PROBES = 4;

/** Σ curvature · (the predictor's slope along a direction)², from predictors and curvatures in pairs. */
function kernelOf(pairs: readonly (readonly Expr[])[]): {
  program: RowProgram;
  /** The entry of a direction that each stand-in reads. */
  meanings: Map<Expr, { input: Expr; k: number }>;
} {
  const meanings = new Map<Expr, { input: Expr; k: number }>();
  const entry = (input: Expr, k: number): Expr => {
    const standIn = input.index ? gathered("entry", input.index) : variable("entry");
    meanings.set(standIn, { input, k });
    return standIn;
  };
  const parts = pairs.map(([predictor, curvature]) => {
    const { values, designs } = slopesOf(predictor);
    const along = (k: number): Expr =>
      sumOf(
        designs.map((design, j) => {
          const direct = design.filter(({ input }) => !isAggregate(input));
          return mul(
            values[j],
            sumOf(direct.map(({ input, column, sign }) => mul(mul(sign, entry(input, k)), column))),
          );
        }),
      );
    return mulOrZero(max(curvature, 0), sumOf(Array.from({ length: PROBES }, (_, k) => square(along(k)))));
  });
  return { program: storing([sumOf(parts)], true), meanings };
}

/** For each model, with its curvatures and with the weights that stand for them at kinks. */
const graphs = [new WeakMap<Model, Expr[][]>(), new WeakMap<Model, Expr[][]>()];

export function greatestLeverage(solution: Solution): number {
  const { likelihood, maximum } = solution;
  const { model, layout } = likelihood.data;
  const { inMemory: frame, remote } = likelihood.data.frame;
  const { theta, held, factor, iterate } = maximum;
  const pairs = cached(graphs[+!!maximum.smoothed], model, () =>
    workingTerms(model).map((term) => [stabilise(term.predictor), curvatureAt(maximum, term)]),
  );
  const { program, meanings } = likelihood.compile(pairs, kernelOf);
  const directions = Array.from({ length: PROBES }, (_, k) => {
    const signs = theta.map((_, i) => (held[i] ? 0 : incommensurate(PROBES * i + k) < 0.75 ? -1 : 1));
    const step = factor.backward(signs).map((x, i) => x * iterate.jacobian[i]);
    return new Point(frame, layout, step);
  });
  const point = likelihood.at(theta).inputs;
  const read =
    <T>(from: (at: Point, input: Expr) => T) =>
    (input: Expr): T => {
      const meaning = meanings.get(input);
      return meaning ? from(directions[meaning.k], meaning.input) : from(point, input);
    };
  const inputs = { scalar: read((at, input) => at.scalar(input)), table: read((at, input) => at.table(input)) };
  const [ofRows] = frame.run(program, inputs).stores;
  const partition = partitionOf(solution);
  const weighted = remote ? remote.weights.map((weight, row) => weight * ofRows[row]) : ofRows;
  const traces = partition ? sumsByUnit(weighted, remote ? { ...partition, count: frame.rows } : partition) : weighted;
  const frequency = partition || isConstant(model.frequency) ? undefined : frame.column(model.frequency);
  let greatest = 0;
  let sum = 0;
  for (let unit = 0; unit < traces.length; unit++) {
    if (!(traces[unit] > 0)) continue;
    greatest = Math.max(greatest, partition ? traces[unit] : ofRows[unit] / (frequency?.[unit] ?? 1));
    sum += traces[unit];
  }
  // The leverages add up to the number of parameters.
  return sum && (freePositions(held).length * greatest) / sum;
}
