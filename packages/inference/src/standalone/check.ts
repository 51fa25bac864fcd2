import { InputError, parseAll } from "@thetahat/parser";
import type { Diagnostic } from "../base/diagnostic.ts";
import { checkOptions } from "../base/options.ts";
import { Watch } from "../base/watch.ts";
import { ModelCache } from "../model/model-cache.ts";
import { type ModelOptions, modelRules } from "../model/options.ts";
import { type Roles, rolesOf } from "../model/roles.ts";
import { validate } from "../model/validate.ts";
import type { Data } from "../table/table.ts";
import { assumedColumns, declaredNames } from "./free-scope.ts";

export interface ModelCheck {
  /** Every syntax error, or else the first fault in the names or the data. */
  errors: InputError[];
  /** Absent if there is an error, or with neither data nor a `param` statement to tell columns from parameters. */
  roles?: Roles;
  /** Absent without data. */
  nobs?: number;
  /** Absent without data, or with no censoring in the model. */
  censored?: number;
  diagnostics: Diagnostic[];
}

/** Finds what a fit would refuse, without fitting. */
export function check(text: string, data?: Data, options: ModelOptions = {}): ModelCheck {
  checkOptions(options, modelRules);
  const { errors, model: tree } = parseAll(text);
  const declared = declaredNames(tree);
  if (errors.length || (data === undefined && !declared.length)) return { errors, diagnostics: [] };
  try {
    const bound = new ModelCache(text).bind(data ?? assumedColumns(tree, declared), options, new Watch({}));
    if (data === undefined) return { errors, roles: rolesOf(bound.model), diagnostics: [] };
    const checked = validate(bound);
    // Laying out the parameters is what checks their levels.
    return { errors, roles: rolesOf(bound.layout && bound.model), ...checked };
  } catch (error) {
    if (error instanceof InputError) return { errors: [error], diagnostics: [] };
    throw error;
  }
}
