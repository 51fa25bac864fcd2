import { check, type ModelOptions, type Roles, sharedSources, type Table, vocabulary } from "@thetahat/inference";
import type { InputError } from "@thetahat/parser";
import type { Known } from "./known.ts";
import { Outline } from "./outline.ts";

export interface Analysis {
  errors: InputError[];
  roles?: Roles;
  known: Known;
}

/** Every error in a model, as `check` finds them, and what the other calls need to know about its names. */
export function analyse(source: string, data?: Table, options: ModelOptions = {}): Analysis {
  const { errors, roles } = check(source, data, options);
  const shared = sharedSources(source, options).flatMap((text) => new Outline(text).words);
  const parameters = roles ? [...roles.parameters, ...roles.random] : [];
  return { errors, roles, known: { words: [...shared, ...vocabulary()], columns: data?.names ?? [], parameters } };
}
