/**
 * An effect as a function of a standardised effect z, which can be any number. Location and scale stay outside the
 * density of z (the non-centred form), so the integral keeps its accuracy as a scale goes to 0, and has a value there.
 */
import {
  add,
  contains,
  type Expr,
  LOG_ROOT_TWO_PI,
  mul,
  ONE,
  postOrder,
  sub,
  sumOf,
  variablesOf,
  ZERO,
} from "@thetahat/autodiff";
import { type Applied, builtInDistribution, builtInNames, logDensity, supportOf } from "../../distributions/index.ts";
import { fromLine } from "../../numerics/range-transform.ts";
import { isJump, isKink } from "../kinks.ts";
import { families } from "./families.ts";

export interface StandardForm {
  /** Whether the density of z has a kink, or changes its formula. */
  hasKink?: boolean;
  /** The effect, in terms of z and the distribution's arguments. */
  value: Expr;
  /** The log density of z plus ½ log 2π, which Laplace's formula would add. Absent if z is standard normal. */
  standardDensity?: Expr;
  /** What the deviations of z are multiplied by. */
  scale: Expr;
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
  const [location, scale] = [distribution.slotOf("location"), distribution.slotOf("scale")];
  const unitArgs = args.map((arg, i) => (i === location ? ZERO : i === scale ? ONE : arg));
  // A declared range may rule out a location of 0 or a scale of 1.
  if (unitArgs.some((arg, i) => arg !== args[i] && !contains(distribution.slots[i].range, arg.value)))
    return { ...standardised(applied, z), scale: ONE };
  const unit = standardised({ ...applied, args: unitArgs }, z);
  const [shift, factor] = [location === undefined ? ZERO : args[location], scale === undefined ? ONE : args[scale]];
  return { ...unit, value: add(shift, mul(factor, unit.value)), scale: factor };
}

export const isBuiltIn = ({ distribution }: Applied): boolean =>
  builtInNames.some((name) => builtInDistribution(name) === distribution);

function standardised(applied: Applied, z: Expr): Omit<StandardForm, "scale"> {
  const { value, logJacobian } = fromLine(supportOf(applied), z);
  const standardDensity = sumOf([logDensity(applied, value), logJacobian, LOG_ROOT_TWO_PI]);
  const isKinkInZ = (node: Expr): boolean => (isKink(node) || isJump(node)) && variablesOf([node]).includes(z);
  return {
    value,
    standardDensity,
    hasKink: !isBuiltIn(applied) && value === z && postOrder([standardDensity]).some(isKinkInZ),
  };
}
