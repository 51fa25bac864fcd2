/**
 * The WebAssembly memory of this thread. V8 surrounds one with 10 GB of address space that it never uses, which a limit
 * such as `ulimit -v` refuses. A memory with 64-bit addresses needs none, so that is what a kernel then gets.
 */
import { InputError } from "@thetahat/parser";
import { lazy } from "../graph/walk.ts";

const PAGE = 65536;
/** Enough for most fits. Once any memory has grown, V8 recompiles all code that reads a typed array, with one more check. */
const INITIAL_PAGES = 256;

// biome-ignore format: a line for each section
/** A module that only exports `m`: 64-bit, and 4,096 pages (256 MB) at least and at most. Pages cost nothing until they are used. */
const WIDE_MEMORY = Uint8Array.of(
  0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0,
  5, 6, 1, 0x05, 0x80, 0x20, 0x80, 0x20,
  7, 5, 1, 1, 0x6d, 0x02, 0,
);

function refuse(reason: string): never {
  throw new InputError({ code: "usage", reason, hint: "raise the limit on memory, such as `ulimit -v`" });
}

function wideMemory(): WebAssembly.Memory {
  try {
    const { setFlagsFromString } = process.getBuiltinModule("node:v8");
    // Up to Node 23 such memories are behind a flag, and from then on V8 surrounds them too unless that is turned off.
    if (!WebAssembly.validate(WIDE_MEMORY)) setFlagsFromString("--experimental-wasm-memory64");
    if (Number.parseInt(process.versions.node, 10) >= 23) setFlagsFromString("--no-wasm-memory64-trap-handling");
    return new WebAssembly.Instance(new WebAssembly.Module(WIDE_MEMORY)).exports.m as WebAssembly.Memory;
  } catch {
    return refuse("there is too little address space for the 256 MB of WebAssembly memory that a fit needs");
  }
}

const allocated = lazy((): { memory: WebAssembly.Memory; isWide: boolean } => {
  if (typeof WebAssembly === "undefined")
    throw new InputError({ code: "usage", reason: "a fit needs WebAssembly, which is turned off here" });
  try {
    return { memory: new WebAssembly.Memory({ initial: INITIAL_PAGES }), isWide: false };
  } catch {
    return { memory: wideMemory(), isWide: true };
  }
});

/** If so, addresses have 64 bits, and there is no room for the threads that would share a pass. */
export const isAddressSpaceShort = (): boolean => allocated().isWide;

export function memoryOf(bytes: number): WebAssembly.Memory {
  const { memory } = allocated();
  const shortfall = bytes - memory.buffer.byteLength;
  try {
    if (shortfall > 0) memory.grow(Math.ceil(shortfall / PAGE));
  } catch {
    refuse(`there is no room for the ${Math.ceil(bytes / 2 ** 20)} MB of WebAssembly memory that this fit needs`);
  }
  return memory;
}
