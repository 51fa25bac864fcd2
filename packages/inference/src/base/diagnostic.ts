/** After these the command exits with 1: some quantity has no answer. */
const failures = ["not-identified", "no-maximum", "not-converged", "no-interval"] as const;

export interface Diagnostic {
  /** docs/diagnostics.md lists the codes. */
  code: (typeof failures)[number] | "rows-dropped" | "boundary" | "split" | "multiple-maxima" | (string & {});
  /** Whole sentences: what was found, and what to do. */
  message: string;
  /** The quantities or columns concerned. */
  names?: string[];
}

export const isFailure = ({ code }: Diagnostic): boolean => (failures as readonly string[]).includes(code);
