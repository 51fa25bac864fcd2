/** How far the correlations of one model's rows are from those of another's, for `nesting`. */
import {
  constant,
  dot,
  type Expr,
  type Frame,
  neg,
  pickedRows,
  ROW,
  reals,
  square,
  sub,
  total,
  variable,
} from "@thetahat/autodiff";
import { RowExpression } from "../correlated/row-expression.ts";
import type { Solution } from "../likelihood/solution.ts";
import { correlatedTerms } from "../model/correlation/clause.ts";
import { correlatedGroups, pairsWithin, triangleSize } from "../model/correlation/groups.ts";
import { pairFrame } from "../model/correlation/pairs.ts";
import type { Dataset } from "../model/dataset.ts";
import { spreadRows } from "../model/row-sample.ts";
import type { Target } from "../optimise/objective.ts";
import { fittedRows } from "./comparable.ts";

/** About this many pairs from each statement are enough to tell two correlation structures apart. */
const MOST_PAIRS = 20_000;

const WANTED = variable("wanted", reals, ROW);

/** Pairs of different rows that a model correlates, as places among its fitted rows. */
function correlatedPairs(data: Dataset): [number, number][] {
  const places = new Map(fittedRows(data).rows.map((row, place) => [row, place]));
  return correlatedTerms(data.model).flatMap((term) => {
    const groups = correlatedGroups(data, term).patterns.flatMap((pattern) => pattern.groups);
    const share = MOST_PAIRS / groups.reduce((sum, { length }) => sum + triangleSize(length), 0);
    const { first, second } = pairsWithin(
      Array.from(spreadRows(groups.length, share * groups.length), (g) => groups[g]),
    );
    return Array.from(spreadRows(first.length, 2 * MOST_PAIRS))
      .filter((pair) => first[pair] !== second[pair])
      .map((pair) => [first[pair], second[pair]].map((row) => places.get(row)) as [number, number]);
  });
}

/** For each correlated statement, the pairs that have both their rows in it. */
function byStatement(data: Dataset, pairs: readonly number[][]): { value: Expr; own: number[]; frame: Frame }[] {
  const { rows } = fittedRows(data);
  return correlatedTerms(data.model).map(({ correlation: { value }, active }) => {
    const isActive = data.frame.column(active);
    const own = [...pairs.keys()].filter((pair) => pairs[pair].every((place) => isActive[rows[place]]));
    const [first, second] = [0, 1].map((side) => Int32Array.from(own, (pair) => rows[pairs[pair][side]]));
    return { value, own, frame: pairFrame(data, { first, second }, [value]) };
  });
}

/** Minus the squared differences from the smaller model's correlations, as functions of the larger's θ. */
export function correlationMismatch(small: Solution, large: Solution): Target[] {
  const [from, to] = [small.likelihood.data, large.likelihood.data];
  if (![from, to].some(({ model }) => correlatedTerms(model).length)) return [];
  const pairs = [from, to].flatMap(correlatedPairs);
  const wanted = new Float64Array(pairs.length);
  for (const { value, own, frame } of byStatement(from, pairs))
    for (const [i, x] of new RowExpression(value, frame, small.likelihood).values(small.maximum.theta).entries())
      wanted[own[i]] = x;
  const unmatched = wanted.slice();
  const targets = byStatement(to, pairs).map(({ value, own, frame }) => {
    for (const pair of own) unmatched[pair] = 0;
    const withWanted = frame.with(new Map([[WANTED, pickedRows(wanted, own)]]));
    return large.likelihood.target(neg(total(square(sub(value, WANTED)))), withWanted);
  });
  return [...targets, large.likelihood.target(constant(-dot(unmatched, unmatched)))];
}
