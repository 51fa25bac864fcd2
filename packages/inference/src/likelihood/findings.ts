/** Words what the search found beside the highest maximum. */

import { hasParameter, variesByRow } from "@thetahat/autodiff";
import type { Diagnostic } from "../base/diagnostic.ts";
import { brief, listed } from "../base/wording.ts";
import { correlatedTerms } from "../model/correlation/clause.ts";
import { effectsIn } from "../model/effects/statement.ts";
import type { Observation } from "../model/model.ts";
import { referenceOf } from "../model/parameter.ts";
import type { Coordinate } from "../model/parameter-layout.ts";
import { sampleOf } from "../model/row-sample.ts";
import { type Likelihood, rowDependence } from "./likelihood.ts";
import type { Solution } from "./solution.ts";

/** Two maxima's log-likelihoods, in all or in one row, agree to this if they are equal: far above the ascents' error. */
const EQUAL = 1e-5;
/** A quantity is the same at two maxima if it differs by less than this share of both its size and its standard error. */
const VISIBLE = 1e-3;
/** Or by less than this share of its size, which is the ascents' error where it has no standard error. */
const SAME_DIGITS = 1e-9;

/** Two maxima that agree in all the rows together, and in each of so many, agree in each. */
const COMPARED_ROWS = 4000;

/** The priors whose own arguments are estimated. */
const hierarchicalPriors = ({ data }: Likelihood): Observation[] =>
  data.model.terms.flatMap(({ kind, observation }) =>
    kind === "prior" && observation?.applied.args.some(hasParameter) ? [observation] : [],
  );

export function collapseAdvice({ likelihood }: Solution): string {
  if (correlatedTerms(likelihood.data.model).length)
    return "With few groups, a covariance matrix can become singular round rows that the model fits exactly. Use `reml`, a simpler correlation, or a prior.";
  return hierarchicalPriors(likelihood).length
    ? "A hierarchical prior has its joint mode at a variance of 0. Declare such effects with `random`, which integrates them out."
    : "Usually a scale shrinks to 0 round rows that the model fits exactly, or a raw term has the wrong sign. Simplify the model, bound the scale, or give it a prior.";
}

/** Whether another local maximum gives every row or group the likelihood that the maximum does, as a mixture's other labelling does. */
function isRelabelled(theta: Float64Array, { likelihood, maximum }: Solution): boolean {
  const { units, data } = likelihood;
  const { rowTerm } = data.model;
  const hasRows = !rowDependence(likelihood) && variesByRow(rowTerm);
  const { inMemory } = data.frame;
  const rows = hasRows && inMemory.rows > COMPARED_ROWS ? sampleOf(inMemory, COMPARED_ROWS) : inMemory;
  const [here, there] = [maximum.theta, theta].map((point) =>
    hasRows ? likelihood.at(point, rows).columns([rowTerm])[0] : "terms" in units && units.terms?.(point)?.values(),
  );
  if (!here || !there) return false;
  return here.every((value, row) => Math.abs(value - there[row]) <= EQUAL * (1 + Math.abs(value)));
}

/** A parameter or a report, with its values at the maximum and at another. */
type Change = { name: string; here: number; there: number };

/** `se` is asked for only if the change is small beside the value, as that of a date is. */
function isVisible({ here, there }: Change, se: () => number): boolean {
  const change = Math.abs(there - here);
  if (Object.is(here, there) || change <= SAME_DIGITS * Math.abs(here)) return false;
  return !(change <= VISIBLE * Math.abs(here)) || change > VISIBLE * (se() || Infinity);
}

function changedParameters({ likelihood, maximum, observed }: Solution, theta: Float64Array): Change[] {
  const [here, there] = [maximum.theta, theta].map(likelihood.valuesAt);
  const changeOf = (coordinate: Coordinate): Change | undefined => {
    const { name, position } = coordinate;
    const change = { name, here: here[position], there: there[position] };
    const entry = likelihood.positionOf(coordinate);
    const se = (): number => (entry === undefined ? 0 : Math.sqrt(observed.varianceAt(entry)));
    return isVisible(change, se) ? change : undefined;
  };
  return likelihood.data.layout.coordinates.map(changeOf).filter((change) => change !== undefined);
}

function changedReports({ likelihood, maximum, observed }: Solution, theta: Float64Array): Change[] {
  return likelihood.data.model.reports
    .filter(({ value }) => !effectsIn([value]).length)
    .flatMap(({ name, value }) => {
      const [here, there] = [maximum.theta, theta].map((point) => likelihood.at(point).value(value));
      const se = (): number => Math.sqrt(observed.variance(likelihood.target(value)(maximum.theta, 1).gradient));
      return isVisible({ name, here, there }, se) ? { name, here, there } : [];
    });
}

/** With enough digits to tell a change's two values apart, and their middle from both. */
const briefIn = ({ here, there }: Change, value: number): string =>
  brief(value, Math.max(4, Math.ceil(2 + Math.log10(Math.abs(here / (there - here)))) || 0));

const MOST_SHOWN = 6;

const valuesThere = (changes: readonly Change[]): string =>
  listed(changes.slice(0, MOST_SHOWN).map((one) => `\`${one.name}\` = ${briefIn(one, one.there)}`));

const bothValues = (changes: readonly Change[]): string =>
  listed(
    changes
      .slice(0, MOST_SHOWN)
      .map((one) => `\`${one.name}\` is ${briefIn(one, one.there)} instead of ${briefIn(one, one.here)}`),
  );

/** A range of one parameter that holds the maximum and not the other: by its sign if that changes, else half-way. */
function howToChoose(changes: readonly Change[], { likelihood }: Solution): string {
  const { parameters } = likelihood.data.model;
  const scalars = changes.filter(({ name }) => parameters.some((parameter) => parameter.name === name));
  const chosen = scalars.find(({ here, there }) => here * there < 0) ?? scalars[0];
  if (!chosen) return "Starts at the other values choose that one.";
  const { name, here, there } = chosen;
  const bound = here * there < 0 ? 0 : (here + there) / 2;
  return `The range \`${name} ${here > there ? ">" : "<"} ${briefIn(chosen, bound)}\` chooses the one reported, and starts at the other values choose that one.`;
}

/** It is harmless only if the model has reports, which are then what was asked, and none of them changes. */
function equalMaximumMessage(solution: Solution, theta: Float64Array, parameters: readonly Change[]): string {
  const reports = changedReports(solution, theta);
  const isSameFit = isRelabelled(theta, solution);
  const opening = isSameFit
    ? `The same fit has another local maximum with its labels swapped or a sign changed: every ${rowDependence(solution.likelihood) ? "group" : "row"} has the same likelihood at that one`
    : "There is more than one maximum. Another is just as high";
  const isHarmless = isSameFit && !reports.length && solution.likelihood.data.model.reports.length > 0;
  const effect = isHarmless
    ? "This is harmless to the reports, as none of them changes."
    : `${reports.length ? `There ${bothValues(reports)}. ` : ""}The data cannot tell them apart, and the intervals describe only the one reported.`;
  return `${opening}, where ${bothValues(parameters)}. ${effect} ${howToChoose(parameters, solution)}`;
}

export function otherMaximaFindings(solution: Solution): Diagnostic[] {
  const { maximum, others } = solution;
  if (!others.length) return [];
  const proper = others.filter(({ degenerate }) => !degenerate).sort((a, b) => b.value - a.value);
  const equal = proper.filter(({ value }) => maximum.value - value < EQUAL);
  const { theta, value } =
    equal.find((other) => changedReports(solution, other.theta).length) ?? proper[0] ?? others[0];
  const changes = changedParameters(solution, theta);
  const message = equal.length
    ? equalMaximumMessage(solution, theta, changes)
    : proper.length
      ? `There is more than one maximum. The next is ${brief(maximum.value - value, 3)} lower in log-likelihood, at ${valuesThere(changes)}. The intervals describe only the one reported, which is the highest found.`
      : `The highest proper maximum is reported, but the likelihood is higher still near ${valuesThere(changes)}, where it has none. ${collapseAdvice(solution)}`;
  return [{ code: "multiple-maxima", message, names: changes.map(({ name }) => name) }];
}

/** The search found a local maximum of a hierarchy that has no `random`, below the infinite one at a variance of 0. */
export function jointModeFindings({ likelihood, others }: Solution): Diagnostic[] {
  const hierarchical = hierarchicalPriors(likelihood).find(({ response }) => referenceOf(response)?.factor);
  const name = hierarchical?.response.name;
  if (!name || !others.some(({ degenerate }) => degenerate)) return [];
  const message = `The prior of \`${name}\` has a scale that is itself estimated, so the joint mode runs to a variance of 0, and the lower local maximum reported understates that variance. Write \`random ${name} ~ ...\`, which integrates the effects out.`;
  return [{ code: "joint-mode", message }];
}
