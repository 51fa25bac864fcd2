/** The public entry, and what the other packages need beside it. */
export { checkSize } from "./formats.ts";
export { isUsualMark } from "./missing.ts";
export { isNumeral, readNumeral } from "./numerals.ts";
export * from "./public-entry.ts";
export { spellingOf, typeArray } from "./typing.ts";
