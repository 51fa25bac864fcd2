import {
  type Expr,
  type Failure,
  hasParameter,
  isConstant,
  MOST_STEPS,
  mulOrZero,
  ONE,
  postOrder,
  solutionFailure,
  toText,
  variesByRow,
} from "@thetahat/autodiff";
import { InputError, type Place } from "@thetahat/parser";
import { brief, grouped, named } from "../base/wording.ts";
import type { Dataset } from "../model/dataset.ts";
import { withoutEffects } from "../model/effects/statement.ts";
import { parametersIn } from "../model/structure.ts";
import { columnsIn, valueAt } from "../model/validate.ts";
import type { Likelihood } from "./likelihood.ts";
import type { Evaluator } from "./parameterisation.ts";

/** The innermost data-only part of a term that is not a finite number in a row. */
function faultyData({ frame }: Dataset, reads: readonly Expr[], row: number): Expr | undefined {
  const parts = postOrder(reads).filter((node) => !hasParameter(node) && !isConstant(node));
  return parts.slice(0, 200).find((node) => !Number.isFinite(valueAt(frame, node, row)));
}

const causes: Record<Failure["cause"], string> = {
  unbounded: "grows without bound",
  undefined: "has a start or a rate that is not a finite number",
  steps: `changes so fast, or switches so often, that it takes more than ${grouped(MOST_STEPS)} steps between two rows`,
};

/** Says where the differential equations fail at the first point, if they fail at them all. */
function refuseUnsolvable({ data, compile }: Likelihood, points: readonly Evaluator[]): void {
  const { model, frame, columns } = data;
  const { by, place, time } = model.scope.names.equations.rows?.written ?? {};
  if (!time) return;
  const term = compile(withoutEffects(model.rowTerm), (graph) => graph);
  const failures = points.map(({ inputs }) => solutionFailure(term, frame, inputs));
  const [first] = failures;
  if (!first || failures.includes(undefined)) return;
  const { name, row, cause } = first;
  const levels = columnsIn([by ?? ONE]).map((column) => {
    const { codes, levels } = columns.labels(column);
    return ` for ${column} "${levels[codes[row]]}"`;
  });
  throw new InputError({
    code: "model",
    place: model.scope.placeOf(model.scope.names.definitions.get(name) ?? (place as Place)),
    reason: `the differential equations have no solution at any start that was tried: \`${name}\` ${causes[cause]}${levels.join(" and")} at ${time.name} = ${brief(first.time)}`,
    hint: "check the signs in its equation, and give the parameters ranges and starts",
  });
}

/** Says why the objective is not finite at any start, naming a row that fails at them all if there is one. */
export function refuseInfeasible(likelihood: Likelihood): never {
  const { data, search, at } = likelihood;
  const { model, frame, columns } = data;
  const points = [0, 1, 2, 3, 4, 5].map((attempt) => at(search.start(attempt), frame.inMemory));
  refuseUnsolvable(likelihood, points);
  let suspect = model.terms[0];
  for (const term of model.terms) {
    const value = withoutEffects(mulOrZero(term.weight, term.value));
    const byRow = variesByRow(value);
    const values = points.map((point) => (byRow ? point.columns([value])[0] : Float64Array.of(point.value(value))));
    if (values[0].some((x) => !Number.isFinite(x))) suspect = term;
    // The first start has its slopes at 0, which hides a predictor that is not finite.
    const row = byRow
      ? values[0].findIndex((_, i) => values.slice(1).every((column) => !Number.isFinite(column[i])))
      : -1;
    if (row < 0) continue;
    const faulty = faultyData(data, term.reads, row);
    const column = columnsIn(faulty ? [faulty] : term.reads)[0];
    const reason = faulty
      ? `\`${toText(faulty).slice(0, 80)}\` is ${brief(valueAt(frame, faulty, row))} here, so the model gives this row no likelihood`
      : "the model gives this row probability 0 at every value of the parameters that was tried";
    throw new InputError({
      code: "data",
      place: term.place,
      cell: columns.cell(row, column),
      reason,
      hint: "correct the row, or leave it out with `where`",
    });
  }
  const names = parametersIn(suspect.value).map(({ name }) => name);
  throw new InputError({
    code: "model",
    place: suspect.place,
    reason: names.length
      ? `no values of ${named(names)} were found at which this term and its derivatives are finite`
      : "this term is not a finite number",
    hint: names.length ? `give a range or a start, as in \`param ${names[0]} > 0 start 1\`` : undefined,
  });
}
