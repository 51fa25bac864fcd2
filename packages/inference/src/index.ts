/** What the other packages use: the public entry, and what shells and bridges need beside it. */
export { plainJson } from "./credal/result/result.ts";
export { methodNames } from "./intervals/options.ts";
export { cdfSection, type Section as CredalSection, unitsSection } from "./present/credal.ts";
export * from "./present/index.ts";
export { credalContents, effectsTable, fitLines, headline, roleLines, showsPath } from "./present/summary.ts";
export { coverageTable, formatNumber, formatProbability } from "./present/table.ts";
export * from "./public-entry.ts";
export { type Differentiable, differentiable, type Evaluation } from "./standalone/differentiable.ts";
export { matrixColumns, namedColumns } from "./table/matrix.ts";
