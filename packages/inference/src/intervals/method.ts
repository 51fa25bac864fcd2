import { qnormOp } from "@thetahat/autodiff";
import type { Solution } from "../likelihood/solution.ts";
import type { Assessment } from "./assess.ts";
import type { Limits } from "./estimate.ts";
import { checkNulls, type IntervalOptions, nullFor } from "./options.ts";
import type { Quantity } from "./quantity.ts";
import { type Reference, referenceFor, tailOf } from "./reference.ts";

/** What every quantity in one call shares. */
export interface Request {
  solution: Solution;
  options: IntervalOptions;
  reference: Reference;
  /** The half-width of a delta interval in standard errors, given the level, the side and any degrees of freedom. */
  critical: number;
  /** Set if both limits are to be found, though each stands for a one-sided limit. */
  isEachOneSided?: true;
  /** Takes the place of the method that `options` name. */
  method?: Method;
  /** The value that a quantity is to be tested against. */
  nullOf(quantity: Quantity): number | undefined;
}

/** It is asked only about a quantity that the data determine, though the delta method may have no answer for it. */
export type Method = (assessment: Assessment, request: Request) => Limits;

export const criticalValue = (level = 0.95): number => -qnormOp.evaluate((1 - level) / 2);

export function requestFor(solution: Solution, options: IntervalOptions): Request {
  const { layout, model } = solution.likelihood.data;
  const reference = referenceFor(solution, options);
  checkNulls(options.null, () =>
    [...layout.coordinates, ...model.parameters, ...model.reports].map(({ name }) => name),
  );
  return {
    solution,
    options,
    reference,
    critical: reference.critical(tailOf(options)),
    nullOf: ({ name, coordinate }) => nullFor(options.null, name, coordinate?.parameter.name),
  };
}

/** The request with the critical value of a profile's signed root. */
export function forProfile(request: Request): Request {
  const { ofProfile: reference } = request.reference;
  return reference ? { ...request, reference, critical: reference.critical(tailOf(request.options)) } : request;
}

/** The request for the interval that has the one-sided limit as an end. */
export function twoSided(request: Request): Request {
  const { options } = request;
  if ((options.side ?? "both") === "both") return request;
  return { ...request, isEachOneSided: true, options: { ...options, side: "both", level: 1 - 2 * tailOf(options) } };
}

/** No limits, and the sentence that says why. */
export function noLimits(method: Limits["method"], name: string, why: string): Limits {
  const message = `\`${name}\` has no interval: ${why}.`;
  return { lower: null, upper: null, method, diagnostics: [{ code: "no-interval", message, names: [name] }] };
}
