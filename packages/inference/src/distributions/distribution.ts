import type { Expr, Interval } from "@thetahat/autodiff";

/** How a slot may depend on an expression that is linear in the parameters. */
export type Link = "identity" | "log" | "logit" | "probit" | "cloglog";

export interface Slot {
  readonly name: string;
  /** A closed end may be reached, as by a probability of exactly 0. */
  readonly range: Interval;
  /** A whole number that cannot be estimated, such as the binomial's n. */
  readonly integer?: boolean;
}

/** The outcomes that a distribution can have. Its ends may depend on the arguments. */
export interface Support {
  readonly lo: Expr;
  readonly hi: Expr;
  readonly loOpen: boolean;
  readonly hiOpen: boolean;
}

/** A distribution at given arguments. Each formula is valid for y in the support and arguments in their ranges. */
export interface Law {
  readonly discrete: boolean;
  readonly support: Support;
  logpdf(y: Expr): Expr;
  /** log P(Y ≤ y) */
  logcdf(y: Expr): Expr;
  /** log P(Y > y) */
  logsf(y: Expr): Expr;
  /** The least y with P(Y ≤ y) ≥ p. */
  quantile(p: Expr): Expr;
  mean(): Expr;
  variance(): Expr;
  /** 1 where arguments that are each in range do not fit together, as with a lower limit above the upper one. */
  readonly clash?: Expr;
  /** The limit of the log density at an open end of the support. */
  logpdfAtEnd?(y: Expr): Expr;
  /** log P(Y in range), for any range, where there is a better way than a difference of tails. */
  logProbability?(range: Support): Expr;
}

/** What a starting guess is made from. */
export interface Sample {
  /** The outcomes of at most a few thousand fitted rows. Not empty. */
  readonly y: Float64Array;
  /** For each slot, its typical value if its argument has no parameter in it, else NaN. */
  readonly known: readonly number[];
}

/** The arguments that have a part to play, by name. */
export interface Roles<Name extends string = string> {
  /** The distribution of Y − location does not depend on it. */
  readonly location?: Name;
  /** The distribution of (Y − location) / scale depends on neither. */
  readonly scale?: Name;
  /** What a regression's predictor enters, perhaps through a link. It need be no location: a Weibull's is its scale. */
  readonly predictor?: Name;
}

export interface Distribution {
  /** One line, for an editor to show. */
  readonly description?: string;
  readonly slots: readonly Slot[];
  /** The position of the argument that has a role, if one has. */
  slotOf(role: keyof Roles): number | undefined;
  at(args: readonly Expr[]): Law;
  /** A rough value for each slot, or NaN where it has none to offer. */
  start?(sample: Sample): number[];
  /**
   * Says that the likelihood has one local maximum, censored or not, when `slot` is a linear predictor under one of the
   * links and every other argument is data or a bare parameter. Other models are fitted from several starts.
   */
  readonly singlePeak?: { readonly slot: string; readonly links: readonly Link[] };
  /** Says that the log density is concave in all the arguments together, which need not hold of its tails. */
  readonly isLogConcave?: true;
  /** For categories: linear forms in the arguments. P(y) never falls along a direction in which none of them does. */
  margins?(y: Expr, args: readonly Expr[]): Expr[];
}

/** A distribution with its arguments. */
export interface Applied {
  readonly distribution: Distribution;
  readonly args: readonly Expr[];
  /** The components of a mixture. Its arguments are its weights, and then each component's in turn. */
  readonly parts?: readonly Applied[];
}
