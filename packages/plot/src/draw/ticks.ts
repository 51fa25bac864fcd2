import { utcInterval } from "@observablehq/plot";
import { range, tickStep, ticks } from "d3-array";
import type { Axis } from "../figure.ts";
import { dateText, MILLISECONDS_A_DAY } from "../scale.ts";
import { fittedLabels, lineCount, linesOf, safeText, widest } from "./labels.ts";
import { LINE_HEIGHT } from "./style.ts";

export interface Tick {
  at: number;
  text: string;
}

/** The ticks under a panel, and the height that their text takes. */
export interface XTicks {
  ticks: Tick[];
  height: number;
  isUpright?: boolean;
}

const DATE_STEPS = Object.entries({
  years: [100, 50, 20, 10, 5, 2, 1],
  months: [6, 3, 2, 1],
  weeks: [2, 1],
  days: [4, 2, 1],
  hours: [12, 6, 3, 1],
  minutes: [30, 15, 5, 1],
  seconds: [15, 5, 1],
}).flatMap(([unit, counts]) => counts.map((count) => `${count} ${unit}`));
const MOST_NAME_LINES = 3;
const LONGEST_UPRIGHT_NAME = 170;

const magnitude = (x: number): number => Math.floor(Math.log10(Math.abs(x)) + 1e-9);
const signed = (text: string): string => text.replaceAll("-", "−").replace("e+", "e");
export const textsOf = (ticks: readonly Tick[]): string[] => ticks.map(({ text }) => text);

function linearTicks({ domain, whole }: Axis, count: number): Tick[] {
  const [low, high] = [Math.min(...domain), Math.max(...domain)];
  const wanted = whole ? Math.max(1, Math.min(count, high - low)) : count;
  const place = magnitude(tickStep(low, high, wanted));
  const top = magnitude(Math.max(-low, high));
  const text = (at: number): string => {
    if (top >= -4 && top < 7) return at.toFixed(Math.min(20, Math.max(0, -place)));
    return at === 0 ? "0" : at.toExponential(Math.min(20, Math.max(0, magnitude(at) - place)));
  };
  return ticks(low, high, wanted)
    .filter((at) => !whole || Number.isInteger(at))
    .map((at) => ({ at, text: signed(whole && top < 7 ? String(at) : text(at)) }));
}

function logTicks({ domain, zero }: Axis, count: number): Tick[] {
  const [low, high] = [zero?.resumes ?? domain[0], domain[1]];
  const decades = Math.log10(high / low);
  const multiples = 3 * decades <= 1.5 * count ? [1, 2, 5] : [1];
  const round = range(Math.ceil(Math.log10(low / multiples[multiples.length - 1])), magnitude(high) + 1)
    .filter((_, i) => i % Math.ceil(decades / Math.max(1, count)) === 0)
    .flatMap((power) => multiples.map((multiple) => Number(`${multiple}e${power}`)))
    .filter((at) => at >= low && at <= high);
  const hasExponents = round.some((at) => at < 1e-4 || at >= 1e7);
  const labelled = round.map((at) => ({ at, text: signed(hasExponents ? at.toExponential() : String(at)) }));
  return [
    ...(zero ? [{ at: zero.at, text: "0" }] : []),
    ...(decades < 1 && round.length < 3 ? linearTicks({ domain: [low, high] }, count) : labelled),
  ];
}

/** Each is written down to the coarsest unit that gives them all: 2020, 2020-03, 2020-03-31 or 2020-03-31 14:30. */
function dateTicks({ domain }: Axis, count: number): Tick[] {
  const [from, to] = domain.map((days) => new Date(days * MILLISECONDS_A_DAY));
  let places: number[] = [];
  for (const step of DATE_STEPS) {
    const dates = utcInterval(step as "day").range(from, to);
    if (dates.length > count + 1 && places.length) break;
    places = dates.map((date) => date.getTime() / MILLISECONDS_A_DAY);
  }
  const start = "0000-01-01 00:00:00.000";
  const isEnough = (length: number): boolean => places.every((at) => dateText(at).endsWith(start.slice(length)));
  const length = [4, 7, 10, 16, 19].find(isEnough);
  return places.map((at) => ({ at, text: dateText(at).slice(0, length).replace(" ", "\n") }));
}

export const numberTicks = (axis: Axis, count: number): Tick[] =>
  (axis.dates ? dateTicks : axis.log ? logTicks : linearTicks)(axis, count);

/** Names lie level if they fit whole, in a few lines. Otherwise they stand upright, as many as there is room for. */
function nameTicks(names: readonly string[], length: number): XTicks {
  const room = length / names.length - 6;
  const level = names.map((name) => linesOf(safeText(name), room).join("\n"));
  const lines = level.reduce((most, text) => Math.max(most, lineCount(text)), 1);
  if (lines <= MOST_NAME_LINES && widest(level) <= room)
    return { ticks: level.map((text, at) => ({ at, text })), height: lines * LINE_HEIGHT };
  const perName = length / names.length / LINE_HEIGHT;
  const places = range(0, names.length, Math.ceil(1 / perName));
  const texts = fittedLabels(
    places.map((at) => names[at]),
    LONGEST_UPRIGHT_NAME,
    Math.max(1, Math.min(MOST_NAME_LINES, Math.floor(perName - 0.5))),
  );
  return { ticks: places.map((at, i) => ({ at, text: texts[i] })), height: Math.ceil(widest(texts)), isUpright: true };
}

/** As many as can stand side by side in `length` pixels. One alone gives no scale, so then the ends of a finer set stand. */
export function xTicks(axis: Axis, length: number): XTicks {
  if (axis.names) return nameTicks(axis.names, length);
  const most = Math.max(4, length / (axis.log ? 45 : 70));
  const sets = [most, ...range(Math.floor(most), 0, -1)]
    .map((count) => numberTicks(axis, count))
    .filter((set, i) => i === 0 || set.length > 1);
  const found =
    sets.find((set) => set.length * (widest(textsOf(set)) + 10) <= length) ??
    sets[sets.length - 1].filter((_, i, set) => i === 0 || i === set.length - 1);
  return { ticks: found, height: lineCount(found[0]?.text ?? "") * LINE_HEIGHT };
}
