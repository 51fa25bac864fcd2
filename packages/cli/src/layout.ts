/** The library's layout of text, at the width of this terminal. */
import { type Diagnostic, diagnosticLines as diagnosticsAt, wrapped as wrappedAt } from "@thetahat/inference";

export { alignedTable, paragraphs } from "@thetahat/inference";

export const terminalWidth = (): number | undefined => process.stdout.columns || undefined;
export const wrapped = (text: string): string => wrappedAt(text, terminalWidth());
export const diagnosticLines = (diagnostics: readonly Diagnostic[]): string =>
  diagnosticsAt(diagnostics, terminalWidth());
