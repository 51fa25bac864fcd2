import {
  constant,
  divOp,
  type Expr,
  fold,
  hasParameter,
  type Interval,
  inputsOf,
  intersect,
  isAggregate,
  isConstant,
  open,
  perExpression,
  postOrder,
  powOp,
  variesByRow,
  withArgs,
} from "@thetahat/autodiff";
import type { Place } from "@thetahat/parser";
import type { Dataset } from "../model/dataset.ts";
import type { DistributionUse, Report } from "../model/model.ts";
import { type Coordinate, variableOf } from "../model/parameter-layout.ts";
import { tightRanges } from "./tight-range.ts";

/** A function g(θ) that gets a row in a result: a parameter, a report, or a later question. */
export interface Quantity {
  name: string;
  /** As the user wrote it, not yet stabilised. */
  readonly expr: Expr;
  /** An end is closed if g reaches it with every parameter strictly inside its own range. */
  range: Interval;
  /** What it divides by, outside the distributions' formulas, that could be 0. */
  denominators: readonly Expr[];
  place: Place;
  /** Set for a parameter. */
  coordinate?: Coordinate;
}

const none: readonly Expr[] = [];

class ParameterQuantity implements Quantity {
  readonly name: string;
  readonly range: Interval;
  readonly denominators = none;
  readonly place: Place;

  constructor(readonly coordinate: Coordinate) {
    this.name = coordinate.name;
    this.range = coordinate.parameter.range;
    this.place = coordinate.parameter.place;
  }

  /** Thousands of levels need no node each unless they are profiled. */
  get expr(): Expr {
    return variableOf(this.coordinate);
  }
}

export const parameterQuantity = (coordinate: Coordinate): Quantity => new ParameterQuantity(coordinate);

const rangesOf = perExpression((expr) => tightRanges(expr));

function denominatorsIn(expr: Expr, uses: readonly DistributionUse[]): Expr[] {
  const argumentsOf = new Map(uses.map(({ result, applied }) => [result, applied.args]));
  const found = new Set<Expr>();
  const roots = new Set([expr]);
  for (const root of roots) {
    const isFormula = (node: Expr): boolean => argumentsOf.has(node) && !argumentsOf.get(node)?.includes(node);
    for (const node of postOrder([root], (below) => isAggregate(below) || isFormula(below))) {
      const [a, b] = node.args;
      if (isFormula(node)) for (const arg of argumentsOf.get(node) ?? none) roots.add(arg);
      else if (isAggregate(node)) roots.add(a);
      else if (node.op === divOp) found.add(b);
      else if (node.op === powOp && isConstant(b) && b.value < 0) found.add(a);
    }
  }
  return [...found].filter((node) => hasParameter(node) && !variesByRow(node));
}

/** Summaries of the data, such as count(), have known values, which tighten a range. */
function withDataValues(expr: Expr, { frame }: Dataset): Expr {
  const isLeaf = (node: Expr): boolean => !hasParameter(node) || isAggregate(node);
  return fold<Expr>(
    [expr],
    (node, args) => (hasParameter(node) ? withArgs(node, args) : constant(frame.scalar(node))),
    isLeaf,
  )[0];
}

function describe(
  { name, value, range: declared, place }: Report,
  uses: readonly DistributionUse[],
  own: Interval,
): Quantity {
  const loose = open(declared.lo, declared.hi);
  const range = intersect(own, { ...loose, loOpen: declared.lo !== own.lo, hiOpen: declared.hi !== own.hi });
  const canVanish = (node: Expr): boolean => {
    const { lo, hi, loOpen, hiOpen } = rangesOf(value)(node);
    return (lo < 0 || (lo === 0 && !loOpen)) && (hi > 0 || (hi === 0 && !hiOpen));
  };
  return { name, expr: value, range, denominators: denominatorsIn(value, uses).filter(canVanish), place };
}

/** Whether each of its values takes a pass over the rows, as an average marginal effect's does. */
export const sumsOverRows: (expr: Expr) => boolean = perExpression((expr) =>
  inputsOf([expr]).some((input) => isAggregate(input) && hasParameter(input)),
);

/** What does not depend on the data serves every fit of a compiled model. */
const described = new WeakMap<Report, Quantity>();

/** `uses` are the distributions that were met in reading it. */
export function reportQuantity(report: Report, uses: readonly DistributionUse[], data: Dataset): Quantity {
  const known = described.get(report);
  if (known) return known;
  if (inputsOf([report.value]).some((input) => isAggregate(input) || !hasParameter(input))) {
    const valued = withDataValues(report.value, data);
    const range = (): Interval => tightRanges(valued, data.frame)(valued);
    return describe(report, uses, sumsOverRows(valued) ? data.learnt("range", [report.value], range) : range());
  }
  const quantity = describe(report, uses, rangesOf(report.value)(report.value));
  described.set(report, quantity);
  return quantity;
}
