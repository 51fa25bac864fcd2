/** Users' text in the room that a plot has for it. Labels that differ still differ once they are shortened. */
import { printable } from "@thetahat/parser";
import { range, rollup } from "d3-array";
import { textWidth } from "./style.ts";

/** Longer stretches than this on each side of a kept place would not fit in any plot. */
const MOST_RADIUS = 100;

/** Text that XML can hold. */
export const safeText = (text: string): string => printable(text).replace(/[\ufffe\uffff]/g, "\ufffd");

/** The text in lines, broken at spaces and after commas and underscores. A word may be wider than `width`. */
export function linesOf(text: string, width: number): string[] {
  const lines = [""];
  for (const word of text.split(/(?<=[ ,_])(?! )/)) {
    const line = lines[lines.length - 1];
    if (line && textWidth((line + word).trimEnd()) > width) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => line.trimEnd());
}

/** The characters within `radius` of some place, with an ellipsis for each stretch between. */
function around(characters: string[], places: number[], radius: number): string {
  const isNear = (i: number): boolean => places.some((place) => Math.abs(i - place) <= radius);
  // An ellipsis saves nothing in the place of one character.
  const kept = characters.map((_, i) => isNear(i) || (isNear(i - 1) && isNear(i + 1)));
  return characters.map((character, i) => (kept[i] ? character : kept[i - 1] === false ? "" : "…")).join("");
}

function firstDifference(a: string[], b: string[]): number {
  let i = 0;
  while (i < a.length && a[i] === b[i]) i++;
  return i;
}

/**
 * Each text in at most `mostLines` lines of `width`, joined by line feeds. One that is too long keeps its two ends and
 * the places where it first differs from each of the others. Any that would still be alike are numbered.
 */
export function fittedLabels(texts: readonly string[], width: number, mostLines = 1): string[] {
  const distinct = [...new Set(texts)];
  const spelt = distinct.map((text) => [...safeText(text)]);
  const shortened = (own: string[], tail = ""): string => {
    const laidOut = (text: string): string | undefined => {
      const lines = linesOf(text + tail, width);
      return lines.length <= mostLines && lines.every((line) => textWidth(line) <= width)
        ? lines.join("\n")
        : undefined;
    };
    const whole = laidOut(own.join(""));
    if (whole !== undefined) return whole;
    const differences = [...new Set(spelt.map((other) => firstDifference(own, other)))].filter((i) => i < own.length);
    for (const places of [[0, own.length - 1, ...differences], differences]) {
      let longest: string | undefined;
      for (const radius of range(MOST_RADIUS)) {
        const cut = laidOut(around(own, places, radius));
        if (cut === undefined) break;
        longest = cut;
      }
      if (longest !== undefined) return longest;
    }
    return `…${tail}`;
  };
  const labels = spelt.map((own) => shortened(own));
  const counts = rollup(
    labels,
    (alike) => alike.length,
    (label) => label,
  );
  const labelOf = new Map(
    distinct.map((text, i) => [text, counts.get(labels[i]) === 1 ? labels[i] : shortened(spelt[i], ` #${i + 1}`)]),
  );
  return texts.map((text) => labelOf.get(text) as string);
}

export const fitted = (text: string, width: number): string => fittedLabels([text], width)[0];

export const lineCount = (label: string): number => label.split("\n").length;

/** The width of the longest line of any label. */
export const widest = (labels: readonly string[]): number =>
  labels.flatMap((label) => label.split("\n")).reduce((most, line) => Math.max(most, textWidth(line)), 0);
