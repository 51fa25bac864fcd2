/** Every operation that these modules export is in the table, and so is found by name and tested. */
import type { Op } from "../graph/expr.ts";
import { type Family, isOp } from "./define.ts";
import * as gamma from "./gamma.ts";
import * as incomplete from "./incomplete.ts";
import * as knownRange from "./known-range.ts";
import * as normal from "./normal.ts";
import * as ratios from "./ratios.ts";
import * as stirling from "./stirling.ts";

const exported = [gamma, incomplete, knownRange, normal, ratios, stirling].flatMap<unknown>(Object.values);
const singles = exported.filter(isOp);
const families = exported.filter((entry): entry is Family => typeof entry === "function" && "stem" in entry);

/** Finds a special operation by its name, as a worker thread must. Roots, integrals and sums cannot be found. */
export function specialOp(name: string): Op | undefined {
  const [, stem, orders] = /^(.*?)(\d+(?:_\d+)?)$/.exec(name) ?? [];
  const members = families.find((candidate) => candidate.stem === stem);
  return members ? members(...orders.split("_").map(Number)) : singles.find((op) => op.name === name);
}

const smoothFamilies = [gamma.polygammaOps, stirling.stirlingErrorOps, ratios.log1pRatioOps, ratios.expm1RatioOps];

/** The special operations that are smooth throughout their domains, each family up to its fourth member. */
export const specialOps: readonly Op[] = [
  ...singles.filter((op) => op !== knownRange.undefinedWhereOp),
  ...[0, 1, 2].map((order) => stirling.logRisingRatioOps(order)),
  ...[0, 1, 2, 3].flatMap((order) => smoothFamilies.map((members) => members(order))),
  ...[1, 2, 3, 4].map((order) => normal.momentRatioOps(order)),
];
