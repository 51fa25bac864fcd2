/** What the other packages use: the public entry, and what shells and bridges need beside it. */

export { alignedTable, diagnosticLines, paragraphs, wrapped } from "./base/layout.ts";
export { plainJson } from "./credal/result/result.ts";
export { readAllRows } from "./fit/level-rows.ts";
export { formatNumber, formatProbability } from "./fit/table.ts";
export { effectsTable, fitLines, fitText, headline, roleLines } from "./fit/text.ts";
export { methodNames } from "./intervals/options.ts";
export * from "./pipeline.ts";
export { cdfSection, type Section as CredalSection, unitsSection } from "./present/credal.ts";
export * from "./present/index.ts";
export { coverageTable, credalContents, showsPath } from "./present/summary.ts";
export * from "./public-entry.ts";
export { type Differentiable, differentiable, type Evaluation } from "./standalone/differentiable.ts";
export { matrixColumns, namedColumns } from "./table/matrix.ts";
export { toTable } from "./table/table.ts";
