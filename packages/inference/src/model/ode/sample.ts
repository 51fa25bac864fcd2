import { chronologyOf, type Frame, total } from "@thetahat/autodiff";
import type { Dataset } from "../dataset.ts";
import { spreadRows } from "../row-sample.ts";

/** Whole solutions with about `size` fitted rows in all, and those of `also` some rows, solved roughly. `undefined` if the model has no differential equations. */
export function sampleOfSolutions(
  { model, frame }: Dataset,
  size: number,
  also: readonly number[] = [],
): Frame | undefined {
  const { rows } = model.scope.names.equations;
  if (!rows) return undefined;
  const series = frame.column(rows.series);
  const { order, starts } = chronologyOf(series, frame.column(rows.written.time));
  const count = starts.length - 1;
  const chosen = new Set(
    [...spreadRows(count, (count * size) / frame.scalar(total(model.included)))].map((k) => series[order[starts[k]]]),
  );
  for (const row of also) chosen.add(series[row]);
  const picked = order.filter((row) => chosen.has(series[row])).sort();
  return Object.assign(frame.sample(picked, true), { isRough: true });
}
