export type { DrawOptions } from "./draw/draw.ts";
export type { Figure, Layer, Panel, XScale } from "./figure.ts";
export {
  checkKind,
  type FigureOptions,
  figure,
  type PlotChoice,
  type PlotKind,
  plotKinds,
  type Result,
  type Source,
} from "./kinds.ts";
export { draw, mathHtml, type PlotOptions, plot, report } from "./render.ts";
export type { ReportOptions } from "./report/page.ts";
export { estimatesHtml } from "./report/parts.ts";
export { resultStyle } from "./report/style.ts";
export { markdownTable, toCsv, toMarkdown } from "./tables.ts";
