import { InputError } from "@thetahat/parser";
import type { Problem } from "./protocol.ts";

/** Any error as the page shows it. It has a place only if that is in `model`. */
export function problemOf(error: unknown, model?: string): Problem {
  if (!(error instanceof InputError)) return { message: `The page could not finish this. ${error}` };
  const { place, code } = error.refusal;
  if (place && place.source !== model)
    return { code, message: new InputError({ ...error.refusal, place: undefined }).message };
  return { code, message: error.message, ...(place && { from: place.span.start, to: place.span.end }) };
}
