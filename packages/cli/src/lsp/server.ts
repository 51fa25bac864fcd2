/** The language service over the Language Server Protocol. Only `thetahat lsp` loads this. */
import { fileURLToPath } from "node:url";
import { analyse, completionsAt, formatted, hoverAt, type Known, signatureAt } from "@thetahat/service";
import {
  createConnection,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
  TextDocuments,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { filesBeside } from "../inputs.ts";
import { completionItems, dataWarning, diagnostic, hover, rangeIn, signatureHelp } from "./messages.ts";
import { NamedData } from "./named-data.ts";

/** A model is checked once typing pauses for this long. */
const PAUSE_MS = 150;

const pathOf = (uri: string): string | undefined => (uri.startsWith("file:") ? fileURLToPath(uri) : undefined);

interface Session {
  data: NamedData;
  /** From the latest check. */
  known: Promise<Known>;
  timer?: NodeJS.Timeout;
}

export function serve(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const sessions = new Map<string, Session>();

  async function check(document: TextDocument, data: NamedData): Promise<Known> {
    const { uri, version } = document;
    try {
      const [text, path] = [document.getText(), pathOf(uri)];
      const { table, fault } = await data.read(text, path);
      const { errors, known } = analyse(text, table, { files: filesBeside(path) });
      // Reading the data takes time, in which the text may have changed or closed.
      if (documents.get(uri)?.version !== version) return known;
      const diagnostics = errors.map((error) => diagnostic(error, document));
      connection.sendDiagnostics({
        uri,
        version,
        diagnostics: diagnostics.concat(fault ? dataWarning(fault, document) : []),
      });
      return known;
    } catch (error) {
      connection.console.error(`cannot check ${uri}: ${(error as Error).stack}`);
      return analyse("").known;
    }
  }

  function checkSoon(document: TextDocument): void {
    const session = sessions.get(document.uri);
    if (!session) {
      const data = new NamedData();
      sessions.set(document.uri, { data, known: check(document, data) });
      return;
    }
    clearTimeout(session.timer);
    session.timer = setTimeout(() => {
      session.known = check(document, session.data);
    }, PAUSE_MS);
  }

  /** A handler for a request about a place: it asks the service, and puts any answer in the protocol's terms. */
  const answering =
    <Answer, Message>(
      ask: (text: string, offset: number, known: Known) => Answer | undefined,
      convert: (answer: Answer, document: TextDocument, offset: number) => Message,
    ) =>
    async ({ textDocument: { uri }, position }: TextDocumentPositionParams): Promise<Message | null> => {
      const [open, session] = [documents.get(uri), sessions.get(uri)];
      if (!open || !session) return null;
      // The position is in the text as it is now, which an edit may change during the wait.
      const document = TextDocument.create(uri, open.languageId, open.version, open.getText());
      const offset = document.offsetAt(position);
      const answer = ask(document.getText(), offset, await session.known);
      return answer ? convert(answer, document, offset) : null;
    };

  connection.onInitialize(() => ({
    serverInfo: { name: "thetahat" },
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      completionProvider: { triggerCharacters: ["~"] },
      signatureHelpProvider: { triggerCharacters: ["(", ","] },
      hoverProvider: true,
      documentFormattingProvider: true,
    },
  }));
  connection.onCompletion(answering(completionsAt, completionItems));
  connection.onSignatureHelp(answering(signatureAt, signatureHelp));
  connection.onHover(answering(hoverAt, hover));
  connection.onDocumentFormatting(({ textDocument }) => {
    const document = documents.get(textDocument.uri);
    if (!document) return null;
    const text = document.getText();
    const newText = formatted(text);
    return newText === text ? [] : [{ range: rangeIn(document, 0, text.length), newText }];
  });

  documents.onDidChangeContent(({ document }) => checkSoon(document));
  // Other models may use the file that was saved.
  documents.onDidSave(() => documents.all().forEach(checkSoon));
  documents.onDidClose(({ document: { uri } }) => {
    clearTimeout(sessions.get(uri)?.timer);
    sessions.delete(uri);
    connection.sendDiagnostics({ uri, diagnostics: [] });
  });
  documents.listen(connection);
  connection.listen();
}
