/** Row-level expressions as SQL. A missing value is NaN there as it is here, and never NULL. */
import {
  type Expr,
  expanded,
  type Frame,
  fold,
  hasParameter,
  isCondition,
  isVariable,
  type Op,
  type ParameterValues,
  postOrder,
  Tape,
  variesByRow,
} from "@thetahat/autodiff";
import { cached, sourceOf } from "@thetahat/inference";
import { type Dialect, filled, literal } from "./dialect.ts";
import { ANY_NUMERAL, type Key, type KeyPart, type Lookup, NO_NUMBER } from "./keys.ts";
import { cellTemplate, type Field, missingCodes } from "./relation.ts";
import type { Sample } from "./sample.ts";
import { type Join, type Term, term } from "./select.ts";

/** Thrown for an operation that the dialect lacks and that has no expansion, such as a continued fraction. */
export class NoSqlForm {
  constructor(readonly op: Op) {}
}

/** Variables that hold what expressions are at some values of the parameters. */
export interface Computed {
  formulas: ReadonlyMap<Expr, Expr>;
  values: ParameterValues;
}

export const withAll = (computed: readonly Computed[], frame: Frame): Frame =>
  computed.reduce((part, { formulas, values }) => part.withComputed(formulas, values), frame);

/** With more alternatives, a join is quicker than CASE. */
const MOST_CASES = 12;

const isUniform = (node: Expr): boolean => !variesByRow(node);
const isLeaf = (node: Expr): boolean => isUniform(node) || isVariable(node);

/** Writes the terms of one query, each once. */
export class Writer {
  private readonly dialect: Dialect;
  private readonly written = new Map<ParameterValues, Map<Expr, Term>>();
  private readonly made = new Map<string, Term>();
  private readonly joins = new Map<Key, Join>();
  /** For a condition as a number, the condition itself. */
  private readonly conditions = new Map<Term, Term>();

  /** `data` gives the summaries of the data. */
  constructor(
    private readonly sample: Sample,
    private readonly data: ParameterValues,
    private readonly computed: readonly Computed[] = [],
  ) {
    this.dialect = sample.relation.dialect;
  }

  /** Each is a double. What is the same in every row is worked out here, and written as a number. */
  terms(exprs: readonly Expr[], values: ParameterValues = this.data): Term[] {
    const { operations } = this.dialect;
    const roots = expanded(exprs, isLeaf, ({ name }) => Object.hasOwn(operations, name));
    const uniforms = postOrder(roots, isLeaf).filter(isUniform);
    const tape = new Tape(uniforms);
    const numbers = tape.run(tape.inputs.map((input) => values.scalar(input)));
    const known = cached(this.written, values, () => new Map<Expr, Term>());
    const literals = new Map(uniforms.map((node, i) => [node, this.literal(numbers[i])]));
    const write = (node: Expr, args: Term[]): Term => {
      if (isUniform(node)) return literals.get(node) as Term;
      if (!hasParameter(node) && values !== this.data) return this.terms([node])[0];
      return cached(known, node, () => (node.op ? this.applied(node, args) : this.variable(node, values)));
    };
    return fold(
      roots,
      write,
      (node) => isLeaf(node) || known.has(node) || (values !== this.data && !hasParameter(node)),
    );
  }

  condition(number: Term): Term {
    return this.conditions.get(number) ?? term("($1 <> 0e0)", number);
  }

  literal(value: number | string): Term {
    return term(literal(value, this.dialect));
  }

  /** As it is fetched. */
  cell(field: Field): Term {
    return this.once(`cell ${field.quoted}`, () => term(cellTemplate(field.kind, this.dialect), this.column(field)));
  }

  /** A row's part of a checksum of the table. */
  hash(): Term {
    const { hash, toDouble } = this.dialect;
    const { fields } = this.sample.cells;
    if (!hash || !fields.length) return this.literal(0);
    const parts = fields.map((field) =>
      field.kind === "text" ? term(hash.text, this.cell(field)) : term(hash.number, this.double(field)),
    );
    return term(toDouble, term(filled(hash.row, [parts.map((_, i) => `$${i + 1}`).join(", ")]), ...parts));
  }

  keyPart(part: KeyPart): Term {
    if ("expr" in part) return this.once(`key ${part.expr.id}`, () => this.numberKey(this.terms([part.expr])[0]));
    const { field, asWords } = part;
    return this.once(`key ${asWords} ${field.quoted}`, () => {
      if (field.kind === "number") return this.numberKey(this.orNan(this.cell(field)));
      const text = term("coalesce($1, '')", this.cell(field));
      if (!asWords) return text;
      const isNumeral = term(this.dialect.matches, text, this.literal(this.sample.spellingOf(field).pattern));
      return term("CASE WHEN $1 THEN $2 ELSE $3 END", isNumeral, this.literal(ANY_NUMERAL), text);
    });
  }

  private once(name: string, make: () => Term): Term {
    return cached(this.made, name, make);
  }

  private column({ quoted }: Field): Term {
    return this.once(`column ${quoted}`, () => ({ ...term(quoted), isColumn: true }));
  }

  /** NULL if the cell is, or is text that spells no number. */
  private double(field: Field): Term {
    const { parseDouble, toDouble, indicator } = this.dialect;
    const replaced = (text: Term, signs: string[]): Term =>
      term("replace($1, $2, $3)", text, ...signs.map((sign) => this.literal(sign)));
    return this.once(`double ${field.quoted}`, () => {
      if (field.kind === "number") return this.cell(field);
      if (field.kind === "text")
        return term(parseDouble, this.sample.spellingOf(field).replacements.reduce(replaced, this.cell(field)));
      const asNumber = field.kind === "long" ? toDouble : `CASE WHEN $1 IS NOT NULL THEN ${indicator} END`;
      return term(asNumber, this.column(field));
    });
  }

  private orNan(number: Term): Term {
    return term("coalesce($1, $2)", number, this.literal(Number.NaN));
  }

  private numberKey(number: Term): Term {
    return term(`CASE WHEN ${this.dialect.operations.isMissing} THEN $2 ELSE $1 END`, number, this.literal(NO_NUMBER));
  }

  private applied(node: Expr, args: readonly Term[]): Term {
    const op = node.op as Op;
    const template = Object.hasOwn(this.dialect.operations, op.name) ? this.dialect.operations[op.name] : undefined;
    if (!template) throw new NoSqlForm(op);
    const read = args.map((arg, i) => (template.includes(`?${i + 1}`) ? this.condition(arg) : arg));
    const applied = term(template.replace(/\?(?=\d)/g, "$$"), ...read);
    if (!isCondition(node)) return applied;
    const number = term(this.dialect.indicator, applied);
    this.conditions.set(number, applied);
    return number;
  }

  private variable(node: Expr, values: ParameterValues): Term {
    const { sample } = this;
    if (node.index) {
      const table = values.table(node);
      return this.lookup(sample.lookupOf(sample.keyOf([node.index]), node.index, (position) => table[position]));
    }
    const computed = this.computed.findLast(({ formulas }) => formulas.has(node));
    if (computed) return this.terms([computed.formulas.get(node) as Expr], computed.values)[0];
    const own = sample.lookups.get(node);
    if (own) return this.lookup(own);
    const { plain, formula, decidedBy } = sourceOf(node);
    if (formula) return this.terms([formula(sample.data.model)])[0];
    if (decidedBy) return this.lookup(sample.lookupOf(sample.keyOf([node]), node));
    if (plain && "column" in plain) return this.numbers(node, sample.field(plain.column));
    throw new Error(`no query gives the variable ${node.name}`);
  }

  /** A word among numerals, such as NA or TRUE, means what it does in the sample. */
  private numbers(node: Expr, field: Field): Term {
    const { sample } = this;
    const ofWords = field.kind === "text" ? sample.lookupOf(sample.wordsOf(field), node) : undefined;
    const values = ofWords?.values.map((value, at) => (ofWords.key.tuples[at][0] === ANY_NUMERAL ? Number.NaN : value));
    const otherwise = ofWords && values ? this.lookup({ ...ofWords, values }) : this.literal(Number.NaN);
    const number = missingCodes(sample.relation).reduce(
      (x, code) => term("nullif($1, $2)", x, this.literal(code)),
      this.double(field),
    );
    return term("coalesce($1, $2)", number, otherwise);
  }

  private lookup({ key, values, otherwise }: Lookup): Term {
    const fallback = this.literal(otherwise);
    const listed = [...values.keys()].filter((at) => !Object.is(values[at], otherwise));
    if (!listed.length) return fallback;
    const keys = key.parts.map((part) => this.keyPart(part));
    if (listed.length <= MOST_CASES) {
      const args = [...keys];
      const place = (value: number | string): string => `$${args.push(this.literal(value))}`;
      const cases = listed.map((at) => {
        const matches = key.tuples[at].map((value, k) => `$${k + 1} = ${place(value)}`);
        return `WHEN ${matches.join(" AND ")} THEN ${place(values[at])}`;
      });
      return term(`CASE ${cases.join(" ")} ELSE ${place(otherwise)} END`, ...args);
    }
    const written = (value: number | string): string => literal(value, this.dialect);
    const join = cached(this.joins, key, () => ({
      keys,
      columns: keys.map((_, k) => key.tuples.map((tuple) => written(tuple[k]))),
    }));
    const joined = { join, column: join.columns.push(values.map(written)) - 1 };
    return term("coalesce($1, $2)", { ...term("", ...keys), joined }, fallback);
  }
}
