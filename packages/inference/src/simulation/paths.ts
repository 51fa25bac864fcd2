/** Paths through the future rows, on which each outcome is drawn given those before it. */

import type { Expr } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { Solution } from "../likelihood/solution.ts";
import type { PredictionRows } from "../model/prediction/rows.ts";
import { DrawnColumns } from "./drawn-columns.ts";
import { OutcomeDrawer } from "./outcomes.ts";
import { RowFunctions } from "./row-function.ts";

/** The shares of the paths that may fail, and are left out. */
const MOST_FAILED = {
  /** At one value of θ a failure, such as drawing a negative square root, is the model's fault. */
  atOneValue: 0.01,
  /** Among many, some lie outside the model, though the fitted rows do not show it: they lead to a negative variance, say. */
  overall: 0.5,
};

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
    const mostFailed = count * (values.length > 1 ? MOST_FAILED.overall : MOST_FAILED.atOneValue);
    let [path, failed] = [0, 0];
    for (const { theta, paths } of values) {
      functions.load(this.rows.at(theta));
      for (let tried = 0; tried < paths; tried++) {
        this.solution.watch.poll();
        try {
          for (let i = 0; i < drawn.length; i++) {
            outcomes.draw(drawn[i]);
            const found = valuesIn(drawn[i]);
            for (let k = 0; k < found.length; k++) recorded[i][k][path] = found[k];
          }
          path++;
        } catch (error) {
          if (!(error instanceof InputError) || ++failed > mostFailed) throw error;
        }
      }
    }
    return recorded.map((row) => row.map((all) => all.subarray(0, path)));
  }
}
