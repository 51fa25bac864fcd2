/** A model is read up to its first error. To find the next, it is read again without that statement and those that need it. */
import { InputError, limits, type Statement, tokens, walk } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import { type Draft, statementAt } from "./draft.ts";

/** The clock and the differential equations need each other, as if each defined and read this name. */
const SYSTEM = "dt";
const isOfSystem = ({ type }: Statement): boolean => type === "time" || type === "equation";

function namesIn(statement: Statement): string[] {
  const names = isOfSystem(statement) ? [SYSTEM] : [];
  walk(statement, (node) => {
    if (node.type === "name") names.push(node.name);
  });
  return names;
}

function definedBy(statement: Statement): string[] {
  const named = statement.type === "random" ? statement.effects : "name" in statement ? [statement] : [];
  return named.map(({ name }) => name.name).concat(isOfSystem(statement) ? SYSTEM : []);
}

const unquoted = (name: string): string => name.replaceAll("`", "");

/** The statements that are still read. */
class Remainder {
  readonly statements: Set<Statement>;
  /** The names that the others read, directly or through definitions. */
  readonly lost: Set<string> = new Set();
  private readonly readers = new Map<string, Statement[]>();
  private readonly definers = new Map<string, Statement[]>();

  constructor({ tree, unparsed }: Draft) {
    this.statements = new Set(tree.statements);
    for (const statement of tree.statements) {
      for (const name of new Set(namesIn(statement))) cached(this.readers, name, () => []).push(statement);
      for (const name of definedBy(statement)) cached(this.definers, name, () => []).push(statement);
    }
    // Text that does not parse may define any name in it.
    for (const { kind, text } of unparsed) {
      const name = kind === "keyword" && text === "time" ? SYSTEM : unquoted(text);
      this.lose([name]);
      if (kind !== "function" || name === SYSTEM) this.drop(this.readers.get(name) ?? []);
    }
  }

  drop(faulty: readonly Statement[]): void {
    const all = new Set(faulty);
    for (const statement of all) {
      if (!this.statements.delete(statement)) continue;
      this.lose(namesIn(statement));
      for (const name of definedBy(statement)) for (const reader of this.readers.get(name) ?? []) all.add(reader);
    }
  }

  private lose(names: readonly string[]): void {
    const all = new Set(names);
    for (const name of all) {
      if (this.lost.has(name)) continue;
      this.lost.add(name);
      for (const read of this.definers.get(name)?.flatMap(namesIn) ?? []) all.add(read);
    }
  }
}

export const isAboutWhole = ({ refusal: { place } }: InputError): boolean =>
  place !== undefined && place.span.end - place.span.start === place.source.length;

/** Whether an error may be due to what was left out, as when no term uses a parameter any more. */
function mayFollow(error: InputError, lost: ReadonlySet<string>): boolean {
  const { code, place } = error.refusal;
  if (code === "data") return false;
  if (!place || isAboutWhole(error)) return true;
  const [first, second] = tokens(place.source.slice(place.span.start, place.span.end));
  return first?.kind === "name" && (!second || second.text === "[") && lost.has(unquoted(first.text));
}

/** The errors that `read` throws for the statements that are not `faulty`, and its result if nothing is wrong at all. */
export function readPastErrors<Result>(
  draft: Draft,
  faulty: readonly Statement[],
  read: (source: string) => Result,
): { errors: InputError[]; result?: Result } {
  const rest = new Remainder(draft);
  rest.drop(faulty);
  const errors: InputError[] = [];
  for (let round = 0; round < limits.errors; round++) {
    const isWhole = !round && !faulty.length && !draft.errors.length;
    try {
      const result = read(isWhole ? draft.source : draft.textWith((node) => !!node && rest.statements.has(node)));
      return isWhole ? { errors, result } : { errors };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const { place, reason } = error.refusal;
      const recurs = errors.some(({ refusal }) => refusal.reason === reason);
      const inSource = place && place.file === undefined ? { ...place, source: draft.source } : place;
      if (isWhole || recurs || !mayFollow(error, rest.lost))
        errors.push(new InputError({ ...error.refusal, place: inSource }));
      const statement = statementAt(error, [...rest.statements]);
      if (!statement || isAboutWhole(error)) break;
      rest.drop([statement]);
    }
  }
  return { errors };
}
