import { derivative, type Expr, newColumn, type Point, scoresByGroup } from "@thetahat/autodiff";
import type { Dataset } from "../../model/dataset.ts";
import { responsesOf, sourceRows, unlagged } from "../../model/responses.ts";

/**
 * dx/dθ for each variable x that holds outcomes, as a column for each position in θ, with every observation's pivot held fixed.
 * An outcome moves with θ and with the outcomes that it reads: ∇pivot + Σ (∂pivot/∂x) dx/dθ = 0, row after row.
 */
export function outcomeDirections(
  data: Dataset,
  fitted: Point,
  pivots: readonly Expr[],
  moving: readonly Expr[],
): Float64Array[][] {
  const { rows } = data.frame;
  const { size } = data.layout;
  const { ordered } = responsesOf(data.model);
  const moves = new Map(ordered.map(({ subject }) => [subject, new Float64Array(rows * size)]));
  const directions = moving.map((read) => {
    const [from, move] = [sourceRows(read, data), moves.get(unlagged(read)) as Float64Array];
    return (row: number, position: number): number => (from[row] >= 0 ? move[from[row] * size + position] : 0);
  });
  const steps = ordered.map(({ subject, term }, t) => ({
    own: moving.indexOf(subject as Expr),
    move: moves.get(subject) as Float64Array,
    active: data.frame.column(term.active),
    gradients: scoresByGroup(fitted, pivots[t], rows),
    slopes: fitted.columns(moving.map((read) => derivative(pivots[t], read))),
  }));
  for (let row = 0; row < rows; row++) {
    for (const { own, move, active, gradients, slopes } of steps) {
      if (!active[row]) continue;
      for (let k = 0; k < size; k++) {
        let total = gradients[row * size + k];
        for (let m = 0; m < moving.length; m++) if (m !== own) total += slopes[m][row] * directions[m](row, k);
        move[row * size + k] = -total / slopes[own][row];
      }
    }
  }
  return directions.map((at) =>
    Array.from({ length: size }, (_, k) => {
      const column = newColumn(rows);
      for (let row = 0; row < rows; row++) column[row] = at(row, k);
      return column;
    }),
  );
}
