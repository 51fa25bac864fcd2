import { type FitResult, modelText } from "@thetahat/inference";
import { InputError, parse } from "@thetahat/parser";
import { svgPages } from "../draw/draw.ts";
import type { Figure } from "../figure.ts";
import { orRefusal } from "../figures/common.ts";
import { type FigureOptions, figure, type PlotChoice, plotKinds, type Result, sourceOf } from "../kinds.ts";
import { html, Markup } from "./html.ts";
import { mathematics } from "./mathematics.ts";
import { diagnosticsMarkup, estimatesMarkup } from "./parts.ts";
import { reportStyle } from "./style.ts";

export interface ReportOptions extends FigureOptions {
  /** By default, a comment on the model's first line. */
  title?: string;
  /** What the data is called, such as its file's name. */
  dataName?: string;
  /** Plots that come first, each in place of the default one of its kind. */
  plots?: readonly PlotChoice[];
}

/** The pixels that a sheet of A4 or Letter has for a plot, under a heading. */
const PAGE_HEIGHT = 880;

/** A plot is drawn at two widths, since one scaled down to a phone would have text too small to read. */
function figureMarkup(each: Figure, index: number): Markup {
  const [wide, narrow] = [720, 358].map(
    (width) => new Markup(svgPages(each, { width, theme: "page" }, PAGE_HEIGHT).join("")),
  );
  return html`<figure><div class="wide">${wide}</div><div class="narrow">${narrow}</div>
<figcaption><b>Figure ${String(index + 1)}. ${each.title}.</b> ${each.caption}</figcaption></figure>\n`;
}

export function reportPage(result: Result, { title, dataName, plots = [], xScale: usualScale }: ReportOptions): string {
  const source = sourceOf(result);
  const found = source === "delta" ? undefined : orRefusal(() => modelText(result as FitResult));
  const model = typeof found === "string" ? found : "";
  const opening = parse(model).comments.find(({ span }) => span.line === 1 && span.column === 1);
  const heading = title ?? (opening?.text.trim() || "Estimates and intervals");
  const kinds = plotKinds(result);
  const chosen = plots.map(({ kind = kinds[0], ...rest }) => ({ kind, ...rest }));
  const others = kinds.filter((kind) => chosen.every((choice) => choice.kind !== kind)).map((kind) => ({ kind }));
  const made = [...chosen, ...others].map(({ kind, of, xScale = usualScale }: PlotChoice) => ({
    kind,
    outcome: orRefusal(() => figure(result, kind, of, { xScale })),
  }));
  const figures = made.flatMap(({ outcome }) => (outcome instanceof InputError ? [] : outcome));
  const absent = made.flatMap(({ kind, outcome }) =>
    outcome instanceof InputError ? html`There is no <code>${kind}</code> plot: ${outcome.refusal.reason}.<br>` : [],
  );
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${heading}</title>
<style>${new Markup(reportStyle)}</style>
</head>
<body>
<main>
<h1>${heading}</h1>
${dataName && html`<p class="summary">Data: ${dataName}</p>`}
${model && html`<h2>Model</h2>\n${mathematics(model)}\n<details><summary>As written</summary><pre>${model.replaceAll("\r", "")}</pre></details>`}
<h2>Estimates</h2>
${estimatesMarkup(result)}
<h2>Diagnostics</h2>
${result.diagnostics.length ? diagnosticsMarkup(result.diagnostics) : html`<p>None.</p>`}
<h2>Plots</h2>
${figures.map(figureMarkup)}
${absent.length > 0 && html`<p class="summary">${absent}</p>`}
</main>
</body>
</html>
`.text;
}
