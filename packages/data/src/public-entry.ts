/** What `thetahat/data` gives its users. */
export { type FileContent, readTable } from "./read-table.ts";
export type { Column, ReadOptions, Table, TextColumn } from "./table.ts";
export { writeCsv } from "./write-csv.ts";
