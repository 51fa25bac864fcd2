import { closeSync, openSync, readFileSync, readSync, statSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { refuseUsage } from "@thetahat/inference";

const causes: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  ENOSPC: "the disk is full",
  ERR_FS_FILE_TOO_LARGE: "it is over 2 GB",
};
/** Enough to tell a file's format. */
const START_BYTES = 16;
/** As many as Node has threads for files. */
const PARTS = 4;
const LEAST_PART_BYTES = 1 << 20;

export const causeOf = ({ code = "", message }: NodeJS.ErrnoException): string => causes[code] ?? message;

function refuseFile(error: unknown, what: string, hint?: string): never {
  refuseUsage(`${what}: ${causeOf(error as NodeJS.ErrnoException)}`, hint);
}

let inputTaken = false;

/** `-` is standard input. `role` is what the file is to the user, such as "model". */
export async function readBytes(path: string, role: string, hint?: string): Promise<Uint8Array> {
  if (path === "-") {
    if (inputTaken) refuseUsage("only one file can come from standard input");
    inputTaken = true;
    return buffer(process.stdin);
  }
  try {
    return readFileSync(path);
  } catch (error) {
    return refuseFile(error, `cannot read the ${role} "${path}"`, hint);
  }
}

/** Fills `room` from a regular file, in parts that the system reads at once. */
export async function readInto(room: Uint8Array, path: string, role: string): Promise<Uint8Array> {
  const partBytes = Math.max(LEAST_PART_BYTES, Math.ceil(room.length / PARTS));
  try {
    const file = await open(path);
    const readPart = async (from: number): Promise<void> => {
      for (let at = from, end = Math.min(room.length, from + partBytes); at < end; ) {
        const { bytesRead } = await file.read(room, at, end - at, at);
        if (!bytesRead) throw new Error("it became shorter while it was read");
        at += bytesRead;
      }
    };
    await Promise.all(Array.from({ length: PARTS }, (_, part) => readPart(part * partBytes))).finally(() =>
      file.close(),
    );
    return room;
  } catch (error) {
    return refuseFile(error, `cannot read the ${role} "${path}"`);
  }
}

/** The first bytes and the size of a regular file. Why any other cannot be read is for `readBytes` to say. */
export function peek(path: string): [start: Uint8Array, size: number] {
  const start = new Uint8Array(START_BYTES);
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return [start, 0];
    const descriptor = openSync(path, "r");
    const length = readSync(descriptor, start, 0, START_BYTES, 0);
    closeSync(descriptor);
    return [start.subarray(0, length), stats.size];
  } catch {
    return [start, 0];
  }
}

export const toText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export function checkFolder(path: string): void {
  if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory())
    refuseUsage(`cannot write "${path}": there is no such folder`);
}

export function writeFile(path: string, content: string): void {
  try {
    writeFileSync(path, content);
  } catch (error) {
    refuseFile(error, `cannot write "${path}"`);
  }
}
