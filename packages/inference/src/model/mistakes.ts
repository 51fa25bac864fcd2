import { hasParameter, variablesOf } from "@thetahat/autodiff";
import { refuseUsage } from "../base/options.ts";
import { suggestion } from "../base/suggestion.ts";
import type { Model, Term } from "./model.ts";
import { type Parameter, referenceOf } from "./parameter.ts";
import type { ModelText } from "./read-model.ts";
import type { Scope } from "./scope.ts";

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
export function refuseMistakes(
  { scope, terms, random, parameters }: Pick<Model, "scope" | "terms" | "random" | "parameters">,
  { tree }: ModelText,
): void {
  const { names } = scope;
  if (!terms.length)
    scope.refuse(tree, "the model has no likelihood", "add a statement such as y ~ normal(mu, sigma), or loglik ...");
  const likelihood = terms.filter(({ kind }) => kind === "likelihood");
  const roots = [
    ...likelihood.flatMap(({ value, reads }) => [value, ...reads]),
    ...random.flatMap(({ value, standardDensity }) => [value, standardDensity ?? value]),
  ];
  const used = new Set(variablesOf(roots).map((node) => referenceOf(node)?.parameter));
  for (const parameter of parameters) {
    if (parameter.declared || used.has(parameter)) continue;
    const { name, place } = parameter;
    refuseJointHierarchy(parameter, terms, scope);
    const known = scope.data.names().length
      ? "is not a column or a definition"
      : "is not a definition, there is no data";
    names.refuseUnknown(
      { name, span: place.span },
      scope,
      `${known}, and no likelihood term uses it as a parameter`,
      "if it is a parameter, declare the parameters with `param`",
    );
  }
  for (const name of names.settings.constants.keys()) {
    if (names.constantsUsed.has(name)) continue;
    if (names.parameters.get(name.split("[")[0])?.factor) {
      refuseUsage(
        `a value is given for \`${name}\`, but one level cannot be fixed alone`,
        'give that level `base`, or write its term with a comparison, as in `g == "x"`',
      );
    }
    const known = [...names.parameters.keys(), ...names.definitions.keys()];
    refuseUsage(`a value is given for \`${name}\`, which the model does not use`, suggestion(name, known));
  }
}
