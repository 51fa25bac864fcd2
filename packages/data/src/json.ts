import { counted, dataError, quote } from "./refusal.ts";
import { countNewlines } from "./stretches.ts";
import type { ReadOptions, Table } from "./table.ts";
import { typedTable } from "./typing.ts";

type JsonRecord = Record<string, unknown>;

interface Shape {
  keys: string[];
  rows: number;
  values(position: number): unknown[];
}

const SHAPES = 'write an array of rows, [{"x": 1}, {"x": 2}], or an object of columns, {"x": [1, 2]}';
/** Python's NaN and Infinity, which JSON lacks, and integers that a double would round. */
const UNSAFE_VALUE = /(?<=[:,[]\s{0,99})(?:NaN|-?Infinity|-?\d{16,})(?=\s*[,\]}])/;
/** An object sorts such keys, which would reorder pandas' rows. With a space in front, they stay as in the file. */
const INTEGER_KEY = /"(\d+)"\s*:/;
const TOKEN = new RegExp(`${INTEGER_KEY.source}|"[^"\\\\]*(?:\\\\.[^"\\\\]*)*"|${UNSAFE_VALUE.source}`, "g");

function isRecord(value: unknown): value is JsonRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function protect(token: string, key?: string): string {
  if (key) return `" ${token.slice(1)}`;
  if (token === "NaN") return "null";
  return token.startsWith('"') ? token : `"${token}"`;
}

function parse(text: string, firstLine?: number): unknown {
  const safe = UNSAFE_VALUE.test(text) || INTEGER_KEY.test(text) ? text.replace(TOKEN, protect) : text;
  try {
    return JSON.parse(safe);
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    const position = /position (\d+)/.exec(message)?.[1];
    const line = firstLine ?? (position ? countNewlines(safe.slice(0, Number(position))) + 1 : undefined);
    const cause = message.replace(/(?: in JSON)? at position.*| is not valid JSON/s, "").replace(/\s+/g, " ");
    throw dataError(`the data is not valid JSON (${quote(cause)})`, undefined, line ? { line } : undefined);
  }
}

/** One JSON value, or JSON Lines as an array. */
function parseDocument(text: string): unknown {
  if (!/^\s*\{.*\}\s*\n\s*\{/.test(text)) return parse(text);
  return text.split("\n").flatMap((line, index) => (line.trim() ? [parse(line, index + 1)] : []));
}

function fromRecords(items: unknown[]): Shape {
  const keys = new Set<string>();
  const records = items.map((item, row) => {
    if (!isRecord(item)) throw dataError("this row is not an object of names and values", SHAPES, { row: row + 1 });
    for (const key in item) keys.add(key);
    return item;
  });
  const list = [...keys];
  const own = (record: JsonRecord, key: string): unknown => (Object.hasOwn(record, key) ? record[key] : null);
  return { keys: list, rows: records.length, values: (at) => records.map((record) => own(record, list[at])) };
}

function fromArrays(header: unknown[], items: unknown[]): Shape {
  if (!header.every((name) => typeof name === "string")) {
    throw dataError("the first row holds values, not the names of columns", SHAPES);
  }
  const rows = items.map((item, row) => {
    if (Array.isArray(item) && item.length === header.length) return item;
    const reason = `this row is not an array of ${counted(header.length, "value")}, one for each name`;
    throw dataError(reason, "write null for a missing value", { row: row + 1 });
  });
  return { keys: header, rows: rows.length, values: (at) => rows.map((row) => row[at]) };
}

function fromColumns(keys: string[], columns: unknown[][]): Shape {
  const rows = columns[0].length;
  const odd = columns.findIndex((column) => column.length !== rows);
  if (odd >= 0) {
    const reason = `it has ${counted(columns[odd].length, "value")}, but ${quote(keys[0])} has ${rows}`;
    throw dataError(reason, "write null for a missing value", { column: keys[odd] });
  }
  return { keys, rows, values: (at) => columns[at] };
}

/** pandas writes {column: {row: value}} by default, and {row: {column: value}} on request. */
function fromNested(keys: string[], inner: JsonRecord[]): Shape {
  if (keys.every((key) => /^ \d+$/.test(key))) return fromRecords(inner);
  const labels = [...new Set(inner.flatMap(Object.keys))];
  const columns = inner.map((column) => labels.map((label) => (Object.hasOwn(column, label) ? column[label] : null)));
  return fromColumns(keys, columns);
}

function shapeOf(value: unknown): Shape {
  if (Array.isArray(value)) return Array.isArray(value[0]) ? fromArrays(value[0], value.slice(1)) : fromRecords(value);
  if (isRecord(value) && Object.keys(value).length) {
    const { columns, data } = value;
    if (Array.isArray(columns) && Array.isArray(data) && Array.isArray(data[0])) return fromArrays(columns, data);
    const [keys, parts] = [Object.keys(value), Object.values(value)];
    const tables = parts.filter((part) => Array.isArray(part) && isRecord(part[0]));
    const arrays = parts.filter(Array.isArray);
    const even = arrays.length === parts.length && arrays.every(({ length }) => length === arrays[0].length);
    if (tables.length === 1 && !(even && parts.length > 1)) return shapeOf(tables[0]);
    if (arrays.length === parts.length) return fromColumns(keys, arrays);
    if (parts.every(isRecord)) return parts.length === 1 && data ? shapeOf(data) : fromNested(keys, parts);
  }
  throw dataError("the JSON holds no table", SHAPES);
}

export function readJson(text: string, options: ReadOptions): Table {
  const { keys, rows, values } = shapeOf(parseDocument(text));
  return typedTable(keys, rows, (position) => [values(position)], options);
}
