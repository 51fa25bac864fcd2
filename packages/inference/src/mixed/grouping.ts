/** The standardised effects z on one data set: a coordinate for each, the rows that read it, and which pairs meet in a row. */
import { type Expr, isConstant, isZero } from "@thetahat/autodiff";
import { InputError } from "@thetahat/parser";
import type { Dataset } from "../model/dataset.ts";
import { effectInputsOf } from "../model/effects/statement.ts";
import type { RandomEffect } from "../model/model.ts";
import { referenceOf } from "../model/parameter.ts";
import { columnsIn } from "../model/validate.ts";
import { minimumDegree } from "../numerics/sparse/ordering.ts";
import { Pattern } from "../numerics/sparse/pattern.ts";
import { absentLevel, findLevel } from "../table/labels.ts";
import type { GroupingFactor, Joint, Membership } from "./joint.ts";
import { linksAcross, Ties } from "./ties.ts";

/** The levels of a grouping factor that some fitted row reads. Member m of level l has the coordinate first + l · members + m. */
export interface Levels {
  groupingFactor: GroupingFactor;
  first: number;
  labels: string[];
  /** A row of each level, by the factor's own column, or −1 if only another column names it. */
  rows: number[];
}

/** Each row's level by a membership, or −1. Levels that are new are added. */
function levelsByRow(data: Dataset, membership: Membership, levels: Levels): Int32Array {
  const { frame, layout } = data;
  const { labels, rows, groupingFactor } = levels;
  const [parameter] = groupingFactor.members;
  const found = new Int32Array(frame.rows).fill(-1);
  if (isZero(membership.active)) return found;
  const active = isConstant(membership.active) ? undefined : frame.column(membership.active);
  const known = new Map(labels.map((label, level) => [label, level]));
  const column = membership.factor && data.labels(membership.factor);
  let names = column ? column.levels : [""];
  if (membership.level) {
    const { label, place } = membership.level;
    const all = data.labels(groupingFactor.factor as Expr).levels;
    names = [all[findLevel(all, label)]];
    if (names[0] === undefined) throw absentLevel(label, all, `no row of \`${groupingFactor.factor?.name}\``, place);
  }
  const UNSEEN = -2;
  const levelOf = new Int32Array(names.length).fill(UNSEEN);
  for (let row = 0; row < found.length; row++) {
    const code = column ? column.codes[row] : 0;
    if ((active && !active[row]) || !(code >= 0)) continue;
    if (levelOf[code] === UNSEEN) {
      const isPinned =
        !parameter.random && groupingFactor.factor && (layout.positionOfLevel(parameter, names[code]) ?? -1) < 0;
      levelOf[code] = isPinned ? -1 : (known.get(names[code]) ?? labels.push(names[code]) - 1);
      if (rows.length < labels.length) rows.push(membership === groupingFactor.memberships[0] ? row : -1);
    }
    found[row] = levelOf[code];
  }
  return found;
}

/** A level has one effect, so what its distribution reads must be the same in all its rows. */
function refuseVaryingArguments({ frame, columns }: Dataset, levels: Levels, levelOf: Int32Array): void {
  const { groupingFactor, labels, rows } = levels;
  for (const effect of groupingFactor.effects) {
    const outer = effect.parents
      .map((parent) => parent.parameter.factor as Expr)
      .filter((factor) => factor !== groupingFactor.factor);
    for (const input of [...effectInputsOf(effect).map((node) => referenceOf(node)?.factor ?? node), ...outer]) {
      const values = frame.column(input);
      const row = levelOf.findIndex((level, at) => level >= 0 && !Object.is(values[at] + 0, values[rows[level]] + 0));
      if (row < 0) continue;
      throw new InputError({
        code: "data",
        place: effect.place,
        cell: columns.cell(row, columnsIn([input])[0]),
        reason: `the distribution of \`${effect.effect.name}\` uses \`${input.name}\`, which differs between the rows of the group "${labels[levelOf[row]]}"`,
        hint: "a group has one effect, so its distribution can use only what is the same in all its rows",
      });
    }
  }
}

function coordinatesByRow(levelOf: Int32Array, first: number, members: number, none: number): Int32Array {
  const coordinates = new Int32Array(levelOf.length);
  for (let row = 0; row < levelOf.length; row++)
    coordinates[row] = levelOf[row] < 0 ? none : first + levelOf[row] * members;
  return coordinates;
}

export class Grouping {
  /** The length of z. It is also the coordinate of an effect that is always 0, for rows that read none. */
  readonly size: number;
  readonly levels: Levels[] = [];
  /** For each gathered z, its coordinate in each row. */
  readonly coordinates: Map<Expr, Int32Array> = new Map();
  readonly pattern: Pattern;
  /** Present if some effect changes among the rows that a node joins. */
  readonly ties?: Ties;
  /** Whether the integral is a product of one small integral for each level. */
  readonly isGrouped: boolean;
  /** The sets of effects that no row ties to another set. Rows that read no effect have the number `components`. */
  readonly components: number;
  readonly componentOf: Int32Array;
  /** 1 where z is standard normal. */
  readonly isNormal: Uint8Array;

  constructor(
    readonly joint: Joint,
    readonly data: Dataset,
  ) {
    let size = 0;
    const byMembership = new Map<Membership, Int32Array>();
    for (const groupingFactor of joint.factors) {
      const { memberships, members } = groupingFactor;
      const levels: Levels = { groupingFactor, first: size, labels: [], rows: [] };
      for (const membership of memberships) byMembership.set(membership, levelsByRow(data, membership, levels));
      refuseVaryingArguments(data, levels, byMembership.get(memberships[0]) as Int32Array);
      this.levels.push(levels);
      size += levels.labels.length * members.length;
    }
    this.size = size;
    for (const [{ standardised, groupingFactor }, levelOf] of byMembership) {
      const { first } = this.levels[joint.factors.indexOf(groupingFactor)];
      for (const [member, z] of standardised.entries())
        this.coordinates.set(z, coordinatesByRow(levelOf, first + member, standardised.length, size));
    }
    this.isNormal = new Uint8Array(size + 1);
    for (const effect of joint.model.random)
      if (!effect.standardDensity) for (const i of this.coordinatesOf(effect)) this.isNormal[i] = 1;
    const [{ labels, groupingFactor }] = this.levels;
    const links = linksAcross(joint.rowTerm, this.coordinates, data, size);
    this.isGrouped = joint.isGrouped && !links.length;
    const sparse = this.isGrouped
      ? Pattern.ofBlocks(labels.length, groupingFactor.members.length)
      : Pattern.of(minimumDegree(this.neighbours(links)));
    if (links.length) this.ties = new Ties(links, sparse, data);
    this.pattern = this.ties?.pattern ?? sparse;
    const { of, count } = this.pattern.components();
    this.components = count;
    this.componentOf = new Int32Array(size + 1).fill(count);
    this.componentOf.set(of);
  }

  levelsOf(effect: RandomEffect): Levels {
    return this.levels.find(({ groupingFactor }) => groupingFactor.factor === effect.parameter.factor) as Levels;
  }

  /** The coordinate of an effect's z at each of its levels. */
  coordinatesOf(effect: RandomEffect): number[] {
    const { first, labels, groupingFactor } = this.levelsOf(effect);
    const member = groupingFactor.effects.indexOf(effect);
    return labels.map((_, level) => first + level * groupingFactor.effects.length + member);
  }

  /** For each coordinate, those that share a row with it, once for each such row. */
  private neighbours(links: readonly Int32Array[]): Int32Array[] {
    const { size } = this;
    const columns = [...this.coordinates.values(), ...links];
    const pairs = columns.flatMap((from) => columns.flatMap((to) => (from === to ? [] : [{ from, to }])));
    const ends = new Int32Array(size + 1);
    for (const { from, to } of pairs) countPairs(from, to, size, ends);
    for (let i = 0; i < size; i++) ends[i + 1] += ends[i];
    const all = new Int32Array(ends[size]);
    const starts = ends.slice();
    for (const { from, to } of pairs) listPairs(from, to, size, starts, all);
    return Array.from({ length: size }, (_, i) => all.subarray(starts[i], ends[i]));
  }
}

function countPairs(from: Int32Array, to: Int32Array, size: number, counts: Int32Array): void {
  for (let row = 0; row < from.length; row++) if (from[row] < size && to[row] < size) counts[from[row]]++;
}

function listPairs(from: Int32Array, to: Int32Array, size: number, next: Int32Array, all: Int32Array): void {
  for (let row = 0; row < from.length; row++) if (from[row] < size && to[row] < size) all[--next[from[row]]] = to[row];
}
