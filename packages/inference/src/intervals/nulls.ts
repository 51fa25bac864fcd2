import { refuseUsage } from "../base/options.ts";
import { suggestion } from "../base/suggestion.ts";
import type { IntervalOptions } from "./options.ts";

/** Refuses a null for a name that has no row. */
export function checkNulls(nulls: IntervalOptions["null"], known: () => readonly string[]): void {
  if (typeof nulls !== "object") return;
  const names = known();
  const stray = Object.keys(nulls).find((name) => !names.includes(name));
  if (stray === undefined) return;
  refuseUsage(
    `\`null\` names \`${stray}\`, which has no row`,
    suggestion(stray, names) ?? "a plain number applies to every row",
  );
}

/** A level of an indexed parameter takes its own null, or else that of the parameter as a `whole`. */
export function nullFor(nulls: IntervalOptions["null"], name: string, whole: string = name): number | undefined {
  if (typeof nulls !== "object") return nulls;
  return Object.hasOwn(nulls, name) ? nulls[name] : Object.hasOwn(nulls, whole) ? nulls[whole] : undefined;
}
