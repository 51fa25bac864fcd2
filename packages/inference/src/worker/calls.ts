/**
 * A table reads its columns when they are asked for, and `files` may be a function, so neither can be sent to a worker.
 * It gets the replies that it is likely to need. On a call that has none, it gives up the job, which is sent again with
 * that reply. Unlike waiting for one, this needs no shared memory, which most pages lack.
 */

import { spellingOf, spellings } from "@thetahat/data";
import { InputError, type Refusal } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import type { Extensions } from "../model/callables.ts";
import { shareable } from "../table/columns.ts";
import { withColumnsKept } from "../table/kept-columns.ts";
import type { Column, Table, TextColumn } from "../table/table.ts";

type ReadFile = Extract<Extensions["files"], CallableFunction>;

interface Calls {
  /** `notes` are those that reading it added to the table's. */
  column(name: string): { column: Column; isSpelt: boolean; notes: string[] };
  spelling(name: string): { labels?: TextColumn; notes: string[] };
  /** Each row's line, or 0 if it has none. */
  lines(): Uint32Array;
  file: ReadFile;
}

export type Call = { [K in keyof Calls]: [K, ...Parameters<Calls[K]>] }[keyof Calls];
/** By the call, as JSON. */
export type Replies = Map<string, { value: unknown } | { refusal: Refusal }>;
export type TableHead = Pick<Table, "names" | "rows" | "notes" | "copies" | "isUnordered">;

export class Unanswered {
  constructor(readonly call: Call) {}
}

function replyTo<K extends keyof Calls>(replies: Replies, ...call: [K, ...Parameters<Calls[K]>]): ReturnType<Calls[K]> {
  const reply = replies.get(JSON.stringify(call));
  if (!reply) throw new Unanswered(call as unknown as Call);
  if ("refusal" in reply) throw new InputError(reply.refusal);
  return reply.value as ReturnType<Calls[K]>;
}

/** The caller's side. Its `table` and `files` give later questions what the worker was given. */
export class Caller {
  readonly replies: Replies = new Map();
  readonly head: TableHead;
  readonly table: Table;
  readonly files: Extensions["files"];
  private readonly calls: Calls;

  constructor(given: Table, files: Extensions["files"]) {
    const { names, rows, notes, copies, isUnordered } = given;
    this.table = withColumnsKept(given);
    const { column } = this.table;
    const texts = new Map<string, ReturnType<ReadFile>>();
    const file: ReadFile = (...args) => cached(texts, JSON.stringify(args), () => (files as ReadFile)(...args));
    const noting = <T>(read: () => T): T & { notes: string[] } => {
      const before = notes?.length;
      return { ...read(), notes: notes?.slice(before) ?? [] };
    };
    this.head = { names: [...names], rows, notes: notes?.slice(), copies, isUnordered };
    this.files = typeof files === "function" ? file : files && { ...files };
    this.calls = {
      column: (name) =>
        noting(() => {
          const own = column(name);
          return { column: "codes" in own ? own : shareable(own), isSpelt: spellings.has(own) };
        }),
      spelling: (name) => noting(() => ({ labels: spellingOf(column(name)) })),
      lines: () => new Uint32Array(rows).map((_, row) => given.lineOf(row) ?? 0),
      file,
    };
  }

  reply(call: Call): void {
    const [kind, ...args] = call;
    try {
      this.replies.set(JSON.stringify(call), { value: Reflect.apply(this.calls[kind], undefined, args) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.replies.set(JSON.stringify(call), { refusal: error.refusal });
    }
  }
}

/** The worker's side of the table. */
export function receivedTable({ notes = [], ...head }: TableHead, replies: Replies): Table {
  const column = (name: string): Column => {
    const reply = replyTo(replies, "column", name);
    notes.push(...reply.notes.splice(0));
    const spelling = (): TextColumn | undefined => {
      const { labels, notes: more } = replyTo(replies, "spelling", name);
      notes.push(...more.splice(0));
      return labels;
    };
    if (reply.isSpelt) spellings.set(reply.column, spelling);
    return reply.column;
  };
  return { ...head, notes, column, lineOf: (row) => replyTo(replies, "lines")[row] || undefined };
}

export const receivedFiles =
  (replies: Replies): ReadFile =>
  (path, from) =>
    replyTo(replies, "file", path, from);
