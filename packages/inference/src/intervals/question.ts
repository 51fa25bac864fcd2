import { temporary } from "@thetahat/autodiff";
import { parseExpression } from "@thetahat/parser";
import { type Rule, refuseUsage } from "../base/options.ts";
import type { Dataset } from "../model/dataset.ts";
import { effectsIn } from "../model/effects/statement.ts";
import { readReport } from "../model/read-model.ts";
import { parameterQuantity, type Quantity, reportQuantity } from "./quantity.ts";

/** A further g(θ) about a fitted model: any expression of its names, or a name just as the result prints it. */
export function quantityFor(text: string, data: Dataset): Quantity {
  if (typeof text !== "string") refuseUsage("a target must be text, such as `exp(-a / b)`");
  const { model, layout, columns } = data;
  const coordinate = layout.coordinates.find(({ name }) => name === text);
  if (coordinate) return parameterQuantity(coordinate);
  const named = model.reports.find(({ name }) => name === text);
  if (named) return reportQuantity(named, model.scope.uses, data);
  const scope = model.scope.extend(text, columns);
  const value = parseExpression(text);
  const report = temporary(() => readReport({ value }, text, scope.number(value), scope));
  return reportQuantity(report, [...model.scope.uses, ...scope.uses], data);
}

/** The estimated numbers that a name stands for: one, the levels of a parameter, a term of a `linear`, or the whole of one. */
export function parametersNamed(name: string, { model, layout }: Dataset): Quantity[] {
  const members = new Set([...model.scope.names.families.values()].flatMap((family) => family.parametersOf(name)));
  return layout.coordinates
    .filter((each) => each.name === name || each.parameter.name === name || members.has(each.parameter))
    .map(parameterQuantity);
}

/** Every parameter, then every report. */
export function quantitiesOf(data: Dataset): Quantity[] {
  const { model, layout } = data;
  return [
    ...layout.coordinates.map(parameterQuantity),
    ...model.reports.map((report) => reportQuantity(report, model.scope.uses, data)),
  ];
}

export const targetsRule: Rule = [
  "a list of texts",
  (value) => Array.isArray(value) && value.length > 0 && value.every((text) => typeof text === "string"),
];

export const namesEffect = (quantity: Quantity): boolean =>
  !quantity.coordinate && effectsIn([quantity.expr]).length > 0;

export const NO_PARAMETER = "it names a group's random effect, which is predicted and is no function of the parameters";

/** The functions of the parameters that the texts name, or else every parameter and every report that is one. */
export function targetsOf(data: Dataset, texts?: readonly string[]): Quantity[] {
  if (!texts) return quantitiesOf(data).filter((quantity) => !namesEffect(quantity));
  const quantities = texts.map((text) => quantityFor(text, data));
  const predicted = quantities.find(namesEffect);
  return predicted ? refuseUsage(`\`${predicted.name}\` cannot be a target: ${NO_PARAMETER}`) : quantities;
}
