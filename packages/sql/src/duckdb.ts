/** DuckDB, inside this process. */
import { refuseUsage } from "@thetahat/inference";
import { duckdbDialect, oldDuckdbDialect } from "./dialect.ts";
import { driver, type OpenEngine, type Page, type QueryOptions } from "./engine.ts";

/** Of 2,048 rows each. */
const CHUNKS_A_PAGE = 32;

/** `file` is opened read-only. Without one, the database is empty and serves to read files. */
export async function openDuckdb(file: string | undefined, threads?: number): Promise<OpenEngine> {
  const { DuckDBInstance, StatementType, version } = await driver("@duckdb/node-api", () => import("@duckdb/node-api"));
  const [os, path] = [process.getBuiltinModule("node:os"), process.getBuiltinModule("node:path")];
  const instance = await DuckDBInstance.create(file ?? ":memory:", {
    ...(file !== undefined && { access_mode: "READ_ONLY" }),
    ...(threads && { threads: `${threads}` }),
    autoinstall_known_extensions: "false",
    // It would keep a scanned file in memory, up to most of the machine's.
    enable_external_file_cache: "false",
    temp_directory: path.join(os.tmpdir(), `thetahat-${crypto.randomUUID()}`),
  });
  const connection = await instance.connect();

  async function* query(sql: string, { signal, isLong }: QueryOptions): AsyncGenerator<Page> {
    // An interrupt is lost if the query has yet to begin.
    const interrupts = setInterval(() => signal.aborted && connection.interrupt(), 50);
    try {
      const statements = await connection.extractStatements(sql);
      const statement = statements.count === 1 ? await statements.prepare(0) : undefined;
      if (statement?.statementType !== StatementType.SELECT) refuseUsage("the query must be one SELECT statement");
      const result = await (isLong ? statement.stream() : statement.run());
      const columns = result.columnNames().map((name, at) => ({ name, type: `${result.columnType(at)}` }));
      let [rows, chunks]: [unknown[][], number] = [[], 0];
      for await (const chunk of result) {
        rows.push(...chunk.getRows());
        if (++chunks % CHUNKS_A_PAGE === 0) yield { rows: rows.splice(0) };
      }
      yield { columns, rows };
    } finally {
      clearInterval(interrupts);
    }
  }

  const close = (): void => {
    connection.closeSync();
    instance.closeSync();
  };
  return { dialect: /^v[01]\./.test(version()) ? oldDuckdbDialect : duckdbDialect, query, readsFiles: true, close };
}
