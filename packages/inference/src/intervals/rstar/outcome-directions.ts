/** How outcomes that later rows read move with θ while every observation's pivot is held fixed. */
import {
  acrossOp,
  type Expr,
  inputsOf,
  isState,
  newColumn,
  type Point,
  positionsIn,
  postOrder,
  scoresByGroup,
} from "@thetahat/autodiff";
import { ownSlope } from "../../model/across/held.ts";
import type { Dataset } from "../../model/dataset.ts";
import { responsesOf, sourceRows, unlagged } from "../../model/responses.ts";

/** A read's dx/dθ in a row, at a position of θ. */
type Direction = (row: number, position: number) => number;

/** The step of each state that the expressions read, directly or through other states, and that reads outcomes. */
function stepsOf(exprs: readonly Expr[], moving: readonly Expr[]): Map<Expr, Expr> {
  const steps = new Map<Expr, Expr>();
  for (const node of postOrder(exprs).filter(isState)) {
    if (steps.has(node) || !inputsOf([node]).some((input) => moving.includes(input))) continue;
    const { nodes, bodies } = acrossOp(node).mapOf?.(node) ?? { nodes: [], bodies: [] };
    for (const [k, state] of nodes.entries()) steps.set(state, bodies[k]);
  }
  return steps;
}

/**
 * dx/dθ for each variable x that holds outcomes, as a column for each position in θ. An outcome moves with θ and with the
 * outcomes that it reads: ∇pivot + Σ (∂pivot/∂x) dx/dθ = 0, row after row. The states of recursions are among the x,
 * for the part of their change that the outcomes cause, since ∇pivot has the rest.
 */
export function outcomeDirections(data: Dataset, fitted: Point, pivots: Expr[], moving: Expr[]): Float64Array[][] {
  const { frame } = data;
  const { rows } = frame;
  const { size } = data.layout;
  const { ordered } = responsesOf(data.model);
  const steps = stepsOf(pivots, moving);
  const reads = [...moving, ...steps.keys()];
  const moves = new Map(ordered.map(({ subject }) => [subject, new Float64Array(rows * size)]));
  const states = [...steps].map(([state, step]) => {
    const { whole: series, count } = positionsIn(frame.column(state.args[0]));
    const slopes = fitted.columns(reads.map((read) => ownSlope(step, read)));
    return { series, slopes, carried: new Float64Array(count * size) };
  });
  const directions = [
    ...moving.map((read): Direction => {
      const [from, move] = [sourceRows(read, data), moves.get(unlagged(read)) as Float64Array];
      return (row, position) => (from[row] >= 0 ? move[from[row] * size + position] : 0);
    }),
    ...states.map(
      ({ series, carried }): Direction =>
        (row, position) =>
          carried[series[row] * size + position],
    ),
  ];
  // What does not move adds nothing, even where a missing cell leaves no slope.
  const change = (slopes: readonly Float64Array[], row: number, position: number): number =>
    directions.reduce((sum, at, m) => (at(row, position) ? sum + slopes[m][row] * at(row, position) : sum), 0);
  const outcomes = ordered.map(({ subject, term }, t) => ({
    own: moving.indexOf(subject as Expr),
    move: moves.get(subject) as Float64Array,
    active: frame.column(term.active),
    gradients: scoresByGroup(fitted, pivots[t], rows),
    slopes: fitted.columns(reads.map((read) => ownSlope(pivots[t], read))),
  }));
  for (let row = 0; row < rows; row++) {
    for (let k = 0; k < size; k++) {
      for (const { own, move, active, gradients, slopes } of outcomes)
        if (active[row])
          move[row * size + k] = -(gradients[row * size + k] + change(slopes, row, k)) / slopes[own][row];
      const next = states.map(({ slopes }) => change(slopes, row, k));
      for (const [s, { series, carried }] of states.entries()) carried[series[row] * size + k] = next[s];
    }
  }
  return moving.map((_, m) =>
    Array.from({ length: size }, (_, k) => {
      const column = newColumn(rows);
      for (let row = 0; row < rows; row++) column[row] = directions[m](row, k);
      return column;
    }),
  );
}
