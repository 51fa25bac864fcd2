/** Single levels that `set` fixes, as in `c[M,1]=0`. Like a base level, such a level has no place in θ, so it is gathered as 0. */
import { add, type Expr, eq, mul } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { refuseUsage } from "../base/options.ts";
import { brief, rangeText, suggestion } from "../base/wording.ts";
import { findLevel } from "../table/labels.ts";
import { pairFactorOf } from "./correlation/other.ts";
import type { Names, Settings } from "./names.ts";
import type { Parameter } from "./parameter.ts";
import type { Scope } from "./scope.ts";

function levelNamed(name: string, { families, parameters }: Names): [Parameter, label: string] | undefined {
  const [, stem, label] = /^(.*?)\[(.*)\]$/s.exec(name) ?? [];
  const parameter = parameters.get(stem);
  return parameter?.factor ? [parameter, label] : families.get(stem)?.levelNamed(label);
}

/** The levels that the constants name which a first reading did not use. Any other unused constant is refused. */
export function fixedLevelsOf(names: Names): Settings["fixedLevels"] {
  const levels = new Map<string, string[]>();
  for (const name of names.settings.constants.keys()) {
    if (names.constantsUsed.has(name)) continue;
    const known = [...names.parameters.keys(), ...names.definitions.keys()];
    const [parameter, label] =
      levelNamed(name, names) ??
      refuseUsage(`a value is given for \`${name}\`, which the model does not use`, suggestion(name, known));
    if (parameter.random)
      refuseUsage(`a value is given for \`${name}\`, but a random effect is integrated out, and cannot be fixed`);
    cached(levels, parameter.name, (): string[] => []).push(label);
  }
  return levels;
}

/** The ends of the range are allowed, as for a parameter with no levels. */
export function fixLevels(parameter: Parameter, names: Names): void {
  const { name, factor, range, levelName, fixedLevels } = parameter;
  for (const label of names.settings.fixedLevels?.get(name) ?? []) {
    const fixed = names.fixed(levelName(label)) as Expr;
    if (fixed.value < range.lo || fixed.value > range.hi)
      refuseUsage(`\`${levelName(label)}\` is set to ${brief(fixed.value)}, but must be ${rangeText(range)}`);
    // A pair of rows has no column of codes to compare with.
    if (fixed.value !== 0 && pairFactorOf(factor))
      refuseUsage(`\`${levelName(label)}\` belongs to a pair of rows, and can be fixed only at 0`);
    fixedLevels.set(label, fixed);
  }
}

/** One level: its number if it is fixed. */
export function valueOfLevel(parameter: Parameter, label: string, place: Parameter["place"]): Expr {
  const labels = [...parameter.fixedLevels.keys()];
  return parameter.fixedLevels.get(labels[findLevel(labels, label)]) ?? parameter.level(label, place);
}

const estimatedParts = new WeakMap<Expr, Expr>();

/** Each row's level, fixed or not. */
export function valueInRows(parameter: Parameter, factor: Expr, scope: Scope): Expr {
  const estimated = scope.gather(parameter, factor);
  let whole = estimated;
  for (const [label, value] of parameter.fixedLevels)
    whole = add(whole, mul(value, eq(factor, scope.data.code(factor, label))));
  estimatedParts.set(whole, estimated);
  return whole;
}

/** The expression with no fixed levels added, if it is a parameter's value in each row. A prior is on the others. */
export const estimatedPart = (expr: Expr): Expr => estimatedParts.get(expr) ?? expr;
