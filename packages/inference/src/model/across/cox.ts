/**
 * `time ~ cox(eta, stratum)`: Cox's partial likelihood. By Efron's rule the kth of d tied events, from 0, adds
 * η − log(R − (k / d) T), where R is the sum of e^η over the risk set and T that over the tied events.
 */

import {
  add,
  and,
  div,
  type Expr,
  eq,
  exp,
  heldMaxBy,
  ifElse,
  influenceAcross,
  isAcross,
  isFiniteNumber,
  isValue,
  lazy,
  lbeta,
  le,
  lgamma,
  log,
  max,
  mul,
  mulOrZero,
  nonNegative,
  not,
  ONE,
  pickedRows,
  postOrder,
  ROW,
  type Signature,
  sub,
  sumBy,
  sumFrom,
  total,
  variesByRow,
} from "@thetahat/autodiff";
import { type Distributed, type Place, printExpression } from "@thetahat/parser";
import { cached } from "../../base/cached.ts";
import { brief } from "../../base/wording.ts";
import { type RiskSets, riskSetsOf, totalsBefore } from "../../table/risk-sets.ts";
import { readClauses, rowsOf } from "../clauses.ts";
import { dataVariable } from "../data-variables.ts";
import type { Dataset } from "../dataset.ts";
import type { Check, Model, Rows, Term, ValueAt } from "../model.ts";
import type { Scope } from "../scope.ts";
import { centred } from "./centring.ts";
import { acrossRows } from "./levels.ts";

/** What a Cox term is made from. All but `predictor` and `influence` are data only. */
export interface CoxModel {
  predictor: Expr;
  time: Expr;
  /** The time as it is written. */
  timeName: string;
  /** 1 in the term's rows that end in an event. */
  event: Expr;
  entry?: Expr;
  stratum?: Expr;
  riskSets(data: Dataset): RiskSets;
  /** Added to each row's weighted term, it makes that row's gradient Lin and Wei's score residual. It sums to 0. */
  influence(): Expr;
}

export type CoxTerm = Term & { cox: CoxModel };

export const coxTermsOf = ({ terms }: Model): CoxTerm[] => terms.filter((term): term is CoxTerm => !!term.cox);

export const coxSignature: Signature = {
  parameters: ["eta"],
  optional: ["stratum"],
  variadic: true,
  description: "Cox's proportional hazards, by partial likelihood, with log hazard ratio eta",
};

export const isCox = ({ distribution: { callee } }: Distributed, scope: Scope): boolean =>
  callee.name === "cox" && !scope.callables.hasDistribution("cox");

function refuseOtherClauses(node: Distributed, scope: Scope): void {
  for (const clause of node.clauses) {
    const isRight = clause.type === "censored" && clause.side === "right";
    if (isRight || clause.type === "where" || clause.type === "weight") continue;
    if (clause.type !== "truncated")
      scope.refuse(
        clause,
        "`cox` takes only `censored right when`, `truncated`, `where` and weights",
        "for other censoring, use a distribution such as `weibull`",
      );
    const { lower, upper } = clause.range;
    if (upper && scope.number(upper.value).value !== Infinity)
      scope.refuse(
        upper.value,
        "`cox` allows for late entry, but not for truncation on the right",
        "write `truncated (entry, inf)`",
      );
    if (lower) scope.dataOnly(lower.value, "the entry time of `cox`");
  }
}

function timeChecks(time: Expr, entry: Expr | undefined, place: Place): Check[] {
  const check = (fails: Expr, explain: Check["explain"]): Check => ({ fails, subject: time, place, explain });
  const checks = [check(not(isFiniteNumber(time)), (at) => `the time is ${brief(at(time))}, not a finite number`)];
  if (!entry) return checks;
  const explain = (at: ValueAt): string =>
    `the time, ${brief(at(time), 10)}, is not after the row's entry at ${brief(at(entry), 10)}, so the row is never at risk`;
  return [...checks, check(le(time, entry), explain)];
}

/** The term of each row, before its weight. */
function partialLikelihood(
  cox: Omit<CoxModel, "influence">,
  { active, weight, frequency, sampling }: Rows,
  joined: { exprs: Expr[]; groups: Expr },
): { value: Expr; influence(): Expr } {
  const { event, riskSets } = cox;
  const column = (name: string, read: (data: Dataset) => Float64Array): Expr =>
    dataVariable(name, ROW, { columns: [], read }, nonNegative);
  const strata = column("first place", (data) => {
    const [{ firsts }, stratum] = [riskSets(data), data.frame.column(joined.groups)];
    return firsts.length > 1 ? pickedRows(Float64Array.from(firsts), stratum) : stratum;
  });
  const exit = column("exit", (data) => riskSets(data).exit);
  const entry = cox.entry && column("entry", (data) => riskSets(data).entry as Float64Array);
  const events = ifElse(event, frequency, 0);
  const earlier = column("earlier tied events", (data) => {
    const sets = riskSets(data);
    return totalsBefore(sets.exit, sets.times.length, data.frame.column(events));
  });
  const ties = max(sumBy(events, exit), 1);

  // The shift cancels, and keeps e^η within range.
  const eta = sub(joined.exprs[0], heldMaxBy(ifElse(active, joined.exprs[0], -Infinity), strata));
  const risk = mulOrZero(weight, exp(eta));
  const atRisk = (place: Expr): Expr => sumFrom(risk, exit, place, strata, entry);
  let logRisk = log(atRisk(add(exit, ifElse(event, div(earlier, ties), 0))));
  if (!isValue(frequency, 1)) {
    // A row of w events takes k to k + w − 1. With x = R d / T, the product of the x − k is Γ(w) / B(x − k − w + 1, w).
    const each = div(sumBy(mulOrZero(event, risk), exit), ties);
    const last = sub(div(atRisk(exit), each), sub(add(earlier, frequency), 1));
    logRisk = add(log(each), div(sub(lgamma(frequency), lbeta(last, frequency)), frequency));
  }
  // Tied events share the mean of their sampling weights.
  const eventWeight = mulOrZero(event, weight);
  const share = isValue(sampling, 1) ? ONE : div(sumBy(eventWeight, exit), mul(ties, sampling));
  const charged = mulOrZero(event, mul(share, logRisk));
  const value = sub(mulOrZero(event, eta), charged);
  const influence = (): Expr => {
    const own = mulOrZero(weight, charged);
    const evenShare = mulOrZero(eventWeight, div(sumBy(own, exit), sumBy(eventWeight, exit)));
    return add(sub(own, evenShare), influenceAcross(mulOrZero(weight, value)));
  };
  return { value, influence: lazy(influence) };
}

export function coxTerm(node: Distributed, scope: Scope): Term {
  const [written, ...groups] = node.distribution.args;
  if (!written)
    scope.refuse(
      node.distribution,
      "`cox` takes a log hazard ratio, and then any strata",
      "write cox(eta) or cox(eta, stratum)",
    );
  refuseOtherClauses(node, scope);
  const time = scope.dataOnly(node.left, "the time of `cox`");
  if (!variesByRow(time)) scope.refuse(node.left, "the time of `cox` needs a column");
  const predictor = scope.number(written);
  const stratum = groups.length ? scope.factor(groups) : undefined;
  const clauses = readClauses(node.clauses, scope);
  const rows = rowsOf(clauses, [time, predictor, stratum ?? ONE, ...clauses.reads], scope);
  const event = and(rows.active, not(clauses.censoredRight));
  const entry = clauses.truncation?.lo;
  if (!entry && postOrder([predictor], isAcross).includes(time))
    scope.refuse(
      written,
      "this reads the time at which the row ends, which is its outcome, and not the time of each risk set",
      "for an effect that changes with time, split the rows into spells, and give `truncated (entry, inf)`",
    );
  const place = scope.placeOf(node);
  const joined = acrossRows(
    [centred(predictor, scope).rest],
    { by: stratum, rows: rows.active, what: "a risk set", place },
    scope,
  );
  const known = new WeakMap<Dataset, RiskSets>();
  const riskSets = (data: Dataset): RiskSets =>
    cached(known, data, () => {
      const [times, events, weight, strata] = data.frame.columns([time, event, rows.weight, joined.groups]);
      return riskSetsOf({
        time: times,
        event: events,
        weight,
        stratum: strata,
        entry: entry && data.frame.column(entry),
      });
    });
  const timeName = node.left.type === "name" ? node.left.name : printExpression(node.left);
  const cox = { predictor, time, timeName, event, entry, stratum, riskSets };
  const { value, influence } = partialLikelihood(cox, rows, joined);
  const explain = (): string => "every row is censored, and `cox` needs at least one event";
  const noEvents = { fails: eq(total(event), 0), subject: clauses.censoredRight, place, explain };
  const checks = [...clauses.checks, ...timeChecks(time, entry, place), noEvents];
  return { kind: "likelihood", place, value, checks, ...rows, cox: { ...cox, influence } };
}
