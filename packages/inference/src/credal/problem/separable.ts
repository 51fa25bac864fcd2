/** Refuses a model whose log-likelihood is not a sum over units that each have their own varied parameters. */
import { type Expr, inputsOf, isAggregate } from "@thetahat/autodiff";
import { InputError, type Place } from "@thetahat/parser";
import { refuseUsage } from "../../base/options.ts";
import { named, suggestion } from "../../base/wording.ts";
import type { Model } from "../../model/model.ts";
import type { Parameter } from "../../model/parameter.ts";
import { parametersIn } from "../../model/structure.ts";

function refuseAt(place: Place, reason: string, hint?: string): never {
  throw new InputError({ code: "model", place, reason, hint });
}

function parameterNamed(name: string, { parameters, scope }: Model): Parameter {
  const parameter = parameters.find((candidate) => candidate.name === name.normalize());
  const names = parameters.map((known) => known.name);
  if (!parameter) {
    const role = scope.names.definitions.has(name) ? "a definition and not a parameter" : "not a parameter";
    refuseUsage(
      `\`vary\` names \`${name}\`, which is ${role}`,
      suggestion(name, names) ?? (names.length ? `the parameters are ${named(names)}` : undefined),
    );
  }
  if (parameter.factor)
    refuseUsage(
      `\`vary\` names \`${name}\`, which already has a value for each level of \`${parameter.factor.name}\``,
      "vary a parameter with no levels, and name the column with `by`",
    );
  return parameter;
}

export function variedParameters(model: Model, names: readonly string[]): Parameter[] {
  const { dependence } = model;
  if (dependence)
    refuseAt(
      dependence.place,
      `a credal fit needs independent units, and ${dependence.why}`,
      dependence.throughEffects &&
        "drop the effect and vary the parameter that it was added to; `compare` shows the random-effects fit too",
    );
  const equations = model.scope.names.equations.rows;
  if (equations)
    refuseAt(
      equations.written.place,
      "a credal fit cannot solve differential equations",
      "let the parameter vary with `random`, or give it levels",
    );
  const varied = names.map((name) => parameterNamed(name, model));
  for (const [a, parameter] of varied.entries()) {
    const { name } = parameter;
    if (varied.indexOf(parameter) < a) refuseUsage(`\`vary\` names \`${name}\` twice`);
    const reads = (expr: Expr): boolean => parametersIn(expr).includes(parameter);
    for (const { kind, perRow, value, place } of model.terms.filter((term) => reads(term.value))) {
      const refuse = (where: string, hint = "write the term row by row"): never =>
        refuseAt(place, `\`${name}\` is varied, so each unit has its own value, and it cannot stand ${where}`, hint);
      if (kind === "prior") refuse("in a prior", "only shared parameters can have priors");
      if (inputsOf([value]).filter(isAggregate).some(reads)) refuse("inside an aggregate of the likelihood");
      if (!perRow) refuse("in a term that has no rows");
    }
    if (!reads(model.rowTerm)) refuseUsage(`\`vary\` names \`${name}\`, which the likelihood does not depend on`);
  }
  return varied;
}
