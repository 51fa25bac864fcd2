/** Which quantities get a row in a fit's table, and which of those have joint limits. */
import { refuseUsage } from "../base/options.ts";
import { listed, suggestion } from "../base/wording.ts";
import { type Quantity, reportQuantity } from "../intervals/quantity.ts";
import { parametersNamed, quantitiesOf } from "../intervals/question.ts";
import type { Dataset } from "../model/dataset.ts";
import type { FitOptions } from "./options.ts";

function rowsNamed(name: string, data: Dataset): Quantity[] {
  const { model, layout } = data;
  const report = model.reports.find((each) => each.name === name);
  const found = report ? [reportQuantity(report, model.scope.uses, data)] : parametersNamed(name, data);
  if (found.length) return found;
  const known = [...layout.coordinates, ...model.reports].map((each) => each.name);
  const hint =
    suggestion(name, [...known, ...model.parameters.map((each) => each.name)]) ??
    `the rows are ${listed(known.map((each) => `\`${each}\``))}`;
  return refuseUsage(`\`only\` names \`${name}\`, which has no row`, hint);
}

export function chosenQuantities(data: Dataset, { only }: FitOptions): Quantity[] {
  if (!only) return quantitiesOf(data);
  return [...new Map(only.flatMap((name) => rowsNamed(name, data)).map((each) => [each.name, each])).values()];
}

/** The reports, or if `only` names none, the parameters that it names. */
export function jointMembers(quantities: readonly Quantity[], { only }: FitOptions): readonly Quantity[] {
  const reports = quantities.filter(({ coordinate }) => !coordinate);
  if (reports.length || only) return reports.length ? reports : quantities;
  return refuseUsage(
    "`simultaneous` makes the limits of the reports hold jointly, and this model has no report",
    "add a `report` for each comparison, or choose parameters with `only`",
  );
}
