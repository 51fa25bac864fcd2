/** A model says what a censored row means, but not when a row is censored. That is read from the condition or the data. */
import { type Expr, eqOp, isZero, leOp, variesByRow } from "@thetahat/autodiff";
import type { Dataset } from "../model/dataset.ts";
import { columnOf, type Response, responsesOf, rowReads } from "../model/responses.ts";
import { columnsIn } from "../model/validate.ts";
import type { DrawnColumns } from "./drawn-columns.ts";
import { cannotSimulate } from "./obstacles.ts";

/** Given the cell that was drawn for a row, records whether it is censored and returns the cell that is seen. */
export type Censor = (row: number, cell: number, uniform: () => number) => number;

type Limit = (row: number, uniform: () => number) => number;

/**
 * The conditional bootstrap of Davison and Hinkley (1997, section 3.5). A censored row keeps its limit. Any other has one
 * drawn from the Kaplan–Meier estimate of the limits' distribution, given that it lay beyond the row's own value.
 */
function estimatedLimit(cells: Float64Array, censored: Float64Array, active: Float64Array, side: number): Limit {
  const order = [...cells.keys()]
    .filter((row) => active[row])
    .sort((a, b) => side * (cells[a] - cells[b]) || censored[a] - censored[b]);
  const steps: { limit: number; surviving: number }[] = [];
  const reached = new Float64Array(cells.length);
  let surviving = 1;
  order.forEach((row, rank) => {
    reached[row] = surviving;
    if (!censored[row]) return;
    surviving *= 1 - 1 / (order.length - rank);
    steps.push({ limit: cells[row], surviving });
  });
  return (row, uniform) => {
    if (censored[row]) return cells[row];
    const goal = uniform() * reached[row];
    let [low, high] = [0, steps.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (steps[middle].surviving < goal) high = middle;
      else low = middle + 1;
    }
    return steps[low]?.limit ?? side * Infinity;
  };
}

/** A condition such as `y <= 0` or `time >= followup` names its limit. */
function statedLimit({ term, subject }: Response, condition: Expr, side: number, { frame }: Dataset): Limit {
  const at = condition.args.indexOf(subject as Expr);
  const limit = condition.args[1 - at];
  const compares = condition.op === eqOp || (condition.op === leOp && at === +(side > 0));
  if (at < 0 || !compares || rowReads([limit]).includes(subject as Expr)) {
    const name = columnOf(subject as Expr);
    cannotSimulate(
      term,
      `its censoring condition reads \`${name}\` but names no limit`,
      `write it as \`${name} ${side < 0 ? "<=" : ">="} limit\`, or use a column of flags`,
    );
  }
  const limits = frame.column(limit);
  return (row) => limits[row];
}

/** It works on the response's column, which the response must rise with. */
export function censorOf(response: Response, data: Dataset, output: DrawnColumns): Censor | undefined {
  const { term, observation } = response;
  const subject = response.subject as Expr;
  const conditions = [observation.censoredLeft, observation.censoredRight];
  if (conditions.every(isZero)) return undefined;
  const { frame, model } = data;
  const [cells, active, ...flags] = frame.columns([subject, term.active, ...conditions]);
  const namesLimit = (condition: Expr): boolean => columnsIn([condition]).includes(columnOf(subject));
  const [lowest, highest] = conditions.map((condition, k): Limit => {
    const side = 2 * k - 1;
    if (isZero(condition)) return () => side * Infinity;
    if (!variesByRow(condition)) cannotSimulate(term, "every row is censored, whatever its outcome");
    return namesLimit(condition)
      ? statedLimit(response, condition, side, data)
      : estimatedLimit(cells, flags[k], active, side);
  });
  const flagged = conditions.map((condition) => !namesLimit(condition));
  const markers = columnsIn(conditions.filter((_, k) => flagged[k]));
  const needed = columnsIn(
    responsesOf(model).ordered.flatMap((other) => [other.term.reads[0], other.observation.response, ...other.given]),
  );
  const shared = markers.find((name) => needed.includes(name));
  if (shared) cannotSimulate(term, `\`${shared}\` both marks the censored rows and has another part in the model`);
  const stateOf = (left: unknown, right: unknown): number => (flagged[0] && left ? 0 : flagged[1] && right ? 1 : 2);
  const own = (row: number): number => stateOf(flags[0][row], flags[1][row]);
  const examples = [0, 1, 2].map((state) => active.findIndex((isActive, row) => isActive !== 0 && own(row) === state));
  if (examples[2] < 0)
    cannotSimulate(term, "every row is censored, so the data do not show how to mark one that is not");
  const donors = markers.map((name) => output.donorsOf(name));
  return (row, cell, uniform) => {
    const [low, high] = [lowest(row, uniform), highest(row, uniform)];
    const state = stateOf(cell <= low, cell > high);
    for (const rows of donors) rows[row] = state === own(row) ? row : examples[state];
    return cell <= low ? low : Math.min(cell, high);
  };
}
