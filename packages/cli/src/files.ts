import { readFileSync, writeFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { refuseUsage } from "@thetahat/inference";

const causes: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

function refuseFile(error: unknown, what: string, hint?: string): never {
  const { code = "", message } = error as NodeJS.ErrnoException;
  refuseUsage(`${what}: ${causes[code] ?? message}`, hint);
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

export const toText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export function writeFile(path: string, content: string): void {
  try {
    writeFileSync(path, content);
  } catch (error) {
    refuseFile(error, `cannot write "${path}"`);
  }
}
