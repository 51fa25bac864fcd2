/** `days(date)`: a date as the number of days since 1970-01-01. */

import { constant, type Expr, newColumn } from "@thetahat/autodiff";
import { type Call, InputError } from "@thetahat/parser";
import { dataVariable, sourceOf } from "./data-variables.ts";
import type { Dataset } from "./dataset.ts";
import type { Scope } from "./scope.ts";

const MILLISECONDS_A_DAY = 86_400_000;
const MONTHS = "january february march april may june july august september october november december".split(" ");

const TIME = /[T\s]\s*(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*([ap]m)?\s*(?:Z|UTC|([+-])(\d\d):?(\d\d)?)?$/i;
const YEAR_FIRST = /^(?<year>\d{4})([-/.])(?<month>\d\d?)(?:\2(?<day>\d\d?))?$/;
const DIGITS_ONLY = /^(?<year>(?:19|20)\d\d)(?<month>\d\d)(?<day>\d\d)$/;
const DAY_THEN_NAME = /^(?<day>\d\d?)[-.\s]*(?<month>[a-z]{3,})[-.,\s]*(?<year>\d{4})$/i;
const NAME_THEN_DAY = /^(?<month>[a-z]{3,})[.\s]+(?<day>\d\d?)[,\s]+(?<year>\d{4})$/i;
const DAY_FIRST = /^(?<day>\d\d?)([-/.])(?<month>\d\d?)\2(?<year>\d{4})$/;
const MONTH_FIRST = /^(?<month>\d\d?)([-/.])(?<day>\d\d?)\2(?<year>\d{4})$/;

/** The part of a day since midnight, in UTC if the time has a zone. */
function timeOfDay([
  ,
  hours,
  minutes,
  seconds = "0",
  half,
  sign,
  zoneHours = "0",
  zoneMinutes = "0",
]: string[]): number {
  if (+hours > (half ? 12 : 24) || +minutes > 59 || +seconds >= 61) return Number.NaN;
  const hour = half ? (+hours % 12) + (/p/i.test(half) ? 12 : 0) : +hours;
  const zone = (sign === "-" ? -1 : 1) * (60 * +zoneHours + +zoneMinutes);
  return (60 * (60 * hour + +minutes - zone) + +seconds) / 86_400;
}

/** NaN if the text is no date. `yearLast` says how to read 03/04/2020. */
function daysOf(text: string, yearLast: RegExp): number {
  const time = TIME.exec(text.trim());
  const date = text.trim().slice(0, time?.index).trim();
  const form = [YEAR_FIRST, DIGITS_ONLY, yearLast, DAY_THEN_NAME, NAME_THEN_DAY].find((each) => each.test(date));
  const { year, month, day = "1" } = form?.exec(date)?.groups ?? {};
  // 2020.5 is a year with a fraction.
  if (!year || /^\d+\.\d+$/.test(date)) return Number.NaN;
  const index = /\d/.test(month) ? +month - 1 : MONTHS.findIndex((name) => name.startsWith(month.toLowerCase()));
  const midnight = new Date(0);
  midnight.setUTCFullYear(+year, index, +day);
  // A day past the month's end has moved into the next month.
  if (midnight.getUTCMonth() !== index) return Number.NaN;
  return midnight.getTime() / MILLISECONDS_A_DAY + (time ? timeOfDay(time) : 0);
}

const ISO_HINT = "write dates as 2020-03-31, or 2020-03-31 14:30";

/** The order of day and month is the one that makes dates of all the labels. */
export function daysOfLabels(labels: readonly string[], refuse: (at: number, reason: string) => never): number[] {
  const dayFirst = labels.map((label) => daysOf(label, DAY_FIRST));
  const monthFirst = labels.map((label, i) => (/^\s*\d{4}/.test(label) ? dayFirst[i] : daysOf(label, MONTH_FIRST)));
  const neither = dayFirst.findIndex((days, i) => Number.isNaN(days) && Number.isNaN(monthFirst[i]));
  if (neither >= 0) refuse(neither, `"${labels[neither]}" is not a date with a year of four digits`);
  const [notDayFirst, notMonthFirst] = [dayFirst, monthFirst].map((all) => all.findIndex(Number.isNaN));
  if (notDayFirst >= 0 && notMonthFirst >= 0)
    refuse(
      notDayFirst,
      `"${labels[notDayFirst]}" has the month first, but "${labels[notMonthFirst]}" has the day first`,
    );
  if (notDayFirst >= 0) return monthFirst;
  const either = notMonthFirst >= 0 ? -1 : dayFirst.findIndex((days, i) => days !== monthFirst[i]);
  if (either >= 0) refuse(either, `"${labels[either]}" could have the day or the month first`);
  return dayFirst;
}

export function daysForm(node: Call, scope: Scope): Expr {
  const [date] = node.args;
  const written = scope.labelIfAny(date);
  if (written !== undefined)
    return constant(daysOfLabels([written], (_, reason) => scope.refuse(date, reason, ISO_HINT))[0]);
  const factor = scope.factor([date]);
  const { columns } = sourceOf(factor);
  const place = scope.placeOf(node);
  const read = (data: Dataset): Float64Array => {
    const { codes, levels } = data.labels(factor);
    const days = daysOfLabels(levels, (level, reason) => {
      const cell = data.columns.cell(codes.indexOf(level), columns[0]);
      throw new InputError({ code: "data", place, cell, reason, hint: ISO_HINT });
    });
    const values = newColumn(codes.length);
    for (let row = 0; row < codes.length; row++) values[row] = days[codes[row]] ?? Number.NaN;
    return values;
  };
  return scope.data.once(`days ${factor.id}`, () =>
    dataVariable(`days(${factor.name})`, factor.level, { columns, decidedBy: [factor], read }),
  );
}
