/** What is left of a table in a saved fit: the kinds of its columns, and none of its cells. */
import { InputError } from "@thetahat/parser";
import { Columns } from "./columns.ts";

export class RowsNeeded extends InputError {
  constructor() {
    super({
      code: "usage",
      reason: "this needs the rows that were fitted, and a saved fit holds none",
      hint: "give them again: `load(text, { data })`, or the data file beside --fit",
    });
  }
}

export function needRows(): never {
  throw new RowsNeeded();
}

export interface ColumnKind {
  name: string;
  isText: boolean;
  hasGaps: boolean;
}

export type Question<T = unknown> = (columns: Columns) => T;

export class Outline extends Columns {
  constructor(
    private readonly kinds: readonly ColumnKind[],
    rows: number,
    /** Answers a question that reads cells, which `key` names. */
    readonly fromCells: (key: string, question: Question) => unknown,
  ) {
    super({ names: kinds.map(({ name }) => name), rows, column: needRows, lineOf: () => undefined });
  }

  override isText(name: string): boolean {
    return this.kinds[this.names.indexOf(name)].isText;
  }

  override hasGaps(name: string): boolean {
    return this.kinds[this.names.indexOf(name)].hasGaps;
  }

  /** The fit has checked it. */
  override checkFactor(): void {}
}
