/** A model's view of a sample of the rows, which says how a query is to get each of its variables. */
import { type Expr, ifElse, isCondition, isVariable, ROW, reals, variable } from "@thetahat/autodiff";
import { cached, type Dataset, grouped, InputError, sourceOf } from "@thetahat/inference";
import { ANY_NUMERAL, Key, type KeyPart, type Lookup, NO_NUMBER } from "./keys.ts";
import { type Spelling, spellingOf } from "./numerals.ts";
import type { Cells, Field, Relation } from "./relation.ts";

/** Each is written out in every query. */
const MOST_LABELS = 50_000;

export class Sample {
  /** The variables that were made here. */
  readonly lookups = new Map<Expr, Lookup>();
  private readonly keys = new Map<string, Key>();
  private readonly spellings = new Map<Field, Spelling>();

  constructor(
    readonly relation: Relation,
    readonly cells: Cells,
    readonly data: Dataset,
  ) {}

  field(name: string): Field {
    return this.cells.fields.find((field) => field.name === name) as Field;
  }

  /** A text is a column's name. What is itself looked up gives way to its own key, so that one join serves both. */
  keyOf(deciding: readonly (Expr | string)[]): Key {
    const partsOf = (part: Expr | string): KeyPart[] => {
      if (typeof part === "string") return [{ field: this.field(part) }];
      return (isVariable(part) && sourceOf(part)?.decidedBy?.flatMap(partsOf)) || [{ expr: part }];
    };
    return this.keyOfParts(deciding.flatMap(partsOf));
  }

  /** The key of the cells that are no numerals, in a column of text that is read as numbers. */
  wordsOf(field: Field): Key {
    return this.keyOfParts([{ field, asWords: true }]);
  }

  spellingOf(field: Field): Spelling {
    return cached(this.spellings, field, () => spellingOf(this.cellsOf(field), this.data.columns.numbers(field.name)));
  }

  /** The values of a variable that the key decides. */
  lookupOf(key: Key, column: Expr, through = (value: number): number => value): Lookup {
    const values = this.data.frame.column(column);
    return { key, values: key.firstRows.map((row) => through(values[row])), otherwise: Number.NaN };
  }

  /** For queries alone, since it need have no column in memory. */
  expressionOf(lookup: Lookup): Expr {
    const { key, values, otherwise } = lookup;
    const [part, ...others] = key.parts;
    const valueAt = (flag: number): number => values[key.tuples.findIndex(([own]) => own === flag)] ?? otherwise;
    if ("expr" in part && !others.length && isCondition(part.expr)) return ifElse(part.expr, valueAt(1), valueAt(0));
    const made = variable("lookup", reals, ROW);
    this.lookups.set(made, lookup);
    return made;
  }

  /** A column's cells as a key has them. */
  cellsOf(field: Field): (number | string)[] {
    const cells = this.cells.columns[this.cells.fields.indexOf(field)];
    return cells.map((cell) => (Number.isNaN(cell) ? NO_NUMBER : (cell ?? "")));
  }

  private keyOfParts(parts: readonly KeyPart[]): Key {
    const name = JSON.stringify(parts.map((part) => ("expr" in part ? part.expr.id : [part.field.name, part.asWords])));
    return cached(this.keys, name, () => {
      const key = new Key(
        parts,
        parts.map((part) => this.valuesOf(part)),
      );
      if (key.tuples.length <= MOST_LABELS) return key;
      const [column] = parts.flatMap((part) => ("field" in part ? part.field.name : []));
      throw new InputError({
        code: "data",
        cell: column === undefined ? undefined : { column },
        reason: `there are over ${grouped(MOST_LABELS)} labels, which is more than a query can list`,
        hint: "merge or compare them in a query, and there make a number of any time",
      });
    });
  }

  private valuesOf(part: KeyPart): ArrayLike<number | string> {
    if ("expr" in part) return this.data.frame.column(part.expr).map((x) => (Number.isNaN(x) ? NO_NUMBER : x));
    const cells = this.cellsOf(part.field);
    if (!part.asWords) return cells;
    const numeral = new RegExp(this.spellingOf(part.field).pattern);
    return cells.map((cell) => (numeral.test(`${cell}`) ? ANY_NUMERAL : cell));
  }
}
