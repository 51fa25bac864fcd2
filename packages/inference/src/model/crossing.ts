/** Factors that `linear` crosses: one factor whose levels are their cells, labelled as in "wool=B * tension=M". */

import { type Expr, GAPS, ROW } from "@thetahat/autodiff";
import type { Place } from "@thetahat/parser";
import { combinedLabels } from "../table/derived.ts";
import { absentLevel, findLevel, sortedLevels } from "../table/labels.ts";
import type { TextColumn } from "../table/table.ts";
import { type DataVariables, dataVariable, sourceOf } from "./data-variables.ts";
import type { Dataset } from "./dataset.ts";
import { described } from "./node-names.ts";

export interface CrossedPart {
  /** The column as it is written. */
  name: string;
  factor: Expr;
  /** The level that has no coefficient, if it is not the first in sorted order. */
  base?: string;
}

/** What stands before each column's level in a cell's label. */
export const prefixesOf = (columns: readonly string[]): string[] =>
  columns.map((name, i) => `${i ? " * " : ""}${name}=`);

/** The texts that stand between the fixed `pieces` of a label, or `undefined` if it does not have those pieces. */
export function textsBetween(label: string, pieces: readonly string[]): string[] | undefined {
  const pattern = pieces.map((piece) => piece.replace(/\W/g, "\\$&")).join("(.*?)");
  return new RegExp(`^${pattern}$`, "s").exec(label)?.slice(1);
}

export class Crossing {
  readonly factor: Expr;
  private readonly prefixes: readonly string[];

  constructor(
    readonly parts: readonly CrossedPart[],
    private readonly place: Place,
    data: DataVariables,
  ) {
    this.prefixes = prefixesOf(parts.map(({ name }) => name));
    this.factor = data.once(`cells ${parts.map(({ name, factor }) => `${factor.id} ${name}`)}`, () => {
      const labels = (table: Dataset): TextColumn =>
        combinedLabels(
          parts.map(({ factor }, i) => {
            const { codes, levels } = table.labels(factor);
            return { codes, levels: levels.map((level) => this.prefixes[i] + level) };
          }),
          "",
        );
      const level = parts.reduce((flags, { factor }) => flags | (factor.level & GAPS), ROW);
      const cells: Expr = dataVariable(parts.map(({ factor }) => factor.name).join(", "), level, {
        columns: parts.flatMap(({ factor }) => sourceOf(factor).columns),
        labels,
        decidedBy: parts.map(({ factor }) => factor),
        read: (table) => table.labels(cells).codes,
      });
      return described(
        cells,
        `cells ${parts.map(({ name }) => name)}`,
        parts.map(({ factor }) => factor),
      );
    });
  }

  /** For each part, its levels in these cells in sorted order, and its base among them. */
  private levelsIn(cells: readonly string[]): { split: string[][]; levels: string[][]; bases: string[] } {
    const pieces = [...this.prefixes, ""];
    const split = cells.map((cell) => textsBetween(cell, pieces) as string[]);
    const levels = this.parts.map((_, i) => sortedLevels([...new Set(split.map((own) => own[i]))]));
    const bases = this.parts.map(({ name, base }, i) => {
      const found = base === undefined ? 0 : findLevel(levels[i], base);
      if (found < 0) throw absentLevel(base as string, levels[i], `no fitted row of \`${name}\``, this.place);
      return levels[i][found];
    });
    return { split, levels, bases };
  }

  /** Of the fitted cells, those in which no part is at its base, in order. */
  free(cells: readonly string[]): string[] {
    const { split, levels, bases } = this.levelsIn(cells);
    const ranks = levels.map((own) => new Map(own.map((level, rank) => [level, rank])));
    const order = (own: readonly string[]): number =>
      own.reduce((before, level, i) => before * levels[i].length + (ranks[i].get(level) as number), 0);
    return [...cells.keys()]
      .filter((k) => split[k].every((level, i) => level !== bases[i]))
      .sort((j, k) => order(split[j]) - order(split[k]))
      .map((k) => cells[k]);
  }

  /** How many combinations of the levels are not among the fitted cells, and the first of them. */
  empty(cells: readonly string[]): { count: number; first?: string } {
    const { levels } = this.levelsIn(cells);
    const count = levels.reduce((product, own) => product * own.length, 1) - cells.length;
    const fitted = new Set(cells);
    for (let k = 0; count > 0; k++) {
      let [label, rest] = ["", k];
      for (let i = levels.length - 1; i >= 0; rest = Math.floor(rest / levels[i--].length))
        label = this.prefixes[i] + levels[i][rest % levels[i].length] + label;
      if (!fitted.has(label)) return { count, first: label };
    }
    return { count };
  }
}
