import { refuseUsage } from "@thetahat/inference";
import { freeNames, walk } from "@thetahat/parser";
import { all, type BigNumber, create, type MathJsInstance } from "mathjs";
import { type Formula, treeOf } from "./calculus.ts";
import { refuse } from "./formulas.ts";
import { toMathjs } from "./to-mathjs.ts";

/** mathjs has these only in float64, or not at all. */
const FLOAT_ONLY = /^(lgamma|digamma|polygamma\d+|lbeta|lchoose|erfc?|pnorm|qnorm)$/;
const instances = new Map<number, MathJsInstance>();

/** An expression's value to so many digits. A number stands for its exact binary value; give a decimal as text. */
export function evaluateBig(
  formula: Formula,
  values: Readonly<Record<string, number | string | BigNumber>> = {},
  precision = 64,
): BigNumber {
  if (!(Number.isInteger(precision) && precision > 0 && precision <= 300))
    refuseUsage("the precision must be a whole number of digits from 1 to 300");
  if (typeof values !== "object" || values === null) refuseUsage("the values must be an object");
  const { tree, kept } = treeOf(formula, Object.keys(values));
  walk(tree, (node) => {
    if (node.type === "call" && FLOAT_ONLY.test(node.callee.name))
      refuse(`mathjs cannot compute \`${node.callee.name}\` in BigNumber`);
  });
  const constants = ["pi", "inf", ...kept.filter((name) => /^e$/i.test(name))];
  const missing = freeNames(tree).find((name) => !Object.hasOwn(values, name) && !constants.includes(name));
  if (missing) refuseUsage(`no number is given for \`${missing}\``);

  // By default mathjs takes numbers within 1e-12 of each other to be equal, and gives log(−1) a complex value.
  const math =
    instances.get(precision) ??
    create(all, { number: "BigNumber", precision, predictable: true, relTol: 10 ** -precision, absTol: 0 });
  instances.set(precision, math);
  const big = (value: unknown): BigNumber =>
    math.bignumber(typeof value === "number" ? value.toPrecision(100) : String(value));
  const scope = Object.entries(values).map(([name, x]): [string, BigNumber] => {
    try {
      return [name, big(x)];
    } catch {
      return refuseUsage(`the value of \`${name}\` is not a number`);
    }
  });
  const value = toMathjs(tree, math).evaluate(new Map(scope));
  return big(typeof value === "boolean" ? Number(value) : value);
}
