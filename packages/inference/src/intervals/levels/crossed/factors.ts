/** The rows and parameters of each level, where several large factors are crossed. */
import { type Expr, hasParameter, isAggregate, positionsIn } from "@thetahat/autodiff";
import { cached } from "../../../base/cached.ts";
import type { Likelihood } from "../../../likelihood/likelihood.ts";
import { isRobust, type Solution } from "../../../likelihood/solution.ts";
import type { Dataset } from "../../../model/dataset.ts";
import { isSmoothSum, type LevelBlock, parameterInputs } from "../blocks.ts";

/** A parameter with levels, some of which are a base or fixed. */
export interface Pinned {
  /** Those of its free levels. */
  positions: number[];
  /** Those of the others. */
  rows: number[];
}

export interface CrossedFactors {
  /** The parameters with levels that a row reads. */
  gathers: Expr[];
  /** By position in θ, and `undefined` for a parameter of no large factor. Blocks of different factors share rows. */
  at: (LevelBlock | undefined)[];
  pinned: Pinned[];
}

function findFactors({ data: { model, layout, frame }, compile }: Likelihood): CrossedFactors | undefined {
  const { pattern } = layout;
  if (!pattern) return undefined;
  const priors = model.terms.flatMap(({ kind, value }) => (kind === "prior" ? [value] : []));
  const inputs = [...new Set([model.rowTerm, ...priors].flatMap((term) => compile(term, parameterInputs)))];
  const isLarge = (position: number): boolean => position >= 0 && position < pattern.size;
  const readsOneLevel = (input: Expr): boolean =>
    !input.index && (isAggregate(input) || isLarge(layout.positionOf(input)));
  if (hasParameter(model.onceTerm) || model.scope.names.equations.rows || inputs.some(readsOneLevel)) return undefined;
  const gathers = inputs.filter(({ index }) => index);
  const large = gathers.filter((gather) => layout.tableOf(gather).some(isLarge));
  const indices = new Set(large.map(({ index }) => index as Expr));
  if (indices.size < 2) return undefined;
  const at = new Array<LevelBlock | undefined>(layout.size).fill(undefined);
  const pinned: Pinned[] = [];
  for (const index of indices) {
    const { whole, count } = positionsIn(frame.column(index));
    const rowsByCode = Array.from({ length: count }, (): number[] => []);
    for (let row = 0; row < whole.length; row++) rowsByCode[whole[row]].push(row);
    const tables = large.filter((gather) => gather.index === index).map((gather) => layout.tableOf(gather));
    for (const [code, rows] of rowsByCode.entries()) {
      const positions = tables.map((table) => table[code]).filter(isLarge);
      // One parameter may be read through two columns, as a team's strength is at home and away.
      const block = at[positions[0]] ?? { positions, rows: [] };
      block.rows = block.rows.length ? [...new Set([...block.rows, ...rows])] : rows;
      for (const position of positions) at[position] = block;
    }
    for (const table of tables) {
      const [positions, rows] = [[...table.filter(isLarge)], rowsByCode.filter((_, code) => table[code] < 0).flat()];
      const same = pinned.find((known) => known.positions.includes(positions[0]));
      if (same)
        [same.positions, same.rows] = [
          [...new Set([...same.positions, ...positions])],
          [...new Set([...same.rows, ...rows])],
        ];
      else pinned.push({ positions, rows });
    }
  }
  return { gathers, at, pinned: pinned.filter(({ rows }) => rows.length) };
}

const known = new WeakMap<Dataset, CrossedFactors | false>();

/** If the likelihood is a sum over the rows, which measures the variance, and is smooth and bounded about its maximum. */
export function crossedFactorsOf(solution: Solution): CrossedFactors | undefined {
  const { likelihood } = solution;
  if (!likelihood.data.layout.pattern || !likelihood.data.hasRows || isRobust(solution) || !isSmoothSum(solution))
    return undefined;
  return cached(known, likelihood.data, () => findFactors(likelihood) ?? false) || undefined;
}
