/** What R, Stan and others call our distributions, and the advice for a call of such a name. */

/** R's names come without their first letter. */
const stems = new Map(
  Object.entries({
    norm: "normal",
    gaussian: "normal",
    N: "normal",
    binom: "binomial",
    bin: "binomial",
    bern: "bernoulli",
    pois: "poisson",
    exp: "exponential",
    expon: "exponential",
    lnorm: "lognormal",
    lognorm: "lognormal",
    nbinom: "negbinomial",
    negbin: "negbinomial",
    negative_binomial: "negbinomial",
    neg_binomial_2: "negbinomial",
    t: "student_t",
    unif: "uniform",
    logis: "logistic",
    geom: "geometric",
    weib: "weibull",
  }),
);

/** Our function of a distribution for each prefix of R's and each suffix of Stan's. */
const uses = new Map(
  Object.entries({
    d: "exp(logpdf(D, x))",
    p: "cdf(D, x)",
    q: "quantile(D, p)",
    _lpdf: "logpdf(D, x)",
    _lpmf: "logpdf(D, x)",
    _cdf: "cdf(D, x)",
    _lcdf: "logcdf(D, x)",
    _lccdf: "logsf(D, x)",
  }),
);

/** Stan's suffixes for a distribution whose last argument has a link. */
const inverseLinks = new Map(Object.entries({ _logit: "invlogit", _log: "exp" }));

export interface ForeignName {
  distribution: string;
  /** The prefix or suffix that was taken off. */
  affix: string;
}

export function foreignDistribution(name: string, known: readonly string[]): ForeignName | undefined {
  const suffixes = [...uses.keys(), ...inverseLinks.keys()].filter((affix) => affix[0] === "_" && name.endsWith(affix));
  const readings = [
    ["", name],
    ...(/^[dpqr]/.test(name) ? [[name[0], name.slice(1)]] : []),
    ...suffixes.map((affix) => [affix, name.slice(0, -affix.length)]),
  ];
  return readings
    .map(([affix, stem]) => ({ affix, distribution: stems.get(stem) ?? stem }))
    .find(({ distribution }) => known.includes(distribution));
}

/** With the names of its arguments, since languages differ in those. */
function callOf({ distribution, affix }: ForeignName, parameters: readonly string[]): string {
  const inverse = inverseLinks.get(affix);
  const at = distribution === "negbinomial" ? 0 : parameters.length - 1;
  return `${distribution}(${(inverse ? parameters.with(at, `${inverse}(eta)`) : parameters).join(", ")})`;
}

export function foreignAdvice(foreign: ForeignName, parameters: readonly string[], isValue: boolean): string {
  const call = callOf(foreign, parameters);
  if (!isValue) return `write \`${call}\``;
  const use = uses.get(foreign.affix)?.replace("D", call);
  const isDensity = !use || use.includes("logpdf");
  const ways = [isDensity && `\`y ~ ${call}\` for an outcome`, use && `\`${use}\`${isDensity ? " for a number" : ""}`];
  return `write ${ways.filter(Boolean).join(", or ")}`;
}
