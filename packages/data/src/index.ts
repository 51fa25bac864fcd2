export { checkSize } from "./formats.ts";
export { isUsualMark } from "./missing.ts";
export { isNumeral, readNumeral } from "./numerals.ts";
export { readTable } from "./read-table.ts";
export type { Column, ReadOptions, Table, TextColumn } from "./table.ts";
export { spellingOf, typeArray } from "./typing.ts";
export { writeCsv } from "./write-csv.ts";
