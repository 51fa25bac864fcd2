/** Where the factors that `linear` crosses have fewer coefficients than R's `*` would give them. */
import type { Diagnostic } from "../base/diagnostic.ts";
import { counted, named } from "../base/wording.ts";
import { Crossing } from "./crossing.ts";
import type { Dataset } from "./dataset.ts";
import type { Parameter } from "./parameter.ts";
import { levelsInUse } from "./parameter-layout.ts";

function emptyCells(parameter: Parameter, crossing: Crossing, data: Dataset): Diagnostic[] {
  const { count, first } = crossing.empty(levelsInUse(data, parameter));
  if (!count) return [];
  const others = count > 1 ? `, or ${counted(count - 1, "other combination")} of those factors` : "";
  const message = `No fitted row has \`${first}\`${others}. An empty cell has no coefficient and no prediction, and one at a base level leaves other coefficients undetermined.`;
  return [{ code: "empty-cell", message, names: [parameter.name] }];
}

function absentMainEffects({ name }: Parameter, { parts }: Crossing, { model }: Dataset): Diagnostic[] {
  const factors = new Set([...model.scope.names.parameters.values()].map(({ factor }) => factor));
  const absent = parts.filter(({ factor }) => !factors.has(factor)).map((part) => part.name);
  if (!absent.length) return [];
  const message = `\`${name}\` has no coefficient at any base level, and the model has no main effect of ${named(absent)}, so the fit depends on which levels are the base. For the whole interaction, give each factor as a term too.`;
  return [{ code: "no-main-effect", message, names: [name] }];
}

export function crossingFindings(data: Dataset): Diagnostic[] {
  const byFactor = new Map(data.model.parameters.map((each) => [each.factor, each]));
  return [...byFactor.values()].flatMap((each) =>
    each.base instanceof Crossing
      ? [...emptyCells(each, each.base, data), ...absentMainEffects(each, each.base, data)]
      : [],
  );
}
