/** Each of these loads its libraries when it is first called, so that a table or a fit pays nothing for them. */

import { checkOptions, numberRule, oneOf, type Rule, type Rules, refuseUsage } from "@thetahat/inference";
import type { DrawOptions } from "./draw/draw.ts";
import type { Figure } from "./figure.ts";
import { figure, figureRules, type PlotChoice, type PlotKind, type Result } from "./kinds.ts";
import type { ReportOptions } from "./report/page.ts";

export interface PlotOptions extends DrawOptions, Omit<PlotChoice, "kind"> {}

const isText = (value: unknown): boolean => typeof value === "string";
const textRule: Rule = ["text", isText];
const namesRule: Rule = ["a name or a list of names", (value) => [value].flat().every(isText)];
const drawRules: Rules<DrawOptions> = {
  width: numberRule("from 240 to 10000 pixels", (width) => width >= 240 && width <= 10_000),
  theme: oneOf("light", "dark", "page"),
};

/** A plot as the text of an SVG file. */
export async function plot(result: Result, kind?: PlotKind, options: PlotOptions = {}): Promise<string> {
  checkOptions(options, { ...drawRules, ...figureRules, of: namesRule });
  const { of, xScale, ...look } = options;
  return draw(figure(result, kind, of, { xScale }), look);
}

/** A figure as the text of an SVG file. One figure can be drawn at several widths for the price of one. */
export async function draw(shown: Figure, options: DrawOptions = {}): Promise<string> {
  checkOptions(options, drawRules);
  return (await import("./draw/draw.ts")).svgPages(shown, options)[0];
}

/** One self-contained HTML page: the model as mathematics, the table, the diagnostics and the plots. */
export async function report(result: Result, options: ReportOptions = {}): Promise<string> {
  checkOptions(options, {
    ...figureRules,
    title: textRule,
    dataName: textRule,
    plots: ["a list of { kind, of, xScale }", Array.isArray],
  });
  for (const choice of options.plots ?? []) checkOptions(choice, { kind: textRule, of: namesRule, ...figureRules });
  if (!Array.isArray(result?.estimates)) refuseUsage("a report is made from the result of `fit`, `credal` or `delta`");
  return (await import("./report/page.ts")).reportPage(result, options);
}

/** A model's text as MathML. */
export const mathHtml = async (model: string): Promise<string> =>
  (await import("./report/mathematics.ts")).mathematics(model).text;
