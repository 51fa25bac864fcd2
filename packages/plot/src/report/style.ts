import { themes } from "../draw/style.ts";
import { tableStyle } from "./table.ts";

const { light, dark } = themes;

/** The colours of a page, and the look of a result's table, diagnostics, formulas and figures. */
export const resultStyle = `
:root { color-scheme: light dark; --ink: ${light.ink}; --paper: ${light.paper}; --soft: #59626d; --line: #d5dae0; --well: #f5f6f8; --accent: #1766a8; --bad: #b3261e; --caution: #8a5a00; }
@media screen and (prefers-color-scheme: dark) {
  :root { --ink: ${dark.ink}; --paper: ${dark.paper}; --soft: #a0a8b3; --line: #363c44; --well: #1e2228; --accent: #76b7ef; --bad: #ff9188; --caution: #e3b55b; }
}
*, ::before, ::after { box-sizing: border-box; }
body { margin: 0; color: var(--ink); background: var(--paper); font: 15px/1.5 system-ui, Helvetica, Arial, sans-serif; overflow-wrap: break-word; }
code, pre { font: 0.9em/1.5 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; }
.scrolls { overflow-x: auto; }
table { border-collapse: collapse; border-block: 1.5px solid var(--ink); font-variant-numeric: tabular-nums; white-space: nowrap; }
thead { border-bottom: 1px solid var(--ink); }
th, td { padding: 0.2rem 0.7rem; text-align: left; font-weight: normal; }
thead th { font-weight: 600; }
th:first-child { padding-left: 0.2rem; }
.lead { margin: 1rem 0 0.4rem; font-size: 0.92rem; }
.lead:first-child { margin-top: 0; }
.number { text-align: right; }
.summary, figcaption { color: var(--soft); font-size: 0.88rem; }
.diagnostic { margin: 0.6rem 0; padding: 0.4rem 0.7rem; border-left: 3px solid var(--tone); background: var(--well); font-size: 0.92rem; --tone: var(--caution); }
.diagnostic.failure { --tone: var(--bad); }
.diagnostic b { color: var(--tone); margin-right: 0.3em; }
.formula { padding: 0.35rem 0 0.35rem 1.5em; display: flex; flex-wrap: wrap; align-items: baseline; row-gap: 0.4em; container-type: inline-size; }
/* Firefox makes a formula as wide as its text would be unwrapped. */
.formula math:has(span) { min-width: 0; max-width: 100%; }
.formula span { display: inline-block; width: max-content; white-space: normal; overflow-wrap: anywhere; }
.formula > :first-child { margin-left: -1.5em; }
math { font-family: "Cambria Math", "STIX Two Math", "Latin Modern Math", "DejaVu Math TeX Gyre", math; font-size: 1.05em; }
figure { margin: 0; break-inside: avoid; }
figure svg { display: block; max-width: 100%; height: auto; }
figcaption { margin-top: 0.3rem; }
figcaption b { color: var(--ink); }
${tableStyle}
`;

export const reportStyle = `${resultStyle}
main { max-width: 752px; margin: 0 auto; padding: 2rem 16px 3rem; }
h1 { margin: 0; font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 2rem 0 0.7rem; font-size: 1.1rem; break-after: avoid; }
pre { margin: 0.5rem 0 0; padding: 0.7rem; background: var(--well); white-space: pre-wrap; }
summary { margin-top: 0.5rem; color: var(--soft); font-size: 0.88rem; cursor: pointer; }
figure { margin-bottom: 2rem; }
.narrow { display: none; }
.lead { break-after: avoid; }
@media print {
  main { padding-block: 0; }
  details:not([open]) { display: none; }
  .diagnostic, .formula { break-inside: avoid; }
  figure:has(.wide svg + svg) { break-inside: auto; }
  figure svg { break-inside: avoid; }
  figcaption { break-before: avoid; }
}
@media screen and (max-width: 560px) {
  .wide { display: none; }
  .narrow { display: block; }
  .narrow svg { width: 100%; }
}
`;
