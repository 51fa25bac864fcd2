import { checkOptions } from "../base/options.ts";
import { uniforms } from "../base/random.ts";
import { type FitResult, solutionOf } from "../fit/result.ts";
import { cellsOf } from "../model/prediction/grid.ts";
import { Simulator } from "./simulator.ts";
import { type TruthOptions, truthOf, truthRules } from "./truth.ts";

/** Columns of numbers, with NaN where a cell is missing, or of text, with `null` there. */
export type Simulated = Record<string, Float64Array | (string | null)[]>;

/** A new data set from the fitted model, which `fit` can take: the columns that it reads, with the responses drawn anew. */
export function simulate(result: FitResult, options: TruthOptions = {}): Simulated {
  checkOptions(options, truthRules);
  const solution = solutionOf(result);
  const table = new Simulator(solution.likelihood, truthOf(solution, options.at), uniforms(options.seed ?? 1)).draw();
  const names = table.names.filter((name) => result.roles.columns.includes(name) || name === result.cluster);
  return Object.fromEntries(names.map((name) => [name, cellsOf(table.column(name))]));
}
