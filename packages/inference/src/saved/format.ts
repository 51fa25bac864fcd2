/**
 * The JSON of a saved fit. θ and its covariance are in the fit's own coordinates, which `solution.names` and the
 * conditioning in `learnt` state by name. A change to the meaning of a field, or to a key of `answers` or `learnt`, needs
 * a new version, a reader for the old one, and a new set of files in test/inference/saved.
 */

import type { FitOptions } from "../fit/options.ts";
import type { FitSummary } from "../fit/result.ts";
import { hashOfText } from "../table/hash.ts";
import type { ColumnKind } from "../table/outline.ts";
import type { Checks } from "./checks.ts";
import type { SavedCorrections } from "./corrections.ts";
import type { SavedEffects } from "./effects.ts";
import type { Learnt } from "./learnt.ts";
import { refuseSaved } from "./refusals.ts";
import type { SavedSolution } from "./solution.ts";

const FORMAT = "thetahat-fit";
const VERSION = 1;

export interface SavedFit {
  model: string;
  /** Those that are plain data, with the text of each file that the model uses. */
  options: FitOptions;
  /** The names of the distributions and functions from JavaScript, which must be given again. */
  extensions: string[];
  result: FitSummary;
  rows: number;
  /** Those that the fit read. */
  columns: (ColumnKind & { hash: string })[];
  /** The answers from cells that the model was read with. */
  answers: Learnt;
  learnt: Learnt;
  solution: SavedSolution;
  effects?: SavedEffects;
  corrections: SavedCorrections;
  checks?: Checks;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** JSON has no infinite number or NaN, so one is written as { "number": "Infinity" }. */
function written(_: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) return { number: String(value) };
  return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
}

function read(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(read);
  if (!isRecord(value)) return value;
  if (/^(NaN|-?Infinity)$/.test(String(value.number))) return Number(value.number);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, read(inner)]));
}

/** It ignores spaces and the order of keys, which a database may change. */
const checksumOf = (content: unknown): string =>
  hashOfText(
    JSON.stringify(content, (_, value) =>
      isRecord(value) ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)) : value,
    ),
  );

export function toText(saved: SavedFit): string {
  const content = JSON.parse(JSON.stringify(saved, written));
  return JSON.stringify({ format: FORMAT, version: VERSION, checksum: checksumOf(content), ...content });
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    return refuseSaved(
      "this is no saved fit, or only a part of one: it is not JSON",
      "`load` takes the text that `save` gave, and not a file's name",
    );
  }
}

function hasChecksum(content: unknown, checksum: unknown): boolean {
  try {
    return checksum === checksumOf(content);
  } catch {
    // It is no JSON that `save` wrote: it is nested too deeply, or holds a cycle or a BigInt.
    return false;
  }
}

/** From the text or its bytes, or from what `JSON.parse` made of it. */
export function fromText(given: unknown): SavedFit {
  const text = given instanceof Uint8Array || given instanceof ArrayBuffer ? new TextDecoder().decode(given) : given;
  const whole = typeof text === "string" ? parsed(text) : text;
  if (!isRecord(whole) || whole.format !== FORMAT)
    refuseSaved("this is no saved fit", "`save` and `fit --save` make one; the JSON of a result is not enough");
  const { format, version, checksum, ...content } = whole;
  if (version !== VERSION)
    refuseSaved(
      `this fit is saved in version ${JSON.stringify(version)} of the format, and only version ${VERSION} can be read`,
      "use a later thetahat, or fit it again",
    );
  if (!hasChecksum(content, checksum))
    refuseSaved("this saved fit has been changed or damaged", "keep the text that `save` gave, with every digit");
  return read(content) as SavedFit;
}
