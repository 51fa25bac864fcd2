/** The checking of options, and the error for a call that is made wrongly. */
import { InputError, nearestName } from "@thetahat/parser";

/** What a value must be, in words, and the test of that. */
export type Rule = readonly [needs: string, accepts: (value: unknown) => boolean];
export type Rules<Options> = Record<keyof Options, Rule>;

export const countRule: Rule = ["a whole number, 1 or more", (value) => Number.isInteger(value) && Number(value) > 0];

export function refuseUsage(reason: string, hint?: string): never {
  throw new InputError({ code: "usage", reason, hint });
}

/** Refuses an unknown option, which would otherwise be ignored in silence, and a value that breaks its rule. */
export function checkOptions<Options extends object>(options: Options, rules: Rules<Options>): void {
  if (typeof options !== "object" || options === null || Array.isArray(options))
    refuseUsage("the options must be an object");
  for (const name in options) {
    const value = options[name];
    if (value === undefined) continue;
    if (!Object.hasOwn(rules, name)) {
      const near = nearestName(name, Object.keys(rules));
      refuseUsage(`there is no option \`${name}\``, near && `did you mean \`${near}\`?`);
    }
    const [needs, accepts] = rules[name];
    if (value !== null && accepts(value)) continue;
    const shown = typeof value === "string" ? `, not "${value}"` : typeof value === "number" ? `, not ${value}` : "";
    refuseUsage(`\`${name}\` must be ${needs}${shown}`);
  }
}
