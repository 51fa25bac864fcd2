/** The rows of each level of the largest factor, for work that should cost a level only its own rows. */
import { type Expr, hasParameter, inputsOf, isAggregate, type ParameterSpace, type Point } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import type { Likelihood } from "../likelihood/likelihood.ts";
import type { Dataset } from "../model/dataset.ts";
import { ChosenRows } from "./rstar/rows.ts";

export interface LevelRows {
  /** The parameters with levels that a row reads. */
  gathers: Expr[];
  /** How many of them read the largest factor. */
  inLargest: number;
  rowsOf: number[][];
}

export const parameterInputs = (graph: Expr): Expr[] => inputsOf([graph]).filter(hasParameter);

/** `undefined` if something other than a row's own term or a prior reads the levels. */
export function levelRowsOf({ data: { model, layout, frame }, compile }: Likelihood): LevelRows | undefined {
  const priors = model.terms.flatMap(({ kind, value }) => (kind === "prior" ? [value] : []));
  const inputs = [...new Set([model.rowTerm, ...priors].flatMap((term) => compile(term, parameterInputs)))];
  const isTied = inputs.some((input) => !input.index && (isAggregate(input) || layout.positionOf(input) < layout.lead));
  if (isTied || hasParameter(model.onceTerm)) return undefined;
  const gathers = inputs.filter(({ index }) => index);
  const rowsOf = Array.from({ length: layout.lead }, (): number[] => []);
  for (const gather of gathers) {
    const positions = layout.tableOf(gather);
    for (const [row, code] of frame.column(gather.index as Expr).entries()) rowsOf[positions[code]]?.push(row);
  }
  const inLargest = gathers.filter((gather) => layout.tableOf(gather).some((i) => i >= 0 && i < layout.lead)).length;
  return { gathers, inLargest, rowsOf };
}

/** The rows of some levels. Its θ holds those levels and then the shared parameters, and its tables only what the rows read. */
export function ownRows(
  { layout, frame }: Dataset,
  { gathers, rowsOf }: LevelRows,
  levels: number[],
): Pick<Point, "frame" | "space"> {
  const { lead, size } = layout;
  const place = (position: number): number =>
    position < lead ? levels.indexOf(position) : position - lead + levels.length;
  const rows = [...new Set(levels.flatMap((level) => rowsOf[level]))];
  const [columns, codes, tables] = [new Map<Expr, number[]>(), new Map<Expr, number[]>(), new Map<Expr, Int32Array>()];
  for (const index of new Set(gathers.map((gather) => gather.index as Expr))) {
    const [all, renumbered] = [frame.column(index), new Map<number, number>()];
    columns.set(
      index,
      rows.map((row) => cached(renumbered, all[row], () => renumbered.size)),
    );
    codes.set(index, [...renumbered.keys()]);
  }
  const space: ParameterSpace = {
    size: size - lead + levels.length,
    lead: 0,
    positionOf: (parameter) => place(layout.positionOf(parameter)),
    tableOf: (gather) =>
      cached(tables, gather, () =>
        Int32Array.from(codes.get(gather.index as Expr) as number[], (code) => place(layout.tableOf(gather)[code])),
      ),
  };
  return { frame: new ChosenRows(frame, rows, columns), space };
}
