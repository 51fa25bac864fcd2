/** The ranges that a correlation's form gives its parameters. */

import {
  addOp,
  divOp,
  type Expr,
  expOp,
  hasParameter,
  type Interval,
  ifOp,
  inputsOf,
  isProduct,
  open,
  positive,
  postOrder,
  powOp,
  rangeOf,
  reals,
  squareOp,
  subOp,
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

/** The ranges that a power's base can have. */
const BASES = { signed: correlations, positive: open(0, 1), any: reals };
type Base = keyof typeof BASES;

/** A negative base has only whole powers, and only an odd one tells it from its opposite. */
function baseFor(exponent: Expr, data: Dataset, term: CorrelatedTerm): Base {
  if (hasParameter(exponent)) return exponent.range.lo >= 0 ? "positive" : "any";
  const powers = pairFrame(data, pairsWithFirst(data, term)).column(exponent);
  let [isWhole, hasOdd] = [true, false];
  for (let pair = 0; pair < powers.length; pair++) {
    if (powers[pair] < 0) return "any";
    isWhole &&= Number.isInteger(powers[pair]);
    hasOdd ||= powers[pair] % 2 !== 0;
  }
  return isWhole && hasOdd ? "signed" : "positive";
}

/** The factors, summands and branches of a correlation, which are taken to be correlations themselves. */
const partsOf = ({ correlation }: CorrelatedTerm): Expr[] =>
  postOrder([correlation.written], (node) => !isProduct(node) && node.op !== addOp && node.op !== ifOp);

/** A parameter is positive if that makes an exponential decay, as the range does in exp(−d / range). */
function decayRates({ args: [exponent] }: Expr): RangeRestriction[] {
  return inputsOf([exponent]).flatMap((input): RangeRestriction[] => {
    const within = (range: Interval): Interval => rangeOf(exponent, new Map([[input, range]]));
    return isParameter(input) && within(positive).hi <= 0 && within(open(-Infinity, 0)).lo >= 0
      ? [[input, positive]]
      : [];
  });
}

/** Unless a range is declared, a divisor of the distance between two rows is positive, and p in (1 − p) · r is a share. */
function usualRanges(term: CorrelatedTerm): RangeRestriction[] {
  const divisors = postOrder([term.correlation.written]).flatMap(({ op, args: [above, below] }) =>
    op === divOp && !hasParameter(above) && readsOther([above]) ? [below.op === squareOp ? below.args[0] : below] : [],
  );
  const factors = partsOf(term)
    .filter(isProduct)
    .flatMap(({ args }) => args);
  const shares = factors.flatMap(({ op, args }) => (op === subOp && args[0].value === 1 ? [args[1]] : []));
  const all = [
    ...divisors.map((node): RangeRestriction => [node, positive]),
    ...shares.map((node): RangeRestriction => [node, open(0, 1)]),
  ];
  return all.filter(([node]) => isParameter(node) && node.range.lo === -Infinity && node.range.hi === Infinity);
}

/** The powers whose base is a parameter and whose exponent depends on the pair, as in rho^lag. */
const powersIn = (term: CorrelatedTerm): Expr[] =>
  partsOf(term).filter(({ op, args }) => op === powOp && isParameter(args[0]) && readsOther([args[1]]));

/** The `Base` of each such power. The model's ranges depend on this, and so on the data. */
export function powerBases(parts: Parts): BaseQuestion[] {
  return correlatedTerms(parts).flatMap((term) =>
    powersIn(term).map((power) => {
      const known = new WeakMap<Columns, Base>();
      const find = (columns: Columns): Base => baseFor(power.args[1], new Dataset(parts as Model, columns), term);
      return { power, ask: (columns: Columns) => cached(known, columns, () => find(columns)) };
    }),
  );
}

type BaseQuestion = { power: Expr; ask: (columns: Columns) => Base };

export const askBase = ({ scope }: Parts, { power, ask }: BaseQuestion): Base =>
  scope.data.askCells("base", [power], ask);

export function correlationRanges(parts: Parts, bases: readonly BaseQuestion[]): RangeRestriction[] {
  const terms = correlatedTerms(parts);
  return [
    ...terms.map(({ correlation }): RangeRestriction => [correlation.written, correlations]),
    ...bases.map((base): RangeRestriction => [base.power.args[0], BASES[askBase(parts, base)]]),
    ...terms.flatMap(partsOf).flatMap((node) => (node.op === expOp ? decayRates(node) : [])),
    ...terms.flatMap(usualRanges),
  ];
}
