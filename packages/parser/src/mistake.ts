import type { Span } from "./tree.ts";

/** A syntax error that does not yet know its source text; `parse` turns it into an `InputError`. */
export class Mistake {
  constructor(
    readonly at: { span: Span },
    readonly reason: string,
    readonly hint?: string,
  ) {}
}
