import { type InputError, limits, type Statement, type Model as Tree } from "@thetahat/parser";
import type { Diagnostic } from "../base/diagnostic.ts";
import { checkOptions, refuseUsage } from "../base/options.ts";
import { Watch } from "../base/watch.ts";
import type { Dataset } from "../model/dataset.ts";
import { ModelCache } from "../model/model-cache.ts";
import { type ModelOptions, modelRules } from "../model/options.ts";
import { type Roles, rolesOf } from "../model/roles.ts";
import { explainedByColumns } from "../model/unquoted-columns.ts";
import { validate } from "../model/validate.ts";
import { type Data, toTable } from "../table/table.ts";
import { Draft, statementAt } from "./draft.ts";
import { assumedColumns, coefficientNames, declaredNames } from "./free-scope.ts";
import { isAboutWhole, readPastErrors } from "./recovery.ts";
import { wrongCalls } from "./wrong-calls.ts";

export interface ModelCheck {
  /** In the order of the text: every syntax error, every wrong call, and the first fault in each other statement. */
  errors: InputError[];
  /** Absent if there is an error, or with neither data nor a `param` statement to tell columns from parameters. */
  roles?: Roles;
  /** Absent without data. */
  nobs?: number;
  /** Absent without data, or with no censoring in the model. */
  censored?: number;
  diagnostics: Diagnostic[];
}

type Findings = { errors: InputError[]; result?: Omit<ModelCheck, "errors"> };
type Reader = (
  data: Data,
  summarise: (bound: Dataset) => Findings["result"],
  skipped?: readonly Statement[],
) => Findings;

function withData(bound: Dataset): Findings["result"] {
  const checked = validate(bound);
  // Laying out the parameters is what checks their levels.
  return { roles: rolesOf(bound.layout && bound.model), ...checked };
}

/** With `param`, every other free name is a column. */
function withDeclarations(tree: Tree, read: Reader): Findings {
  const summarise = ({ model }: Dataset): Findings["result"] => ({ roles: rolesOf(model), diagnostics: [] });
  const { errors, result } = read(assumedColumns(tree, declaredNames(tree)), summarise);
  // Which coefficients `linear` has depends on which columns hold text.
  const families = coefficientNames(tree);
  const isAboutCoefficient = ({ refusal: { place } }: InputError): boolean =>
    families.some((name) => place?.source.startsWith(`${name}[`, place.span.start));
  return { errors: errors.filter((error) => !isAboutCoefficient(error)), result };
}

/** A free name may be a parameter or a column. An error is certain if it stands when all are the one, and when all are the other. */
function withNeither(tree: Tree, read: Reader): Findings {
  const possible = read({}, () => undefined).errors.filter((error) => !isAboutWhole(error));
  if (!possible.length) return { errors: [] };
  // A report of columns is always refused, and each refusal costs a reading.
  const suspects = new Set(possible.map((error) => statementAt(error, tree.statements)));
  const skipped = tree.statements.filter((statement) => statement.type === "report" && !suspects.has(statement));
  const again = new Set(read(assumedColumns(tree, []), () => undefined, skipped).errors.map(({ message }) => message));
  return { errors: possible.filter(({ message }) => again.has(message)) };
}

/** An error in another file, or in the data alone, comes last. */
const positionOf = ({ refusal: { place } }: InputError): number =>
  place && place.file === undefined ? place.span.start : limits.characters;

/** Finds what a fit would refuse, without fitting. */
export function check(text: string, data?: Data, options: ModelOptions = {}): ModelCheck {
  checkOptions(options, modelRules);
  if (typeof text !== "string") refuseUsage("the model must be text");
  const draft = new Draft(text, options);
  const calls = wrongCalls(draft);
  const faulty = [...draft.faulty, ...calls.flatMap(({ error }) => statementAt(error, draft.tree.statements) ?? [])];
  const read: Reader = (table, summarise, skipped = []) =>
    readPastErrors(draft, [...faulty, ...skipped], (source) =>
      summarise(new ModelCache(source).bind(table, options, new Watch({}))),
    );
  const withoutData = declaredNames(draft.tree).length ? withDeclarations : withNeither;
  const { errors, result } = data === undefined ? withoutData(draft.tree, read) : read(data, withData);
  const certain = calls.filter(({ call }) => !draft.mayDefine(call.callee.name)).map(({ error }) => error);
  const early = [...draft.errors, ...certain].map((error) => explainedByColumns(error, toTable(data).names));
  const all = [...early, ...errors].sort((a, b) => positionOf(a) - positionOf(b));
  return { errors: all.slice(0, limits.errors), diagnostics: [], ...result };
}
