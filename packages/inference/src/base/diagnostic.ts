/** After these the command exits with 1: some quantity has no answer. */
const failures = ["not-identified", "no-maximum", "not-converged", "no-interval", "level-refused"] as const;

/** docs/diagnostics.md says what each means. */
export type DiagnosticCode =
  | (typeof failures)[number]
  | "after-follow-up"
  | "arbitrary-scale"
  | "boundary"
  | "bounds-unproven"
  | "comparison"
  | "composite"
  | "cv-unscored"
  | "cv-widest"
  | "cv-zero"
  | "data-note"
  | "empty-cell"
  | "no-main-effect"
  | "few-units"
  | "fixed-covariates"
  | "interpolated"
  | "joint-mode"
  | "local-posterior"
  | "loss"
  | "middle-position"
  | "multiple-maxima"
  | "narrowest"
  | "needs-rows"
  | "no-curvature"
  | "no-moment"
  | "no-p-value"
  | "no-rstar"
  | "none-censored"
  | "not-nested"
  | "not-tested"
  | "null-on-boundary"
  | "null-out-of-range"
  | "priors"
  | "rough-integral"
  | "rows-dropped"
  | "samples-refused"
  | "simultaneous"
  | "split"
  | "unchecked"
  | "whole-sample"
  | "width-unused";

export interface Diagnostic {
  code: DiagnosticCode;
  /** Whole sentences: what was found, and what to do. */
  message: string;
  /** The quantities or columns concerned. */
  names?: string[];
}

export const isFailure = ({ code }: Diagnostic): boolean => (failures as readonly string[]).includes(code);
