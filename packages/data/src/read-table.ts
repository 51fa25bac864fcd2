import { checkOptions, countRule, type Rule, type Rules, refuseUsage } from "./check-options.ts";
import { readDelimited } from "./delimited.ts";
import { AS_CSV, checkSize, formatOf, subjectOf } from "./formats.ts";
import { dataError, decoding, quote } from "./refusal.ts";
import { decode } from "./stretches.ts";
import type { ReadOptions, Table } from "./table.ts";
import { contentBuffer, piecesOf, type Text, textFromBytes, textFromString } from "./text.ts";

/** A header such as `[Na],[K]` opens with a bracket too. */
const JSON_START = /^\s*(?:\{\s*["'}]|\[\s*(?:[[{\]"]|-?[\d.]+\s*,))/;
const MARKUP_START = /^\s*<(?:!doctype|html|\?xml|table)/i;

const notText = (subject: string): Error =>
  dataError(`${subject} is not UTF-8 text, xlsx, Parquet or Arrow`, `${AS_CSV} in UTF-8 (in Excel, "CSV UTF-8")`);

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

const WRAPPED_START = /^(?:```|\/\/ )/;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** Empties the lines that only wrap the data: a Markdown fence, and opening // comments. */
function unwrap(text: string): string {
  const fenced = text.startsWith("```") && text.trimEnd().endsWith("\n```");
  const bare = fenced ? text.trimEnd().slice(text.indexOf("\n"), -3) : text;
  return bare.replace(/^(?:\/\/ .*\n)+/, (comments) => comments.replace(/.+/g, ""));
}

const startOf = (text: Text): string => piecesOf(text).next().value.slice(0, 1000);

async function readText(bytes: Uint8Array, subject: string, options: ReadOptions): Promise<Table> {
  const isMarked = BYTE_ORDER_MARK.every((byte, at) => bytes[at] === byte);
  let text = textFromBytes(bytes.subarray(isMarked ? BYTE_ORDER_MARK.length : 0), options.threads);
  if (!text) throw notText(subject);
  if (WRAPPED_START.test(startOf(text))) text = textFromString(unwrap(decode(text.bytes)), options.threads);
  const start = startOf(text);
  if (/^[^\n]*\0/.test(start)) throw notText(subject);
  if (MARKUP_START.test(start)) throw dataError(`${subject} is a web page or XML, not a table`, AS_CSV);
  if (JSON_START.test(start)) return (await import("./json.ts")).readJson(decode(text.bytes).trimEnd(), options);
  return readDelimited(text, options);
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
  threads: countRule,
  onSheets: callback,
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

/**
 * Given a file's first bytes and its size, refuses one that is too long. If it is text, gives the room to read it into,
 * which `readTable` takes over with no copy.
 */
export function roomForContent(start: Uint8Array, size: number, options: ReadOptions): Uint8Array | undefined {
  checkOptions(options, rules);
  checkSize(start, size, options.fileName);
  return size && formatOf(start, subjectOf(options.fileName)) === "text"
    ? contentBuffer(size, options.threads)
    : undefined;
}

/** Reads delimited text, JSON, xlsx, Parquet or Arrow, plain or in gzip. A format's library is loaded only if it is needed. */
export async function readTable(content: FileContent, options: ReadOptions = {}): Promise<Table> {
  checkOptions(options, rules);
  const subject = subjectOf(options.fileName);
  if (options.decimal !== undefined && options.decimal !== "." && options.decimal !== ",") {
    throw dataError(`${quote(options.decimal)} cannot be a decimal mark`, "give --decimal . or --decimal ,");
  }
  if (typeof content === "string") return readText(new TextEncoder().encode(content), subject, options);
  const input = await bytesOf(content);
  checkSize(input, input.length, options.fileName);
  const packed = formatOf(input, subject) === "gzip";
  const bytes = packed ? await decoding("gzip", () => gunzip(input, options.fileName)) : input;
  const format = formatOf(bytes, subject);
  if (format === "xlsx") return (await import("./xlsx.ts")).readWorkbook(bytes, options);
  if (format === "parquet") return (await import("./parquet.ts")).readParquet(bytes, options);
  if (format === "arrow") return (await import("./arrow.ts")).readArrow(bytes, options);
  return readText(bytes, subject, options);
}
