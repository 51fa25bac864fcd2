/** What a model needs of its rows, which decides the ways in which it can get them. */
import { allNodes, type Expr, isAcross, variablesOf } from "@thetahat/autodiff";
import { dataAmong, InputError, type Model, readsSeries, sourceOf } from "@thetahat/inference";

/** Every expression that a fit evaluates. */
export const expressionsOf = ({ terms, reports, parameters, rowWeight }: Model): Expr[] => [
  ...terms.flatMap(({ value, weight, reads }) => [value, weight, ...reads]),
  ...reports.map(({ value }) => value),
  ...parameters.flatMap(({ factor }) => factor ?? []),
  rowWeight,
];

/** The row variables that a model reads, and those that they are made from. */
export function variablesRead(model: Model): Expr[] {
  const found = new Set(dataAmong(variablesOf(expressionsOf(model))));
  for (const variable of found) {
    const { decidedBy = [], formula } = sourceOf(variable) ?? {};
    const parts = [...decidedBy.filter((part) => typeof part !== "string"), ...(formula ? [formula(model)] : [])];
    for (const inner of dataAmong(variablesOf(parts))) found.add(inner);
  }
  return [...found];
}

/** A cause, in words that complete "since". */
export type Need = Pick<InputError["refusal"], "place"> & { why: string };

export function needsOrder(model: Model): Need | undefined {
  const isLag = (variable: Expr): boolean => "lagOf" in (sourceOf(variable)?.plain ?? {});
  const isOrdered = readsSeries(expressionsOf(model)) || variablesRead(model).some(isLag);
  const why = "a recursion, `lag` or `row` reads the rows in their order";
  return isOrdered ? { why, place: model.dependence?.place } : undefined;
}

/** Why equal rows cannot be merged into one with a frequency weight. */
export function needsEachRow(model: Model): Need | undefined {
  const { dependence, scope } = model;
  const ordered = needsOrder(model);
  if (ordered) return ordered;
  if (scope.names.equations.rows) return { why: "differential equations are solved from row to row" };
  if (dependence && !dependence.throughEffects) return dependence;
  return allNodes(expressionsOf(model)).some(isAcross)
    ? { why: "a sum within groups ties the rows together" }
    : undefined;
}

/** Why the likelihood is no sum of what each row gives by itself. */
export function needsMemory(model: Model): Need | undefined {
  const priors = model.terms.filter(({ kind, perRow }) => kind === "prior" && perRow);
  const raw = priors.some(({ observation }) => observation) && priors.find(({ observation }) => !observation);
  const mixed = raw
    ? { why: "a `logprior` reads the rows, beside a prior for each level", place: raw.place }
    : undefined;
  return needsEachRow(model) ?? model.dependence ?? mixed;
}

export function refuseRemote({ why, place }: Need): never {
  throw new InputError({
    code: "usage",
    place,
    reason: `the rows cannot stay in the database, since ${why}, and they are too many to fetch`,
    hint: "raise --fetch-rows (`fetchRows` in code) if they fit in memory, or choose fewer with a query",
  });
}
