import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { readTable } from "@thetahat/data";
import type { Table } from "@thetahat/inference";
import { InputError } from "@thetahat/parser";
import { causeOf } from "../files.ts";

/** The rows are checked after every edit, which a larger file would make slow. */
const MOST_MEGABYTES = 20;
/** With no extension, the comment is prose. */
const COMMENT = /^# data: (\S.*\.(?:csv|tsv|txt|jsonl?|xlsx|parquet|feather|arrow|gz))[ \t]*$/im;

/** Why the data is not used, with the place of the comment that names it. */
export interface DataFault {
  reason: string;
  from: number;
  to: number;
}

/** The data that a model names in a comment, `# data: PATH`. It is read again only when the file changes. */
export class NamedData {
  private latest?: { key: string; table: Promise<Table> };

  async read(text: string, modelPath = "."): Promise<{ table?: Table; fault?: DataFault }> {
    const match = COMMENT.exec(text);
    if (!match) return {};
    const { 0: comment, 1: name, index } = match;
    const failed = (reason: string) => ({ fault: { reason, from: index, to: index + comment.length } });
    try {
      const path = resolve(dirname(modelPath), name);
      const stats = statSync(path);
      if (!stats.isFile()) return failed("it is not a file");
      if (stats.size > MOST_MEGABYTES * 2 ** 20) return failed(`it is over ${MOST_MEGABYTES} MB`);
      const key = `${path} ${stats.mtimeMs} ${stats.size}`;
      if (this.latest?.key !== key) this.latest = { key, table: readTable(readFileSync(path), { fileName: name }) };
      return { table: await this.latest.table };
    } catch (error) {
      return failed(error instanceof InputError ? error.message : causeOf(error as NodeJS.ErrnoException));
    }
  }
}
