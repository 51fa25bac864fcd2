/** Effects that change among the rows which a sum, a recursion or a risk set joins. Their Hessian has dense blocks. */
import { acrossNodesOf, type Expr, inputsOf, isState, joinsRows } from "@thetahat/autodiff";
import { limits } from "../base/limits.ts";
import { counted, grouped } from "../base/wording.ts";
import type { Dataset } from "../model/dataset.ts";
import { Pattern } from "../numerics/sparse/pattern.ts";

/** In each row, the first coordinate that any row of its group reads. `none` stands for no effect. */
function firstInGroup(coordinates: Int32Array, groups: Float64Array, none: number): Int32Array {
  const firsts = new Int32Array(groups.reduce((count, group) => Math.max(count, group + 1), 0)).fill(none);
  for (let row = groups.length - 1; row >= 0; row--)
    if (coordinates[row] < none) firsts[groups[row]] = coordinates[row];
  return coordinates.map((_, row) => firsts[groups[row]]);
}

/** Columns of coordinates that link each row to the others of its groups. There are none if no effect changes within a group. */
export function linksAcross(
  term: Expr,
  coordinates: ReadonlyMap<Expr, Int32Array>,
  { frame }: Dataset,
  none: number,
): Int32Array[] {
  const links = new Map<string, Int32Array>();
  let changes = false;
  for (const node of acrossNodesOf([term]).filter(joinsRows)) {
    // A sum over a risk set has its strata last.
    const groups = node.args.at(isState(node) ? 0 : -1) as Expr;
    for (const z of inputsOf([node])) {
      const [own, key] = [coordinates.get(z), `${groups.id} ${z.id}`];
      if (!own || links.has(key)) continue;
      const firsts = firstInGroup(own, frame.column(groups), none);
      changes ||= own.some((coordinate, row) => coordinate < none && coordinate !== firsts[row]);
      links.set(key, firsts);
    }
  }
  return changes ? [...links.values()] : [];
}

/** The sets of effects that are tied together, each with a full block of the Hessian. */
export class Ties {
  readonly pattern: Pattern;
  /** Each coordinate's place in its block. */
  readonly ranks: Int32Array;
  /** For column k of all the blocks at once: each coordinate's entry in it, or the spare entry if its block is smaller. */
  readonly columns: Int32Array[];

  /** `linked` is the pattern of the pairs that share a row or a link. */
  constructor(
    readonly links: readonly Int32Array[],
    linked: Pattern,
    { model, frame }: Dataset,
  ) {
    const { of, count } = linked.components();
    const blocks = Array.from({ length: count }, (): number[] => []);
    this.ranks = of.map((block, i) => blocks[block].push(i) - 1);
    const width = this.ranks.reduce((most, rank) => Math.max(most, rank + 1), 0);
    if (width > limits.tiedEffects || width * frame.rows > limits.tiedEffectRows)
      model.scope.refuse(
        model.random[0].place,
        `${model.dependence?.why}, and with them ${grouped(width)} random effects over ${counted(frame.rows, "row")}`,
        `the limits are ${grouped(limits.tiedEffects)} such effects, and ${grouped(limits.tiedEffectRows)} for their number times the rows; strata or shorter series make the sets smaller`,
      );
    const later = Array.from(of, (block, i) => blocks[block].slice(this.ranks[i] + 1));
    const pattern = Pattern.of({ order: Int32Array.from(blocks.flat()), later });
    this.pattern = pattern;
    this.columns = Array.from({ length: width }, (_, k) =>
      of.map((block, i) => (k < blocks[block].length ? pattern.entry(i, blocks[block][k]) : pattern.entries)),
    );
  }
}
