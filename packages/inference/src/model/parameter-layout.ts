import { type Expr, isConstant, type ParameterSpace } from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { limits } from "../base/limits.ts";
import { grouped } from "../base/wording.ts";
import { absentLevel, findLevel, sortedLevels } from "../table/labels.ts";
import type { Dataset } from "./dataset.ts";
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

/** The place in θ of each parameter and level. The largest factor comes first, where Hessians are diagonal. */
export class ParameterLayout implements ParameterSpace {
  readonly size: number;
  readonly lead: number;
  /** In the order in which results list them. */
  readonly coordinates: Coordinate[] = [];
  /** A base level, or a fixed one, has position −1. */
  private readonly levelPositions = new Map<Parameter, Map<string, number>>();
  private readonly positions = new Map<Expr, number>();
  private readonly tables = new Map<Expr, Int32Array>();

  /** `placed` holds the positions that a saved fit gave the coordinates, by name. */
  constructor(
    private readonly data: Dataset,
    placed?: { lead: number; positions: ReadonlyMap<string, number> },
  ) {
    const blocks = data.model.parameters.map((parameter) => ({
      parameter,
      labels: parameter.factor && this.freeLevels(parameter),
    }));
    const largest = blocks.reduce((a, b) => ((b.labels?.length ?? 0) > (a.labels?.length ?? 0) ? b : a), blocks[0]);
    const lead = largest?.labels && largest.labels.length >= MIN_LEAD ? largest.labels.length : 0;
    this.lead = placed?.lead ?? lead;
    const add = (name: string, parameter: Parameter, usual: number, label?: string): number => {
      const position = placed?.positions.get(name) ?? usual;
      this.coordinates.push({ name, parameter, label, position });
      return position;
    };
    let next = lead;
    for (const block of blocks) {
      const { parameter, labels } = block;
      if (!labels) this.positions.set(parameter.variable, add(parameter.name, parameter, next++));
      labels?.forEach((label, i) => {
        const position = add(parameter.levelName(label), parameter, lead && block === largest ? i : next++, label);
        this.levelPositions.get(parameter)?.set(label, position);
      });
    }
    this.size = next;
    const dense = this.size - this.lead;
    if (dense > limits.denseParameters || this.size > limits.parameters || dense * this.size > limits.hessianCells)
      data.model.scope.refuse(
        largest.parameter.place,
        `the model has ${grouped(this.size)} parameters, ${grouped(dense)} of them outside its largest factor, which is more than can be fitted`,
        `the limits are ${grouped(limits.parameters)} and ${grouped(limits.denseParameters)}, with a product of ${grouped(limits.hessianCells)}; a factor with many levels can be \`random\``,
      );
  }

  positionOf(node: Expr): number {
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
      const positions = this.data.labels(factor).levels.map((label) => this.positionOfLevel(parameter, label) ?? -1);
      return Int32Array.from([...positions, -1]);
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
