/** Small pieces that messages share. */

import type { Interval } from "@thetahat/autodiff";
import { nearestName } from "@thetahat/parser";

/** "a", "a and b", "a, b and c"; past `most`, "a, b and 7 more". */
export function listed(items: readonly string[], most = 8, conjunction = "and"): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}`;
}

export const alternatives = (items: readonly string[]): string => listed(items, undefined, "or");

export const named = (names: readonly string[]): string => listed(names.map((name) => `\`${name}\``));

/** Intl is avoided: loading it takes longer than a small fit. */
export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export const counted = (count: number, noun: string): string => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

export function brief(value: number, digits = 4): string {
  return Number.isFinite(value) ? String(Number(value.toPrecision(digits))) : String(value).replace("Infinity", "inf");
}

export function rangeText({ lo, hi, loOpen, hiOpen }: Pick<Interval, "lo" | "hi" | "loOpen" | "hiOpen">): string {
  if (hi === Infinity && lo !== -Infinity) return `${loOpen ? "above" : "at least"} ${brief(lo, 10)}`;
  if (lo === -Infinity && hi !== Infinity) return `${hiOpen ? "below" : "at most"} ${brief(hi, 10)}`;
  return `in ${loOpen ? "(" : "["}${brief(lo, 10)}, ${brief(hi, 10)}${hiOpen ? ")" : "]"}`;
}

/** A hint that names the nearest other of the known names, if one is near. */
export function suggestion(name: string, known: readonly string[]): string | undefined {
  const others = known.filter((other) => other !== name);
  const near = nearestName(name, others);
  return near && `did you mean \`${near}\`?`;
}

/** Some rows, counted from 0, as a message names them. */
export function rowList(rows: readonly number[]): string {
  const shown = rows.slice(0, 5).map((row) => grouped(row + 1));
  return `${rows.length === 1 ? "row" : "rows"} ${listed(rows.length > 5 ? [...shown, `${grouped(rows.length - 5)} more`] : shown)}`;
}

/** Whether a text has a name in it, and not only as a part of a longer one. */
export function mentionedIn(text: string): (name: string) => boolean {
  const words = new Set(text.match(/\w+/g));
  return (name) => (/^\w+$/.test(name) ? words.has(name) : text.includes(name));
}
