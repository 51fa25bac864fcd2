/** Checks the data against the model, and counts the rows that it keeps and loses. */
import {
  and,
  anyOf,
  type Expr,
  type Frame,
  GAPS,
  isMissing,
  isZero,
  mul,
  not,
  ONE,
  RowProgram,
  total,
  variablesOf,
  variesByRow,
  ZERO,
} from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import type { Diagnostic } from "../base/diagnostic.ts";
import { alternatives, counted, grouped, named } from "../base/wording.ts";
import { refuseCarriedGaps } from "./across/carried-gaps.ts";
import { lookbackOf } from "./across/lags.ts";
import { censoredRows, censoringConditions, unmetCensoring, valuesIn } from "./censoring.ts";
import { dataAmong, sourceOf } from "./data-variables.ts";
import type { Dataset } from "./dataset.ts";
import { missingIn, rowsThatRead } from "./missing.ts";
import type { Check, Model, Term } from "./model.ts";
import { rowsReadByAggregates } from "./terms.ts";

/** The data variables that expressions read, a gathered parameter's factor among them. */
export const dataReadBy = (exprs: readonly Expr[]): Expr[] => dataAmong(variablesOf(exprs));

export const columnsIn = (exprs: readonly Expr[]): string[] => [
  ...new Set(dataReadBy(exprs).flatMap((node) => sourceOf(node).columns)),
];

export const valueAt = (frame: Frame, expr: Expr, row: number): number =>
  variesByRow(expr) ? frame.inMemory.column(expr)[row] : frame.scalar(expr);

interface ValidationPlan {
  checks: { check: Check; fails: Expr }[];
  gaps: { term: Term; dropped: Expr; causes: { variable: Expr; rows: Expr }[] }[];
  censored: Expr;
  censoring: { term: Term; condition: Expr; rows: Expr }[];
  /** The conditions whose rows one pass counts. */
  counted: Expr[];
  program?: RowProgram;
}

const plans = new WeakMap<Model, ValidationPlan>();

/** 1 in the rows where a variable is missing. A recursion's lag is missing harmlessly where its `start` is taken. */
function lostTo(variable: Expr, { reads }: Term): Expr {
  if (!lookbackOf(variable)) return isMissing(variable);
  return anyOf(reads.map((expr) => rowsThatRead(expr, (read) => (read === variable ? isMissing(read) : ZERO))));
}

function planOf(model: Model): ValidationPlan {
  const checks = model.terms.flatMap((term) =>
    term.checks.map((check) => ({ check, fails: and(term.active, check.fails) })),
  );
  const gaps = model.terms
    .filter(({ kind }) => kind === "likelihood")
    .flatMap((term) => {
      // A row that gives a dose is not lost, though it has no response.
      const dropped = term.perRow
        ? and(term.dropped, not(model.scope.names.equations.isDose))
        : not(rowsReadByAggregates(term) ?? ONE);
      const gappy = isZero(dropped) ? [] : dataReadBy(term.reads).filter((variable) => variable.level & GAPS);
      const causes = gappy.map((variable) => ({ variable, rows: and(dropped, lostTo(variable, term)) }));
      return causes.length ? [{ term, dropped, causes }] : [];
    });
  const censored = censoredRows(model.terms);
  const censoring = model.terms.flatMap((term) =>
    censoringConditions(term).map((condition) => ({ term, condition, rows: and(term.active, condition) })),
  );
  const conditions = [
    model.included,
    censored,
    ...censoring.map(({ rows }) => rows),
    ...model.terms.map(({ active }) => active),
    ...checks.map(({ fails }) => fails),
    ...gaps.flatMap(({ dropped, causes }) => [dropped, ...causes.map(({ rows }) => rows)]),
  ];
  const countedRows = [...new Set(conditions.filter(variesByRow))];
  const sums = countedRows.map((condition) => mul(model.scope.data.copies(), condition));
  const program = sums.length ? new RowProgram({ sums, once: true }) : undefined;
  return { checks, gaps, censored, censoring, counted: countedRows, program };
}

/** The conditions whose rows `validate` counts. */
export const countedConditions = (model: Model): Expr[] => cached(plans, model, () => planOf(model)).counted;

function refuseRow({ frame: { inMemory: frame }, columns }: Dataset, check: Check, fails: Expr, count: number): never {
  const { subject, place, explain, hint } = check;
  if (!variesByRow(fails))
    throw new InputError({ code: "model", place, reason: explain((expr) => frame.scalar(expr)), hint });
  const row = frame.column(fails).findIndex((flag) => flag !== 0);
  const [column, ...others] = columnsIn([subject]);
  const from = others.length ? ` (it is computed from ${named([column, ...others])})` : "";
  throw new InputError({
    code: "data",
    place,
    cell: columns.cell(row, column),
    reason: `${explain((expr) => valueAt(frame, expr, row))}${from}`,
    hint: hint ?? (count > 1 ? `${counted(count, "row")} in all have this fault` : undefined),
  });
}

function gapName(variable: Expr): string {
  const { plain, columns } = sourceOf(variable);
  return plain && "lagOf" in plain ? variable.name : columns.join(", ") || variable.name;
}

export interface Validated {
  nobs: number;
  /** How many of those rows are censored, if the model has censoring. */
  censored?: number;
  diagnostics: Diagnostic[];
}

export function validate(data: Dataset): Validated {
  const { model, frame } = data;
  refuseCarriedGaps(data);
  const { checks, gaps, censored, censoring, counted: conditions, program } = cached(plans, model, () => planOf(model));
  const totals = program ? Array.from(frame.run(program).totals) : [];
  const allRows = data.columns.table.copies ? data.columns.count() : frame.rows;
  const count = (condition: Expr): number =>
    variesByRow(condition) ? totals[conditions.indexOf(condition)] : frame.scalar(condition) && Math.max(allRows, 1);
  for (const { check, fails } of checks)
    if (!isZero(fails) && count(fails)) refuseRow(data, check, fails, count(fails));

  const likelihood = model.terms.filter(({ kind }) => kind === "likelihood");
  const diagnostics = gaps.flatMap(({ term, dropped, causes }): Diagnostic[] => {
    if (!count(dropped)) return [];
    const missing = new Map(
      causes.filter(({ rows }) => count(rows)).map(({ variable, rows }) => [gapName(variable), count(rows)]),
    );
    const each = [...missing].map(([name, rows]) => `\`${name}\`${missing.size > 1 ? ` (${grouped(rows)})` : ""}`);
    const from = likelihood.length > 1 ? ` of the term on line ${term.place.span.line}` : "";
    const message = `${grouped(count(dropped))} of ${counted(allRows, "row")} ${count(dropped) === 1 ? "is" : "are"} left out${from} because ${alternatives(each)} is missing.`;
    return [{ code: "rows-dropped", message, names: [...missing.keys()] }];
  });

  const readsRows = likelihood.filter((term) => term.perRow || rowsReadByAggregates(term));
  for (const { place, perRow, active, dropped, reads } of readsRows) {
    if (frame.rows && (data.isBatch || count(perRow ? active : model.included))) continue;
    const [where] = reads;
    const lost = !perRow || frame.scalar(total(and(dropped, not(missingIn(where))))) || !variesByRow(where);
    const unmet = ["no row meets its `where`", valuesIn(where, data)].filter(Boolean).join(", since ");
    const why = !frame.rows ? "the data has no rows" : (lost && diagnostics[0]?.message.slice(0, -1)) || unmet;
    throw new InputError({ code: "data", place, reason: `this term has no rows: ${why}` });
  }
  for (const { term, condition, rows } of censoring)
    if (!count(rows)) diagnostics.push(unmetCensoring(condition, term, data));
  const nobs = readsRows.length ? count(model.included) : 0;
  return isZero(censored) ? { nobs, diagnostics } : { nobs, censored: count(censored), diagnostics };
}
