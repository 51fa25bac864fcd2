/** Starts that come as an option. They belong to the data set, so that new ones need no new kernels. */
import { contains } from "@thetahat/autodiff";
import { refuseUsage } from "../base/options.ts";
import { brief, rangeText, suggestion } from "../base/wording.ts";
import type { Dataset } from "./dataset.ts";
import type { Parameter } from "./parameter.ts";

/** For each parameter that is given a start, the starts of its levels by their labels. One with no levels has `undefined`. */
export type GivenStarts = ReadonlyMap<Parameter, ReadonlyMap<string | undefined, number>>;

/** A level takes its own start, or else that of its parameter, or that of the `linear` which made it. */
export function givenStarts({ layout, model }: Dataset, start: Readonly<Record<string, number>>): GivenStarts {
  const [given, starts] = [new Map(Object.entries(start)), new Map<Parameter, Map<string | undefined, number>>()];
  // A result's rows can be passed back whole, reports and all.
  const known = new Set(model.reports.map(({ name }) => name));
  for (const { name, parameter, label } of layout.coordinates) {
    const names = [name, parameter.name, parameter.name.replace(/\[.*/s, "")];
    for (const each of names) known.add(each);
    const value = names.map((each) => given.get(each)).find((each) => each !== undefined);
    if (value === undefined) continue;
    if (!contains({ ...parameter.range, loOpen: false, hiOpen: false }, value))
      refuseUsage(`\`${name}\` starts at ${brief(value, 10)}, but must be ${rangeText(parameter.range)}`);
    starts.set(parameter, (starts.get(parameter) ?? new Map()).set(label, value));
  }
  const stray = [...given.keys()].find((name) => !known.has(name));
  if (stray !== undefined)
    refuseUsage(`\`start\` names \`${stray}\`, which is no parameter`, suggestion(stray, [...known]));
  return starts;
}

export const hasStart = (parameter: Parameter, { starts }: Dataset): boolean =>
  parameter.start !== undefined || starts.has(parameter);

/** The option wins over the text. For a parameter with levels, that of the first level which has one. */
export const startValue = (parameter: Parameter, { starts, frame }: Dataset): number | undefined =>
  starts.get(parameter)?.values().next().value ?? (parameter.start && frame.scalar(parameter.start));
