/** φ for models whose terms read other rows, where it is no sum of the rows' own pieces. */

import { dot, hasParameter, Point, scoresByGroup, sumOf } from "@thetahat/autodiff";
import type { Likelihood, Units } from "../../likelihood/likelihood.ts";
import type { Dataset } from "../../model/dataset.ts";
import type { Canonical } from "./canonical.ts";
import { DirectedJet } from "./directed-sum.ts";
import { empiricalPieces } from "./pieces.ts";

/**
 * Given its risk set or choice set, an outcome with a linear predictor is multinomial with θ as its canonical
 * parameter. Skovgaard's expected covariances, summed over the sets, then make φ linear in θ.
 */
export const linearCanonical =
  ({ layout }: Dataset): Canonical =>
  (theta) => {
    const jet = new DirectedJet(layout, []);
    jet.gradient.set(theta);
    for (let i = 0; i < theta.length; i++) jet.jacobian.add(i, i, 1);
    return jet;
  };

/** Severini's (1999) φ = Σ ℓ(θ) s over the groups, where s is a group's score at the maximum. */
export function groupCanonical({ data, compile, units }: Likelihood, fitted: Point): Canonical {
  const { count, ofRow } = units as Required<Units>;
  const { size } = data.layout;
  const parts = empiricalPieces(data.model.terms.filter(({ value }) => hasParameter(value)));
  const [amount, pivot] = [sumOf(parts.map((part) => part.amount)), sumOf(parts.map((part) => part.pivot))].map(
    (expr) => compile(expr, (graph) => graph),
  );
  const scores = scoresByGroup(fitted, pivot, count, ofRow);
  return (theta) => {
    const point = new Point(fitted.frame, fitted.space, theta);
    const [[amounts], slopes] = [point.columns([amount]), scoresByGroup(point, amount, count, ofRow)];
    const jet = new DirectedJet(data.layout, []);
    ofRow.forEach((unit, row) => {
      if (unit >= 0) for (let i = 0; i < size; i++) jet.gradient[i] += amounts[row] * scores[unit * size + i];
    });
    for (let at = 0; at < scores.length; at += size)
      for (let i = 0; i < size; i++)
        if (scores[at + i]) for (let j = 0; j < size; j++) jet.jacobian.add(i, j, scores[at + i] * slopes[at + j]);
    return jet;
  };
}

/** The same from the groups' own log-likelihoods, where effects are summed out of them. */
export function summedCanonical({ data: { layout }, units }: Likelihood, fitted: Point): Canonical {
  const { terms } = units as Required<Units>;
  const scores = terms(Float64Array.from(fitted.theta))?.scores() as Float64Array[];
  return (theta) => {
    const [here, jet] = [terms(theta), new DirectedJet({ ...fitted.space, size: layout.size, lead: 0 }, [])];
    if (!here) return Object.assign(jet, { gradient: jet.gradient.fill(Number.NaN) });
    const [values, slopes] = [here.values(), here.scores()];
    scores.forEach((score, i) => {
      jet.gradient[i] = dot(score, values);
      for (const [j, slope] of slopes.entries()) jet.jacobian.add(i, j, dot(score, slope));
    });
    return jet;
  };
}
