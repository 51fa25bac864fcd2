/**
 * Limits that hold jointly. Each row keeps its own method, at the level for which the largest of the rows' statistics
 * passes its limit as seldom as was asked. For a normal linear model those are Tukey's and Dunnett's intervals.
 */
import type { Diagnostic } from "../../base/diagnostic.ts";
import { brief, named } from "../../base/wording.ts";
import type { Solution } from "../../likelihood/solution.ts";
import { type Answer, answer, blank } from "../answer.ts";
import { assess } from "../assess.ts";
import { covarianceMatrix } from "../covariance-matrix.ts";
import { Estimate } from "../estimate.ts";
import { requestFor } from "../method.ts";
import type { IntervalOptions } from "../options.ts";
import type { Quantity } from "../quantity.ts";
import { student, tailOf } from "../reference.ts";
import { withRefits } from "../refit.ts";
import { withSharedNotes } from "../shared-notes.ts";
import { MaxT } from "./max-t.ts";

export interface Family {
  members: readonly Quantity[];
  /** How many independent fits' families hold jointly, this one included. */
  fits: number;
}

/** The chance that any of `count` independent events happens, each with chance p. */
const anyOf = (p: number, count: number): number => -Math.expm1(count * Math.log1p(-p));

/** A member with limits but no standard error, as on a boundary, counts as independent of the others. */
function correlationsOf(members: readonly Quantity[], solution: Solution, options: IntervalOptions): number[][] {
  const uncertain = members
    .map((quantity) => assess(quantity, solution, options))
    .filter(({ se, obstacle }) => se !== 0 && obstacle !== "aliased" && obstacle !== "undefined");
  const covariance = covarianceMatrix(uncertain, solution);
  const sd = covariance.map((row, i) => Math.sqrt(row[i]));
  return covariance.map((row, i) =>
    row.map((entry, j) => (i === j ? 1 : Math.max(-1, Math.min(1, entry / sd[i] / sd[j] || 0)))),
  );
}

/**
 * The degrees of freedom of a variance that divides all the rows' statistics. The fewer they are, the more the statistics
 * rise together, so the most that any row has is the safe count. Each sandwich variance has an error of its own.
 */
function sharedDf(answers: readonly Answer[]): number {
  const counts = answers
    .filter(({ row }) => row.lower !== null && row.se !== 0)
    .map(({ row: { df = Infinity, method } }) => (method === "chi-squared" || method === "sandwich-t" ? Infinity : df));
  return counts.length ? Math.max(...counts) : Infinity;
}

function familyAnswers(
  family: Family,
  solution: Solution,
  options: IntervalOptions,
): { answers: Answer[]; note: Diagnostic } {
  const { members, fits } = family;
  const sides = (options.side ?? "both") === "both" ? 2 : 1;
  const { watch } = solution;
  const law = watch.attempt(
    "finding intervals",
    () => new MaxT(correlationsOf(members, solution, options), sides === 2, watch.poll),
  );
  if (!law)
    return {
      answers: members.map(({ name }) => ({ row: blank(name) })),
      note: watch.expiry("before the joint limits were found"),
    };
  const tail = anyOf(sides * tailOf(options), 1 / fits) / sides;
  const answersFor = (df: number): { answers: Answer[]; level: number } => {
    const level = 1 - sides * law.tailOfEach(tail, df);
    const request = requestFor(solution, { ...options, level });
    return { answers: members.map((quantity, i) => answer(quantity, request, i / members.length)), level };
  };
  // A method gives its degrees of freedom only with its limits.
  const ofNormal = answersFor(Infinity);
  const df = sharedDf(ofNormal.answers);
  const { answers, level } = df === Infinity ? ofNormal : answersFor(df);
  const adjusted = ({ row, obstacle }: Answer): Answer => {
    if (!row.p || row.p === 1) return { row, obstacle };
    const ofFamily = Math.min(1, row.p * law.multiplicity(student(df).critical(row.p / sides), df));
    return { row: new Estimate(row.name, row.estimate, row.se, { ...row, p: anyOf(ofFamily, fits) }), obstacle };
  };
  return { answers: answers.map(adjusted), note: jointNote(family, level) };
}

function jointNote({ members, fits }: Family, level: number): Diagnostic {
  const names = members.map(({ name }) => name);
  const scope = fits > 1 ? ", over all the levels" : `, each at a level of ${brief(100 * level, 5)}%`;
  const message = `The limits of ${named(names)} hold jointly${scope}. Any p-values of those rows are adjusted to match.`;
  return { code: "simultaneous", message, names };
}

/** As `answerAll`, with joint limits for those of the quantities that are in the family. */
export function answerJointly(
  quantities: readonly Quantity[],
  family: Family,
  first: Solution,
  options: IntervalOptions,
): { solution: Solution; answers: Answer[]; note: Diagnostic } {
  const { solution, found } = withRefits(first, (current) => {
    const { answers, note } = familyAnswers(family, current, options);
    const joint = new Map(family.members.map((member, i) => [member, answers[i]]));
    const request = requestFor(current, options);
    const all = quantities.map(
      (quantity, i) => joint.get(quantity) ?? answer(quantity, request, i / quantities.length),
    );
    return { all, note };
  });
  return { solution, answers: withSharedNotes(found.all), note: found.note };
}
