/** Two likelihoods can be compared only if they are probabilities, or densities, of the same observed values. */
import { and, type Expr, eq, ifElse, not, or, sumOf } from "@thetahat/autodiff";
import { refuseUsage } from "../base/options.ts";
import { brief, counted } from "../base/wording.ts";
import { isDiscrete } from "../distributions/index.ts";
import type { Solution } from "../likelihood/solution.ts";
import type { Dataset } from "../model/dataset.ts";
import { nameOf } from "../model/distribution-calls.ts";
import type { Observation, Term } from "../model/model.ts";
import { restrictionClash } from "./restricted.ts";
import { riskSetClash } from "./risk-sets.ts";

export interface NamedFit {
  name: string;
  data: Dataset;
  solution: Solution;
}

type Refuse = (why: string, hint?: string) => never;

const likelihoodTerms = ({ model }: Dataset): Term[] =>
  model.terms.filter(({ kind, cox }) => kind === "likelihood" && !cox);

/** A raw term says nothing of what was observed. */
export const hasRawTerms = (data: Dataset): boolean => likelihoodTerms(data).some(({ observation }) => !observation);

export function fittedRows({ frame, model }: Dataset): { rows: number[]; weights: Float64Array } {
  const weights = frame.column(model.rowWeight);
  const rows: number[] = [];
  for (let row = 0; row < weights.length; row++) if (weights[row] > 0) rows.push(row);
  return { rows, weights };
}

/** The same response or weight, computed in two ways, agrees to this relative tolerance. */
const SAME_VALUE = 1e-9;
const differ = (x: number, y: number): boolean => x !== y && !(Math.abs(x - y) <= SAME_VALUE * Math.abs(x));

function placeOf({ columns }: Dataset, row: number): string {
  const { line } = columns.cell(row);
  return line === undefined ? `row ${row + 1}` : `line ${line} of the data`;
}

/** The rows of each that stand for the same cases. */
function matchedRows(a: Dataset, b: Dataset, refuse: Refuse): [number[], number[]] {
  const [first, second] = [fittedRows(a), fittedRows(b)];
  const hint = "leave the same rows out of both, with `where` or in the data";
  if (first.rows.length !== second.rows.length)
    refuse(
      `the first is fitted to ${counted(first.rows.length, "row")} and the second to ${counted(second.rows.length, "row")}`,
      hint,
    );
  const isOneTable = a.frame.rows === b.frame.rows;
  first.rows.forEach((row, i) => {
    const other = second.rows[i];
    if (isOneTable && row !== other) refuse(`only one of them is fitted to ${placeOf(a, Math.min(row, other))}`, hint);
    if (differ(first.weights[row], second.weights[other])) refuse(`they give ${placeOf(a, row)} different weights`);
  });
  return [first.rows, second.rows];
}

/** What is known of an outcome: whether it has a density, whether it is a category or count, and its two ends. */
function outcomeOf(observation: Observation): Record<"density" | "mass" | "lo" | "hi", Expr> {
  const { response, applied, censoredLeft, censoredRight, interval } = observation;
  const plain = { lo: ifElse(censoredLeft, -Infinity, response), hi: ifElse(censoredRight, Infinity, response) };
  const [lo, hi] = (["lo", "hi"] as const).map((end) =>
    interval ? ifElse(interval.when, interval.range[end], plain[end]) : plain[end],
  );
  const isExact = eq(lo, hi);
  const hasMass = or(+isDiscrete(applied), nameOf(applied) === "zero_inflated" ? eq(response, 0) : 0);
  return { density: and(isExact, not(hasMass)), mass: and(isExact, +isDiscrete(applied)), lo, hi };
}

type Summary = Record<"terms" | "density" | "mass" | "lo" | "hi", ArrayLike<number>>;

/**
 * Sums over the terms that have each row, so that it does not matter how `where` deals the rows out to statements.
 * The terms that are counted once are listed instead, in rising order.
 */
function summaryOf(data: Dataset, perRow: boolean): Summary {
  const terms = likelihoodTerms(data).filter((term) => term.perRow === perRow);
  const known = terms.map(({ observation }) => outcomeOf(observation as Observation));
  const summed = (value: (i: number) => Expr | number): ArrayLike<number> => {
    const parts = terms.map(({ active }, i) => ifElse(active, value(i), 0));
    return perRow
      ? data.frame.column(sumOf(parts))
      : parts.map((part) => data.frame.scalar(part)).sort((x, y) => x - y);
  };
  const [density, mass, lo, hi] = (["density", "mass", "lo", "hi"] as const).map((key) => summed((i) => known[i][key]));
  return { terms: summed(() => 1), density, mass, lo, hi };
}

/** Categories may be numbered in any way, as y and 1 − y are, since a probability does not depend on the labels. */
function isRelabelling(first: Summary, second: Summary, [rows, others]: readonly (readonly number[])[]): boolean {
  const [to, from] = [new Map<number, number>(), new Map<number, number>()];
  return rows.every((row, i) => {
    const [x, y] = [first.lo[row], second.lo[others[i]]];
    if (!first.mass[row] || !second.mass[others[i]] || (to.get(x) ?? y) !== y || (from.get(y) ?? x) !== x) return false;
    to.set(x, y);
    from.set(y, x);
    return true;
  });
}

function compareOutcomes(a: Dataset, b: Dataset, perRow: boolean, matched: number[][], refuse: Refuse): void {
  const [first, second] = [summaryOf(a, perRow), summaryOf(b, perRow)];
  const [rows, others] = matched;
  const faultIn = (key: keyof Summary): number =>
    rows.findIndex(
      (row, i) =>
        differ(first[key][row], second[key][others[i]]) && !Number.isNaN(first[key][row] + second[key][others[i]]),
    );
  const place = (i: number): string => (perRow ? `in ${placeOf(a, rows[i])}` : "in the statements with no column");
  if (faultIn("terms") >= 0) refuse(`${place(faultIn("terms"))} they model different numbers of outcomes`);
  if (faultIn("density") >= 0)
    refuse(
      `${place(faultIn("density"))} one gives a density and the other a probability`,
      "both must be discrete or both continuous, and censor the same rows",
    );
  const at = Math.max(faultIn("lo"), faultIn("hi"));
  if (at < 0 || (perRow && isRelabelling(first, second, matched))) return;
  const shown = ({ lo, hi }: Summary, row: number): string =>
    lo[row] === hi[row] ? brief(lo[row], 6) : `between ${brief(lo[row], 6)} and ${brief(hi[row], 6)}`;
  refuse(
    `their responses differ, being ${shown(first, rows[at])} and ${shown(second, others[at])} ${place(at)}`,
    "model the same response in both: y ~ lognormal(...) is log(y) ~ normal(...) with its Jacobian",
  );
}

export function refuseIncomparable(earlier: NamedFit, later: NamedFit): void {
  const refuse: Refuse = (why, hint) =>
    refuseUsage(`the likelihoods of "${earlier.name}" and "${later.name}" cannot be compared: ${why}`, hint);
  const [a, b] = [earlier.data, later.data];
  const matched = matchedRows(a, b, refuse);
  const clash = restrictionClash(earlier.solution, later.solution);
  if (clash) refuse(clash, "fit both without `reml`");
  const unlike = riskSetClash(a, b, matched);
  if (unlike) refuse(unlike);
  if (hasRawTerms(a) || hasRawTerms(b)) return;
  compareOutcomes(a, b, true, matched, refuse);
  const once = [a, b].map((data) =>
    likelihoodTerms(data)
      .filter(({ perRow }) => !perRow)
      .map((_, i) => i),
  );
  if (once[0].length !== once[1].length) refuse("they have different numbers of statements with no column");
  compareOutcomes(a, b, false, once, refuse);
}
