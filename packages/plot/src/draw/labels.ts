/** Users' text in the room that a plot has for it. Labels that differ still differ once they are shortened. */
import { printable } from "@thetahat/parser";
import { range, rollup } from "d3-array";
import { textWidth } from "./style.ts";

/** Longer stretches than this on each side of a kept place would not fit in any plot. */
const MOST_RADIUS = 100;

/** Text that XML can hold. */
export const safeText = (text: string): string => printable(text).replace(/[\ufffe\uffff]/g, "\ufffd");

const wordsOf = (text: string): string[] => text.split(/(?<=[ ,_])(?! )/);

/** The text in lines. A word may be wider than `width`. */
export function linesOf(text: string, width: number): string[] {
  const lines = [""];
  for (const word of wordsOf(text)) {
    const line = lines[lines.length - 1];
    if (line && textWidth((line + word).trimEnd()) > width) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines.map((line) => line.trimEnd());
}

/** The parts within `radius` of some place, with an ellipsis for each stretch between. */
function around(parts: string[], places: number[], radius: number): string {
  const kept = parts.map((_, i) => places.some((place) => Math.abs(i - place) <= radius));
  return parts.map((part, i) => (kept[i] ? part : kept[i - 1] === false ? "" : "…")).join("");
}

function firstDifference(a: string[], b: string[]): number {
  let i = 0;
  while (i < a.length && a[i] === b[i]) i++;
  return i;
}

/** Each way to cut a text, from the best: the parts that it is cut between, and those that must be kept. */
function* cutsOf(index: number, splittings: string[][][]): Generator<[parts: string[], places: number[]]> {
  for (const keepsEnds of [true, false])
    for (const texts of splittings) {
      const parts = texts[index];
      const differences = new Set(texts.map((other) => firstDifference(parts, other)));
      const places = [...(keepsEnds ? [0, parts.length - 1] : []), ...differences].filter((i) => i < parts.length);
      if (places.length) yield [parts, places];
    }
}

/**
 * Each text in at most `mostLines` lines of `width`, joined by line feeds. One that is too long keeps its two ends and
 * the places where it first differs from each of the others, in whole words if it can. Any that would still be alike are numbered.
 */
export function fittedLabels(texts: readonly string[], width: number, mostLines = 1): string[] {
  const distinct = [...new Set(texts)];
  const safe = distinct.map(safeText);
  const splittings = [safe.map(wordsOf), safe.map((text) => [...text])];
  const shortened = (index: number, tail = ""): string => {
    const laidOut = (text: string): string | undefined => {
      const lines = linesOf(text + tail, width);
      return lines.length <= mostLines && widest(lines) <= width ? lines.join("\n") : undefined;
    };
    const whole = laidOut(safe[index]);
    if (whole !== undefined) return whole;
    for (const [parts, places] of cutsOf(index, splittings)) {
      const tooWide = range(MOST_RADIUS).find((radius) => !laidOut(around(parts, places, radius))) ?? MOST_RADIUS;
      if (tooWide > 0) return laidOut(around(parts, places, tooWide - 1)) as string;
    }
    return `…${tail}`;
  };
  const labels = distinct.map((_, i) => shortened(i));
  const counts = rollup(
    labels,
    (alike) => alike.length,
    (label) => label,
  );
  const labelOf = new Map(
    distinct.map((text, i) => [text, counts.get(labels[i]) === 1 ? labels[i] : shortened(i, ` #${i + 1}`)]),
  );
  return texts.map((text) => labelOf.get(text) as string);
}

export const fitted = (text: string, width: number): string => fittedLabels([text], width)[0];

export const lineCount = (label: string): number => label.split("\n").length;

/** The width of the longest line of any label. */
export const widest = (labels: readonly string[]): number =>
  labels.flatMap((label) => label.split("\n")).reduce((most, line) => Math.max(most, textWidth(line)), 0);
