import { cached } from "../base/cached.ts";
import type { Column, Table } from "./table.ts";

/** A table reads the caller's arrays each time that it is asked. This one keeps what it first read, for a fit that is built later. */
export function withColumnsKept(table: Table): Table {
  const columns = new Map<string, Column>();
  return { ...table, column: (name) => cached(columns, name, () => table.column(name)) };
}
