/** Words what is particular to a credal fit. */
import type { Diagnostic } from "../../base/diagnostic.ts";
import { brief, counted, named } from "../../base/wording.ts";
import type { Fit } from "../outer/resolve.ts";
import type { CredalProblem } from "../problem/problem.ts";
import type { CrossValidation } from "../width/cross-validation.ts";
import type { Answers } from "./answers.ts";

/** A span that is short of the width by less than this share uses it all, as far as a fit can tell. */
const UNUSED_SHARE = 1e-9;

export const unitCount = ({ all }: CredalProblem): number =>
  all.copies?.reduce((sum, copies) => sum + copies, 0) ?? all.count;

export type NoMaximumCause = "width" | "penalty" | "divergent" | "elbow";

/** Why there is no fit at all. */
export function noMaximum(problem: CredalProblem, cause: NoMaximumCause, names: string[]): Diagnostic {
  const varied = named(problem.vary);
  const advice = problem.by === undefined ? "fix the scale, or group the rows with `by`" : "or fix or bound the scale";
  const message = {
    width: `The likelihood has no upper limit at this width: the units' own values of ${varied} can fit rows exactly while a scale shrinks to 0. Use a smaller width, ${advice}.`,
    penalty: `The likelihood has no upper limit at any penalty: at some finite width the units' own values of ${varied} fit their rows exactly, and a scale shrinks to 0. Give a width, ${advice}.`,
    divergent: `With no penalty the interval grows without end, since the best value of ${varied} is infinite for some unit. Give a positive penalty, or a width.`,
    elbow: `No width can be chosen, since the ordinary fit has no maximum, or the likelihood of some unit has no upper limit in ${varied}. Give a width, or bound the parameter.`,
  }[cause];
  return { code: "no-maximum", message, names };
}

export function fitNotes(problem: CredalProblem, fit: Fit, { box, measured }: Answers): Diagnostic[] {
  const notes: Diagnostic[] = [];
  const { coordinates } = problem.data.layout;
  problem.axes.forEach(({ parameter: { name }, range }, a) => {
    const { lo, hi } = box[a];
    if (fit.slack[a] && hi - lo < fit.widths[a] * (1 - UNUSED_SHARE)) {
      const message = `The units' best values of \`${name}\` span only ${brief(hi - lo)} of the width ${brief(fit.widths[a])}, so the interval is the least and the greatest of them.`;
      notes.push({ code: "width-unused", message, names: [name] });
    }
    if (lo === range.lo || hi === range.hi) {
      const message = `The interval for \`${name}\` reaches ${brief(lo === range.lo ? lo : hi, 10)}, an end of its range. A standard error means nothing for its ends there.`;
      notes.push({ code: "boundary", message, names: [name] });
    }
  });
  if (fit.narrowed) {
    const message = `At this width the shared parameters can change with no change in the likelihood. They take the values that make the interval narrowest, and have no standard errors.`;
    notes.push({ code: "narrowest", message, names: [...problem.vary] });
  }
  if (fit.centred.length) {
    const names = coordinates.filter(({ position }) => fit.centred.includes(position)).map(({ name }) => name);
    const message = `The maximum is not unique: ${named(names)} can slide over a range with no change in the likelihood. The middle position is reported, with no standard error.`;
    notes.push({ code: "middle-position", message, names });
  }
  if (problem.term.smoothing) {
    const message = "The maximum lies on kinks of the likelihood, so there are no standard errors.";
    notes.push({ code: "no-curvature", message });
  }
  const units = unitCount(problem);
  if (!measured && units <= problem.size + 1)
    notes.push({ code: "few-units", message: `With ${counted(units, "unit")} there are no standard errors.` });
  return notes;
}

export function cvNotes(problem: CredalProblem, { candidates, best }: CrossValidation): Diagnostic[] {
  if (candidates[best].score === -Infinity) {
    const message =
      "Cross-validation could score no width, since at each some fold has no maximum or gives a held-out unit no probability. It falls back on 0.";
    return [{ code: "cv-unscored", message }];
  }
  const hasScale = problem.shared.some(({ range }) => range.lo >= 0);
  if (best === 0 && problem.by === undefined && hasScale) {
    const message =
      "With rows as units and a free scale, cross-validation mostly picks 0: the noise absorbs any heterogeneity. If the rows fall into groups, name their column with `by` (--by).";
    return [{ code: "cv-zero", message }];
  }
  const message =
    "Cross-validation chose the widest of its candidates, twice the elbow. A wider interval may score better still.";
  return best > 0 && best === candidates.length - 1 ? [{ code: "cv-widest", message }] : [];
}
