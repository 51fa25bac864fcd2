/** Null hypotheses as text: `b = 0`, `b1 = b2 = b3`, `a / b = 2`, or a name for all its coefficients being 0. */
import { constant, hasParameter, isConstant, reals, sub } from "@thetahat/autodiff";
import { InputError, tokens } from "@thetahat/parser";
import { checkOptions, type Rules, refuseUsage } from "../base/options.ts";
import { brief, rangeText } from "../base/wording.ts";
import { type FitResult, optionsFor, solutionOf } from "../fit/result.ts";
import type { Assessment } from "../intervals/assess.ts";
import { type IntervalOptions, intervalRules } from "../intervals/options.ts";
import { type Quantity, reportQuantity } from "../intervals/quantity.ts";
import { parametersNamed, quantityFor } from "../intervals/question.ts";
import type { Solution } from "../likelihood/solution.ts";
import type { Dataset } from "../model/dataset.ts";
import { assessAtMaximum } from "./covariance.ts";

/** The default method corrects a test for a small sample, and no other does. */
export type TestOptions = Pick<IntervalOptions, "method" | "df">;
const testRules: Rules<TestOptions> = { method: intervalRules.method, df: intervalRules.df };

/** A restriction with less than this share of its variance left follows from the earlier ones. */
export const DEPENDENT = 1e-10;

/** quantity = value */
export interface Restriction {
  quantity: Quantity;
  value: number;
}

/** The parts between the equals signs that stand outside brackets and quotes. */
function sidesOf(text: string): string[] {
  const sides: string[] = [];
  let [depth, from] = [0, 0];
  for (const { kind, text: token, span } of tokens(text)) {
    if (kind === "text") continue;
    if (token === "(" || token === "[") depth++;
    else if (token === ")" || token === "]") depth--;
    else if (depth === 0 && /^(<=?|>=?|!=)$/.test(token))
      refuseUsage(
        `the hypothesis \`${text}\` is not an equation`,
        "for a one-sided test of one quantity, use `side` and `null`",
      );
    else if (depth === 0 && (token === "=" || token === "==")) {
      sides.push(text.slice(from, span.start));
      from = span.end;
    }
  }
  return [...sides, text.slice(from)].map((side) => side.trim());
}

/** The quantities that one side stands for: several, if it names a parameter with levels a term of a `linear`, or the whole of one. */
function quantitiesFor(side: string, data: Dataset): Quantity[] {
  const parameters = parametersNamed(side, data);
  return parameters.length ? parameters : [quantityFor(side, data)];
}

function restriction(left: Quantity, right: Quantity | undefined, data: Dataset): Restriction {
  const known = (side: Quantity): boolean => isConstant(side.expr);
  if (right && known(left) && !known(right)) return restriction(right, left, data);
  if (!right || known(right)) return { quantity: left, value: (right?.expr ?? constant(0)).value };
  const name = `${left.name} - (${right.name})`;
  const report = { name, value: sub(left.expr, right.expr), range: reals, place: left.place };
  return { quantity: reportQuantity(report, data.model.scope.uses, data), value: 0 };
}

function check({ quantity: { name, expr, range }, value }: Restriction, text: string): void {
  const refuse = (reason: string): never => {
    throw new InputError({ code: "model", reason: `the hypothesis \`${text}\` ${reason}` });
  };
  if (!hasParameter(expr)) refuse("has no parameter in it");
  if (!Number.isFinite(value)) refuse("needs a finite value");
  if (value < range.lo || value > range.hi)
    refuse(`cannot be true: \`${name}\` is always ${rangeText(range)}, so never ${brief(value, 10)}`);
}

export function restrictionsOf(hypotheses: string | readonly string[], data: Dataset): Restriction[] {
  const texts = [hypotheses].flat();
  if (!texts.length || texts.some((text) => typeof text !== "string"))
    refuseUsage("give one or more hypotheses as text, such as `b = 0`");
  return texts.flatMap((text) => {
    const written = sidesOf(text);
    if (written.includes("")) refuseUsage(`the hypothesis \`${text}\` has an empty side`);
    const sides = written.flatMap((side) => quantitiesFor(side, data));
    const last = written.length > 1 ? sides.pop() : undefined;
    const restrictions = sides.map((side) => restriction(side, last, data));
    for (const each of restrictions) check(each, text);
    return restrictions;
  });
}

/** A test's arguments, checked. The fit's own options stand where none are given. */
export function readTest(
  result: FitResult,
  hypotheses: string | readonly string[],
  options: TestOptions,
): { settings: IntervalOptions; solution: Solution; written: Restriction[] } {
  checkOptions(options, testRules);
  const solution = solutionOf(result);
  const written = restrictionsOf(hypotheses, solution.likelihood.data);
  return { settings: optionsFor(result, options), solution, written };
}

export const isOnBoundary = ({ quantity: { range }, value }: Restriction): boolean =>
  value === range.lo || value === range.hi;

/** A restriction with the estimate and standard error of its quantity. */
export type AssessedRestriction = Restriction & Assessment;

export const assessRestrictions = (
  restrictions: readonly Restriction[],
  solution: Solution,
  options: IntervalOptions,
): AssessedRestriction[] =>
  restrictions.map((each) => ({ ...each, ...assessAtMaximum(each.quantity, solution, options) }));
