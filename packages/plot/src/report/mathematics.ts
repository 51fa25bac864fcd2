import { parse, toLatex } from "@thetahat/parser";
import temml from "temml";
import { breakable, html, Markup } from "./html.ts";

/** A name or label that may be wider than a phone. */
const LONG_TEXT = /(?<=<mtext[^>]*>)[^<]{25,}/g;

/** MathML does not wrap text, but HTML within it does. The long texts of a formula share what the rest leaves of a line. */
function withTextWrapped(formula: string): string {
  const rest = formula.replace(LONG_TEXT, "").replace(/<[^>]*>/g, "");
  const room = `(100cqw - ${(0.6 * rest.length + 1).toFixed(1)}rem) / ${formula.match(LONG_TEXT)?.length}`;
  return formula.replace(LONG_TEXT, (text) => {
    const words = breakable(new Markup(text.replace(/(?<=\S)\u00a0(?=\S)/g, " ")));
    return html`<span style="max-width: max(4rem, ${room})">${words}</span>`.text;
  });
}

function pieceMarkup(latex: string): Markup {
  // MathML's italics are separate symbols, spaced as a product is, so a name of several letters stays upright.
  const upright = `\\displaystyle ${latex.replaceAll("\\textit{", "\\text{")}`;
  const formula = temml.renderToString(upright, { wrap: "none", maxExpand: Infinity, errorColor: "inherit" });
  // An empty row is no operand, so an operator before it would lose its spacing.
  return new Markup(withTextWrapped(formula.replaceAll("<mrow></mrow>", "<mi></mi>")));
}

/** Each statement as MathML, which a browser sets with no script, font or network. */
export function mathematics(model: string): Markup {
  const lines = parse(model).statements.map((statement) => {
    // MathML does not wrap, so each piece between two breaks is a formula of its own.
    const pieces = toLatex(statement, { breaks: true }).split("\\allowbreak ");
    return html`<div class="formula">${pieces.filter((piece) => piece.trim()).map(pieceMarkup)}</div>\n`;
  });
  return html`<div class="scrolls" tabindex="0" role="group" aria-label="The model as mathematics">${lines}</div>`;
}
