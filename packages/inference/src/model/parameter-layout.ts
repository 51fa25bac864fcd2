import { type Expr, inputsOf, isConstant, type ParameterSpace, type Pattern, patternOf } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { limits } from "../base/limits.ts";
import { grouped } from "../base/wording.ts";
import { absentLevel, findLevel, sortedLevels } from "../table/labels.ts";
import type { Dataset } from "./dataset.ts";
import type { Model } from "./model.ts";
import { type Parameter, type Reference, referenceOf } from "./parameter.ts";

/** One number that is estimated. */
export interface Coordinate {
  name: string;
  parameter: Parameter;
  label?: string;
  position: number;
}

export const variableOf = ({ parameter, label }: Coordinate): Expr =>
  label === undefined ? parameter.variable : parameter.level(label);

/** Below this many levels, a dense Hessian is no slower than one with a diagonal block. */
const MIN_LEAD = 24;
/** The other large factors have dense rows too if factorising those takes fewer multiplications than this. */
const MIN_SPARSE_WORK = 1e7;

/** A parameter, and the labels of its free levels if it has a factor. */
interface Block {
  parameter: Parameter;
  labels: string[] | undefined;
}

const sizeOf = ({ labels }: Block): number => labels?.length ?? 1;
const totalSize = (blocks: readonly Block[]): number => blocks.reduce((sum, block) => sum + sizeOf(block), 0);

/** The parameters whose rows of the Hessian are sparse: the largest, any that share its factor, and then the others by size. */
function sparseBlocks(blocks: readonly Block[], { dependence, random }: Model): Block[] {
  const [largest, ...others] = blocks
    .filter((block) => sizeOf(block) >= MIN_LEAD)
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  if (!largest) return [];
  // A random effect or a sum over rows joins levels that no one row reads.
  if (dependence || random.length || totalSize(others) ** 2 * totalSize(blocks) < MIN_SPARSE_WORK) return [largest];
  const shares = ({ parameter }: Block): number => +(parameter.factor === largest.parameter.factor);
  return [largest, ...others.sort((a, b) => shares(b) - shares(a))];
}

/** The labels of a parameter's levels that some fitted row reads, sorted. */
export const levelsInUse = (data: Dataset, parameter: Parameter): string[] =>
  data.learnt("levels in use", [parameter.variable], () => findLevelsInUse(data, parameter));

function findLevelsInUse(data: Dataset, parameter: Parameter): string[] {
  const uses = data.model.factorUses.filter((use) => use.parameter === parameter);
  const labels = new Set<string>();
  if (!uses.length) uses.push({ parameter, factor: parameter.factor as Expr, active: data.model.included });
  for (const { factor, active } of uses) {
    const { codes, levels } = data.labels(factor);
    const present = new Uint8Array(levels.length).fill(isConstant(active) ? 1 : 0);
    if (!isConstant(active)) {
      const rows = data.frame.inMemory.column(active);
      for (let row = 0; row < codes.length; row++) if (rows[row] && codes[row] >= 0) present[codes[row]] = 1;
    }
    for (const [code, label] of levels.entries()) if (present[code]) labels.add(label);
  }
  return sortedLevels([...labels]);
}

/** The place in θ of each parameter and level. The largest factor comes first, where Hessians are diagonal, and then any that are sparse. */
export class ParameterLayout implements ParameterSpace {
  readonly size: number;
  readonly lead: number;
  readonly pattern: Pattern | undefined;
  /** In the order in which results list them. */
  readonly coordinates: Coordinate[] = [];
  /** A base level, or a fixed one, has position −1. */
  private readonly levelPositions = new Map<Parameter, Map<string, number>>();
  private readonly positions = new Map<Expr, number>();
  private readonly tables = new Map<Expr, Int32Array>();

  /** `placed` holds the positions that a saved fit gave the coordinates, by name. */
  constructor(
    private readonly data: Dataset,
    placed?: { lead: number; pattern?: Pattern; positions: ReadonlyMap<string, number> },
  ) {
    const blocks = data.model.parameters.map((parameter) => ({
      parameter,
      labels: parameter.factor && this.freeLevels(parameter),
    }));
    const sparse = sparseBlocks(blocks, data.model);
    this.lead = placed?.lead ?? totalSize(sparse.slice(0, 1));
    const add = (name: string, parameter: Parameter, usual: number, label?: string): number => {
      const position = placed?.positions.get(name) ?? usual;
      this.coordinates.push({ name, parameter, label, position });
      return position;
    };
    let next = totalSize(sparse);
    for (const block of blocks) {
      const { parameter, labels } = block;
      const first = sparse.includes(block) ? totalSize(sparse.slice(0, sparse.indexOf(block))) : undefined;
      if (!labels) this.positions.set(parameter.variable, add(parameter.name, parameter, next++));
      labels?.forEach((label, i) => {
        const position = add(parameter.levelName(label), parameter, first === undefined ? next++ : first + i, label);
        this.levelPositions.get(parameter)?.set(label, position);
      });
    }
    this.size = next;
    const dense = this.size - totalSize(sparse);
    if (dense > limits.denseParameters || this.size > limits.parameters || dense * this.size > limits.hessianCells)
      data.model.scope.refuse(
        blocks.reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a)).parameter.place,
        `the model has ${grouped(this.size)} parameters, ${grouped(dense)} of them outside its ${sparse.length > 1 ? "large factors" : "largest factor"}, which is more than can be fitted`,
        `the limits are ${grouped(limits.parameters)} and ${grouped(limits.denseParameters)}, with a product of ${grouped(limits.hessianCells)}; a factor with many levels can be \`random\``,
      );
    this.pattern = placed || sparse.length < 2 ? placed?.pattern : this.patternAmong(sparse);
  }

  private patternAmong(sparse: readonly Block[]): Pattern {
    const { model, frame } = this.data;
    const isSparse = (input: Expr): boolean =>
      sparse.some(({ parameter }) => parameter === referenceOf(input)?.parameter);
    const gathers = inputsOf([model.rowTerm]).filter((input) => input.index && isSparse(input));
    return patternOf(frame, totalSize(sparse), new Map(gathers.map((gather) => [gather, this.tableOf(gather)])));
  }

  positionOf(node: Expr): number {
    return this.positions.get(node) ?? this.positionOfNamedLevel(node);
  }

  private positionOfNamedLevel(node: Expr): number {
    return cached(this.positions, node, () => {
      const { parameter, level, among } = referenceOf(node) as Required<Reference>;
      const positions = this.levelPositions.get(parameter) as Map<string, number>;
      if (among || positions.has(level.label)) return positions.get(level.label) ?? -1;
      return positions.get(this.resolve(level.label, [...positions.keys()], parameter, level.place)) as number;
    });
  }

  tableOf(gathered: Expr): Int32Array {
    return cached(this.tables, gathered, () => {
      const { parameter, factor } = referenceOf(gathered) as Required<Reference>;
      const { levels } = this.data.labels(factor);
      const table = new Int32Array(levels.length + 1).fill(-1);
      for (const [code, label] of levels.entries()) table[code] = this.positionOfLevel(parameter, label) ?? -1;
      return table;
    });
  }

  /** −1 for a base level or a fixed one, and `undefined` for a level that no fitted row holds. */
  positionOfLevel(parameter: Parameter, label: string): number | undefined {
    return this.levelPositions.get(parameter)?.get(label);
  }

  private freeLevels(parameter: Parameter): string[] {
    const labels = levelsInUse(this.data, parameter);
    const { base } = parameter;
    const named = [...parameter.fixedLevels.keys(), ...(typeof base === "string" ? [base] : [])];
    const pinned = new Set(named.map((label) => this.resolve(label, labels, parameter, parameter.place)));
    if (base === true) pinned.add(labels[0]);
    this.levelPositions.set(parameter, new Map(labels.map((label) => [label, -1])));
    return (typeof base === "object" ? base.free(labels) : labels).filter((label) => !pinned.has(label));
  }

  private resolve(label: string, labels: readonly string[], { factor }: Parameter, place: Parameter["place"]): string {
    const found = findLevel(labels, label);
    if (found < 0) throw absentLevel(label, labels, `no fitted row of \`${factor?.name}\``, place);
    return labels[found];
  }
}
