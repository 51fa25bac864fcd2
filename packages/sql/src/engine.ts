import { refuseUsage } from "@thetahat/inference";
import type { Dialect } from "./dialect.ts";

/** Some of a query's rows. */
export interface Page {
  /** Needed in one page at least. `type` is the engine's own name for it. */
  columns?: readonly { name: string; type: string }[];
  rows: readonly (readonly unknown[])[];
}

export interface QueryOptions {
  /** Asks for the query to be stopped. */
  signal: AbortSignal;
  /** Set if the result may be larger than memory, and so should come in pages. */
  isLong?: boolean;
}

/** A connection to a database. It is sent only SELECT statements, one at a time. */
export interface Engine {
  dialect: Dialect;
  query(sql: string, options: QueryOptions): Promise<Page> | AsyncIterable<Page>;
}

export interface OpenEngine extends Engine {
  /** Set for DuckDB, whose functions for files `files.ts` writes. */
  readsFiles?: true;
  close?(): void;
}

/** A driver, which is an optional peer. */
export async function driver<Module>(name: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_MODULE_NOT_FOUND") throw error;
    return refuseUsage(
      `this engine needs the package ${name}, which is not installed`,
      `install it beside thetahat: \`npm install ${name}\`, with -g if thetahat is installed so`,
    );
  }
}
