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
    /** Answers a question that reads cells. */
    readonly fromCells: (question: Question) => unknown,
  ) {
    super({ names: kinds.map(({ name }) => name), rows, column: needRows, lineOf: () => undefined });
  }

  override isText(name: string): boolean {
    return this.kinds[this.names.indexOf(name)].isText;
  }

  override hasGaps(name: string): boolean {
    return this.kinds[this.names.indexOf(name)].hasGaps;
  }
}

/** The one way in which the reading of a model consults the data, so that a saved fit can keep the answers. */
export function answerFrom<T>(columns: Columns, question: Question<T>): T {
  try {
    return question(columns);
  } catch (error) {
    if (error instanceof RowsNeeded && columns instanceof Outline) return columns.fromCells(question) as T;
    throw error;
  }
}
