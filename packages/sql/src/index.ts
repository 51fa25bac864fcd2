/** The entry `thetahat/sql`. It loads a driver only when an engine is opened. */
export { type Dialect, duckdbDialect, standardDialect } from "./dialect.ts";
export type { Engine, Page, QueryOptions } from "./engine.ts";
export { type Database, fetchTable, fitSql } from "./fit-sql.ts";
