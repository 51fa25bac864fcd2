/** The rules that options are checked by. */

import type { Rule } from "@thetahat/data";
import { alternatives } from "./wording.ts";

export { checkOptions, countRule, type Rule, type Rules, refuseUsage } from "@thetahat/data";

export const oneOf = (...choices: readonly string[]): Rule => [
  alternatives(choices),
  (value) => choices.includes(value as string),
];
export const numberRule = (needs: string, accepts: (x: number) => boolean): Rule => [
  needs,
  (value) => typeof value === "number" && accepts(value),
];
export const listRule = (needs: string, accepts: (x: number) => boolean): Rule => [
  `a list of ${needs}`,
  (value) => Array.isArray(value) && value.every(accepts),
];
export const levelsRule: Rule = listRule("numbers between 0 and 1", (x) => x > 0 && x < 1);
export const columnRule: Rule = ["the name of a column", (value) => typeof value === "string"];
export const flagRule: Rule = ["true or false", (value) => typeof value === "boolean"];
export const recordRule = (of: string, accepts: (entry: unknown) => boolean): Rule => [
  `an object of ${of}`,
  (value) => typeof value === "object" && Object.values(value as object).every(accepts),
];
