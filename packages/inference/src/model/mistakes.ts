import { allNodes, type Expr, hasParameter, isAggregate, variablesOf } from "@thetahat/autodiff";
import type { Place, Model as Tree } from "@thetahat/parser";
import { refuseMisplacedCorrelation } from "./correlation/clause.ts";
import { effectsIn, withParents } from "./effects/statement.ts";
import type { Model, Term } from "./model.ts";
import { type Parameter, referenceOf } from "./parameter.ts";
import type { Scope } from "./scope.ts";

type Statements = Pick<Model, "scope" | "terms" | "random" | "parameters">;

/** The places where a random effect has no clear meaning. */
function refuseMisplacedEffects({ scope, terms, random }: Statements): void {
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
  const used = withParents(effectsIn(terms.map(({ value }) => value)));
  const idle = random.find((effect) => !used.includes(effect));
  if (idle)
    scope.refuse(
      idle.parameter.place,
      `no likelihood term uses the random effect \`${idle.effect.name}\``,
      "add it to a term, or drop it",
    );
}

/** A name that only the prior of a parameter with levels uses is meant as a variance component, and is no misspelling. */
function refuseJointHierarchy(parameter: Parameter, terms: readonly Term[], scope: Scope): void {
  for (const { kind, observation, place } of terms) {
    if (kind !== "prior" || !observation || !referenceOf(observation.response)?.factor) continue;
    if (!observation.applied.args.slice(-1).some(hasParameter)) continue;
    if (!variablesOf(observation.applied.args).some((node) => referenceOf(node)?.parameter === parameter)) continue;
    scope.refuse(
      place,
      `\`${parameter.name}\` is estimated from the prior of \`${observation.response.name}\` alone, and the joint mode of such a hierarchy runs to a variance of 0`,
      `write \`random ${observation.response.name} ~ ...\`, which integrates the effects out`,
    );
  }
}

/** Refuses a model that is well formed but cannot be what was meant. */
export function refuseMistakes(model: Statements, tree: Tree): void {
  refuseMisplacedEffects(model);
  refuseMisplacedCorrelation(model);
  const { scope, terms, random, parameters } = model;
  if (!terms.length)
    scope.refuse(tree, "the model has no likelihood", "add a statement such as y ~ normal(mu, sigma), or loglik ...");
  const read = terms.flatMap(({ kind, value, reads, correlation }) =>
    kind === "likelihood" ? [value, correlation?.written ?? value, ...reads] : [],
  );
  const roots = [...read, ...random.flatMap(({ value, standardDensity }) => [value, standardDensity ?? value])];
  const used = new Set(variablesOf(roots).map((node) => referenceOf(node)?.parameter));
  for (const parameter of parameters) {
    if (parameter.declared || used.has(parameter)) continue;
    refuseJointHierarchy(parameter, terms, scope);
    const unknown = scope.data.names().length ? "a column or a definition" : "a definition, there is no data";
    const fault = `is not ${unknown}, and no likelihood term uses it as a parameter`;
    scope.refuseName(
      parameter.name,
      parameter.place,
      fault,
      "if it is a parameter, declare the parameters with `param`",
    );
  }
}
