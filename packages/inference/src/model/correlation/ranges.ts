/** The ranges that a correlation's form gives its parameters. */

import {
  type Expr,
  expOp,
  hasParameter,
  type Interval,
  inputsOf,
  open,
  positive,
  postOrder,
  powOp,
  rangeOf,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Columns } from "../../table/columns.ts";
import { Dataset } from "../dataset.ts";
import type { Model } from "../model.ts";
import { isParameter } from "../parameter.ts";
import { type CorrelatedTerm, correlatedTerms } from "./clause.ts";
import { readsOther } from "./other.ts";
import { pairFrame, type RowPairs } from "./pairs.ts";

type Parts = Omit<Model, "rowTerm" | "onceTerm" | "logLik" | "logPrior" | "objective">;
export type RangeRestriction = [subject: Expr, range: Interval];

const correlations = open(-1, 1);

/** Each fitted row with the first of its group. A difference is whole in all the pairs if it is in these. */
function pairsWithFirst({ frame }: Dataset, { correlation, active }: CorrelatedTerm): RowPairs {
  const [isActive, codes] = frame.columns([active, correlation.within ?? ZERO]);
  const [firstRow, first, second] = [0, 1, 2].map(() => new Int32Array(frame.rows).fill(-1));
  let count = 0;
  for (let row = 0; row < frame.rows; row++) {
    if (!isActive[row]) continue;
    if (firstRow[codes[row]] < 0) firstRow[codes[row]] = row;
    else {
      first[count] = row;
      second[count++] = firstRow[codes[row]];
    }
  }
  return { first: first.subarray(0, count), second: second.subarray(0, count) };
}

/** A negative base has only whole powers, and only an odd one tells it from its opposite. */
function allowsNegativeBase(exponent: Expr, data: Dataset, term: CorrelatedTerm): boolean {
  if (hasParameter(exponent)) return false;
  const powers = pairFrame(data, pairsWithFirst(data, term)).column(exponent);
  let hasOdd = false;
  for (let pair = 0; pair < powers.length; pair++) {
    if (!Number.isInteger(powers[pair])) return false;
    hasOdd ||= powers[pair] % 2 !== 0;
  }
  return hasOdd;
}

/** A parameter is positive if that makes an exponential decay, as the range does in exp(−d / range). */
function decayRates({ args: [exponent] }: Expr): RangeRestriction[] {
  return inputsOf([exponent]).flatMap((input): RangeRestriction[] => {
    const within = (range: Interval): Interval => rangeOf(exponent, new Map([[input, range]]));
    return isParameter(input) && within(positive).hi <= 0 && within(open(-Infinity, 0)).lo >= 0
      ? [[input, positive]]
      : [];
  });
}

/** The powers in a correlation whose base is a parameter and whose exponent depends on the pair, as in rho^lag. */
const powersIn = ({ correlation }: CorrelatedTerm): Expr[] =>
  postOrder([correlation.written]).filter(
    ({ op, args }) => op === powOp && isParameter(args[0]) && readsOther([args[1]]),
  );

/** Whether the base of each such power can be negative. The model's ranges depend on this, and so on the data. */
export function baseSigns(parts: Parts): (columns: Columns) => string {
  const known = new WeakMap<Columns, string>();
  const signsIn = (data: Dataset): string[] =>
    correlatedTerms(parts).flatMap((term) =>
      powersIn(term).map(({ args }) => (allowsNegativeBase(args[1], data, term) ? "-" : "+")),
    );
  return (columns) => cached(known, columns, () => signsIn(new Dataset(parts as Model, columns)).join(""));
}

/** `signs` is the answer of `baseSigns`. */
export function correlationRanges(parts: Parts, signs: string): RangeRestriction[] {
  const terms = correlatedTerms(parts);
  const written = terms.map(({ correlation }) => correlation.written);
  return [
    ...written.map((whole): RangeRestriction => [whole, correlations]),
    ...terms
      .flatMap(powersIn)
      .map(({ args }, k): RangeRestriction => [args[0], signs[k] === "-" ? correlations : open(0, 1)]),
    ...postOrder(written).flatMap((node) => (node.op === expOp ? decayRates(node) : [])),
  ];
}
