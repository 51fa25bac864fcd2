/** The range of a node that reads other rows. A state's is found by induction, so that a filtered probability stays one. */
import {
  closedUnit,
  type Expr,
  type Interval,
  inputsOf,
  intersect,
  isState,
  nonNegative,
  open,
  perExpression,
  reals,
  replacing,
  statesBeside,
  stepOf,
  variable,
  ZERO,
} from "@thetahat/autodiff";
import { tightRanges } from "../intervals/tight-range.ts";
import { lookbackOf } from "../model/across/lags.ts";

const candidates = [closedUnit, nonNegative, reals];

function stateRange(node: Expr): Interval {
  const states = statesBeside(node);
  const steps = states.map(stepOf);
  const gaps = inputsOf(steps).filter(lookbackOf);
  for (let ranks = states.map(() => 0); ; ) {
    const standIns = ranks.map((rank) => variable("state", candidates[rank]));
    const next = steps.map((step, k) => {
      const typical = replacing(step, [...states, ...gaps], [...standIns, ...gaps.map(() => ZERO)]);
      const { lo, hi } = tightRanges(typical)(typical);
      return candidates.findIndex((range, rank) => rank >= ranks[k] && lo >= range.lo && hi <= range.hi);
    });
    if (next.every((rank, k) => rank === ranks[k] || rank < 0))
      return next.includes(-1) ? reals : candidates[ranks[states.indexOf(node)]];
    ranks = next.map((rank) => (rank < 0 ? candidates.length - 1 : rank));
  }
}

/** It is open, since a row is at an end for every value of the parameters or for none. */
export const acrossRange: (node: Expr) => Interval = perExpression((node) => {
  const { lo, hi } = isState(node) ? intersect(node.range, stateRange(node)) : node.range;
  return open(lo, hi);
});
