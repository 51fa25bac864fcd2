/** The keywords by where they stand, each with a line of description. */

export const opening: Record<string, string> = {
  param: "Declares the parameters, each with an optional range and start: param a, s > 0 start 1, b[g]",
  report: "A quantity to estimate, with its interval: report ld50 = exp(-a / b)",
  random: "An effect for each level, which is integrated out: random u[g] ~ normal(0, tau)",
  loglik: "A raw term of the log-likelihood, summed over the rows if it reads a column",
  logprior: "A raw term of the log prior",
  function: "Defines a function: function f(x, y) = x * y",
  distribution: "Defines a distribution by its log density: distribution mine(y > 0; a > 0) = log(a) - a * y",
  use: 'Brings in the functions and distributions of another file: use "shared.model"',
  time: "Names the clock of the differential equations: time hours within id",
  "d/dt": "A differential equation: d/dt(amount) = -k * amount start dose",
};

export const afterOperand: Record<string, string> = {
  where: "Only the rows that meet the condition have this term",
  censored: "Some outcomes are known only to lie past y or in a range: censored right when died == 0",
  truncated: "Only outcomes in this range could be observed: truncated (0, inf)",
  weight: "Each row stands for this whole number of rows",
  sampling: "A survey weight, which implies the robust covariance: sampling weight w",
  correlated: "The correlation of two rows, which are jointly normal: correlated rho^abs(t - other(t)) within id",
  within: "Each level of these columns is a group of its own",
  and: "1 where both conditions hold",
  or: "1 where either condition holds",
  in: "A range, in which a square bracket includes its end: in (0, 1]",
  start: "The first value: of a parameter in the search, of a recursion, of a state, or of the clock",
  base: 'The level that is held at 0: param b[g] base "control"',
  jump: "Adds to the state at each row's time, as a dose does",
  when: "The condition under which a row is censored",
};

const others: Record<string, string> = {
  left: "The outcome is at most y",
  right: "The outcome is above y",
  not: "1 where the condition does not hold",
  integer: "The outcomes are whole numbers",
};

/** The keywords that only certain others can follow. */
export const following: ReadonlyMap<string, readonly string[]> = new Map([
  ["censored", ["left", "right", "in"]],
  ["left", ["when"]],
  ["right", ["when"]],
  ["sampling", ["weight"]],
]);

export const keywords: ReadonlyMap<string, string> = new Map(
  Object.entries({ ...opening, ...afterOperand, ...others }),
);
