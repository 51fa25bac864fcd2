/**
 * A derivative through a node that reads other rows holds only for a parameter that is the same in all those rows. So a
 * parameter whose level changes within a group is written out level by level. A random effect may change only
 * where the likelihood ties its levels together, and differentiates along directions.
 */

import {
  type Expr,
  eq,
  fold,
  hasParameter,
  isAggregate,
  mul,
  nonNegative,
  ROW,
  substitute,
  sumOf,
  variablesOf,
  withArgs,
  ZERO,
} from "@thetahat/autodiff";
import { InputError, type Place } from "@thetahat/parser";
import { limits } from "../../base/limits.ts";
import { grouped } from "../../base/wording.ts";
import { sortedLevels } from "../../table/labels.ts";
import { correlatedTerms } from "../correlation/clause.ts";
import { dataVariable, sourceOf } from "../data-variables.ts";
import { type Dataset, unfitted } from "../dataset.ts";
import { isSummed } from "../effects/discrete.ts";
import { described } from "../node-names.ts";
import { type Parameter, referenceOf } from "../parameter.ts";
import type { Scope } from "../scope.ts";

/** The rows that a construct joins. */
export interface Joined {
  /** The factor whose levels are the groups or series. Absent if all the rows are one. */
  by?: Expr;
  /** 1 in the rows whose values count. */
  rows: Expr;
  /** As a message names it, such as "this sum". */
  what: string;
  place: Place;
}

function levelByLevel(parameter: Parameter, factor: Expr, { rows, place, what }: Joined, scope: Scope): Expr {
  return scope.data.once(`levels ${parameter.name} ${factor.id} ${rows.id}`, () => {
    const all: string[] = JSON.parse(
      scope.data.askCells("sorted levels", [factor], (columns) =>
        JSON.stringify(sortedLevels(unfitted(columns).labels(factor).levels)),
      ),
    );
    if (all.length > limits.denseParameters)
      scope.refuse(
        place,
        `\`${parameter.name}\` has ${grouped(all.length)} levels that change within ${what}, and the limit is ${grouped(limits.denseParameters)}`,
      );
    const isOwn = factor === parameter.factor;
    const labels = all.slice(parameter.base === true && isOwn ? 1 : 0);
    return sumOf(
      labels.map((label) =>
        mul(eq(factor, scope.data.code(factor, label, place)), parameter.levelAmong(label, { factor, rows })),
      ),
    );
  });
}

/** What cannot be done with effects that change within a group, if the data set is for that. */
function refusedUse({ model, fittedTo }: Dataset): string | undefined {
  if (fittedTo) return "a prediction";
  if (isSummed(model)) return "a model with a discrete effect";
  return correlatedTerms(model).length ? "a model with correlated rows" : undefined;
}

const guards = new WeakMap<Expr, (use: string) => Expr>();

/** For each variable of groups that an effect stands in, the same groups for a `use` that needs each within one level. */
const guardsIn = (expr: Expr, use: string): Map<Expr, Expr> =>
  new Map(
    variablesOf([expr]).flatMap((groups) => (guards.has(groups) ? [[groups, guards.get(groups)?.(use) as Expr]] : [])),
  );

/** The expression in a form that refuses any data set in which an effect changes within a group. */
export const withinOneLevel = (expr: Expr, use: string): Expr => substitute([expr], guardsIn(expr, use))[0];

export function refuseChangingEffects(expr: Expr, { frame }: Dataset, use: string): void {
  frame.columns([...guardsIn(expr, use).values()]);
}

/** The groups as places in a table. Reading them for a use that needs each to lie within one level of the effects checks that. */
function groupsWithin(effects: readonly Expr[], joined: Joined, scope: Scope, given?: string): Expr {
  const { by, what, place } = joined;
  const read = (data: Dataset): Float64Array => {
    const groups = data.frame.column(by ? scope.data.positions(by) : ZERO);
    const count = by ? data.labels(by).levels.length : 1;
    const use = given ?? (data.model.terms && refusedUse(data));
    for (const effect of use ? effects : []) {
      const factor = referenceOf(effect)?.factor as Expr;
      const { codes } = data.labels(factor);
      const seen = new Float64Array(count).fill(Number.NaN);
      const row = codes.findIndex((code, at) => {
        if (Number.isNaN(seen[groups[at]])) seen[groups[at]] = code;
        return Math.abs(seen[groups[at]] - code) > 0;
      });
      if (row >= 0)
        throw new InputError({
          code: "model",
          place,
          cell: data.columns.cell(row, sourceOf(factor).columns[0]),
          reason: `the random effect \`${effect.name}\` changes among the rows that ${what} joins, which ${use} cannot allow for`,
          hint: by
            ? `each level of \`${by.name}\` must lie within one level of \`${factor.name}\``
            : `work within its groups, as in lag(x, ${factor.name})`,
        });
    }
    return groups;
  };
  const key = `groups ${by?.id} within ${effects.map(({ id }) => id)} ${given}`;
  const source = { columns: by ? sourceOf(by).columns : [], groups: by, read };
  const variable = scope.data.once(key, () =>
    described(dataVariable(by?.name ?? "rows", ROW, source, nonNegative), "groups", by && [by]),
  );
  guards.set(variable, (use) => groupsWithin(effects, joined, scope, use));
  return variable;
}

/** The expressions in a form that may stand in a node that reads other rows, and the column that numbers its groups. */
export function acrossRows(exprs: readonly Expr[], joined: Joined, scope: Scope): { exprs: Expr[]; groups: Expr } {
  const { by } = joined;
  const effects: Expr[] = [];
  const restate = (node: Expr, args: Expr[]): Expr => {
    const { parameter, factor } = referenceOf(node) ?? {};
    if (!parameter || !factor || factor === by) return withArgs(node, args);
    if (!parameter.random) return levelByLevel(parameter, factor, joined, scope);
    effects.push(node);
    return node;
  };
  const rewritten = fold<Expr>(exprs, restate, (node) => !hasParameter(node) || isAggregate(node));
  const plain = by ? scope.data.positions(by) : ZERO;
  return { exprs: rewritten, groups: effects.length ? groupsWithin(effects, joined, scope) : plain };
}
