/** Which column each observation makes random, and which observations read the outcomes of others. */
import {
  type Expr,
  inputsOf,
  isAggregate,
  isInput,
  isState,
  ONE,
  postOrder,
  ROW,
  reals,
  variable,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { type Applied, isDiscrete } from "../distributions/index.ts";
import { lagged } from "../table/derived.ts";
import { pastTheStart } from "./across/reads.ts";
import { nearestCount } from "./counts.ts";
import { dataAmong, sourceOf } from "./data-variables.ts";
import type { Dataset } from "./dataset.ts";
import type { Model, Observation, Term } from "./model.ts";
import { observationTerm } from "./observation.ts";

export interface Response {
  term: Term;
  observation: Observation;
  /** Stands for the response in `density`. */
  outcome: Expr;
  /** The log density, with any truncation and without any censoring. */
  density: Expr;
  /** The data variable in the response that is random: `y` in log(y / n) ~ normal(b * n, s). */
  subject?: Expr;
  /** The other data variables that the response and its distribution read. */
  given: Expr[];
  /** Those of them that it reads in its own row, and not through a recursion. */
  alongside: Expr[];
}

export interface Responses {
  /** Each comes after those whose outcomes it reads in the same row. */
  ordered: Response[];
  /** The variables in `given` that hold outcomes, of this row or of an earlier one. */
  fedBack: Expr[];
  /** Whether there is no such order. */
  circular: boolean;
}

/** The data variables that a row reads for itself, and not through an aggregate. */
export const rowReads = (exprs: readonly Expr[]): Expr[] => dataAmong(inputsOf(exprs));

/** The same without what reaches a row through a recursion, or only at the start of its series. */
const ownReads = (exprs: readonly Expr[]): Expr[] =>
  dataAmong(postOrder(pastTheStart(exprs), (node) => isAggregate(node) || isState(node)).filter(isInput));

export const columnOf = (dataVariable: Expr): string => sourceOf(dataVariable).columns[0];

export const isLag = (dataVariable: Expr): boolean => "lagOf" in (sourceOf(dataVariable).plain ?? {});

/** The variable that a lag, or a lag of a lag, looks back at. */
export function unlagged(dataVariable: Expr): Expr {
  const { plain } = sourceOf(dataVariable);
  return plain && "lagOf" in plain ? unlagged(plain.lagOf) : dataVariable;
}

/** For each row, the row whose cell a variable holds; NaN where there is none. */
export function sourceRows(dataVariable: Expr, data: Dataset): Float64Array {
  const { plain } = sourceOf(dataVariable);
  if (!plain || !("lagOf" in plain)) return Float64Array.from({ length: data.frame.rows }, (_, row) => row);
  return lagged(sourceRows(plain.lagOf, data), plain.steps, plain.by && data.labels(plain.by));
}

const uncensored = ({ applied, truncation }: Observation, response: Expr): Observation => ({
  response,
  applied,
  truncation,
  censoredLeft: ZERO,
  censoredRight: ZERO,
});

/** log P(Y ≤ y) and log P(Y > y), within any truncation. */
export function logTails(observation: Observation, y: Expr): [Expr, Expr] {
  const at = uncensored(observation, isDiscrete(observation.applied) ? nearestCount(y) : y);
  return [observationTerm({ ...at, censoredLeft: ONE }), observationTerm({ ...at, censoredRight: ONE })];
}

/** Zero inflation is the one compound with a single part. */
export const inflatesZero = ({ parts }: Applied): boolean =>
  parts !== undefined && (parts.length === 1 || parts.some(inflatesZero));

function responseOf(term: Term, observation: Observation, bare: ReadonlySet<Expr>): Response {
  const outcome = variable("outcome", reals, ROW);
  const density = observationTerm(uncensored(observation, outcome));
  const read = rowReads([density]).filter((node) => node !== outcome);
  const inRow = ownReads([density]);
  const own = rowReads([observation.response]).sort((a, b) => a.id - b.id);
  const candidates = own.filter(
    (node) => !isLag(node) && !sourceOf(node).groups && sourceOf(node).columns.length === 1,
  );
  // A log odds ratio whose variance comes from the same counts is an outcome, but none of its columns is.
  const free = candidates.filter((node) => node === observation.response || !inRow.includes(node));
  const subject = free.find((node) => !bare.has(node)) ?? free[0];
  const given = [...new Set([...read, ...own.filter((node) => node !== subject)])];
  const alongside = given.filter((node) => inRow.includes(node) || (node !== subject && own.includes(node)));
  return { term, observation, outcome, density, subject, given, alongside };
}

function analyse({ terms }: Model): Responses {
  const observed = terms.filter(({ kind, observation }) => kind === "likelihood" && observation);
  const bare = new Set(observed.map(({ observation }) => (observation as Observation).response));
  const waiting = observed.map((term) => responseOf(term, term.observation as Observation, bare));
  const holdsOutcomeOf = (node: Expr, { subject }: Response): boolean =>
    subject !== undefined && sourceOf(node).columns.includes(columnOf(subject));
  const fedBack = [...new Set(waiting.flatMap(({ given }) => given))].filter((node) =>
    waiting.some((response) => holdsOutcomeOf(node, response)),
  );
  const ordered: Response[] = [];
  while (waiting.length) {
    const next = waiting.findIndex(({ alongside }) =>
      alongside.every((node) => isLag(node) || !waiting.some((other) => holdsOutcomeOf(node, other))),
    );
    if (next < 0) return { ordered: [...ordered, ...waiting], fedBack, circular: true };
    ordered.push(...waiting.splice(next, 1));
  }
  return { ordered, fedBack, circular: false };
}

/** The columns that the model's statements make random. */
export const outcomeColumns = (model: Model): string[] => [
  ...new Set(responsesOf(model).ordered.flatMap(({ subject }) => (subject ? columnOf(subject) : []))),
];

const known = new WeakMap<Model, Responses>();
export const responsesOf = (model: Model): Responses => cached(known, model, () => analyse(model));
