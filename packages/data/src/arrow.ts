import { CompressionType, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import { decompressZstd } from "hyparquet-compressors";
import { compress, decompress } from "lz4js";
import { timeUnitsOf } from "./arrow-schema.ts";
import { decoding } from "./refusal.ts";
import type { ReadOptions, Table } from "./table.ts";
import { typedTable } from "./typing.ts";

export async function readArrow(bytes: Uint8Array, options: ReadOptions): Promise<Table> {
  // A codec must have an `encode`, though nothing is written.
  setCompressionCodec(CompressionType.LZ4_FRAME, { decode: decompress, encode: compress });
  setCompressionCodec(CompressionType.ZSTD, {
    decode: (packed) => decompressZstd(packed).slice(),
    encode: (plain) => plain,
  });
  // Typed arrays are laid over the bytes, so those must be aligned.
  const aligned = bytes.byteOffset % 8 ? new Uint8Array(bytes) : bytes;
  const table = await decoding("Arrow", async () => tableFromIPC(aligned, { useDate: true, useBigInt: true }));
  const pieces = (at: number): ArrayLike<unknown>[] => [table.getChildAt(at).toArray()];
  return typedTable(table.names.map(String), table.numRows, pieces, options, timeUnitsOf(table.schema));
}
