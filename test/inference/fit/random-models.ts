import fc from "fast-check";

export const data = {
  x: [0, 0.5, 1, 1.5, 2, 3, 4, 6],
  y: [1.2, 0.4, 2.9, 2.2, 4.1, 3.3, 7.5, 6.1],
  k: [0, 1, 0, 2, 3, 1, 6, 4],
  z: [-1, 2, null, 0.5, -3, 1, 0, 2],
  d: [0, 0, 1, 0, 1, 1, 0, 1],
  g: ["u", "v", "w", "u", "v", "w", "u", "v"],
};

const pick = (text) => fc.constantFrom(...text.split(" "));
const join = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part))).map((all) => all.join(""));
const unary = pick(
  "exp log log1p expm1 sqrt abs sin tan atan tanh lgamma digamma erf pnorm qnorm logit invlogit softplus -",
);

function expressions(leaves, calls) {
  return fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 3, depthSize: "small" },
      { weight: 4, arbitrary: leaves },
      { weight: 4, arbitrary: join("(", tie("any"), " ", pick("+ + - * * / ^"), " ", tie("any"), ")") },
      { weight: 2, arbitrary: join(unary, "(", tie("any"), ")") },
      {
        weight: 1,
        arbitrary: fc.oneof(
          join(pick("min max logsumexp lbeta huber"), "(", tie("any"), ", ", tie("any"), ")"),
          join("if(", tie("any"), " > 1, ", tie("any"), ", ", tie("any"), ")"),
          join(calls, "(", tie("any"), ")"),
        ),
      },
    ),
  })).any;
}

const perRow = expressions(pick('a a a b b c x x z d e[g] (g=="u") 0 1 2 0.5 1e9'), pick("mean sum lag exp exp"));
const scalar = expressions(pick("a a a b b 0 1 2 mean(x) count()"), pick("exp abs"));
const slot = fc.oneof(pick("s s a b p 2"), join("exp(", perRow, ")"), perRow);
const distribution = fc.oneof(
  join(
    pick("normal normal lognormal cauchy logistic gamma weibull gumbel negbinomial uniform inverse_gaussian"),
    "(",
    slot,
    ", ",
    slot,
    ")",
  ),
  join(pick("poisson exponential half_normal bernoulli geometric"), "(", slot, ")"),
  join(pick("student_t gev gpd"), "(", slot, ", s, ", slot, ")"),
);
const clause = fc.constantFrom(
  "",
  "",
  "",
  "",
  " where x > 0.7",
  " weight k",
  " censored right when d",
  " censored left when x < 1",
  " truncated (0.1, inf)",
);
const extra = fc.oneof(
  join("report r = ", scalar),
  join("report q = ", pick("quantile cdf"), "(", pick("normal(a,2) gamma(exp(a),2) poisson(exp(a))"), ", 0.3)"),
  join("report m = mean(", perRow, ")"),
  join(pick("a b"), " ~ ", pick("normal(0,2) gamma(2,1) uniform(-1,3) half_cauchy(1)")),
  join("loglik ", perRow),
  fc.constant("param a, b > 0, c in (0, 1), s > 0 start 2, p, e[g]"),
);
const wellFormed = fc
  .tuple(join(pick("y y k k d log(y)"), " ~ ", distribution, clause), fc.array(extra, { maxLength: 2 }))
  .map(([first, rest]) => [first, ...rest].join("\n"));

/** One stretch of the text is replaced by a stray token. */
const damaged = fc
  .tuple(wellFormed, fc.nat(), fc.nat(3), pick('( ) [ ] , ~ = " ` \n ; ^ in param report inf é 1e999 __proto__ '))
  .map(([text, at, length, token]) => {
    const cut = at % text.length;
    return text.slice(0, cut) + token + text.slice(cut + length);
  });

export const modelTexts = fc.oneof({ weight: 5, arbitrary: wellFormed }, { weight: 1, arbitrary: damaged });
