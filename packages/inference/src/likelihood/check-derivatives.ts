/** A custom function's derivative rule is its author's word, and a wrong one changes every standard error in silence. */
import {
  allNodes,
  apply,
  derivative,
  type Expr,
  hasParameter,
  isPrimitive,
  type Op,
  perExpression,
  Tape,
  variable,
} from "@thetahat/autodiff";
import { InputError, type Place } from "@thetahat/parser";
import { brief } from "../base/wording.ts";
import type { Likelihood } from "./likelihood.ts";
import { previewAt } from "./preview.ts";

/** Relative to the argument. A long step suits a value with few digits, and a short one a value that bends sharply. */
const STEPS = [1e-2, 1e-4, 1e-6];
/** A rule may be outside the one-sided differences by this share of them, and by the rounding of the values. */
const TOLERANCE = 1e-3;
const VALUE_ROUNDING = 1e-13;
const ROWS = 12;

const primitivesIn = perExpression((expr) =>
  allNodes([expr]).filter((node) => hasParameter(node) && isPrimitive(node)),
);

/** The slope of the function's values in one argument, if the claimed one lies outside the one-sided differences at two steps or more. */
function contradiction({ evaluate }: Op, at: readonly number[], slot: number, claimed: number): number | undefined {
  const value = evaluate(...at);
  const slopes = STEPS.map((share) => {
    const step = share * (Math.abs(at[slot]) || 1);
    const sides = [-step, step].map((h) => (evaluate(...at.with(slot, at[slot] + h)) - value) / h);
    const [lo, hi] = [Math.min(...sides), Math.max(...sides)];
    const margin = TOLERANCE * Math.max(-lo, hi) + (VALUE_ROUNDING * Math.abs(value)) / step;
    return { central: (lo + hi) / 2, contradicts: claimed < lo - margin || claimed > hi + margin };
  });
  // A value with few digits fails at the short steps alone, and one that turns within the long step at that alone.
  const [long, middle, short] = slopes;
  const agree = Math.abs(middle.central - short.central) <= TOLERANCE * Math.abs(middle.central);
  return middle.contradicts && (long.contradicts || (short.contradicts && agree)) ? middle.central : undefined;
}

/** Refuses a custom function whose derivative disagrees with its values, in some of the `active` rows at θ. */
export function checkDerivatives(
  expr: Expr,
  place: Place | undefined,
  likelihood: Likelihood,
  theta: Float64Array,
  active?: Expr,
): void {
  for (const node of likelihood.data.hasRows ? primitivesIn(expr) : []) {
    const op = node.op as Op;
    const inRows = previewAt(likelihood, theta, active ?? likelihood.data.model.included, ROWS);
    const columns = node.args.map(inRows);
    const inputs = node.args.map(() => variable("x"));
    const rules = new Tape(
      inputs.map((input) => derivative(apply(op, ...inputs), input)),
      inputs,
    );
    for (let row = 0; row < Math.max(...columns.map(({ length }) => length)); row++) {
      const at = columns.map((column) => column[row] ?? column[0]);
      const claimed = rules.run(at);
      for (const [slot, arg] of node.args.entries()) {
        const slope = hasParameter(arg) ? contradiction(op, at, slot, claimed[slot]) : undefined;
        if (slope === undefined) continue;
        const which = at.length > 1 ? ` in argument ${slot + 1}` : "";
        const reason = `the derivative of \`${op.name}(${at.map((x) => brief(x)).join(", ")})\`${which} is ${brief(claimed[slot])} by its rule, but ${brief(slope)} by its values`;
        throw new InputError({ code: "model", place, reason, hint: "correct the rule in its `derivatives`" });
      }
    }
  }
}
