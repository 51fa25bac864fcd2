/** A line for each level of a factor, as in a[g] + b[g] · date, whose intercepts are best taken at the centre of the column. */
import { cutAtPredictors, type Expr, isConstant, perExpression, variesByRow } from "@thetahat/autodiff";
import type { Dataset } from "../model/dataset.ts";
import { type Parameter, type Reference, referenceOf } from "../model/parameter.ts";
import { type ColumnExtent, isFree, remoteExtent } from "./recentring.ts";

/** θ holds intercept + multiple · slope for each level. */
export interface LevelOrigin extends ColumnExtent {
  intercept: Parameter;
  slope: Parameter;
  multiple: number;
}

type Lines = Pick<LevelOrigin, "intercept" | "slope"> & { column: Expr; scale: number };

const linesIn = perExpression((term): Lines[] =>
  cutAtPredictors([term]).predictors.flatMap(({ terms }) => {
    const byLevel = terms.flatMap(({ input, coefficient }) => {
      const { parameter, factor } = referenceOf(input) ?? {};
      return parameter && factor && !parameter.random ? { parameter, factor, coefficient } : [];
    });
    return byLevel.flatMap(({ parameter: slope, factor, coefficient: column }) => {
      const own = byLevel.find((other) => other.factor === factor && isConstant(other.coefficient));
      if (!own || !isFree(own.parameter) || own.parameter === slope || !variesByRow(column)) return [];
      return { intercept: own.parameter, slope, column, scale: own.coefficient.value };
    });
  }),
);

/** Whether the slope has a value at each of the intercept's levels, and is 0 at any other. */
function sharesLevels({ layout }: Dataset, { intercept, slope }: Lines): boolean {
  return layout.coordinates.every(({ parameter, label = "" }) => {
    if (parameter === intercept) return layout.positionOfLevel(slope, label) !== undefined;
    return parameter !== slope || (layout.positionOfLevel(intercept, label) ?? -1) >= 0;
  });
}

/** Those whose column is remote from 0. */
export function levelOriginsOf(data: Dataset, term: Expr): LevelOrigin[] {
  const lines = linesIn(term).filter(
    (line, i, all) => i === all.findIndex(({ slope }) => slope === line.slope) && sharesLevels(data, line),
  );
  return lines.flatMap(({ intercept, slope, column, scale }) => {
    const extent = lines.some((other) => other.intercept === slope) ? undefined : remoteExtent(data, column);
    return extent ? { ...extent, intercept, slope, multiple: extent.centre / scale } : [];
  });
}

/** Another parameter at the level, or in each row the levels, that a node reads. */
export function atSameLevel(node: Expr, other: Parameter): Expr {
  const { factor, level, among } = referenceOf(node) as Reference;
  if (!level) return other.gather(factor as Expr, node.index as Expr);
  return among ? other.levelAmong(level.label, among) : other.level(level.label);
}
