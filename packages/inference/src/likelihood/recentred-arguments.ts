/** Other coordinates for a distribution's arguments, on data that make those as written nearly collinear. */

import {
  add,
  div,
  type Expr,
  hasParameter,
  linearForm,
  log,
  log1p,
  mul,
  replacing,
  stabilise,
  sub,
  sumOf,
  variesByRow,
} from "@thetahat/autodiff";
import type { Dataset } from "../model/dataset.ts";
import { nameOf } from "../model/distribution-calls.ts";
import type { Observation } from "../model/model.ts";
import { parametersIn } from "../model/structure.ts";
import {
  type ColumnExtent,
  columnExtent,
  isFree,
  isScalable,
  type Recentring,
  remoteExtent,
  scalarParameter,
} from "./recentring.ts";

/** The cuts take the place of an intercept, so θ holds them at the centres of the remote columns. */
function recentredCuts(data: Dataset, { applied }: Observation): Recentring | undefined {
  const [predictor, ...limits] = applied.args.map(stabilise);
  const cuts = limits.flatMap((limit) => scalarParameter(limit) ?? []).filter(isFree);
  if (cuts.length < limits.length || parametersIn(predictor).some((one) => cuts.includes(one))) return undefined;
  const { offset, terms } = linearForm(predictor);
  const centres = terms.map(({ term, coefficient }) =>
    scalarParameter(term) && variesByRow(coefficient) ? (remoteExtent(data, coefficient)?.centre ?? 0) : 0,
  );
  if (!centres.some(Boolean)) return undefined;
  const shift = sumOf(terms.flatMap(({ term }, i) => (centres[i] ? mul(centres[i], term) : [])));
  const centred = sumOf([offset, ...terms.map(({ term, coefficient }, i) => mul(sub(coefficient, centres[i]), term))]);
  const { rowTerm } = data.model;
  return {
    replacements: [
      [rowTerm, replacing(rowTerm, [predictor], [centred])],
      ...cuts.map(({ variable }): [Expr, Expr] => [variable, add(variable, shift)]),
    ],
    entries: cuts.map((cut) => [cut, sub(cut.variable, shift)]),
  };
}

/** Above this coefficient of variation, a gamma's shape is below 1e6 and costs no more than six digits. */
const NARROW = 1e-3;

/**
 * A narrow gamma's shape and rate are determined only in their ratio, which θ then holds. Its log density is the shape
 * times log w − (w − 1), with w = y / mean near 1, so both parts must come from one rounded w.
 */
function recentredGamma(data: Dataset, { applied, response }: Observation): Recentring | undefined {
  const [shape, rate] = applied.args;
  const isNarrow = ({ centre, spread }: ColumnExtent): boolean => spread <= NARROW * centre;
  if (!data.learnt("is narrow", [response], () => isNarrow(columnExtent(data, response)))) return undefined;
  const [written, ratio] = [div(rate, shape), stabilise(div(rate, shape))];
  const logRatio = (inverseMean: Expr): [Expr, Expr] => [
    stabilise(add(log(written), log(response))),
    log1p(sub(mul(inverseMean, response), 1)),
  ];
  const [own, ...others] = parametersIn(rate);
  const power = rate === own?.variable ? 1 : rate === div(1, own?.variable ?? 1) && -1;
  if (!power || others.length || !scalarParameter(shape) || shape === own.variable || !isScalable(own))
    return { replacements: [logRatio(ratio)], entries: [] };
  const [to, from] = power > 0 ? [div, mul] : [mul, div];
  return {
    replacements: [logRatio(rate), [ratio, rate], [own.variable, from(own.variable, shape)]],
    entries: [[own, to(own.variable, shape)]],
  };
}

/** For a model of one observation, whose arguments' parameters have no other part in it. */
export function recentredArguments(data: Dataset): Recentring[] {
  const { terms, dependence } = data.model;
  const [term, ...others] = terms.filter(({ kind }) => kind === "likelihood");
  const observation = term?.perRow && !others.length && !dependence ? term.observation : undefined;
  if (!observation || observation.truncation || hasParameter(observation.response)) return [];
  const name = nameOf(observation.applied);
  const recentre = name === "ordinal" ? recentredCuts : name === "gamma" ? recentredGamma : undefined;
  return [recentre?.(data, observation) ?? []].flat();
}
