import { parseExpression } from "@thetahat/parser";
import { refuseUsage } from "../base/options.ts";
import type { Dataset } from "../model/dataset.ts";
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
  const report = readReport({ value }, text, scope.number(value), scope);
  return reportQuantity(report, [...model.scope.uses, ...scope.uses], data);
}

/** Every parameter, then every report. */
export function quantitiesOf(data: Dataset): Quantity[] {
  const { model, layout } = data;
  return [
    ...layout.coordinates.map(parameterQuantity),
    ...model.reports.map((report) => reportQuantity(report, model.scope.uses, data)),
  ];
}
