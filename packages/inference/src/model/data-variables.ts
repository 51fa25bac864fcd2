import {
  DATA_SCALAR,
  type Expr,
  GAPS,
  hasParameter,
  ifElse,
  newColumn,
  nonNegative,
  ONE,
  positive,
  ROW,
  reals,
  variable,
  variablesOf,
  variesByRow,
} from "@thetahat/autodiff";
import type { Place } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import { type Columns, labelsOfNumbers } from "../table/columns.ts";
import { combinedLabels, lagged } from "../table/derived.ts";
import { absentLevel, findLevel } from "../table/labels.ts";
import { Outline } from "../table/outline.ts";
import type { TextColumn } from "../table/table.ts";
import { factorOfPair, inFirstRow, otherVariable, readsOther } from "./correlation/other.ts";
import type { Dataset } from "./dataset.ts";
import { missingIn } from "./missing.ts";
import type { Model } from "./model.ts";
import { described, keyOf, namesOf } from "./node-names.ts";
import { referenceOf } from "./parameter.ts";

/** How a data set gives a variable its values. */
export interface Source {
  /** The columns behind it, for messages. */
  columns: readonly string[];
  read: (data: Dataset) => Float64Array;
  /** For a variable whose values are the codes of labels. */
  labels?: (data: Dataset) => TextColumn;
  /** Set if it is a column as it stands, or one from `steps` rows back. */
  plain?: { column: string } | { lagOf: Expr; steps: number; by?: Expr };
  /** Set if it is this data-only expression. */
  formula?: (model: Model) => Expr;
  /** Set if rows that agree in these agree in it too, so that a database can look it up. A text is a column's labels. */
  decidedBy?: readonly (Expr | string)[];
  /** For a variable that numbers groups or series: the factor whose levels they are. */
  groups?: Expr;
  /** For a variable of new rows: the model's own, which it stands for. */
  copyOf?: Expr;
  /** Whether it numbers the rows, marks those at the start of a series or that count in a group's sum, numbers the solutions of differential equations, or marks one row of each level. */
  role?: "row" | "start" | "counted" | "series" | "level";
}

const sources = new WeakMap<Expr, Source>();

export const sourceOf = (dataVariable: Expr): Source => sources.get(dataVariable) as Source;

export function dataVariable(name: string, level: number, source: Source, range = reals): Expr {
  const created = variable(name, range, level);
  sources.set(created, source);
  return created;
}

/** The source of a variable that stands for an expression. */
export const computedFrom = (formula: (model: Model) => Expr, columns: readonly string[] = []): Source => ({
  columns,
  formula,
  read: (data) => data.computed(formula(data.model)),
});

export const isRowData = (node: Expr): boolean => variesByRow(node) && !hasParameter(node);

/** The data variables among some inputs, with its factor in place of a gathered parameter. */
export const dataAmong = (inputs: readonly Expr[]): Expr[] => [
  ...new Set(inputs.map((node) => referenceOf(node)?.factor ?? node).filter(isRowData)),
];

/** What a model's meaning depends on in the data. A compiled model serves any data set that gives the same answers. */
type Question = { ask: (columns: Columns) => unknown; answer: unknown };

/** The variables through which a model reads its data. Each is made once, so that equal expressions are one node. */
export class DataVariables {
  private readonly questions: Question[] = [];
  private readonly made = new Map<string, Expr>();

  constructor(
    private columns: Columns | undefined,
    /** The model's own, when this serves a later question about it. */
    private readonly parent?: DataVariables,
  ) {}

  /** A question about the columns' names, kinds or gaps, which a saved fit can still answer. */
  ask<T>(ask: (columns: Columns) => T): T {
    const answer = ask(this.columns as Columns);
    this.questions.push({ ask, answer });
    return answer;
  }

  /** A question that reads cells. A saved fit keeps the answer by its topic and nodes, which must settle it. */
  askCells<T>(topic: string, nodes: readonly Expr[], ask: (columns: Columns) => T): T {
    return this.ask((columns) =>
      columns instanceof Outline ? (columns.fromCells(keyOf(topic, namesOf(nodes)), ask) as T) : ask(columns),
    );
  }

  /** Ends the questions, so that a cached model does not keep its first data set alive. */
  seal(): void {
    this.columns = undefined;
  }

  suits(columns: Columns): boolean {
    return this.questions.every(({ ask, answer }) => ask(columns) === answer);
  }

  /** The columns' names. Asking ties the compiled model to exactly these. */
  names(): readonly string[] {
    this.ask((columns) => columns.names.join("\0"));
    return (this.columns as Columns).names;
  }

  once(key: string, make: () => Expr): Expr {
    return cached(this.made, key, () => this.parent?.made.get(key) ?? make());
  }

  /** The columns that have been named. */
  used(): string[] {
    return [...this.made.keys()].filter((key) => key.startsWith("column ")).map((key) => key.slice("column ".length));
  }

  column(name: string): Expr | undefined {
    const key = `column ${name}`;
    if (!this.made.has(key) && !this.ask((columns) => columns.has(name))) return undefined;
    return this.once(key, () => {
      const gaps = this.ask((columns) => columns.hasGaps(name));
      return dataVariable(name, ROW | (gaps ? GAPS : 0), {
        columns: [name],
        plain: { column: name },
        read: (data) => data.columns.numbers(name),
      });
    });
  }

  /** How many of the user's rows a row stands for, before any weight of the model's. */
  copies(): Expr {
    const read = ({ columns, frame }: Dataset): Float64Array => columns.table.copies ?? frame.column(ONE);
    return this.once("copies", () =>
      this.ask((columns) => columns.table.copies !== undefined)
        ? dataVariable("copies", ROW, { columns: [], read, decidedBy: [] }, positive)
        : ONE,
    );
  }

  /** The codes of the distinct values that data-only expressions take together; NaN where one is missing. */
  factor(parts: readonly Expr[]): Expr {
    if (readsOther(parts)) return factorOfPair(parts, this);
    const [first] = parts;
    const plain = sources.get(first)?.plain;
    if (parts.length === 1 && plain && "lagOf" in plain)
      return this.lag(this.factor([plain.lagOf]), plain.steps, plain.by);
    return this.once(`factor ${parts.map((part) => part.id)}`, () => {
      const each = parts.length > 1 ? parts.map((part) => this.factor([part])) : [];
      const own = plain && "column" in plain ? plain.column : ifElse(missingIn(first), Number.NaN, first);
      const labels = (data: Dataset): TextColumn => {
        if (each.length) return combinedLabels(each.map((part) => data.labels(part)));
        return typeof own === "string" ? data.columns.labels(own) : labelsOfNumbers(data.computed(own));
      };
      const level = parts.reduce((flags, part) => flags | (part.level & GAPS), ROW);
      const columns = variablesOf(parts).flatMap((used) => sources.get(used)?.columns ?? []);
      const factor: Expr = dataVariable(parts.map((part) => part.name).join(", "), level, {
        columns,
        labels,
        decidedBy: each.length ? each : [own],
        read: (data) => data.labels(factor).codes,
      });
      return described(factor, "factor", parts);
    });
  }

  /** A factor's codes as places in a table, with one more place for the rows where it is missing. */
  positions(factor: Expr): Expr {
    const read = (data: Dataset): Float64Array => {
      if (!(factor.level & GAPS || data.fittedTo)) return data.labels(factor).codes;
      const { codes, levels } = data.labels(factor);
      const positions = newColumn(codes.length);
      for (let row = 0; row < codes.length; row++)
        positions[row] = Number.isNaN(codes[row]) ? levels.length : codes[row];
      return positions;
    };
    return this.once(`positions ${factor.id}`, () =>
      described(
        dataVariable(
          factor.name,
          ROW,
          { columns: sourceOf(factor).columns, groups: factor, decidedBy: [factor], read },
          nonNegative,
        ),
        "positions",
        [factor],
      ),
    );
  }

  /** The code of one label of a factor. One that is written at a `place`, and that no fitted row can hold, is refused. */
  code(factor: Expr, label: string, place?: Place): Expr {
    const read = (data: Dataset): Float64Array => {
      const { levels } = data.labels(factor);
      const code = findLevel(levels, label);
      if (code < 0 && place && !data.fittedTo && !data.isBatch)
        throw absentLevel(label, levels, `no row of \`${factor.name}\``, place);
      return Float64Array.of(code);
    };
    return this.once(`code ${factor.id} ${!place} ${label}`, () =>
      described(dataVariable(`"${label}"`, DATA_SCALAR, { columns: [], read }), `code ${JSON.stringify(label)}`, [
        factor,
      ]),
    );
  }

  /** One factor's codes in the numbering of another, so that two text columns can be compared; −1 where it has none. */
  recoded(factor: Expr, like: Expr): Expr {
    const own = inFirstRow(factor);
    if (own) return otherVariable(this.recoded(own, like), this);
    const read = (data: Dataset): Float64Array => {
      const codeOf = new Map(data.labels(like).levels.map((level, code) => [level, code]));
      const { codes, levels } = data.labels(factor);
      return codes.map((code) => (Number.isNaN(code) ? code : (codeOf.get(levels[code]) ?? -1)));
    };
    return this.once(`recoded ${factor.id} ${like.id}`, () =>
      described(
        dataVariable(factor.name, factor.level, { columns: sourceOf(factor).columns, decidedBy: [factor], read }),
        "recoded",
        [factor, like],
      ),
    );
  }

  /** A variable's value `steps` rows back, among the rows with the same level of the factor `by`. */
  lag(of: Expr, steps: number, by?: Expr): Expr {
    return this.once(`lag ${of.id} ${steps} ${by?.id}`, () => {
      const read = (data: Dataset): Float64Array => {
        data.columns.requireEachRow();
        return lagged(data.frame.column(of), steps, by && data.labels(by));
      };
      const labels =
        sourceOf(of).labels && ((data: Dataset): TextColumn => ({ codes: read(data), levels: data.labels(of).levels }));
      const earlier = dataVariable(`lag(${of.name}${steps > 1 ? `, ${steps}` : ""})`, ROW | GAPS, {
        columns: sourceOf(of).columns,
        plain: { lagOf: of, steps, by },
        labels,
        read,
      });
      return described(earlier, `lag ${steps}`, by ? [of, by] : [of]);
    });
  }
}
