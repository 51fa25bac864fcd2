/** What the statements that parse say about their names. */
import type { Word } from "@thetahat/inference";
import {
  type Comment,
  type Name,
  parseAll,
  print,
  printName,
  type Span,
  type Statement,
  type Token,
} from "@thetahat/parser";
import { type Entry, type Known, nameIn } from "./known.ts";

const LONGEST_HEADING = 200;

/** The comment at the end of a statement's first line, or else those that stand alone right above it. */
function commentOn({ line, end }: Span, byLine: ReadonlyMap<number, Comment>, source: string): string {
  const own = byLine.get(line);
  if (own && (own.span.start < end || !source.slice(end, own.span.start).trim())) return own.text.trim();
  const isAlone = ({ span }: Comment): boolean => !source.slice(span.start - span.column + 1, span.start).trim();
  const above: string[] = [];
  for (let comment = byLine.get(--line); comment && isAlone(comment); comment = byLine.get(--line))
    above.unshift(comment.text.trim());
  return above.join(" ");
}

function valuesOf(statement: Statement): [Name, Entry["kind"]][] {
  if (statement.type === "param") return statement.declarations.map(({ name }) => [name, "parameter"]);
  if (statement.type === "random") return statement.effects.map(({ name }) => [name, "parameter"]);
  return "name" in statement && !("body" in statement) ? [[statement.name, "definition"]] : [];
}

export class Outline {
  /** The text's own functions and distributions, and then the known ones, which they hide. */
  readonly words: Word[] = [];
  private readonly values = new Map<string, Entry>();
  private readonly statements: readonly Statement[];

  constructor(
    source: string,
    private readonly known: Known = { words: [], columns: [], parameters: [] },
  ) {
    const { statements, comments } = parseAll(source).model;
    const byLine = new Map(comments.map((comment) => [comment.span.line, comment]));
    for (const statement of statements) {
      const text = print(statement);
      const heading = text.length > LONGEST_HEADING ? `${text.slice(0, LONGEST_HEADING)}…` : text;
      const description = commentOn(statement.span, byLine, source);
      for (const [{ name }, kind] of valuesOf(statement)) this.values.set(name, { kind, heading, description });
      if (statement.type !== "function" && statement.type !== "distribution") continue;
      const parameters = argumentsOf(statement).map(({ name }) => printName(name));
      this.words.push({
        name: statement.name.name,
        kind: statement.type,
        parameters,
        description: description || heading,
      });
    }
    this.words.push(...known.words);
    this.statements = statements;
  }

  /** The function or distribution that is called by this token. */
  called(token: Token, before: Token | undefined): Word | undefined {
    const named = this.words.filter(({ name, parameters }) => parameters && name === nameIn(token));
    return before?.text === "~" ? named.find(({ kind }) => kind === "distribution") : named[0];
  }

  /** What a name that is not called stands for at an offset, if that is known. */
  value(name: string, offset: number): Entry | undefined {
    const entry = (kind: Entry["kind"], description: string): Entry => ({
      kind,
      heading: printName(name),
      description,
    });
    const around = this.statements.find(({ span }) => span.start <= offset && offset <= span.end);
    if (around && "body" in around && localsOf(around).some((local) => local.name === name))
      return entry("name", `An argument of ${printName(around.name.name)}`);
    const own = this.values.get(name);
    if (own) return own;
    if (this.known.columns.includes(name)) return entry("column", "A column of the data");
    if (this.known.parameters.includes(name)) return entry("parameter", "A parameter");
    const constant = this.words.find((word) => word.kind === "constant" && word.name === name);
    return constant && entry("constant", constant.description);
  }
}

type Callable = Extract<Statement, { body: unknown }>;

const argumentsOf = (node: Callable): Name[] =>
  node.type === "function" ? node.parameters : node.slots.map(({ name }) => name);

const localsOf = (node: Callable): Name[] =>
  argumentsOf(node).concat(
    node.type === "function" ? [] : [node.outcome, ...node.pieces.flatMap(({ argument }) => argument ?? [])],
  );
