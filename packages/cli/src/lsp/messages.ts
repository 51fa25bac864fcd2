/** The service's answers in the protocol's terms. All text is plain, so that nothing in a model is read as Markdown. */
import { basename } from "node:path";
import { InputError, parseAll } from "@thetahat/parser";
import type { Completions, Entry, Hover, SignatureHelp } from "@thetahat/service";
import * as lsp from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { DataFault } from "./named-data.ts";

const source = "thetahat";

export const rangeIn = (document: TextDocument, from: number, to: number): lsp.Range => ({
  start: document.positionAt(from),
  end: document.positionAt(to),
});

/** An error in a shared file is shown at its `use` statement, or the first. One in the data alone is at the start. */
function spanOf({ refusal: { place } }: InputError, text: string): { start: number; end: number } {
  if (place?.file === undefined) return place?.span ?? { start: 0, end: 0 };
  const uses = parseAll(text).model.statements.filter((statement) => statement.type === "use");
  return (uses.find(({ path }) => basename(path.value) === basename(place.file as string)) ?? uses[0]).span;
}

export function diagnostic(error: InputError, document: TextDocument): lsp.Diagnostic {
  const { code, place } = error.refusal;
  const { start, end } = spanOf(error, document.getText());
  // The range shows a place in this text, so only another file or a cell of the data needs naming.
  const { message } = place?.file === undefined ? new InputError({ ...error.refusal, place: undefined }) : error;
  return { range: rangeIn(document, start, end), severity: lsp.DiagnosticSeverity.Error, source, code, message };
}

export const dataWarning = ({ reason, from, to }: DataFault, document: TextDocument): lsp.Diagnostic => ({
  range: rangeIn(document, from, to),
  severity: lsp.DiagnosticSeverity.Warning,
  source,
  message: `the model is checked without this data: ${reason}`,
});

const itemKinds: Record<Entry["kind"], lsp.CompletionItemKind> = {
  distribution: lsp.CompletionItemKind.Class,
  function: lsp.CompletionItemKind.Function,
  constant: lsp.CompletionItemKind.Constant,
  keyword: lsp.CompletionItemKind.Keyword,
  column: lsp.CompletionItemKind.Field,
  parameter: lsp.CompletionItemKind.Variable,
  definition: lsp.CompletionItemKind.Variable,
  name: lsp.CompletionItemKind.Variable,
};

export function completionItems(
  { from, options }: Completions,
  document: TextDocument,
  offset: number,
): lsp.CompletionItem[] {
  const range = rangeIn(document, from, offset);
  return options.map(({ label, kind, heading, description }, rank) => ({
    label,
    kind: itemKinds[kind],
    detail: heading === label ? kind : heading,
    documentation: description || undefined,
    sortText: String(rank).padStart(7, "0"),
    textEdit: { range, newText: label },
  }));
}

export const signatureHelp = ({ heading, description, parameters, active }: SignatureHelp): lsp.SignatureHelp => ({
  signatures: [{ label: heading, documentation: description, parameters: parameters.map((label) => ({ label })) }],
  activeSignature: 0,
  activeParameter: active,
});

export const hover = ({ heading, description, from, to }: Hover, document: TextDocument): lsp.Hover => ({
  contents: { kind: lsp.MarkupKind.PlainText, value: [heading, description].filter(Boolean).join("\n\n") },
  range: rangeIn(document, from, to),
});
