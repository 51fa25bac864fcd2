import { helpersFor, type MapRequest, mapTasks, sharedBuffer } from "@thetahat/threads";
import { NEWLINE, type Stretch } from "./records.ts";
import { decode, LEAST_STRETCH_BYTES, type Reading, runsOf, stretchesOf, survey } from "./stretches.ts";
import { workerSource } from "./worker-source.ts";

/** UTF-8 in which every line, the last too, ends in \n alone. */
export interface Text {
  bytes: Uint8Array;
  stretches: (Stretch & { lines: number })[];
  hasQuotes: boolean;
}

/** What the worker threads are asked: to survey these stretches, or to read some. */
export type Request = Uint8Array[] | Reading;

const pool = helpersFor<MapRequest<Request>>("data", workerSource);

export const helpers = (stretches: number, threads?: number): ReturnType<typeof pool> =>
  stretches > 1 ? pool(threads) : [];

const unclaimed = new WeakSet<ArrayBufferLike>();

/** Room for text, which `textFromBytes` takes over. Any threads that will read it start now. */
export function contentBuffer(size: number, threads?: number): Uint8Array {
  const isShared = helpers(size / LEAST_STRETCH_BYTES, threads).length > 0;
  // One more byte may be needed to end the last line.
  const buffer = isShared ? sharedBuffer(size + 1) : new ArrayBuffer(size + 1);
  unclaimed.add(buffer);
  return new Uint8Array(buffer, 0, size);
}

/** A table reads from its bytes long afterwards, so it keeps none that the caller could change. */
function ownLines(content: Uint8Array, threads?: number): Uint8Array {
  const bytes = unclaimed.has(content.buffer) ? content : contentBuffer(content.length, threads);
  if (bytes !== content) bytes.set(content);
  unclaimed.delete(bytes.buffer);
  if (bytes.at(-1) === NEWLINE) return bytes;
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length + 1).fill(NEWLINE, bytes.length);
}

/** `undefined` if the content is not UTF-8. */
export function textFromBytes(content: Uint8Array, threads?: number): Text | undefined {
  const bytes = ownLines(content, threads);
  const cut = stretchesOf(bytes);
  const surveys = mapTasks(cut.length, (task) => survey(cut[task]), helpers(cut.length, threads), cut);
  if (!surveys.every(({ isUtf8 }) => isUtf8)) return undefined;
  let [end, nextLine] = [0, 1];
  const stretches = surveys.map(({ length, lines }, task) => {
    const [start, line, from] = [end, nextLine, cut[task].byteOffset - bytes.byteOffset];
    if (from > start) bytes.copyWithin(start, from, from + length);
    end += length;
    nextLine += lines;
    return { start, end, line, lines };
  });
  return { bytes: bytes.subarray(0, end), stretches, hasQuotes: surveys.some(({ hasQuotes }) => hasQuotes) };
}

export const textFromString = (source: string, threads?: number): Text =>
  textFromBytes(new TextEncoder().encode(source), threads) as Text;

/** The text, a few whole lines at a time. */
export function* piecesOf({ bytes, stretches }: Text): Generator<string> {
  for (const { start, end } of stretches) for (const piece of runsOf(bytes.subarray(start, end))) yield decode(piece);
}
