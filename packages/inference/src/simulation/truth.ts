import { contains } from "@thetahat/autodiff";
import { type Rules, recordRule, refuseUsage } from "../base/options.ts";
import { type Seeded, seedRules } from "../base/random.ts";
import { brief, rangeText, suggestion } from "../base/wording.ts";
import type { Solution } from "../likelihood/solution.ts";

export interface TruthOptions extends Seeded {
  /** Values of parameters to draw the data at, in place of their estimates. */
  at?: Readonly<Record<string, number>>;
}

export const truthRules: Rules<TruthOptions> = { ...seedRules, at: recordRule("finite numbers", Number.isFinite) };

export function requireEstimates({ maximum }: Solution, purpose: string): void {
  if (!maximum.converged || maximum.flats.some(({ cause }) => cause === "unbounded"))
    refuseUsage(`the fit found no maximum, so there are no estimates to ${purpose}`);
}

/** The θ that data are drawn at. */
export function truthOf(solution: Solution, at: TruthOptions["at"] = {}): Float64Array {
  const { likelihood, maximum } = solution;
  const { coordinates } = likelihood.data.layout;
  const names = coordinates.map(({ name }) => name);
  const stray = Object.keys(at).find((name) => !names.includes(name));
  if (stray !== undefined) refuseUsage(`\`at\` names \`${stray}\`, which is not a parameter`, suggestion(stray, names));
  if (Object.keys(at).length < names.length) requireEstimates(solution, "simulate from");
  const theta = maximum.theta.slice();
  for (const { position, bound } of maximum.boundaries) theta[position] = bound;
  if (!Object.keys(at).length) return theta;
  const values = likelihood.valuesAt(theta);
  for (const { name, parameter, position } of coordinates.filter(({ name }) => Object.hasOwn(at, name))) {
    if (!contains({ ...parameter.range, loOpen: false, hiOpen: false }, at[name]))
      refuseUsage(`\`${name}\` is ${rangeText(parameter.range)}, so \`at\` cannot make it ${brief(at[name], 10)}`);
    values[position] = at[name];
  }
  return likelihood.thetaFor(values);
}
