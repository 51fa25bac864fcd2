import { checkOptions, type Rule, type Rules, refuseUsage } from "./check-options.ts";
import { AS_CSV, checkSize, formatOf, subjectOf } from "./formats.ts";
import { dataError, decoding, quote } from "./refusal.ts";
import type { ReadOptions, Table } from "./table.ts";

/** A header such as `[Na],[K]` opens with a bracket too. */
const JSON_START = /^\s*(?:\{\s*["'}]|\[\s*(?:[[{\]"]|-?[\d.]+\s*,))/;
const MARKUP_START = /^\s*<(?:!doctype|html|\?xml|table)/i;

const notText = (subject: string): Error =>
  dataError(`${subject} is not UTF-8 text, xlsx, Parquet or Arrow`, `${AS_CSV} in UTF-8 (in Excel, "CSV UTF-8")`);

function decode(bytes: Uint8Array, subject: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw notText(subject);
  }
}

async function gunzip(bytes: Uint8Array, fileName?: string): Promise<Uint8Array> {
  const reader = new Blob([bytes.slice()]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
    size += next.value.length;
    checkSize(bytes, size, fileName);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** Ends every line in \n, and empties those that only wrap the data: a Markdown fence, and opening // comments. */
function unwrap(source: string): string {
  // Python's csv module ends lines with \r\r\n on Windows.
  const text = source.includes("\r") ? source.replace(/\r(?:\r?\n)?/g, "\n") : source;
  const fenced = text.startsWith("```") && text.trimEnd().endsWith("\n```");
  const bare = fenced ? text.trimEnd().slice(text.indexOf("\n"), -3) : text;
  return bare.replace(/^(?:\/\/ .*\n)+/, (comments) => comments.replace(/.+/g, ""));
}

async function readText(source: string, subject: string, options: ReadOptions): Promise<Table> {
  const text = unwrap(source);
  const start = text.slice(0, 1000);
  if (/^[^\n]*\0/.test(start)) throw notText(subject);
  if (MARKUP_START.test(start)) throw dataError(`${subject} is a web page or XML, not a table`, AS_CSV);
  if (JSON_START.test(start)) return (await import("./json.ts")).readJson(text, options);
  return (await import("./delimited.ts")).readDelimited(text, options);
}

const text: Rule = ["text", (value) => typeof value === "string"];
const callback: Rule = ["a function", (value) => typeof value === "function"];
const rules: Rules<ReadOptions> = {
  fileName: text,
  sheet: ["a name or a position", (value) => typeof value === "string" || Number.isInteger(value)],
  delimiter: text,
  decimal: text,
  missing: ["a list of texts", (value) => Array.isArray(value) && value.every(text[1])],
  wanted: callback,
  onProgress: callback,
};

/** A file's text or its bytes. A `File` is a `Blob`. */
export type FileContent = string | ArrayBufferView | ArrayBufferLike | Blob;

/** By its tag, since `instanceof` fails for an object from another realm, such as a test runner's. */
async function bytesOf(content: Exclude<FileContent, string>): Promise<Uint8Array> {
  if (ArrayBuffer.isView(content)) return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  const kind: unknown = content?.[Symbol.toStringTag as never];
  if (kind === "ArrayBuffer" || kind === "SharedArrayBuffer") return new Uint8Array(content as ArrayBuffer);
  if (kind === "Blob" || kind === "File") return new Uint8Array(await (content as Blob).arrayBuffer());
  return refuseUsage(
    "`readTable` takes a file's content: text, a Uint8Array, an ArrayBuffer or a Blob",
    kind === "Promise" ? "put `await` before it" : undefined,
  );
}

/** Reads delimited text, JSON, xlsx, Parquet or Arrow, plain or in gzip. Only the reader that is needed is loaded. */
export async function readTable(content: FileContent, options: ReadOptions = {}): Promise<Table> {
  checkOptions(options, rules);
  const subject = subjectOf(options.fileName);
  if (options.decimal !== undefined && options.decimal !== "." && options.decimal !== ",") {
    throw dataError(`${quote(options.decimal)} cannot be a decimal mark`, "give --decimal . or --decimal ,");
  }
  if (typeof content === "string") return readText(content.replace(/^\ufeff/, ""), subject, options);
  const input = await bytesOf(content);
  checkSize(input, input.length, options.fileName);
  const packed = formatOf(input, subject) === "gzip";
  const bytes = packed ? await decoding("gzip", () => gunzip(input, options.fileName)) : input;
  const format = formatOf(bytes, subject);
  if (format === "xlsx") return (await import("./xlsx.ts")).readWorkbook(bytes, options);
  if (format === "parquet") return (await import("./parquet.ts")).readParquet(bytes, options);
  if (format === "arrow") return (await import("./arrow.ts")).readArrow(bytes, options);
  return readText(decode(bytes, subject), subject, options);
}
