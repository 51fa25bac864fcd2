import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../support.ts";

/** A client written from the protocol's specification, which shares no code with the server. */
async function start() {
  const child = spawn(process.execPath, [`${root}dist/cli.js`, "lsp", "--stdio"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill());
  const inbox = [];
  let [pending, id] = [Buffer.alloc(0), 0];
  child.stdout.on("data", (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    for (;;) {
      const [header, size] = /^Content-Length: (\d+)\r\n\r\n/.exec(pending.toString("latin1")) ?? [];
      if (!header || pending.length < header.length + Number(size)) return;
      inbox.push(JSON.parse(pending.subarray(header.length, header.length + Number(size)).toString()));
      pending = pending.subarray(header.length + Number(size));
    }
  });
  const next = async (wanted) => {
    while (!inbox.some(wanted)) await once(child.stdout, "data");
    return inbox.splice(inbox.findIndex(wanted), 1)[0];
  };
  const send = (method, params, more = {}) => {
    const body = JSON.stringify({ jsonrpc: "2.0", method, params, ...more });
    child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  };
  const request = async (method, params?) => {
    const own = ++id;
    send(method, params, { id: own });
    const { result, error } = await next((message) => message.id === own);
    expect(error).toBeUndefined();
    return result;
  };
  const diagnostics = async () =>
    (await next(({ method }) => method === "textDocument/publishDiagnostics")).params.diagnostics;
  const open = (uri, text) => {
    send("textDocument/didOpen", { textDocument: { uri, languageId: "thetahat", version: 1, text } });
    return diagnostics();
  };
  const at = (method, uri, line, character) =>
    request(`textDocument/${method}`, { textDocument: { uri }, position: { line, character } });
  const { capabilities } = await request("initialize", { processId: null, rootUri: null, capabilities: {} });
  send("initialized", {});
  return { child, capabilities, send, request, diagnostics, open, at };
}

const range = (line, from, to, lastLine = line) => ({
  start: { line, character: from },
  end: { line: lastLine, character: to },
});

test("a session has errors, completion, signatures, hover and formatting, and ends cleanly", async () => {
  const { child, capabilities, send, request, diagnostics, open, at } = await start();
  expect(capabilities).toMatchObject({ hoverProvider: true, documentFormattingProvider: true });
  const uri = "untitled:draft";
  expect(await open(uri, "`😀`~norml(m,s) # kept\r\nreport r = ln(s)")).toMatchObject([
    { range: range(0, 5, 10), severity: 1, message: "no distribution is called `norml`; did you mean `normal`?" },
    { range: range(1, 11, 13), code: "model" },
  ]);
  expect(await at("completion", uri, 0, 9)).toContainEqual(
    expect.objectContaining({
      label: "normal",
      detail: "normal(mean, sd)",
      textEdit: { range: range(0, 5, 9), newText: "normal" },
    }),
  );

  const contentChanges = [
    { range: range(0, 9, 9), text: "a" },
    { range: range(1, 11, 13), text: "log" },
  ];
  send("textDocument/didChange", { textDocument: { uri, version: 2 }, contentChanges });
  expect(await at("signatureHelp", uri, 0, 14)).toMatchObject({
    signatures: [{ label: "normal(mean, sd)", parameters: [{ label: [7, 11] }, { label: [13, 15] }] }],
    activeParameter: 1,
  });
  expect(await diagnostics()).toEqual([]);
  expect(await at("hover", uri, 1, 12)).toEqual({
    contents: { kind: "plaintext", value: "log(x)\n\nThe natural logarithm" },
    range: range(1, 11, 14),
  });
  expect(
    await request("textDocument/formatting", { textDocument: { uri }, options: { tabSize: 2, insertSpaces: true } }),
  ).toEqual([{ range: range(0, 0, 17, 1), newText: "`😀` ~ normal(m, s)  # kept\r\nreport r = log(s)\r\n" }]);

  send("textDocument/didClose", { textDocument: { uri } });
  expect(await diagnostics()).toEqual([]);
  expect(await at("hover", uri, 1, 12)).toBeNull();
  await request("shutdown");
  send("exit", undefined);
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("a model is checked with the files that it uses, and the data that it names", async () => {
  const folder = mkdtempSync(join(tmpdir(), "thetahat lsp-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "trial.csv"), "dead,dose\n1,2\n-3,4\n");
  writeFileSync(join(folder, "shared.model"), "function hill(x, k) = x / (x + k");
  const { send, diagnostics, open, at } = await start();
  const [uri, other] = ["a.model", "b.model"].map((name) => pathToFileURL(join(folder, name)).href);
  expect(await open(uri, '# data: trial.csv\nuse "shared.model"\ndead ~ poisson(hill(dose, k))')).toMatchObject([
    { range: range(1, 0, 18), message: expect.stringContaining("shared.model, line 1") },
  ]);

  writeFileSync(join(folder, "shared.model"), "function hill(x, k) = x / (x + k)");
  send("textDocument/didSave", { textDocument: { uri } });
  expect(await diagnostics()).toMatchObject([
    { code: "data", message: expect.stringContaining("line 3 of the data, column `dead`") },
  ]);
  expect((await at("hover", uri, 2, 16)).contents.value).toContain("hill(x, k)");
  expect((await at("hover", uri, 2, 21)).contents.value).toContain("A column");
  expect(await open(other, "# data: absent.csv\ny ~ normal(m, s)")).toMatchObject([
    { range: range(0, 0, 18), severity: 2, message: expect.stringContaining("no such file") },
  ]);
});

test("no other command loads the server's library", () => {
  // The command's first file only turns on Node's cache of compiled code, and then loads the program.
  const loaded = new Set([/import\("([^"]+)"\)/.exec(readFileSync(`${root}dist/cli.js`, "utf8"))[1]]);
  const imported = [];
  for (const file of loaded)
    for (const [, name] of readFileSync(`${root}dist/${file}`, "utf8").matchAll(/\b(?:from|import) ?"([^"]+)"/g))
      if (name.startsWith("./")) loaded.add(name);
      else imported.push(name);
  expect(imported).toContain("commander");
  expect(imported.filter((name) => name.includes("vscode"))).toEqual([]);
});
