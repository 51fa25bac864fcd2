import { InputError } from "@thetahat/parser";

export function refuseSaved(reason: string, hint?: string): never {
  throw new InputError({ code: "data", reason, hint });
}

export const refuseOtherReading = (what: string): never =>
  refuseSaved(
    `this version of thetahat reads the saved model otherwise than the one that fitted it, and would change ${what}`,
    "give the fitted rows too, or fit it again",
  );

/** `undefined` for a question that is refused. A loaded fit will refuse it too. */
export function unlessRefused<T>(ask: () => T): T | undefined {
  try {
    return ask();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
