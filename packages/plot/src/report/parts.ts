/** The parts of a result as HTML, for the report and the playground. */
import { type Diagnostic, isFailure } from "@thetahat/inference";
import { contentsOf } from "../contents.ts";
import type { Result } from "../kinds.ts";
import { html, type Markup } from "./html.ts";
import { tableMarkup } from "./table.ts";

/** A message quotes names in backticks. */
const prose = (message: string): (Markup | string)[] =>
  message.split(/`([^`]+)`/).map((part, i) => (i % 2 ? html`<code>${part}</code>` : part));

export const diagnosticsMarkup = (diagnostics: readonly Diagnostic[]): Markup =>
  html`${diagnostics.map(
    (each) =>
      html`<p class="diagnostic ${isFailure(each) ? "failure" : "note"}"><b>${each.code}</b> ${prose(each.message)}</p>\n`,
  )}`;

export function estimatesMarkup(result: Result): Markup {
  const { sections, lines } = contentsOf(result);
  return html`${sections.map(({ title, table }) => html`${title && html`<p class="lead">${title}</p>`}${tableMarkup(table)}\n`)}
<p class="summary">${lines.map((line) => `${line}.`).join(" ")}</p>`;
}

/** The tables and the summary, in markup that `resultStyle` suits. */
export const estimatesHtml = (result: Result): string => estimatesMarkup(result).text;
