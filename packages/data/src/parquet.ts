import { type ColumnData, type FileMetaData, parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { decoding } from "./refusal.ts";
import { cleanName, type ReadOptions, type Table } from "./table.ts";
import { typedTable } from "./typing.ts";

const TIME_UNITS = { MILLIS: "milliseconds", MICROS: "microseconds", NANOS: "nanoseconds" };

async function timeUnitsIn(metadata: FileMetaData): Promise<(string | undefined)[]> {
  const elements = parquetSchema(metadata).children.map(({ element }) => element);
  const schema = metadata.key_value_metadata?.find(({ key }) => key === "ARROW:schema")?.value;
  const mayHoldDurations = schema && elements.some(({ type }) => type === "INT64");
  const stored = mayHoldDurations ? (await import("./arrow-schema.ts")).storedTimeUnits(schema) : [];
  return elements.map(({ logical_type: logical }, at) =>
    logical?.type === "TIME" ? TIME_UNITS[logical.unit] : stored[at],
  );
}

export async function readParquet(bytes: Uint8Array, options: ReadOptions): Promise<Table> {
  const file = (bytes.buffer.byteLength === bytes.length ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer;
  const metadata = await decoding("Parquet", async () => parquetMetadata(file));
  const fields = parquetSchema(metadata).children.map(({ element }) => element.name);
  const wanted = fields.filter((field) => options.wanted?.(cleanName(field)) ?? true);
  // Decoding is asynchronous and `column` is not, so every wanted column is decoded now, and its fault kept for later.
  const outcomes = new Map<string, ColumnData[] | Error>();
  for (const field of wanted) {
    const chunks: ColumnData[] = [];
    const onChunk = (chunk: ColumnData): void => void chunks.push(chunk);
    const reading = decoding("Parquet", () => parquetRead({ file, metadata, columns: [field], compressors, onChunk }));
    outcomes.set(field, await reading.then(() => chunks).catch((error: Error) => error));
    options.onProgress?.(outcomes.size / wanted.length);
  }
  function pieces(at: number): ArrayLike<unknown>[] {
    const chunks = outcomes.get(fields[at]) ?? new Error(`the Parquet column ${fields[at]} was not among those wanted`);
    if (chunks instanceof Error) throw chunks;
    return chunks.sort((a, b) => a.rowStart - b.rowStart).map(({ columnData }) => columnData);
  }
  return typedTable(fields, Number(metadata.num_rows), pieces, options, await timeUnitsIn(metadata));
}
