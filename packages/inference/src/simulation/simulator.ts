import { constant, derivative, type Expr, max, min, ROW, reals, variable } from "@thetahat/autodiff";
import { brief } from "../base/wording.ts";
import { correlatedProbabilities } from "../correlated/residuals.ts";
import { solvedQuantile } from "../distributions/derive.ts";
import { isDiscrete, quantileOf, supportOf } from "../distributions/index.ts";
import { wholeEnds } from "../distributions/support.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { isCorrelated } from "../model/correlation/clause.ts";
import { sourceOf } from "../model/data-variables.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Observation, RandomEffect, Term } from "../model/model.ts";
import type { Parameter } from "../model/parameter.ts";
import { columnOf, logTails, type Response, responsesOf, rowReads, unlagged } from "../model/responses.ts";
import type { Table } from "../table/table.ts";
import { censorOf } from "./censoring.ts";
import { DrawnColumns } from "./drawn-columns.ts";
import { withUnitFrequencies } from "./expand.ts";
import { cannotSimulate, refuseUnsimulable } from "./obstacles.ts";
import { type RowInputs, rowFunction } from "./row-function.ts";

/** A response this near 0 may have changed its sign by rounding alone. */
const SIGN_TOLERANCE = 1e-9;

/** The response's quantile, within any truncation. */
function quantileWithin(observation: Observation, p: Expr): Expr {
  const { applied, truncation } = observation;
  if (!truncation) return quantileOf(applied, p);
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

/** Draws data sets from a model at one θ: new random effects, and then each row's outcomes by inversion. */
export class Simulator {
  /** The rows that are drawn for. */
  readonly data: Dataset;
  private readonly output: DrawnColumns;
  private readonly inputs: RowInputs;
  private readonly probability = variable("probability", { lo: 0, hi: 1, loOpen: true, hiOpen: true }, ROW);
  private readonly outcome = variable("outcome", reals, ROW);
  private readonly effects: { parameter: Parameter; labels: readonly string[]; values: Float64Array }[] = [];
  /** Of the random effects, and of the probabilities of correlated rows. */
  private readonly groupDrawers: (() => void)[] = [];
  private readonly rowDrawers: ((row: number) => void)[];
  private drawn = 0;

  constructor(
    likelihood: Likelihood,
    theta: Float64Array,
    private readonly uniform: () => number,
  ) {
    const { data } = likelihood;
    refuseUnsimulable(data);
    this.data = withUnitFrequencies(data);
    this.output = new DrawnColumns(this.data);
    const { ordered, fedBack } = responsesOf(data.model);
    const changed: RowInputs["changed"] = (input) => {
      if (input === this.probability) return uniform;
      if (input === this.outcome) return () => this.drawn;
      return fedBack.includes(input) ? this.output.reader(input) : undefined;
    };
    const effectsAt: RowInputs["effectsAt"] = (parameter, labels) => {
      const values = new Float64Array(labels.length);
      this.effects.push({ parameter, labels, values });
      return values;
    };
    this.inputs = { data: this.data, likelihood, theta, changed, effectsAt };
    const inverses = ordered.map((response) => this.claimColumn(response, fedBack));
    this.rowDrawers = ordered.map((response, i) => this.rowDrawer(response, inverses[i]));
    this.groupDrawers.push(...data.model.random.map((effect) => this.effectDrawer(effect)));
  }

  draw(): Table {
    for (const drawGroups of this.groupDrawers) drawGroups();
    for (let row = 0; row < this.data.frame.rows; row++) {
      if (row % 4096 === 4095) this.data.frame.control.poll?.();
      for (const drawRow of this.rowDrawers) drawRow(row);
    }
    return this.output.table();
  }

  /** Settles how a response's column is written. Gives the cell as a function of the outcome, if there is one. */
  private claimColumn({ term, observation, subject }: Response, fedBack: readonly Expr[]): Expr | undefined {
    const name = columnOf(subject as Expr);
    const isNumber = (read: Expr): boolean => sourceOf(unlagged(read)).plain !== undefined;
    const readers = fedBack.filter((read) => sourceOf(read).columns.includes(name));
    const inverse = [subject as Expr, ...readers].every(isNumber)
      ? inverseOf(observation.response, subject as Expr, this.outcome)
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

  /** The probabilities of correlated rows are drawn together, before any row. */
  private inputsOf(term: Term): RowInputs {
    const { inputs, data } = this;
    if (!isCorrelated(term)) return inputs;
    const column = new Float64Array(data.frame.rows);
    const fill = correlatedProbabilities({ ...inputs.likelihood, data }, term, inputs.theta);
    this.groupDrawers.push(() => fill(column, this.uniform));
    return {
      ...inputs,
      changed: (input) => (input === this.probability ? (row) => column[row] : inputs.changed(input)),
    };
  }

  private rowDrawer(response: Response, inverse: Expr | undefined): (row: number) => void {
    const { term, observation, subject } = response;
    const { data, output, inputs } = this;
    const name = columnOf(subject as Expr);
    const active = data.frame.column(term.active);
    const quantile = rowFunction([quantileWithin(observation, this.probability)], this.inputsOf(term));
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
    const cellAt = inverse === this.outcome ? undefined : rowFunction([inverse], inputs);
    const responseAt = rowFunction([observation.response], {
      ...inputs,
      changed: (input) => (input === subject ? (row) => cells[row] : inputs.changed(input)),
    });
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

  private effectDrawer({ parameter, applied }: RandomEffect): () => void {
    const { frame, model } = this.data;
    const { codes, levels } = this.data.labels(parameter.factor as Expr);
    const included = frame.column(model.included);
    const rowOfLevel = new Map<string, number>();
    for (let row = codes.length - 1; row >= 0; row--)
      if (included[row] && codes[row] >= 0) rowOfLevel.set(levels[codes[row]], row);
    const firstRow = included.findIndex(Boolean);
    const quantile = rowFunction([quantileOf(applied, this.probability)], this.inputs);
    return () => {
      const drawn = new Map([...rowOfLevel].map(([label, row]) => [label, quantile(row)[0]]));
      for (const { labels, values } of this.effects.filter((read) => read.parameter === parameter)) {
        // A level may be read only through another column, or by its name.
        for (const label of labels) if (!drawn.has(label)) drawn.set(label, quantile(firstRow)[0]);
        values.set(labels.map((label) => drawn.get(label) as number));
      }
    };
  }
}
