/** The checking of options, and the error for a call that is made wrongly. */

import { InputError } from "@thetahat/parser";
import { alternatives, suggestion } from "./wording.ts";

/** What a value must be, in words, and the test of that. */
export type Rule = readonly [needs: string, accepts: (value: unknown) => boolean];
export type Rules<Options> = Record<keyof Options, Rule>;

export const oneOf = (...choices: readonly string[]): Rule => [
  alternatives(choices),
  (value) => choices.includes(value as string),
];
export const numberRule = (needs: string, accepts: (x: number) => boolean): Rule => [
  needs,
  (value) => typeof value === "number" && accepts(value),
];
export const countRule: Rule = numberRule("a whole number, 1 or more", (x) => Number.isInteger(x) && x > 0);
export const columnRule: Rule = ["the name of a column", (value) => typeof value === "string"];
export const flagRule: Rule = ["true or false", (value) => typeof value === "boolean"];
export const recordRule = (of: string, accepts: (entry: unknown) => boolean): Rule => [
  `an object of ${of}`,
  (value) => typeof value === "object" && Object.values(value as object).every(accepts),
];

export function refuseUsage(reason: string, hint?: string): never {
  throw new InputError({ code: "usage", reason, hint });
}

/** Refuses an unknown option, which would otherwise be ignored in silence, and a value that breaks its rule. */
export function checkOptions<Options extends object>(options: Options, rules: Rules<Options>): void {
  if (typeof options !== "object" || options === null) refuseUsage("the options must be an object");
  for (const name in options) {
    const value = options[name];
    if (value === undefined) continue;
    if (!Object.hasOwn(rules, name))
      refuseUsage(`there is no option \`${name}\``, suggestion(name, Object.keys(rules)));
    const [needs, accepts] = rules[name];
    if (value !== null && accepts(value)) continue;
    const shown = typeof value === "string" ? `, not "${value}"` : typeof value === "number" ? `, not ${value}` : "";
    refuseUsage(`\`${name}\` must be ${needs}${shown}`);
  }
}
