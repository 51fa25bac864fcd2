import { InputError, nearestName, type Place } from "@thetahat/parser";
import { listed } from "../base/wording.ts";

/** Where a label is among the levels, or −1. `2` also finds "2.0" and "02", and "TRUE" finds "True". */
export function findLevel(levels: readonly string[], label: string): number {
  const exact = levels.indexOf(label);
  if (exact >= 0 || !label.trim()) return exact;
  if (/^(true|false)$/i.test(label)) return levels.findIndex((level) => level.toUpperCase() === label.toUpperCase());
  return levels.findIndex((level) => Number(level) === Number(label));
}

/** `subject` completes "no row of …". */
export function absentLevel(label: string, levels: readonly string[], subject: string, place?: Place): InputError {
  const near = nearestName(label, levels);
  const known = listed(sortedLevels(levels).map((level) => `"${level}"`));
  return new InputError({
    code: "model",
    place,
    reason: `${subject} holds "${label}"`,
    hint: near ? `did you mean "${near}"?` : levels.length ? `its levels are ${known}` : undefined,
  });
}

/** Numbers by size; text alphabetically, with runs of digits by size. No locale is used, so every machine agrees. */
export function sortedLevels(levels: readonly string[]): string[] {
  if (levels.every((level) => !Number.isNaN(Number(level))))
    return [...levels].sort((a, b) => Number(a) - Number(b) || (a < b ? -1 : 1));
  const keyed = levels.map((level) => ({
    level,
    key: `${level.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, "0"))}\0${level}`,
  }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ level }) => level);
}
