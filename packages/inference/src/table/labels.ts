import { InputError, nearestName, type Place } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import { listed } from "../base/wording.ts";

/** What a label says however it is spelt, part by part if it joins several columns, as "2,a" and "x=2 * g=a" do. */
const meaningOf = (label: string): string =>
  label.replace(/[^,=*]+/g, (part) => {
    if (/^(true|false)$/i.test(part.trim())) return part.trim().toUpperCase();
    return part.trim() && !Number.isNaN(Number(part)) ? String(Number(part)) : part;
  });

const meaningsOf = new WeakMap<readonly string[], string[]>();

/**
 * Where a label is among the levels, or −1. Failing its own spelling, `2` finds "2.0" or "02", "2,a" finds "2.0,a" and
 * "TRUE" finds "True", unless there are several such.
 */
export function findLevel(levels: readonly string[], label: string): number {
  const exact = levels.indexOf(label);
  if (exact >= 0 || !/\d|true|false/i.test(label)) return exact;
  const meant = meaningOf(label);
  const meanings = cached(meaningsOf, levels, () => levels.map(meaningOf));
  const first = meanings.indexOf(meant);
  return first === meanings.lastIndexOf(meant) ? first : -1;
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
