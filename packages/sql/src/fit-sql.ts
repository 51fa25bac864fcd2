import {
  asEstimate,
  checkOptions,
  type FitOptions,
  type FitResult,
  fit,
  fitAsync,
  fitRules,
  numberRule,
  OutOfTime,
  Result,
  type Rule,
  type Rules,
  refuseUsage,
  type Table,
  unfinishedSummary,
  Watch,
} from "@thetahat/inference";
import type { Engine } from "./engine.ts";
import { type FetchOptions, fetchRows } from "./fetch.ts";
import { fitInPlace } from "./fit-in-place.ts";
import { refuseRemote } from "./needs.ts";
import type { Place } from "./relation.ts";
import { Session, type SessionOptions } from "./session.ts";

/** Where the rows are, and how they are got. */
export interface Database extends Place, FetchOptions, Pick<SessionOptions, "onQuery"> {
  /** `duckdb` by default, `duckdb:FILE`, `trino://USER@HOST:PORT/CATALOG/SCHEMA`, or a connection of the caller's own. */
  engine?: string | Engine;
  /** Refuses at once if the rows would stay in the database, since such a fit answers no later question. */
  inMemory?: boolean;
}

const text: Rule = ["text", (value) => typeof value === "string"];
const texts: Rule = ["a list of texts", (value) => Array.isArray(value) && value.every(text[1])];
const isEngine = ({ dialect, query }: Engine): boolean => typeof query === "function" && !!dialect?.operations;

const databaseRules: Rules<Database> = {
  engine: ["an address, or an object with `dialect` and `query`", (value) => text[1](value) || isEngine(Object(value))],
  inMemory: ["true or false", (value) => typeof value === "boolean"],
  table: text,
  query: text,
  missing: texts,
  decimal: ['"." or ","', (value) => value === "." || value === ","],
  delimiter: text,
  fetchRows: numberRule("a whole number, 0 or more", (x) => Number.isSafeInteger(x) && x >= 0),
  sampleRows: numberRule("a whole number, 100 or more", (x) => Number.isSafeInteger(x) && x >= 100),
  columns: texts,
  onQuery: ["a function", (value) => typeof value === "function"],
};

function inSession<T>(database: Database, options: FitOptions, use: (session: Session) => Promise<T>): Promise<T> {
  checkOptions(options, fitRules);
  checkOptions(database, databaseRules);
  if ((database.table === undefined) === (database.query === undefined))
    refuseUsage("the rows need either a table or a query, and not both");
  return Session.with(database.engine ?? "duckdb", { ...options, onQuery: database.onQuery }, use);
}

/**
 * The columns that a model reads, for any function that takes data. Equal rows of a large table come once, and count as
 * often as they occur. It refuses if too many are distinct.
 */
export const fetchTable = async (model: string, database: Database, options: FitOptions = {}): Promise<Table> =>
  inSession(database, options, async (session) => {
    const rows = await fetchRows(session, model, database, { ...options, ...database });
    return "sample" in rows ? refuseRemote({ why: "this needs each distinct row in memory" }) : rows;
  });

function refuseQuestion(): never {
  refuseUsage(
    "the fit's rows stayed in the database, so it answers no further question",
    "put each quantity in a `report`",
  );
}

/** The result that `fit` would give for the same rows in memory. */
export async function fitSql(model: string, database: Database, options: FitOptions = {}): Promise<FitResult> {
  try {
    const found = await inSession(database, options, async (session) => {
      const rows = await fetchRows(session, model, database, { ...options, ...database });
      if (!("sample" in rows)) return { rows, timeLimit: session.takeTimeLimit() };
      if (database.inMemory) refuseRemote({ why: "a saved fit, a plot or a later question needs them in memory" });
      return fitInPlace(session, model, rows, options);
    });
    if ("estimates" in found)
      return new Result(
        { ...found, estimates: found.estimates.map(asEstimate) },
        { solution: refuseQuestion, options },
      );
    const { rows, timeLimit } = found;
    return (options.distributions || options.functions ? fit : fitAsync)(model, rows, { ...options, timeLimit });
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    return new Result(unfinishedSummary(undefined, undefined, options, new Watch(options)));
  }
}
