/**
 * A filter is a recursion that reads the outcomes, and it is invertible where it forgets its start, as a moving average
 * does for |θ| < 1. Elsewhere its errors grow exponentially, and narrow ridges on which they cancel give a higher
 * likelihood that means nothing. So, as is usual (Wintenberger 2013), the likelihood is maximised only where it forgets.
 */

import {
  allNodes,
  anyOf,
  changesFrom,
  contains,
  type Expr,
  groupsOf,
  hasParameter,
  isAcross,
  isState,
  isVariable,
  Jet,
  linearForm,
  postOrder,
  statesBeside,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { lookbackOf } from "../model/across/lags.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Model, Term } from "../model/model.ts";
import { parametersIn } from "../model/structure.ts";
import { columnsIn } from "../model/validate.ts";
import type { Target } from "../optimise/objective.ts";
import type { SearchPlan } from "../optimise/search.ts";
import type { Parameterisation } from "./parameterisation.ts";

const GROWTH = {
  /** From the first half of a series to the second, in the sum of squares of a change in its start. A trend gives 7. */
  most: 10,
  /** An ascent that this has stopped ends beyond here. */
  atEdge: 9,
  /** No more are needed to show an exponential. */
  rows: 400,
};

/** A start's gains are halved at most this many times. */
const HALVINGS = 8;

interface Filter {
  series: Expr;
  /** How each state moves if its first value does. */
  changes: Expr[];
}

/**
 * The columns that a term reads as outcomes. A raw term does not say. If its own row reads columns that no recursion
 * does, other than as a weight, they are taken for its outcomes, and otherwise all are.
 */
function outcomeColumns({ observation, value }: Term, carried: readonly string[]): string[] {
  if (observation) return columnsIn([observation.response]);
  const parts = linearForm(value).terms.map(({ term }) => term);
  const own = columnsIn(postOrder(parts.length === 1 ? parts : [value], isAcross).filter(isVariable));
  const others = own.filter((name) => !carried.includes(name));
  return others.length ? others : own;
}

function filtersOf({ terms, logLik }: Model): Filter[] {
  const states = allNodes([logLik]).filter((node) => isState(node) && hasParameter(node));
  const outcomes = terms.flatMap((term) => outcomeColumns(term, columnsIn(states)));
  return [...new Set(states.map((state) => statesBeside(state)[0]))].flatMap((state) => {
    if (!columnsIn([state]).some((name) => outcomes.includes(name))) return [];
    const marks = state.args.flatMap((arg) => lookbackOf(arg)?.early ?? []);
    return marks.length ? [{ series: groupsOf(state), changes: changesFrom(state, anyOf(marks)) }] : [];
  });
}

/** 1 in the rows of the second half of each series. */
function laterHalves(series: Float64Array): Uint8Array {
  const [sizes, seen] = [new Map<number, number>(), new Map<number, number>()];
  for (const level of series) sizes.set(level, (sizes.get(level) ?? 0) + 1);
  return Uint8Array.from(series, (level) => {
    seen.set(level, (seen.get(level) ?? 0) + 1);
    return +(2 * (seen.get(level) as number) > (sizes.get(level) as number) + 1);
  });
}

const known = new WeakMap<Model, Filter[]>();

export type Invertibility = NonNullable<SearchPlan["invertibility"]> & {
  /** The target, and −∞ where a filter is not invertible. */
  restricted(target: Target): Target;
  /** A start at which the filters are invertible, made from any other. */
  damped(theta: Float64Array): Float64Array;
};

/** `undefined` if the model has no filter. */
export function invertibilityOf(
  { model, frame, layout }: Dataset,
  { at }: Parameterisation,
): Invertibility | undefined {
  const filters = model.dependence?.across ? cached(known, model, () => filtersOf(model)) : [];
  if (!filters.length) return undefined;
  const first = frame.rows > GROWTH.rows ? frame.sample([...Array(GROWTH.rows).keys()], true) : frame;
  const halves = filters.map(({ series }) => laterHalves(first.column(series)));
  function growthAt(theta: Float64Array): number {
    const growths = filters.map(({ changes }, k) => {
      const squares = [0, 0];
      for (const column of at(theta, first).columns(changes))
        for (let row = 0; row < column.length; row++) squares[halves[k][row]] += column[row] ** 2 || 0;
      return squares[1] / Math.max(squares[0], first.rows / 2);
    });
    return Math.max(...growths);
  }
  // Of several gains, as in seasonal smoothing, nearly every guess is unstable, while small positive ones seldom are.
  function damped(theta: Float64Array): Float64Array {
    if (growthAt(theta) <= GROWTH.most) return theta;
    const gains = filters.flatMap(({ changes }) => changes.flatMap(parametersIn));
    const point = theta.slice();
    for (let halvings = 0; halvings < HALVINGS; halvings++) {
      for (const { parameter, position } of layout.coordinates) {
        const gain = Math.abs(theta[position]) / (1 + Math.abs(theta[position])) / 2 ** halvings;
        if (gains.includes(parameter) && contains(parameter.range, gain)) point[position] = gain;
      }
      if (growthAt(point) <= GROWTH.most) return point;
    }
    return theta;
  }
  return {
    damped,
    restricted: (target) => (theta, order) =>
      growthAt(theta) <= GROWTH.most
        ? target(theta, order)
        : Object.assign(new Jet(layout, order), { value: -Infinity }),
    isAtEdge: (theta) => growthAt(theta) > GROWTH.atEdge,
    // A ridge gains the log of the growth over the whole series.
    spuriousGain: Math.log(GROWTH.most),
  };
}
