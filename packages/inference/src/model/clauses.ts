import {
  and,
  anyOf,
  type Expr,
  GAPS,
  hasParameter,
  ifElse,
  isFiniteNumber,
  isZero,
  lt,
  mul,
  not,
  ONE,
  or,
  ROW,
  replacing,
  truth,
  variablesOf,
  variesByRow,
  ZERO,
} from "@thetahat/autodiff";
import type { Clause, Expression, Range } from "@thetahat/parser";
import { brief } from "../base/wording.ts";
import { type Limits, type Support, supportFrom } from "../distributions/index.ts";
import { isFractional } from "../distributions/support.ts";
import { asCount } from "./counts.ts";
import { computedFrom, dataVariable, sourceOf } from "./data-variables.ts";
import { rowWeightOf } from "./forms.ts";
import { missingIn } from "./missing.ts";
import type { Check, Observation, Rows } from "./model.ts";
import type { Scope } from "./scope.ts";

export interface Clauses extends Omit<Observation, "response" | "applied"> {
  where: Expr;
  frequency: Expr;
  sampling: Expr;
  /** What the clauses other than `where` read. */
  reads: Expr[];
  checks: Check[];
}

export function limitsOf({ lower, upper }: Range, read: (end: Expression) => Expr): Limits {
  return {
    lo: lower ? read(lower.value) : -Infinity,
    hi: upper ? read(upper.value) : Infinity,
    loOpen: !lower?.closed,
    hiOpen: !upper?.closed,
  };
}

function title(clause: Clause): string {
  if (clause.type === "censored") return `censored ${clause.side}`;
  if (clause.type === "interval") return "censored in";
  return clause.type === "weight" && clause.kind === "sampling" ? "sampling weight" : clause.type;
}

/** The fitted rows are what `where` and the weights decide, so an aggregate in those is over all the rows. */
export const overAllRows = (expr: Expr, scope: Scope): Expr =>
  expr.op ? scope.counted.all(replacing(expr, [rowWeightOf(scope)], [scope.data.copies()])) : expr;

/** A missing end is unknown, so the interval has no limit on that side. Only a row with neither end is left out. */
function withOpenEnds(range: Support, scope: Scope): Support {
  const { lo, hi } = range;
  const neither = and(missingIn(lo), missingIn(hi));
  const opened = (end: Expr, limit: number): Expr => {
    if (isZero(missingIn(end)) || hasParameter(end)) return end;
    const filled = ifElse(missingIn(end), ifElse(neither, Number.NaN, limit), end);
    const columns = variablesOf([end]).flatMap((used) => sourceOf(used).columns);
    return scope.data.once(`open end ${filled.id}`, () =>
      dataVariable(
        columns.join(", "),
        ROW | GAPS,
        computedFrom(() => filled, columns),
      ),
    );
  };
  return { ...range, lo: opened(lo, -Infinity), hi: opened(hi, Infinity) };
}

export function readClauses(clauses: readonly Clause[], scope: Scope): Clauses {
  const read: Clauses = {
    where: ONE,
    frequency: ONE,
    sampling: ONE,
    censoredLeft: ZERO,
    censoredRight: ZERO,
    reads: [],
    checks: [],
  };
  const rangeOf = (range: Range): Support => supportFrom(limitsOf(range, (end) => scope.number(end)));
  clauses.forEach((clause, i) => {
    const role = `\`${title(clause)}\``;
    const hint = "condition" in clause ? "join the conditions with `and` or `or`" : undefined;
    if (clauses.slice(0, i).some((earlier) => title(earlier) === title(clause)))
      scope.refuse(clause, `${role} stands twice in this statement`, hint);
    const data = (node: Expression): Expr => overAllRows(scope.dataOnly(node, role), scope);
    if (clause.type === "where") read.where = data(clause.condition);
    else if (clause.type === "censored") {
      const condition = truth(scope.dataOnly(clause.condition, role));
      read[clause.side === "left" ? "censoredLeft" : "censoredRight"] = condition;
      read.reads.push(condition);
    } else if (clause.type === "interval") {
      const range = withOpenEnds(rangeOf(clause.range), scope);
      const when = clause.condition ? truth(scope.dataOnly(clause.condition, role)) : ONE;
      read.interval = { range, when };
      read.reads.push(ifElse(when, range.lo, 0), ifElse(when, range.hi, 0));
    } else if (clause.type === "truncated") {
      read.truncation = rangeOf(clause.range);
      read.reads.push(read.truncation.lo, read.truncation.hi);
    } else if (clause.type === "weight") {
      const written = scope.dataOnly(clause.weight, role);
      scope.names.weights.add(written);
      const given = overAllRows(written, scope);
      const weight = clause.kind === "frequency" ? asCount(given, scope) : given;
      read[clause.kind] = weight;
      read.reads.push(given);
      read.checks.push({
        fails: or(lt(weight, 0), not(isFiniteNumber(weight))),
        subject: weight,
        place: scope.placeOf(clause),
        explain: (valueAt) => `a weight must be a finite number, 0 or more, not ${brief(valueAt(weight))}`,
      });
      if (clause.kind === "frequency")
        read.checks.push({
          fails: isFractional(weight),
          subject: weight,
          place: scope.placeOf(clause),
          explain: (valueAt) =>
            `\`weight\` is a number of rows, and ${brief(valueAt(weight), 10)} is not a whole number`,
          hint: "for inverse-probability weights write `sampling weight w`, and for precisions, as in lm, `normal(mu, s / sqrt(w))`",
        });
    }
  });
  return read;
}

/** The rows that have a term which reads these expressions. */
export function rowsOf({ where, frequency: written, sampling }: Clauses, exprs: readonly Expr[], scope: Scope): Rows {
  const dropped = overAllRows(or(missingIn(where), and(where, anyOf(exprs.map(missingIn)))), scope);
  const active = and(not(dropped), where);
  const reads = [where, ...exprs];
  const perRow = reads.some(variesByRow);
  const frequency = perRow ? mul(written, scope.data.copies()) : written;
  const weight = ifElse(active, mul(frequency, sampling), 0);
  return { perRow, reads, active, dropped, frequency, sampling, weight };
}
