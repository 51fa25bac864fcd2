/** Draws the outcomes of one row by inversion, and writes them in their columns. */

import {
  constant,
  derivative,
  div,
  type Expr,
  ifElse,
  lt,
  max,
  min,
  ONE,
  open,
  postOrder,
  ROW,
  reals,
  sub,
  sumOf,
  variable,
} from "@thetahat/autodiff";
import { brief } from "../base/wording.ts";
import { solvedQuantile } from "../distributions/derive.ts";
import { type Applied, isDiscrete, quantileOf, supportOf } from "../distributions/index.ts";
import { wholeEnds } from "../distributions/support.ts";
import { sourceOf } from "../model/data-variables.ts";
import type { Observation, Term } from "../model/model.ts";
import { columnOf, logTails, type Response, responsesOf, rowReads, unlagged } from "../model/responses.ts";
import { censorOf } from "./censoring.ts";
import type { DrawnColumns } from "./drawn-columns.ts";
import { cannotSimulate } from "./obstacles.ts";
import type { ByRow, RowFunctions } from "./row-function.ts";

/** A response this near 0 may have changed its sign by rounding alone. */
const SIGN_TOLERANCE = 1e-9;

/** A draw from a uniform `p`. A mixture's quantile has to be solved for, so `p` picks a part, and what is left of it draws from that. */
function drawOf(applied: Applied, p: Expr): Expr {
  const { parts = [], args } = applied;
  if (parts.length < 2) return quantileOf(applied, p);
  const ends = [...parts.map((_, k) => sumOf(args.slice(0, k))), ONE];
  return parts
    .map((part, k) => drawOf(part, div(sub(p, ends[k]), sub(ends[k + 1], ends[k]))))
    .reduceRight((later, own, k) => ifElse(lt(p, ends[k + 1]), own, later));
}

/** A draw of the response, within any truncation. */
function drawWithin(observation: Observation, p: Expr): Expr {
  const { applied, truncation } = observation;
  if (!truncation) return drawOf(applied, p);
  const [discrete, whole] = [isDiscrete(applied), supportOf(applied)];
  const [lo, hi] = discrete ? wholeEnds(truncation) : [truncation.lo, truncation.hi];
  const support = { ...whole, lo: max(lo, whole.lo), hi: min(hi, whole.hi) };
  const [logcdf, logsf] = [0, 1].map((k) => (y: Expr) => logTails(observation, y)[k]);
  return solvedQuantile({ discrete, support, logcdf, logsf }, p);
}

/** The `subject` at which an expression has the given value, if it stands there once, under operations that can be undone. */
function inverseOf(expr: Expr, subject: Expr, value: Expr): Expr | undefined {
  if (expr === subject) return value;
  const [at, twice] = expr.args.flatMap((arg, i) => (rowReads([arg]).includes(subject) ? [i] : []));
  const inverse = at === undefined || twice !== undefined ? undefined : expr.op?.inverse?.[at];
  return inverse && inverseOf(expr.args[at], subject, inverse(value, expr.args[1 - at]));
}

export const PROBABILITY: Expr = variable("probability", open(0, 1), ROW);

/** Whether its distribution has no formula for a quantile. */
export const isSolvedFor = ({ observation }: Response): boolean =>
  postOrder([drawWithin(observation, PROBABILITY)]).some(({ op }) => op?.name === "root");

const OUTCOME = variable("outcome", reals, ROW);

interface Uses {
  /** Further expressions that will read the outcomes. */
  reads?: readonly Expr[];
  /** Where a statement's probabilities come from, if they are not independent. */
  probabilitiesOf?(term: Term): ByRow | undefined;
}

export class OutcomeDrawer {
  private readonly drawers: ((row: number) => void)[];
  private drawn = 0;

  constructor(
    private readonly output: DrawnColumns,
    private readonly functions: RowFunctions,
    private readonly uniform: () => number,
    { reads = [], probabilitiesOf }: Uses,
  ) {
    const { ordered, fedBack } = responsesOf(output.data.model);
    const inverses = ordered.map((response) => this.claimColumn(response, [...fedBack, ...rowReads(reads)]));
    this.drawers = ordered.map((response, i) =>
      this.rowDrawer(response, inverses[i], probabilitiesOf?.(response.term) ?? uniform),
    );
  }

  draw(row: number): void {
    for (const draw of this.drawers) draw(row);
    this.functions.advance(row);
  }

  /** Settles how a response's column is written. Gives the cell as a function of the outcome, if there is one. */
  private claimColumn({ term, observation, subject }: Response, fedBack: readonly Expr[]): Expr | undefined {
    const name = columnOf(subject as Expr);
    const isNumber = (read: Expr): boolean => sourceOf(unlagged(read)).plain !== undefined;
    const readers = fedBack.filter((read) => sourceOf(read).columns.includes(name));
    const inverse = [subject as Expr, ...readers].every(isNumber)
      ? inverseOf(observation.response, subject as Expr, OUTCOME)
      : undefined;
    const canCopy =
      isDiscrete(observation.applied) &&
      [...rowReads([observation.response]), ...readers].every((read) => sourceOf(read).columns.join() === name);
    if (inverse) this.output.numbersOf(name);
    else if (canCopy) this.output.donorsOf(name);
    else
      cannotSimulate(
        term,
        `\`${name}\` cannot be worked out from its response`,
        "make the response a column of the data",
      );
    return inverse;
  }

  private rowDrawer(response: Response, inverse: Expr | undefined, probability: ByRow): (row: number) => void {
    const { term, observation, subject } = response;
    const { output, functions } = this;
    const { data } = output;
    const name = columnOf(subject as Expr);
    const active = data.frame.column(term.active);
    const quantile = functions.of([drawWithin(observation, PROBABILITY)], new Map([[PROBABILITY, probability]]));
    const censor = censorOf(response, data, output);
    const refuse = (row: number): never => {
      const { line } = data.columns.cell(row);
      const where = line === undefined ? `row ${row + 1}` : `line ${line}`;
      return cannotSimulate(term, `no \`${name}\` gives the response ${brief(this.drawn)} that was drawn for ${where}`);
    };
    if (censor) {
      const slopes = data.frame.column(inverse ? derivative(observation.response, subject as Expr) : constant(-1));
      if (slopes.some((slope, row) => active[row] && slope < 0))
        cannotSimulate(term, `it is censored, and its response does not rise with \`${name}\``);
    }
    if (!inverse) {
      const donors = output.donorsOf(name);
      const observed = data.frame.column(observation.response);
      const examples = new Map([...observed.keys()].filter((row) => active[row]).map((row) => [observed[row], row]));
      return (row) => {
        if (!active[row]) return;
        this.drawn = quantile(row)[0];
        donors[row] = examples.get(this.drawn) ?? refuse(row);
      };
    }
    const cells = output.numbersOf(name);
    const cellAt = inverse === OUTCOME ? undefined : functions.of([inverse], new Map([[OUTCOME, () => this.drawn]]));
    const responseAt = functions.of([observation.response]);
    return (row) => {
      if (!active[row]) return;
      this.drawn = quantile(row)[0];
      cells[row] = cellAt ? cellAt(row)[0] : this.drawn;
      // A square root's draw may be negative, and its square would then pass for an ordinary cell.
      if (Number.isNaN(cells[row]) || (cellAt && this.drawn < -SIGN_TOLERANCE && responseAt(row)[0] > SIGN_TOLERANCE))
        refuse(row);
      if (censor) cells[row] = censor(row, cells[row], this.uniform);
    };
  }
}
