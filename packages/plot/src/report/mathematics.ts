import { parse, toLatex } from "@thetahat/parser";
import temml from "temml";
import { html, Markup } from "./html.ts";

// MathML's italics are separate symbols, spaced as a product is, so a name of several letters stays upright.
const pieceMarkup = (latex: string): Markup =>
  new Markup(
    temml.renderToString(`\\displaystyle ${latex.replaceAll("\\textit{", "\\text{")}`, {
      wrap: "none",
      maxExpand: Infinity,
      errorColor: "inherit",
    }),
  );

/** Each statement as MathML, which a browser sets with no script, font or network. */
export function mathematics(model: string): Markup {
  const lines = parse(model).statements.map((statement) => {
    // MathML does not wrap, so each piece between two breaks is a formula of its own.
    const pieces = toLatex(statement, { breaks: true }).split("\\allowbreak ");
    return html`<div class="formula">${pieces.map(pieceMarkup)}</div>\n`;
  });
  return html`<div class="scrolls" tabindex="0" role="group" aria-label="The model as mathematics">${lines}</div>`;
}
