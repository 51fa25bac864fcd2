/** Paths through the future rows, on which each outcome is drawn given those before it. */

import type { Expr } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { Solution } from "../likelihood/solution.ts";
import type { PredictionRows } from "../model/prediction/rows.ts";
import { DrawnColumns } from "./drawn-columns.ts";
import { OutcomeDrawer } from "./outcomes.ts";
import { RowFunctions } from "./row-function.ts";

/** Up to this share of the paths may fail, as one does that draws a negative square root. They are drawn again. */
const MOST_FAILED = 0.01;

export class Paths {
  private readonly functions: RowFunctions;
  private readonly outcomes: OutcomeDrawer;

  /** `drawn` are the rows of `rows.data` to draw, in order. */
  constructor(
    private readonly solution: Solution,
    private readonly rows: PredictionRows,
    private readonly drawn: readonly number[],
    target: Expr,
    uniform: () => number,
  ) {
    const { data, adapt } = rows;
    const columns = new DrawnColumns(data);
    this.functions = new RowFunctions({ data, likelihood: solution.likelihood, drawn: columns, adapt });
    this.outcomes = new OutcomeDrawer(columns, this.functions, uniform, { reads: [target] });
  }

  /** For each row and expression, its value on each path. */
  record(exprs: readonly Expr[], values: readonly { theta: Float64Array; paths: number }[]): Float64Array[][] {
    const { drawn, functions, outcomes } = this;
    const count = values.reduce((sum, { paths }) => sum + paths, 0);
    const recorded = drawn.map(() => exprs.map(() => new Float64Array(count)));
    const valuesIn = functions.of(exprs);
    let [path, failed] = [0, 0];
    for (const { theta, paths } of values) {
      functions.load(this.rows.at(theta));
      for (const end = path + paths; path < end; ) {
        this.solution.watch.poll();
        try {
          for (let i = 0; i < drawn.length; i++) {
            outcomes.draw(drawn[i]);
            const found = valuesIn(drawn[i]);
            for (let k = 0; k < found.length; k++) recorded[i][k][path] = found[k];
          }
          path++;
        } catch (error) {
          if (!(error instanceof InputError) || ++failed > MOST_FAILED * count) throw error;
        }
      }
    }
    return recorded;
  }
}
