/** The public entry, and what the other packages need beside it. */
export * from "./arrow-objects.ts";
export * from "./check-options.ts";
export type { DecimalEvidence } from "./decimal-mark.ts";
export { readTextHead, type TextHead } from "./delimited.ts";
export { isUsualMark, MissingMarks } from "./missing.ts";
export { isNumeral, readNumeral } from "./numerals.ts";
export * from "./public-entry.ts";
export { roomForContent } from "./read-table.ts";
export { cleanName } from "./table.ts";
export { copyIntegers, spellingOf, spellings, typeArray, typedTable } from "./typing.ts";
