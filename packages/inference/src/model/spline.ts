/** The natural cubic spline of R's `splines::ns`, as expressions of x and of its knots, which are summaries of the fitted data. */
import {
  add,
  and,
  anyOf,
  DATA_SCALAR,
  div,
  type Expr,
  ge,
  gt,
  ifElse,
  isValue,
  lt,
  max,
  min,
  mul,
  neg,
  not,
  ONE,
  sqrt,
  square,
  sub,
  sumOf,
  variablesOf,
  ZERO,
} from "@thetahat/autodiff";
import { InputError, type Place } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import { brief } from "../base/wording.ts";
import { dataVariable } from "./data-variables.ts";
import type { Dataset } from "./dataset.ts";
import { missingIn } from "./missing.ts";

const ranksOf = (count: number, parts: number): number[] =>
  Array.from({ length: parts + 1 }, (_, i) => ((count - 1) * i) / parts);

/** R's default quantiles at 0, 1/parts, …, 1, of the finite values. Unless `isWeighted`, each frequency is 0 or 1. */
function quantiles(values: Float64Array, frequencies: Float64Array, isWeighted: boolean, parts: number): number[] {
  const isKept = (row: number): boolean => frequencies[row] > 0 && Number.isFinite(values[row]);
  let count = 0;
  let ofRank: (rank: number) => number;
  if (isWeighted) {
    const rows = [...values.keys()].filter(isKept);
    const ends = rows.sort((a, b) => values[a] - values[b]).map((row) => (count += frequencies[row]));
    ofRank = (rank) => values[rows[ends.findIndex((end) => end > rank)]];
  } else {
    const sorted = values.filter((_, row) => isKept(row)).sort();
    [count, ofRank] = [sorted.length, (rank) => sorted[rank]];
  }
  return ranksOf(count, parts).map((rank) => {
    const [below, above] = [ofRank(Math.floor(rank)), ofRank(Math.ceil(rank))];
    return below + (rank % 1) * (above - below);
  });
}

/** As in R, inner knots that ties have put on an end move an eighth of the way to the next inner knot. */
function offTheEnds(knots: readonly number[]): number[] | undefined {
  const [first, last] = [knots[0], knots[knots.length - 1]];
  const moved = (inner: number[], end: number, next: number | undefined): number[] =>
    inner.map((knot) => (knot === end ? end + ((next ?? end) - end) / 8 : knot));
  let inner = knots.slice(1, -1);
  inner = moved(
    inner,
    first,
    inner.find((knot) => knot > first),
  );
  inner = moved(
    inner,
    last,
    inner.findLast((knot) => knot < last),
  );
  return first < last && inner.every((knot) => knot > first && knot < last) ? [first, ...inner, last] : undefined;
}

/** The ends and the inner knots of a spline in x with `df` coefficients. `text` is x as it is written. */
export function splineKnots(x: Expr, df: number, text: string, place: Place): Expr[] {
  const found = new WeakMap<Dataset, number[]>();
  // As in R, a row counts though it may miss another cell, so that models with other terms share their knots.
  const find = ({ model, frame }: Dataset): number[] => {
    // A question about the data alone comes before the model has terms.
    const { terms: all = [], frequency = ONE } = model;
    const terms = all.filter(
      ({ kind, perRow, reads }) => kind === "likelihood" && perRow && variablesOf(reads).includes(variables[0]),
    );
    const chosen = terms.map(({ reads: [where] }) => and(where, not(missingIn(where))));
    const kept = and(terms.length ? anyOf(chosen) : ONE, not(missingIn(x)));
    const aroundRanks = (count: number): number[] =>
      ranksOf(count, df).flatMap((rank) => [Math.floor(rank), Math.ceil(rank)]);
    const [values, counts] =
      frame.remote?.sorted(x, ifElse(kept, frequency, 0), aroundRanks) ??
      frame.columns([x, ifElse(kept, frequency, 0)]);
    const atQuantiles = quantiles(values, counts, !!frame.remote || !isValue(frequency, 1), df);
    const knots = offTheEnds(atQuantiles);
    if (knots) return knots;
    const [first, second] = atQuantiles;
    const isConstant = !(first < atQuantiles[df]);
    throw new InputError({
      code: "data",
      place,
      reason: `the spline has no place for its knots: \`${text}\` is ${brief(second, 10)} in ${isConstant ? "every row" : "too many rows"}`,
      hint: isConstant ? undefined : `give those rows a term of their own, or write factor(${text})`,
    });
  };
  const variables: Expr[] = Array.from({ length: df + 1 }, (_, i) => {
    const read = (data: Dataset): Float64Array =>
      Float64Array.of(
        data.fittedTo ? data.fittedTo.frame.scalar(variables[i]) : cached(found, data, () => find(data))[i],
      );
    return dataVariable(`knot ${i + 1} of ${text}`, DATA_SCALAR, { columns: [], read });
  });
  return variables;
}

/** The cubic B-splines, by de Boor's recurrence, continued as straight lines beyond the ends. */
function bSplines(x: Expr, knots: readonly Expr[]): Expr[] {
  const [first, last] = [knots[0], knots[knots.length - 1]];
  const t = [first, first, first, ...knots, last, last, last];
  const inside = min(max(x, first), last);
  const fromKnot = knots.map((knot, i) => (i === 0 ? ONE : i === knots.length - 1 ? ZERO : ge(inside, knot)));
  let basis = t.slice(1).map((_, i) => (i >= 3 && i < knots.length + 2 ? sub(fromKnot[i - 3], fromKnot[i - 2]) : ZERO));
  for (const degree of [1, 2, 3]) {
    // Tied knots have no span, and no B-spline between them.
    const shares = basis.map((b, i) => {
      const span = sub(t[i + degree], t[i]);
      return mul(b, ifElse(gt(span, 0), div(1, span), 0));
    });
    basis = shares
      .slice(1)
      .map((next, i) => add(mul(sub(inside, t[i]), shares[i]), mul(sub(t[i + degree + 1], inside), next)));
  }
  // At an end only the two outer B-splines have a slope, of ±3 over the outer span.
  const below = div(mul(3, max(sub(first, x), 0)), sub(knots[1], first));
  const above = div(mul(3, max(sub(x, last), 0)), sub(last, knots[knots.length - 2]));
  const n = basis.length;
  basis.splice(0, 2, add(basis[0], below), sub(basis[1], below));
  basis.splice(n - 2, 2, sub(basis[n - 2], above), add(basis[n - 1], above));
  return basis;
}

/** The Householder reflection that turns a column onto its first axis, with LINPACK's sign. It returns the other entries. */
function reflectionOf(column: readonly Expr[]): (vector: readonly Expr[]) => Expr[] {
  const norm = mul(ifElse(lt(column[0], 0), -1, 1), sqrt(sumOf(column.map(square))));
  const v = column.map((entry, i) => add(div(entry, norm), i ? 0 : 1));
  return (vector) => {
    const multiple = div(sumOf(v.map((entry, i) => mul(entry, vector[i]))), v[0]);
    return vector.map((entry, i) => sub(entry, mul(multiple, v[i]))).slice(1);
  };
}

/** The combinations of all but the first B-spline that have no curvature at the ends. They are R's own, so its coefficients are too. */
export function splineBasis(x: Expr, knots: readonly Expr[]): Expr[] {
  const df = knots.length - 1;
  const between = (i: number, j: number): Expr => sub(knots[Math.min(j, df)], knots[Math.max(i, 0)]);
  const zeros = (count: number): Expr[] => new Array(count).fill(ZERO);
  // The second derivatives at each end, up to a positive factor.
  const [a, b, c, d] = [between(0, 1), between(0, 2), between(df - 1, df), between(df - 2, df)];
  const first = reflectionOf([neg(add(a, b)), a, ...zeros(df)]);
  const second = reflectionOf(first([...zeros(df - 1), c, neg(add(c, d)), d]));
  return second(first(bSplines(x, knots).slice(1)));
}
