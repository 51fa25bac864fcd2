import { type InputError, limits, type Model as Tree } from "@thetahat/parser";
import type { Diagnostic } from "../base/diagnostic.ts";
import { checkOptions, refuseUsage } from "../base/options.ts";
import { Watch } from "../base/watch.ts";
import type { Dataset } from "../model/dataset.ts";
import { ModelCache } from "../model/model-cache.ts";
import { type ModelOptions, modelRules } from "../model/options.ts";
import { type Roles, rolesOf } from "../model/roles.ts";
import { validate } from "../model/validate.ts";
import type { Data } from "../table/table.ts";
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
type Reader = (data: Data, summarise: (bound: Dataset) => Findings["result"]) => Findings;

function withData(bound: Dataset): Findings["result"] {
  const checked = validate(bound);
  // Laying out the parameters is what checks their levels.
  return { roles: rolesOf(bound.layout && bound.model), ...checked };
}

function withoutData(tree: Tree, read: Reader): Findings {
  const declared = declaredNames(tree);
  const found = read(assumedColumns(tree, declared), ({ model }) => ({ roles: rolesOf(model), diagnostics: [] }));
  // Which coefficients `linear` has depends on which columns hold text.
  const families = coefficientNames(tree);
  const isAboutCoefficient = ({ refusal: { place } }: InputError): boolean =>
    families.some((name) => place?.source.startsWith(`${name}[`, place.span.start));
  const errors = found.errors.filter((error) => !isAboutCoefficient(error));
  if (declared.length) return { ...found, errors };
  // A free name may be a column or a parameter. An error is certain if it stands when all are the one, and when all are the other.
  const asParameters = new Set(errors.length ? read({}, () => undefined).errors.map(({ message }) => message) : []);
  return { errors: errors.filter((error) => asParameters.has(error.message) && !isAboutWhole(error)) };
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
  const read: Reader = (table, summarise) =>
    readPastErrors(draft, faulty, (source) => summarise(new ModelCache(source).bind(table, options, new Watch({}))));
  const { errors, result } = data === undefined ? withoutData(draft.tree, read) : read(data, withData);
  const certain = calls.filter(({ call }) => !draft.mayDefine(call.callee.name)).map(({ error }) => error);
  const all = [...draft.errors, ...certain, ...errors].sort((a, b) => positionOf(a) - positionOf(b));
  return { errors: all.slice(0, limits.errors), diagnostics: [], ...result };
}
