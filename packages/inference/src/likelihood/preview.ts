import { type Expr, isVariable, variesByRow } from "@thetahat/autodiff";
import { referenceOf } from "../model/parameter.ts";
import { RowSample } from "../model/row-sample.ts";
import type { Likelihood } from "./likelihood.ts";

/** Evaluates expressions at θ in about `count` of the `active` rows. Random effects are 0. */
export function previewAt(
  likelihood: Likelihood,
  theta: Float64Array,
  active: Expr,
  count: number,
): (expr: Expr) => Float64Array {
  const { frame } = likelihood.data;
  const preview = new RowSample(frame, active, count);
  const point = likelihood.at(theta).inputs;
  const valueOfInput = (input: Expr): number | Float64Array => {
    const parameter = referenceOf(input)?.parameter;
    if (parameter?.random) return 0;
    // Such as the variable of an integral over another distribution.
    if (!parameter && !input.op) return Number.NaN;
    if (!isVariable(input) || !variesByRow(input)) return point.scalar(input);
    const [table, levels] = [point.table(input), frame.inMemory.column(input.index as Expr)];
    return Float64Array.from(preview.rows, (row) => table[levels[row]]);
  };
  return (expr) => likelihood.compile(expr, (graph) => preview.values(graph, valueOfInput));
}
