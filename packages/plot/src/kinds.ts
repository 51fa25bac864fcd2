import {
  type CredalResult,
  checkOptions,
  type FitResult,
  isCoxFit,
  listed,
  OutOfTime,
  oneOf,
  type Rules,
  refuseUsage,
  splitNames,
} from "@thetahat/inference";
import { nearestName } from "@thetahat/parser";
import type { Figure, XScale } from "./figure.ts";
import { contoursFigure } from "./figures/contours.ts";
import { membershipFigure, pathFigure, withInterval } from "./figures/credal.ts";
import { bandFigure, curveFigure } from "./figures/curve.ts";
import { intervalsFigure, type Tabled } from "./figures/intervals.ts";
import { profileFigure } from "./figures/profile.ts";
import { qqFigure } from "./figures/qq.ts";
import { unitsFigure } from "./figures/units.ts";

/** What `fit`, `credal` or `delta` returns. */
export type Result = Tabled;

type Makers<R> = Partial<Record<PlotKind, (result: R, of: readonly string[], xScale: XScale) => Figure>>;
export type PlotKind = "intervals" | "curve" | "profile" | "contours" | "qq" | "path" | "membership" | "band" | "units";

export interface FigureOptions {
  /** The scale of the x axis of a `curve` or a `band`. By default it is chosen from the data. */
  xScale?: XScale;
}

/** The arguments of `figure`, as one value. */
export interface PlotChoice extends FigureOptions {
  kind?: PlotKind;
  /** The quantities to show, or for a curve its columns: a list, or one text with commas. */
  of?: string | readonly string[];
}

export const figureRules: Rules<FigureOptions> = { xScale: oneOf("auto", "log", "linear") };

const ofTable: Makers<Tabled> = { intervals: (result, of) => intervalsFigure(result, of) };
const ofFit: Makers<FitResult> = {
  ...ofTable,
  curve: curveFigure,
  profile: profileFigure,
  contours: contoursFigure,
  qq: qqFigure,
};
const ofCredal: Makers<CredalResult> = {
  path: pathFigure,
  units: unitsFigure,
  band: bandFigure,
  membership: membershipFigure,
  intervals: (given, of) => {
    const { result, setting } = withInterval(given);
    return intervalsFigure(result, of, setting);
  },
};
const makers = { fit: ofFit, credal: ofCredal, delta: ofTable };
const takesNoNames: readonly PlotKind[] = ["qq", "path", "membership"];

export type Source = keyof typeof makers;
export const sourceOf = (result: Result): Source =>
  "contours" in result ? "fit" : "width" in result ? "credal" : "delta";

const kindsFrom = (source: Source): PlotKind[] => Object.keys(makers[source]) as PlotKind[];

/** The plots that a result has, in the order of a report. A path, and what is read from it, takes one varied parameter. */
export function plotKinds(result: Result): PlotKind[] {
  if (sourceOf(result) === "fit" && (result as FitResult).by !== undefined) return ["intervals"];
  if (sourceOf(result) === "fit" && isCoxFit(result as FitResult)) return ["curve", "intervals", "profile", "contours"];
  return kindsFrom(sourceOf(result)).filter(
    (kind) => !["path", "membership"].includes(kind) || (result as CredalResult).vary.length === 1,
  );
}

export function checkKind(source: Source, kind: string): void {
  const kinds: string[] = kindsFrom(source);
  if (kinds.includes(kind)) return;
  const near = nearestName(kind, kinds);
  const hint = near ? `did you mean \`${near}\`?` : `it has ${listed(kinds)}`;
  refuseUsage(`\`${source}\` has no plot called \`${kind}\``, hint);
}

/** What a plot shows, as data. By default it is the first of `plotKinds`. `of` names its quantities or columns. */
export function figure(
  result: Result,
  wanted?: PlotKind,
  of: string | readonly string[] = [],
  options: FigureOptions = {},
): Figure {
  checkOptions(options, figureRules);
  if (!Array.isArray(result?.estimates)) refuseUsage("a plot is made from the result of `fit`, `credal` or `delta`");
  const source = sourceOf(result);
  const kind = wanted ?? plotKinds(result)[0];
  checkKind(source, kind);
  const names = typeof of === "string" ? splitNames(of) : of;
  if (names.length && takesNoNames.includes(kind)) refuseUsage(`the \`${kind}\` plot takes no names`);
  try {
    return (makers[source] as Required<Makers<Result>>)[kind](result, names, options.xScale ?? "auto");
  } catch (error) {
    if (error instanceof OutOfTime)
      refuseUsage(`${error.message.replace(/^T/, "t")} before the \`${kind}\` plot was made`);
    throw error;
  }
}
