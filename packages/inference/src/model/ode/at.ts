/** at(e, t) and integral(e, x, lo, hi): an expression at other values of the clock, or of any variable. */
import {
  type Expr,
  inputsOf,
  integral,
  isConstant,
  isSolution,
  isVariable,
  isZero,
  joinsRows,
  solutionAt,
  solutionInputs,
  stabilise,
  variablesOf,
} from "@thetahat/autodiff";
import type { Call } from "@thetahat/parser";
import { brief, named } from "../../base/wording.ts";
import { isRowData } from "../data-variables.ts";
import { replaced } from "../prediction/restate.ts";
import type { Scope } from "../scope.ts";
import { columnsIn } from "../validate.ts";

/** The value with another in place of a variable. If that is the clock, the states go with it. */
function movedTo(value: Expr, moved: Expr, to: Expr, node: Call, scope: Scope): Expr {
  const { time, rows, isOpenIn } = scope.names.equations;
  if (isOpenIn(value)) scope.refuse(node, `a differential equation cannot use \`${node.callee.name}\` of a state`);
  return replaced([value], (part) => {
    if (part === moved) return to;
    if (joinsRows(part)) return part;
    if (moved !== time || !isSolution(part)) return undefined;
    const inputs = inputsOf(solutionInputs(part)).filter(isRowData);
    if (!inputs.length) return solutionAt(part, to);
    const columns = columnsIn(inputs);
    const cause = columns.length ? `depends on ${named(columns)}` : "jumps at the rows' times";
    const hint = rows?.written.jumps.every(isZero)
      ? "use `predict` with a grid of times and of those columns"
      : "use `predict` with a grid of times; a further state, as in d/dt(auc) = conc, gives an integral";
    return scope.refuse(node, `the solution ${cause}, so \`${node.callee.name}\` has no one curve to read`, hint);
  })[0];
}

function refuseBeforeOrigin(time: Expr, node: Call["args"][number], scope: Scope): void {
  const origin = scope.names.equations.rows?.written.origin;
  if (origin && isConstant(origin) && isConstant(time) && time.value < origin.value)
    scope.refuse(node, `the solution begins at ${brief(origin.value)}, after this time`);
}

export function atForm(node: Call, scope: Scope): Expr {
  const { time } = scope.names.equations;
  if (!time) scope.refuse(node, "`at` needs a clock, and the model has no `time` statement");
  const [value, to] = node.args.map((arg) => scope.number(arg));
  refuseBeforeOrigin(to, node.args[1], scope);
  return movedTo(value, time, to, node, scope);
}

/** If x is a column or a parameter, it also runs in the definitions that the integrand reads. */
export function integralForm(node: Call, scope: Scope): Expr {
  const [integrand, x, ...ends] = node.args;
  if (x.type !== "name")
    return scope.refuse(x, "the name of the variable of integration belongs here", "write integral(e, x, lo, hi)");
  const [lo, hi] = ends.map((end) => scope.number(end));
  const known = scope.meaningIfAny(x);
  const isFree = known && isVariable(known);
  if (isFree && known === scope.names.equations.time)
    for (const [i, end] of [lo, hi].entries()) refuseBeforeOrigin(end, ends[i], scope);
  const body = (bound: Expr): Expr => {
    const value = isFree
      ? movedTo(scope.number(integrand), known, bound, node, scope)
      : scope.withLocal(x.name, bound, () => scope.number(integrand));
    if (!isFree && known && variablesOf([value]).every((used) => used !== bound))
      scope.refuse(
        x,
        `\`${x.name}\` is a definition, which cannot run through a range`,
        "integrate over a column, or over a new name",
      );
    scope.forget((expr) => variablesOf([expr]).includes(bound));
    return stabilise(value);
  };
  return integral(body, lo, hi);
}
