/** The parameters and the rows of each level of the largest factor, for work that should cost a level only its own rows. */
import {
  type Expr,
  type Frame,
  hasParameter,
  inputsOf,
  isAggregate,
  type ParameterSpace,
  type Point,
  stabilise,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { type Likelihood, rowDependence } from "../../likelihood/likelihood.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { correlatedTerms } from "../../model/correlation/clause.ts";
import { sourceOf } from "../../model/data-variables.ts";
import type { Dataset } from "../../model/dataset.ts";
import { ChosenRows } from "../rstar/rows.ts";

/** What belongs to one level. No row reads the parameters of two. */
export interface LevelBlock {
  positions: number[];
  rows: number[];
}

export interface LevelBlocks {
  all: LevelBlock[];
  /** By position in θ, and `undefined` for a shared parameter. */
  at: (LevelBlock | undefined)[];
  /** The positions that are in no block. */
  shared: number[];
  /** The rows that are in no block, as those of a base level are. */
  baseRows: number[];
  /** The parameters with levels that a row reads. */
  gathers: Expr[];
}

export const parameterInputs = (graph: Expr): Expr[] => inputsOf([graph]).filter(hasParameter);

/** `undefined` if the model has no large factor, or something other than a row's own term or a prior reads its levels. */
function findBlocks({ data: { model, layout, frame }, compile }: Likelihood): LevelBlocks | undefined {
  if (!layout.lead || frame.remote || hasParameter(model.onceTerm) || correlatedTerms(model).length) return undefined;
  const priors = model.terms.flatMap(({ kind, value }) => (kind === "prior" ? [value] : []));
  const inputs = [...new Set([model.rowTerm, ...priors].flatMap((term) => compile(term, parameterInputs)))];
  const gathers = inputs.filter(({ index }) => index);
  const index = gathers.find((gather) => layout.tableOf(gather).includes(0))?.index;
  const solved = model.scope.names.equations.rows?.written;
  // A block must hold whole solutions of any differential equations.
  if (!index || (solved && sourceOf(index).groups !== solved.by)) return undefined;
  const byCode: LevelBlock[] = [];
  const at = new Array<LevelBlock | undefined>(layout.size).fill(undefined);
  for (const gather of gathers.filter((each) => each.index === index))
    for (const [code, position] of layout.tableOf(gather).entries()) {
      if (position < 0 || at[position]) continue;
      byCode[code] ??= { positions: [], rows: [] };
      byCode[code].positions.push(position);
      at[position] = byCode[code];
    }
  const ties = (input: Expr): boolean =>
    input.index
      ? input.index !== index && layout.tableOf(input).some((position) => at[position])
      : isAggregate(input) || !!at[layout.positionOf(input)];
  if (inputs.some(ties)) return undefined;
  const baseRows: number[] = [];
  for (const [row, code] of frame.column(index).entries()) (byCode[code]?.rows ?? baseRows).push(row);
  const shared = [...at.keys()].filter((position) => !at[position]);
  return { all: byCode.filter(Boolean), at, shared, baseRows, gathers };
}

const known = new WeakMap<Dataset, LevelBlocks | false>();

export const blocksOf = (likelihood: Likelihood): LevelBlocks | undefined =>
  cached(known, likelihood.data, () => findBlocks(likelihood) ?? false) || undefined;

/** Whether the likelihood is a sum over the rows, and is smooth and bounded about its maximum. */
export function isSmoothSum({ likelihood, maximum, options }: Solution): boolean {
  const isSmooth =
    !maximum.smoothed && maximum.flats.every(({ cause }) => cause === "aliased" || cause === "divergent");
  return isSmooth && !rowDependence(likelihood) && !options.reml;
}

export const separableBlocks = (solution: Solution): LevelBlocks | undefined =>
  isSmoothSum(solution) ? blocksOf(solution.likelihood) : undefined;

/** The blocks that an expression reads, or `undefined` if it reads the rows. */
export function blocksIn(
  expr: Expr,
  { data, compile }: Likelihood,
  { at }: Pick<LevelBlocks, "at">,
): LevelBlock[] | undefined {
  const inputs = compile(stabilise(expr), parameterInputs);
  if (inputs.some(isAggregate)) return undefined;
  return [...new Set(inputs.flatMap((input) => at[data.layout.positionOf(input)] ?? []))];
}

/** Some rows, with tables that hold only what they read. If `positions` are given, θ holds only those, and any others are as in `whole`. */
export function ownRows(
  { layout, frame }: { layout: ParameterSpace; frame: Frame },
  gathers: readonly Expr[],
  rows: readonly number[],
  positions?: readonly number[],
  whole?: Float64Array,
): Pick<Point, "frame" | "space"> {
  const place = (position: number): number => positions?.indexOf(position) ?? position;
  const [columns, codes, tables] = [new Map<Expr, number[]>(), new Map<Expr, number[]>(), new Map<Expr, Int32Array>()];
  for (const index of new Set(gathers.map((gather) => gather.index as Expr))) {
    const [all, renumbered] = [frame.column(index), new Map<number, number>()];
    columns.set(
      index,
      rows.map((row) => cached(renumbered, all[row], () => renumbered.size)),
    );
    codes.set(index, [...renumbered.keys()]);
  }
  const frozenTables = new Map<Expr, Float64Array>();
  const frozen = whole && {
    scalar: (parameter: Expr): number => whole[layout.positionOf(parameter)] ?? 0,
    table: (gather: Expr): Float64Array =>
      cached(frozenTables, gather, () => {
        const table = layout.tableOf(gather);
        return Float64Array.from((codes.get(gather.index as Expr) as number[]).map((code) => whole[table[code]] ?? 0));
      }).slice(),
  };
  const space: ParameterSpace = {
    frozen,
    size: positions?.length ?? layout.size,
    lead: 0,
    positionOf: (parameter) => place(layout.positionOf(parameter)),
    tableOf: (gather) =>
      cached(tables, gather, () => {
        const table = layout.tableOf(gather);
        return Int32Array.from((codes.get(gather.index as Expr) as number[]).map((code) => place(table[code])));
      }),
  };
  return { frame: new ChosenRows(frame, rows, columns, true), space };
}
