import type { Expr, Interval } from "@thetahat/autodiff";
import type { Place } from "@thetahat/parser";
import type { Applied, Support } from "../distributions/index.ts";
import type { CoxModel } from "./across/cox.ts";
import type { Correlation } from "./correlation/clause.ts";
import type { StandardForm } from "./effects/standard-form.ts";
import type { Parameter } from "./parameter.ts";
import type { Scope } from "./scope.ts";

/** The failing row's value of any data-only expression. */
export type ValueAt = (expr: Expr) => number;

/** Something that the data must satisfy in the rows of a term. */
export interface Check {
  /** Data only: 1 in the rows that fail. */
  fails: Expr;
  /** The value at fault. */
  subject: Expr;
  place: Place;
  explain: (valueAt: ValueAt) => string;
  hint?: string;
}

/** Which rows a statement's term has, and what each weighs. All but `reads` are data only. */
export interface Rows {
  perRow: boolean;
  /** What it reads, for saying which columns' gaps cost it rows. */
  reads: Expr[];
  /** 1 in the rows that have the term. */
  active: Expr;
  /** 1 in the rows that would have it but for a missing cell. */
  dropped: Expr;
  frequency: Expr;
  sampling: Expr;
  /** `active` times both weights. */
  weight: Expr;
}

/** `response ~ distribution clauses` */
export interface Observation {
  response: Expr;
  applied: Applied;
  /** Data-only conditions; constant 0 where the clause is absent. */
  censoredLeft: Expr;
  censoredRight: Expr;
  interval?: { range: Support; when: Expr };
  truncation?: Support;
}

export interface Term extends Rows {
  kind: "likelihood" | "prior";
  place: Place;
  /** One row's part, unweighted; or the whole, if it is counted once. */
  value: Expr;
  /** Absent for `loglik` and `logprior`. For a prior, the response is the parameter. */
  observation?: Observation;
  /** Set if its rows are `correlated`. The likelihood is then no sum of `value`, which is a row's density taken alone. */
  correlation?: Correlation;
  checks: Check[];
  /** 1 in the rows that its sums within groups read, if those hold a parameter. */
  summed?: Expr;
  cox?: CoxModel;
}

/** A distribution met in the model, with the outcome at which it is evaluated. */
export interface DistributionUse {
  applied: Applied;
  outcome?: Expr;
  result: Expr;
  place: Place;
}

export interface Report {
  name: string;
  value: Expr;
  /** As the user declared it. */
  range: Interval;
  place: Place;
}

/** `random u[g] ~ distribution`, one effect at a time, each given those before it. */
export interface RandomEffect extends StandardForm {
  parameter: Parameter;
  /** The effect in each row. */
  effect: Expr;
  applied: Applied;
  /** Stands for the level's standardised effect, an unbounded number that the effect is a function of. */
  standardised: Expr;
  /** The effects that its distribution uses, and those that theirs do, in order. */
  parents: RandomEffect[];
  /** The ranges that its arguments must keep to, beyond those of `applied`. */
  restrictions: [Expr, Interval][];
  place: Place;
  /** Set for all the effects of a model that has a discrete one. */
  isSummed?: boolean;
  /** Set if it is no statement's, and stands for the conditional mean of this function of a group's effects. */
  meanOf?: Expr;
}

/** Rows that terms join through sums within groups, recursions or risk sets. */
export interface Across {
  /** Columns that number the groups or series. A Cox model has none. */
  groups: Expr[];
  /** Whether each row reads only earlier ones. */
  isSequential: boolean;
}

export interface Dependence {
  place: Place;
  why: string;
  /** Set only if the rows are independent given the random effects. */
  throughEffects?: true;
  /** Set only if nothing ties them but `correlated` clauses and random effects. */
  throughCorrelation?: true;
  across?: Across;
}

/** A model's text as graphs. It holds no data, and serves every table that `scope.data.suits`. */
export interface Model {
  scope: Scope;
  /** Without the random effects. */
  parameters: Parameter[];
  random: RandomEffect[];
  terms: Term[];
  reports: Report[];
  /** The distributions that the terms and the random effects use. */
  uses: DistributionUse[];
  /** Set if some statement makes the rows depend on each other, so that the likelihood is no sum over them. */
  dependence?: Dependence;
  /** Which rows read each parameter that has levels. */
  factorUses: { parameter: Parameter; factor: Expr; active: Expr }[];
  /** 1 in the rows that are fitted. */
  included: Expr;
  /** How many rows each fitted row stands for. */
  frequency: Expr;
  /** What a row weighs in an aggregate: 0 if it is not fitted. */
  rowWeight: Expr;
  /** A row's weighted part of the log-likelihood, from all its statements. Stabilised, like the three below. */
  rowTerm: Expr;
  /** The likelihood's terms that are counted once. */
  onceTerm: Expr;
  logLik: Expr;
  logPrior: Expr;
  /** logLik + logPrior */
  objective: Expr;
}
