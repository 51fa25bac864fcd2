import nearley from "nearley";
import { explain, explainBare } from "./explain.ts";
import compiled from "./grammar.ts";
import { InputError } from "./input-error.ts";
import { type Lexeme, lex, unescaped } from "./lexer.ts";
import { checkLimits, limits } from "./limits.ts";
import { endAfter, type Line, opensWith, splitLines } from "./lines.ts";
import { Mistake } from "./mistake.ts";
import { replay } from "./replay.ts";
import type { Expression, Model, Statement } from "./tree.ts";

/** What nearley keeps of its progress, which its type declarations leave out. */
interface Chart {
  current: number;
  table: { scannable: { dot: number; rule: { symbols: { literal?: string; type?: string }[] } }[] }[];
}

type Start = "Statement" | "Lone";
const grammars: Partial<Record<Start, nearley.Grammar>> = {};

function run<Result>(start: Start, line: Line): Result {
  checkLimits(line);
  grammars[start] ??= nearley.Grammar.fromCompiled({ ...compiled, ParserStart: start });
  const parser = new nearley.Parser(grammars[start], { lexer: replay(line) });
  // nearley's own report lists every derivation, which is slow and speaks of the grammar's rules.
  Object.assign(parser, {
    reportError(this: Chart): never {
      const symbols = this.table[this.current].scannable.map(({ rule, dot }) => rule.symbols[dot]);
      const expected = new Set(symbols.map(({ literal, type }) => literal ?? `%${type}`));
      throw explain(line, this.current, expected);
    },
  });
  return parser.feed("").results[0];
}

function toInputError(thrown: unknown, source: string): InputError {
  if (!(thrown instanceof Mistake)) throw thrown;
  const { at, reason, hint } = thrown;
  return new InputError({ code: "syntax", reason, ...(hint && { hint }), place: { source, span: at.span } });
}

function lexWithinLimit(source: string): Lexeme[] {
  if (source.length <= limits.characters) return lex(source);
  const span = { start: 0, end: 0, line: 1, column: 1 };
  const reason = `the text has ${source.length} characters, and the limit is ${limits.characters}`;
  throw new Mistake({ span }, reason, "is it the data rather than the model?");
}

export interface Parsed {
  /** The statements that parse, and every comment. */
  model: Model;
  /** One for each statement that does not, in order. */
  errors: InputError[];
}

function parseUpTo(errorLimit: number, source: string): Parsed {
  if (typeof source !== "string") throw new InputError({ code: "usage", reason: "the model must be text" });
  const span = { start: 0, end: source.length, line: 1, column: 1 };
  const model: Model = { type: "model", statements: [], comments: [], span };
  const errors: InputError[] = [];
  const attempt = (step: () => void): void => {
    try {
      if (errors.length < errorLimit) step();
    } catch (thrown) {
      errors.push(toInputError(thrown, source));
    }
  };
  attempt(() => {
    const lexemes = lexWithinLimit(source);
    for (const { type, value, span } of lexemes)
      if (type === "comment") model.comments.push({ type, text: unescaped(value.slice(1)), span });
    const lines = splitLines(lexemes);
    for (const line of lines) {
      attempt(() => {
        const statement = run<Statement>("Statement", line);
        const isBare = statement.type === "loglik" && !opensWith(line, "loglik");
        const mistake = isBare && explainBare(line, statement, lines.length === 1);
        if (mistake) throw mistake;
        model.statements.push(statement);
      });
    }
  });
  return { model, errors };
}

/** Reads past syntax errors, a statement at a time, up to `limits.errors` of them. */
export function parseAll(source: string): Parsed {
  return parseUpTo(limits.errors, source);
}

/** The tree of a model's text. Throws an `InputError` for the first syntax error. */
export function parse(source: string): Model {
  const { model, errors } = parseUpTo(1, source);
  if (errors.length) throw errors[0];
  return model;
}

/** The tree of one expression, in which line breaks are spaces. Throws an `InputError` for a syntax error. */
export function parseExpression(source: string): Expression {
  try {
    const lexemes = lexWithinLimit(source).filter(({ type }) => type !== "newline" && type !== "comment");
    return run("Lone", [...lexemes, endAfter(lexemes.at(-1))]);
  } catch (thrown) {
    throw toInputError(thrown, source);
  }
}
