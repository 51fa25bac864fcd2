/** A Trino cluster, through its makers' client. */
import { refuseUsage } from "@thetahat/inference";
import type { QueryResult } from "trino-client";
import { trinoDialect } from "./dialect.ts";
import { driver, type OpenEngine, type Page, type QueryOptions } from "./engine.ts";

const FORM = "write trino://USER@HOST:PORT/CATALOG/SCHEMA";
/** A server answers about once a second, however long its query takes. The client itself would wait for ever. */
const SILENCE_MS = 120_000;
const CANCEL_MS = 5000;

interface Address {
  server: string;
  user: string;
  catalog?: string;
  schema?: string;
}

/** No message repeats the address, which may hold a password by mistake. A password is sent only over TLS. */
function addressOf(text: string, hasPassword: boolean): Address {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.password || url?.search)
    refuseUsage("the engine's address may hold no password or options", "put a password in TRINO_PASSWORD");
  const [catalog, schema, ...more] = url?.pathname.split("/").filter(Boolean) ?? [];
  if (!url?.username || !url.hostname || more.length || /%(?![0-7][\da-f])/i.test(text))
    refuseUsage("the engine's address cannot be read", FORM);
  const isSecure = hasPassword || ["443", "8443"].includes(url.port);
  return {
    server: `${isSecure ? "https" : "http"}://${url.hostname}:${url.port || (isSecure ? 443 : 8080)}`,
    user: decodeURIComponent(url.username),
    catalog: catalog && decodeURIComponent(catalog),
    schema: schema && decodeURIComponent(schema),
  };
}

/** Only words are taken from the client's error, which holds the request and so the password. */
function causeOf(error: unknown, server: string): Error {
  const { code, message, response } = error as { code?: string; message?: string; response?: { status: number } };
  if (response?.status === 401 || response?.status === 403)
    return new Error(`${server} refused the user or the password, which is read from TRINO_PASSWORD`);
  return new Error(`no answer from ${server}: ${response ? `it gave the status ${response.status}` : message || code}`);
}

/** The client passes over pages with no rows, so until the first row only its private state has the query's id. */
const latestOf = (pages: object): QueryResult => (pages as { iter: { queryResult: QueryResult } }).iter.queryResult;

export async function openTrino(text: string): Promise<OpenEngine> {
  const password = process.env.TRINO_PASSWORD || undefined;
  const { server, user, catalog, schema } = addressOf(text, password !== undefined);
  const { BasicAuth, Trino } = await driver("trino-client", () => import("trino-client"));
  const identity = password ? { auth: new BasicAuth(user, password) } : { extraHeaders: { "X-Trino-User": user } };
  const client = Trino.create({ server, catalog, schema, source: "thetahat", ...identity });

  /** It rejects if the signal is aborted, or if `state` stays the same for too long. */
  function answer<T>(request: Promise<T>, signal?: AbortSignal, state?: () => unknown): Promise<T> {
    return new Promise((resolve, reject) => {
      let [last, since] = [state?.(), Date.now()];
      const timer = setInterval(() => {
        if (state?.() !== last) [last, since] = [state?.(), Date.now()];
        const isSilent = Date.now() - since > (signal ? SILENCE_MS : CANCEL_MS);
        if (!isSilent && !signal?.aborted) return;
        clearInterval(timer);
        reject(isSilent ? causeOf({ message: "it has fallen silent" }, server) : signal?.reason);
      }, 50);
      request.then(resolve, (error) => reject(causeOf(error, server))).finally(() => clearInterval(timer));
    });
  }

  async function* query(sql: string, { signal }: QueryOptions): AsyncGenerator<Page> {
    // Trino starts a query only when its first page is asked for, so one that is abandoned here never runs.
    const pages = await answer(client.query(sql), signal);
    try {
      for (;;) {
        const { value, done }: IteratorResult<QueryResult> = await answer(pages.next(), signal, () => latestOf(pages));
        if (value.error) throw new Error(value.error.message);
        if (done && value.stats?.state !== "FINISHED") throw causeOf({ message: "its pages ended early" }, server);
        if (done) return;
        yield { columns: value.columns, rows: value.data ?? [] };
      }
    } finally {
      const { id, nextUri } = latestOf(pages);
      // If the server cannot be reached, it abandons the query by itself.
      if (nextUri) await answer(client.cancel(id)).catch(() => {});
    }
  }

  return { dialect: trinoDialect, query };
}
