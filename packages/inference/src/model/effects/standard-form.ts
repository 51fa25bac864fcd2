/**
 * An effect as a function of a score that can be any number. Location and scale stay outside the score's density (the
 * non-centred form), so the integral keeps its accuracy as a scale goes to 0, and has a value there.
 */
import {
  absOp,
  add,
  constant,
  contains,
  type Expr,
  LOG_ROOT_TWO_PI,
  leOp,
  ltOp,
  maxOp,
  minOp,
  mul,
  ONE,
  type Op,
  postOrder,
  sub,
  sumOf,
  variablesOf,
  ZERO,
} from "@thetahat/autodiff";
import { type Applied, builtInDistribution, builtInNames, logDensity, supportOf } from "../../distributions/index.ts";
import { fromLine } from "../../numerics/range-transform.ts";
import { families } from "./families.ts";

export interface StandardForm {
  /** Whether the score's density has a corner, or changes its formula. */
  hasKink?: boolean;
  /** The effect, in terms of its score and the distribution's arguments. */
  value: Expr;
  /** The score's log density plus ½ log 2π, which Laplace's formula would add. Absent for a standard normal score. */
  standardDensity?: Expr;
  /** What the score's deviations are multiplied by. */
  scale: Expr;
}

/** Finds a location and a scale among the slots by trial, so that a user's distribution gains as a built-in one does. */
function locationAndScale({ distribution }: Applied): { location: number; scale: number } {
  const trial = distribution.slots.map(
    ({ range }, i) => [1.3 + 0.4 * i, 0.37, range.lo + 1.3].find((x) => contains(range, x)) ?? Number.NaN,
  );
  const at = (y: number, args: number[]): number => logDensity({ distribution, args: args.map(constant) }, y).value;
  const holds = (gap: (y: number) => number): boolean => [0.83, 1.9, 3.1].every((y) => Math.abs(gap(y)) < 1e-11);
  const location = trial.findIndex(
    (x, i) =>
      distribution.slots[i].range.lo === -Infinity && holds((y) => at(y + 0.7, trial.with(i, x + 0.7)) - at(y, trial)),
  );
  const centred = location < 0 ? trial : trial.with(location, 0);
  const scale = trial.findIndex(
    (x, i) => i !== location && holds((y) => at(1.7 * y, centred.with(i, 1.7 * x)) + Math.log(1.7) - at(y, centred)),
  );
  return { location, scale };
}

export function standardForm(applied: Applied, z: Expr): StandardForm {
  const { distribution, args } = applied;
  const [first, second] = args;
  const family = Object.keys(families).find((name) => builtInDistribution(name) === distribution);
  if (family) return families[family](args, z);
  if (distribution === builtInDistribution("uniform")) {
    const unit = standardised({ distribution, args: [ZERO, ONE] }, z);
    return { ...unit, value: add(first, mul(sub(second, first), unit.value)), scale: sub(second, first) };
  }
  const { location, scale } = locationAndScale(applied);
  const unit = standardised(
    { ...applied, args: args.map((arg, i) => (i === location ? ZERO : i === scale ? ONE : arg)) },
    z,
  );
  return {
    ...unit,
    value: add(args[location] ?? ZERO, mul(args[scale] ?? ONE, unit.value)),
    scale: args[scale] ?? ONE,
  };
}

export const isBuiltIn = ({ distribution }: Applied): boolean =>
  builtInNames.some((name) => builtInDistribution(name) === distribution);

const switches: readonly (Op | undefined)[] = [absOp, maxOp, minOp, ltOp, leOp];

function standardised(applied: Applied, z: Expr): Omit<StandardForm, "scale"> {
  const { value, logJacobian } = fromLine(supportOf(applied), z);
  const standardDensity = sumOf([logDensity(applied, value), logJacobian, LOG_ROOT_TWO_PI]);
  const turnsAtCentre = (node: Expr): boolean => switches.includes(node.op) && variablesOf([node]).includes(z);
  return {
    value,
    standardDensity,
    hasKink: !isBuiltIn(applied) && value === z && postOrder([standardDensity]).some(turnsAtCentre),
  };
}
