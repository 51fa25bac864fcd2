import { InputError, parseAll, type Statement, type Token, type Model as Tree, tokens } from "@thetahat/parser";
import { Callables, type Extensions } from "../model/callables.ts";

/** The statement that an error lies in, if that is in the model's own text. */
export function statementAt(
  { refusal: { place } }: InputError,
  statements: readonly Statement[],
): Statement | undefined {
  if (!place || place.file !== undefined) return undefined;
  return statements.find(({ span }) => span.start <= place.span.start && place.span.end <= span.end);
}

/** What can be made of a model's text, whatever is wrong with it. */
export class Draft {
  readonly tree: Tree;
  /** Those of the syntax, and those in bringing together the user's functions and distributions. */
  readonly errors: InputError[];
  /** The tokens of the statements that do not parse. */
  readonly unparsed: Token[] = [];
  /** The statements that `callables` is made without. */
  readonly faulty: Set<Statement> = new Set();
  readonly callables: Callables;

  constructor(
    readonly source: string,
    extensions: Extensions,
  ) {
    ({ model: this.tree, errors: this.errors } = parseAll(source));
    if (this.errors.length) this.unparsed = tokens(this.textWith((statement) => !statement));
    this.callables = this.collect(extensions);
  }

  /** The source with spaces for all that is not kept, so that every place stays as it is. `undefined` is the text between statements. */
  textWith(isKept: (statement: Statement | undefined) => boolean): string {
    const part = (start: number, end: number | undefined, statement?: Statement): string => {
      const text = this.source.slice(start, end);
      return isKept(statement) ? text : text.replace(/[^\r\n;\uFEFF]/g, " ");
    };
    let [text, end] = ["", 0];
    for (const statement of this.tree.statements) {
      text += part(end, statement.span.start) + part(statement.span.start, statement.span.end, statement);
      end = statement.span.end;
    }
    return text + part(end, undefined);
  }

  /** Whether a name that is called may be defined in text that could not be read. */
  mayDefine(name: string): boolean {
    const isOpening = (at: number, ...words: string[]): boolean =>
      this.unparsed[at]?.kind === "keyword" && words.includes(this.unparsed[at].text);
    // `f(x) = …` is meant as a function.
    const isAssigned = (at: number): boolean => {
      const end = this.unparsed.findIndex(({ text }, i) => i > at && text === ")");
      return end > 0 && this.unparsed[end + 1]?.text === "=";
    };
    return (
      [...this.faulty].some((node) => node.type === "use" || ("name" in node && node.name.name === name)) ||
      this.unparsed.some(
        ({ text }, at) =>
          isOpening(at, "use") || (text === name && (isOpening(at - 1, "function", "distribution") || isAssigned(at))),
      )
    );
  }

  private collect(extensions: Extensions): Callables {
    for (;;) {
      const statements = this.tree.statements.filter((statement) => !this.faulty.has(statement));
      try {
        return new Callables(statements, this.source, extensions);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.errors.push(error);
        const own = statementAt(error, statements);
        for (const statement of own ? [own] : statements.filter(({ type }) => type === "use"))
          this.faulty.add(statement);
      }
    }
  }
}

/** The text of each file that a model brings in with `use`, as far as they can be read. */
export const sharedSources = (source: string, extensions: Extensions): string[] =>
  source.includes("use") ? new Draft(source, extensions).callables.sharedSources() : [];
