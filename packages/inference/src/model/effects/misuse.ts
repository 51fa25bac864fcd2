/** The places where a random effect has no clear meaning. */
import { allNodes, type Expr, isAggregate } from "@thetahat/autodiff";
import type { Place } from "@thetahat/parser";
import type { Model } from "../model.ts";
import { referenceOf } from "../parameter.ts";
import type { Scope } from "../scope.ts";
import { effectOf, effectsIn } from "./statement.ts";

export function refuseMisplacedEffects({ scope, terms, random }: Pick<Model, "scope" | "terms" | "random">): void {
  if (!random.length) return;
  const refuseIn = (exprs: readonly Expr[], place: Place, where: string, hint?: string): void => {
    const [effect] = effectsIn(exprs);
    if (effect) scope.refuse(place, `the random effect \`${effect.name}\` cannot stand in ${where}`, hint);
  };
  const aggregatesIn = (exprs: readonly Expr[]): Expr[] => allNodes(exprs).filter(isAggregate);
  for (const { kind, value, perRow, place } of terms) {
    if (kind === "prior") refuseIn([value], place, "a prior", "its `random` statement is its distribution");
    refuseIn(aggregatesIn([value]), place, "`sum` or `mean` in a likelihood", "write the term row by row");
    if (!perRow) refuseIn([value], place, "a term that has no rows");
  }
  for (const { applied, place } of random)
    refuseIn(aggregatesIn(applied.args), place, "`sum` or `mean` in a distribution");
  const used = effectsIn(terms.map(({ value }) => value)).map(effectOf);
  const idle = random.find((effect) => !used.some((other) => other === effect || other.parents.includes(effect)));
  if (idle)
    scope.refuse(
      idle.parameter.place,
      `no likelihood term uses the random effect \`${idle.effect.name}\``,
      "add it to a term, or drop it",
    );
}

/** A report must say whether it is about one group, the typical group or the population. */
export function refuseUnclearReport(name: string, value: Expr, place: Place, scope: Scope): void {
  const effect = effectsIn([value]).find((node) => !referenceOf(node)?.level);
  if (!effect) return;
  scope.refuse(
    place,
    `\`${name}\` has the random effect \`${effect.name}\` in it, and does not say which group it is about`,
    `wrap it in marginal(...) for the average over all groups, name one group as in \`${effectOf(effect).parameter.name}["label"]\`, or leave the effect out for a group where it is 0`,
  );
}
