/** `sum(e, g)`, `mean(e, g)` and `count(g)`: in each row, over the rows of its own group. */

import {
  allOf,
  and,
  anyOf,
  closedUnit,
  constant,
  div,
  type Expr,
  exp,
  GAPS,
  ge,
  gt,
  hasParameter,
  ifElse,
  isZero,
  lazy,
  max,
  mul,
  mulOrZero,
  not,
  ONE,
  or,
  postOrder,
  ROW,
  replacing,
  scaledExponential,
  sumBy,
  sumByOp,
  ZERO,
} from "@thetahat/autodiff";
import type { Call, Expression } from "@thetahat/parser";
import { dataVariable } from "../data-variables.ts";
import type { Dataset } from "../dataset.ts";
import { missingIn } from "../missing.ts";
import type { Term } from "../model.ts";
import { described } from "../node-names.ts";
import type { Scope } from "../scope.ts";
import { centred } from "./centring.ts";
import { acrossRows } from "./levels.ts";

/** 1 in the rows that count in a group's sum. New rows have no response, so all of theirs do. */
function countedVariable(where: string, rows: () => Expr): Expr {
  const read = (data: Dataset): Float64Array => data.frame.column(data.fittedTo ? ONE : rows());
  return described(
    dataVariable("counted", ROW, { columns: [], role: "counted", read }, closedUnit),
    `counted in ${where}`,
  );
}

/** A sum leaves out the rows that miss any cell which its term reads, and those are known only once the term is read. */
export class CountedRows {
  private readonly ofTerms: Expr[] = [];
  private shared?: Expr;
  private current?: Expr;
  private statements = 0;

  /** What definitions and reports hold: the rows that count for some term. */
  get variable(): Expr {
    this.shared ??= countedVariable("any term", () => (this.ofTerms.length ? anyOf(this.ofTerms) : ONE));
    return this.shared;
  }

  /** The expression with the rows of the statement that is being read, if one is. */
  own(expr: Expr): Expr {
    return this.shared && this.current ? replacing(expr, [this.shared], [this.current]) : expr;
  }

  /** The expression with every row counted. What decides the rows cannot depend on them. */
  all(expr: Expr): Expr {
    return this.shared ? replacing(expr, [this.shared, this.current ?? this.shared], [ONE, ONE]) : expr;
  }

  /** Reads one statement. A row that a sum with a parameter reads is a fitted row, whatever the `where`. */
  reading(read: () => Term[]): Term[] {
    let complete = ONE;
    this.current = countedVariable(`statement ${++this.statements}`, () => complete);
    const terms = read().map((term) => {
      const sums = this.shared && !term.cox ? postOrder([term.value]).filter(({ op }) => op === sumByOp) : [];
      if (!sums.length) return term;
      complete = not(or(term.dropped, this.all(anyOf(sums.map(({ args: [body] }) => missingIn(body))))));
      this.ofTerms.push(complete);
      if (!sums.some(hasParameter)) return term;
      return { ...term, summed: complete, dropped: and(not(complete), not(term.active)) };
    });
    this.current = undefined;
    return terms;
  }
}

const absent = lazy(() =>
  dataVariable("a group's mean", ROW | GAPS, {
    columns: [],
    read: ({ frame }) => frame.column(constant(Number.NaN)),
  }),
);

const written = new WeakMap<Expr, { body: Expr; factor: Expr }>();

/** For what a sum's node adds up: the body as it was written, whose sum is that node times `factor`. */
export const asWritten = (summand: Expr): { body: Expr; factor: Expr } | undefined => written.get(summand);

/** `body` is absent for a count. */
export function withinGroups(node: Call, body: Expr | undefined, groups: readonly Expression[], scope: Scope): Expr {
  const by = scope.factor(groups);
  const gaps = missingIn(body ?? ONE);
  const rows = allOf([scope.counted.variable, not(gaps), by.level & GAPS ? ge(by, 0) : 1]);
  const { scale = body ?? ONE, power = ZERO } = (body && hasParameter(body) && scaledExponential(body)) || {};
  const { common, rest } = centred(power, scope);
  const summand = isZero(common) ? (body ?? ONE) : mul(scale, exp(rest));
  const joined = acrossRows([summand], { by, rows, what: "this sum", place: scope.placeOf(node) }, scope);
  if (body) written.set(joined.exprs[0], { body, factor: exp(common) });
  const count = sumBy(rows, joined.groups);
  let value = body ? mul(exp(common), sumBy(mulOrZero(rows, joined.exprs[0]), joined.groups)) : count;
  if (node.callee.name === "mean") {
    value = div(value, max(count, 1));
    if (!isZero(gaps)) value = ifElse(gt(count, 0), value, absent());
  }
  return ifElse(missingIn(by), by, value);
}
