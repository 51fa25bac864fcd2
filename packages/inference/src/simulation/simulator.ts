import type { Expr, ParameterValues } from "@thetahat/autodiff";
import { correlatedProbabilities } from "../correlated/residuals.ts";
import { quantileOf } from "../distributions/index.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import { isCorrelated } from "../model/correlation/clause.ts";
import type { Dataset } from "../model/dataset.ts";
import type { RandomEffect, Term } from "../model/model.ts";
import type { Parameter } from "../model/parameter.ts";
import type { Table } from "../table/table.ts";
import { DrawnColumns } from "./drawn-columns.ts";
import { withUnitFrequencies } from "./expand.ts";
import { refuseUnsimulable } from "./obstacles.ts";
import { OutcomeDrawer, PROBABILITY } from "./outcomes.ts";
import { type ByRow, RowFunctions, type RowInputs } from "./row-function.ts";

/** Draws data sets from a model at one θ: new random effects, and then each row's outcomes in turn. */
export class Simulator {
  /** The rows that are drawn for. */
  readonly data: Dataset;
  private readonly output: DrawnColumns;
  private readonly values: ParameterValues;
  private readonly functions: RowFunctions;
  private readonly outcomes: OutcomeDrawer;
  private readonly effects: { parameter: Parameter; labels: readonly string[]; values: Float64Array }[] = [];
  /** Of the random effects, and of the probabilities of correlated rows. */
  private readonly groupDrawers: (() => void)[] = [];

  constructor(
    likelihood: Likelihood,
    theta: Float64Array,
    private readonly uniform: () => number,
  ) {
    refuseUnsimulable(likelihood);
    const data = withUnitFrequencies(likelihood.data);
    this.data = data;
    this.output = new DrawnColumns(data);
    const effectsAt: RowInputs["effectsAt"] = (parameter, labels) => {
      const values = new Float64Array(labels.length);
      this.effects.push({ parameter, labels, values });
      return values;
    };
    // The probabilities of correlated rows are drawn together, before any row.
    const probabilitiesOf = (term: Term): ByRow | undefined => {
      if (!isCorrelated(term)) return undefined;
      const column = new Float64Array(data.frame.rows);
      const fill = correlatedProbabilities({ ...likelihood, data }, term, theta);
      this.groupDrawers.push(() => fill(column, uniform));
      return (row) => column[row];
    };
    this.functions = new RowFunctions({ data, likelihood, drawn: this.output, effectsAt });
    this.outcomes = new OutcomeDrawer(this.output, this.functions, uniform, { probabilitiesOf });
    this.groupDrawers.push(...data.model.random.map((effect) => this.effectDrawer(effect)));
    this.values = likelihood.at(theta, data.frame).inputs;
    this.functions.load(this.values);
  }

  draw(): Table {
    for (const drawGroups of this.groupDrawers) drawGroups();
    if (this.effects.length) this.functions.load(this.values);
    for (let row = 0; row < this.data.frame.rows; row++) {
      if (row % 4096 === 4095) this.data.frame.control.poll?.();
      this.outcomes.draw(row);
    }
    return this.output.table();
  }

  private effectDrawer({ parameter, applied }: RandomEffect): () => void {
    const { frame, model } = this.data;
    const { codes, levels } = this.data.labels(parameter.factor as Expr);
    const included = frame.column(model.included);
    const rowOfLevel = new Map<string, number>();
    for (let row = codes.length - 1; row >= 0; row--)
      if (included[row] && codes[row] >= 0) rowOfLevel.set(levels[codes[row]], row);
    const firstRow = included.findIndex(Boolean);
    const quantile = this.functions.of([quantileOf(applied, PROBABILITY)], new Map([[PROBABILITY, this.uniform]]));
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
