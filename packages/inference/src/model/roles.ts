import type { Model } from "./model.ts";

/** What each name in a model was taken to be. A mistake in a column's name shows here as an unexpected parameter. */
export interface Roles {
  columns: string[];
  parameters: string[];
  random: string[];
  definitions: string[];
  reports: string[];
  constants: string[];
}

export const noRoles = (): Roles => ({
  columns: [],
  parameters: [],
  random: [],
  definitions: [],
  reports: [],
  constants: [],
});

export function rolesOf({ scope, parameters, random, reports }: Model): Roles {
  const reported = reports.map(({ name }) => name);
  const constants = [...scope.names.constantsUsed];
  return {
    columns: scope.data.used(),
    parameters: parameters.map(({ name }) => name),
    random: random.map(({ parameter }) => parameter.name),
    definitions: [...scope.names.definitions.keys()].filter(
      (name) => !reported.includes(name) && !constants.includes(name),
    ),
    reports: reported,
    constants,
  };
}
