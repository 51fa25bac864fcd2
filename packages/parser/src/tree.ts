/** A stretch of the source. Offsets count UTF-16 code units from 0; `line` and `column` are those of `start`, from 1. */
export interface Span {
  start: number;
  end: number;
  line: number;
  column: number;
}

interface Located {
  span: Span;
}

export interface NumberLiteral extends Located {
  type: "number";
  value: number;
}

export interface TextLiteral extends Located {
  type: "text";
  value: string;
}

/** `name` is without backticks. */
export interface Name extends Located {
  type: "name";
  name: string;
}

/** `b[g]`, `b["x"]`, `b[2]`, `b[g, h]` */
export interface Index extends Located {
  type: "index";
  target: Name;
  indices: Expression[];
}

/** A function or a distribution, with its arguments. */
export interface Call extends Located {
  type: "call";
  callee: Name;
  args: Expression[];
}

export interface Unary extends Located {
  type: "unary";
  operator: "-" | "+" | "not";
  operand: Expression;
}

export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=";

/** `**` is stored as `^`. */
export interface Binary extends Located {
  type: "binary";
  operator: "+" | "-" | "*" | "/" | "^" | "and" | "or" | Comparison;
  left: Expression;
  right: Expression;
}

export type Expression = NumberLiteral | TextLiteral | Name | Index | Call | Unary | Binary;

export interface RangeEnd {
  value: Expression;
  closed: boolean;
}

/** `(0, 1]` has both ends; `> 0` and `<= 1` have one. */
export interface Range extends Located {
  type: "range";
  lower?: RangeEnd;
  upper?: RangeEnd;
}

export interface WhereClause extends Located {
  type: "where";
  condition: Expression;
}

/** `censored right when cond`, `censored left when cond` */
export interface CensoredClause extends Located {
  type: "censored";
  side: "left" | "right";
  condition: Expression;
}

/** `censored in (lo, hi]`, optionally followed by `when cond` */
export interface IntervalClause extends Located {
  type: "interval";
  range: Range;
  condition?: Expression;
}

export interface TruncatedClause extends Located {
  type: "truncated";
  range: Range;
}

/** `weight w` counts rows; `sampling weight w` is an inverse probability of being sampled. */
export interface WeightClause extends Located {
  type: "weight";
  kind: "frequency" | "sampling";
  weight: Expression;
}

/** `correlated rho^abs(t - other(t)) within g, h`: the correlation of two rows of one group. */
export interface CorrelatedClause extends Located {
  type: "correlated";
  correlation: Expression;
  /** The columns that make the groups; empty if all rows are one group. */
  within: Name[];
}

export type Clause = WhereClause | CensoredClause | IntervalClause | TruncatedClause | WeightClause | CorrelatedClause;

export interface Definition extends Located {
  type: "definition";
  name: Name;
  value: Expression;
  /** What it is in a row where `value` would need a `lag` from before the first row. */
  start?: Expression;
}

/** `left ~ distribution clauses`: an observation or a prior, according to what `left` turns out to be. */
export interface Distributed extends Located {
  type: "distributed";
  left: Expression;
  distribution: Call;
  clauses: Clause[];
}

/** `loglik expr` or `logprior expr`. A model that is one bare expression is a `loglik`. */
export interface RawTerm extends Located {
  type: "loglik" | "logprior";
  value: Expression;
  clauses: Clause[];
}

export interface Report extends Located {
  type: "report";
  name: Name;
  range?: Range;
  value: Expression;
}

/** One name of a `param` statement, or one slot of a user's distribution. */
export interface Declaration extends Located {
  type: "declaration";
  name: Name;
  /** The columns in square brackets; empty for a plain parameter. */
  by: Name[];
  range?: Range;
  start?: Expression;
  /** Text, a number or a negated number. */
  base?: Expression;
}

export interface Param extends Located {
  type: "param";
  declarations: Declaration[];
}

export interface Effect extends Located {
  type: "effect";
  name: Name;
  by: Name[];
}

/** `random u[g] ~ normal(0, tau)`, or several effects with one joint distribution. */
export interface Random extends Located {
  type: "random";
  effects: Effect[];
  distribution: Call;
}

export interface FunctionDefinition extends Located {
  type: "function";
  name: Name;
  parameters: Name[];
  body: Expression;
}

/** What a user's distribution gives besides its log density: `cdf = ...`, `quantile(p) = ...` */
export interface Piece extends Located {
  type: "piece";
  name: Name;
  argument?: Name;
  body: Expression;
}

/** `distribution name(integer y >= 0; a > 0 start 1, b) = logpdf, cdf = ..., quantile(p) = ...` */
export interface DistributionDefinition extends Located {
  type: "distribution";
  name: Name;
  outcome: Name;
  discrete: boolean;
  support?: Range;
  slots: Declaration[];
  body: Expression;
  pieces: Piece[];
}

/** `use "file.model"` brings in the functions and distributions of a shared file. */
export interface Use extends Located {
  type: "use";
  path: TextLiteral;
}

/** `time hours within id start 0`: the clock of the differential equations. */
export interface Time extends Located {
  type: "time";
  clock: Name;
  /** The columns whose levels each have a solution; empty if there is one for all rows. */
  within: Name[];
  start?: Expression;
}

/** `d/dt(name) = rate start value jump amount` */
export interface Equation extends Located {
  type: "equation";
  name: Name;
  rate: Expression;
  start?: Expression;
  jump?: Expression;
}

export type Statement =
  | Definition
  | Distributed
  | RawTerm
  | Report
  | Param
  | Random
  | FunctionDefinition
  | DistributionDefinition
  | Use
  | Time
  | Equation;

/** `text` is what follows the `#`. */
export interface Comment extends Located {
  type: "comment";
  text: string;
}

export interface Model extends Located {
  type: "model";
  statements: Statement[];
  comments: Comment[];
}
