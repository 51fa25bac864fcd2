import { type Rule, refuseUsage } from "../base/options.ts";
import type { Dataset } from "../model/dataset.ts";
import { effectsIn } from "../model/effects/statement.ts";
import type { Quantity } from "./quantity.ts";
import { quantitiesOf, quantityFor } from "./question.ts";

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
