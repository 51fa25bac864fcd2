/** The tables and the lines of text that describe a result, the same in every shell. */

import { isFailure } from "../base/diagnostic.ts";
import type { CredalResult } from "../credal/result/result.ts";
import type { FitSummary } from "../fit/result.ts";
import { comparisonSections, credalLines, intervalSections, pathSections, type Section } from "./credal.ts";
import { randomLine } from "./random-effects.ts";
import { headline, roleLines } from "./summary.ts";

export const fitLines = (result: FitSummary): string[] =>
  [headline(result), result.random ? randomLine(result.random) : "", ...roleLines(result.roles)].filter(Boolean);

/** A credal fit that was given no width has a path in place of estimates. */
export const showsPath = ({ rule, diagnostics }: CredalResult): boolean =>
  rule === "none" && !diagnostics.some(isFailure);

export const credalContents = (result: CredalResult): { sections: Section[]; lines: string[] } => ({
  sections: [...(showsPath(result) ? pathSections(result) : intervalSections(result)), ...comparisonSections(result)],
  lines: [...credalLines(result), ...roleLines(result.roles)],
});
