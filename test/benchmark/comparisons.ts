/** Each workload, and the peers that it is timed against. A peer that was always slower than another is left out. */
import * as dependent from "./workloads/dependent.ts";
import * as grouped from "./workloads/grouped.ts";
import * as plain from "./workloads/regression.ts";
import type { Workload } from "./workloads/workload.ts";

export interface Comparison {
  about: string;
  make: () => Workload;
  /** Names in peers/peers.py. */
  python?: string[];
  /** Names in peers/peers.R. */
  r?: string[];
  /** A time is the mean of this many refits of a compiled model. */
  refits?: number;
  /** The peers approximate the likelihood in another way, so the maxima need not agree. */
  approximate?: boolean;
}

const by = (method: "delta" | "profile" | "rstar", workload: Workload): Workload => ({
  ...workload,
  options: { method },
});

// biome-ignore format: a table
export const comparisons: Record<string, Comparison> = {
  small: { about: "Logistic, 200 × 3, refitted", make: () => by("delta", plain.logistic(200, 3)), python: ["statsmodels", "JAX"], refits: 200 },
  logistic: { about: "Logistic, 1,000,000 × 10", make: () => plain.logistic(1e6, 10), python: ["statsmodels", "glum", "JAX"] },
  wide: { about: "Logistic, 100,000 × 100", make: () => plain.logistic(1e5, 100), python: ["statsmodels", "glum"] },
  ols: { about: "Linear, 1,000,000 × 20, clustered", make: plain.ols, r: ["feols"] },
  probit: { about: "Probit, 500,000 × 10", make: plain.probit, python: ["statsmodels", "JAX"] },
  gamma: { about: "Gamma, 1,000,000 × 10", make: plain.gamma, python: ["glum"] },
  beta: { about: "Beta, 200,000 × 5", make: plain.beta, python: ["statsmodels", "JAX"] },
  student: { about: "Student's t, 200,000 × 5", make: plain.student, python: ["JAX"] },
  negbin: { about: "Negative binomial, 500,000 × 5", make: plain.negbin, python: ["JAX"] },
  zinb: { about: "The same with extra zeros, 200,000 × 5", make: plain.zinb, python: ["JAX"] },
  ordinal: { about: "5 ordered categories, 200,000 × 10", make: plain.ordinal, python: ["JAX"] },
  multinomial: { about: "5 categories, 200,000 × 10", make: plain.multinomial, python: ["statsmodels"] },
  weibull: { about: "Censored Weibull, 1,000,000 × 5", make: plain.weibull, python: ["JAX"] },
  interval: { about: "Interval-censored, 200,000 × 5", make: plain.interval, python: ["JAX"], r: ["survreg"] },
  mixture: { about: "3 normals, 200,000 rows", make: plain.mixture, python: ["JAX"] },
  hill: { about: "Dose–response, 1,000,000 rows", make: plain.hill, python: ["JAX"] },
  curves: { about: "2,000 curves of 24 rows, with `by`", make: plain.curves, python: ["curve_fit"] },
  profile: { about: "Profile limits, logistic, 5,000 × 20", make: () => by("profile", plain.logistic(5000, 20)), r: ["confint"] },
  rstar: { about: "r\\* limits for the same", make: () => by("rstar", plain.logistic(5000, 20)), r: ["confint"] },
  fepois: { about: "Poisson, 10,000 × 500 levels", make: () => grouped.fepois(500), r: ["fepois"] },
  lmm: { about: "Random slopes, 10,000 groups", make: grouped.lmm, r: ["lmer"] },
  insteval: { about: "InstEval: 3 crossed effects", make: grouped.insteval, r: ["lmer crossed"] },
  glmm: { about: "Logistic, 5,000 groups, Laplace", make: grouped.glmm, r: ["TMB"] },
  quadrature: { about: "Logistic, 3,000 groups, quadrature", make: grouped.quadrature, r: ["glmer"] },
  crossed: { about: "Logistic, 2,000 × 200 groups", make: grouped.crossed, r: ["TMB"] },
  cox: { about: "Cox, 200,000 × 10", make: dependent.cox, r: ["coxph.fit"] },
  choice: { about: "100,000 choices among 5", make: dependent.choice, python: ["JAX"] },
  garch: { about: "GARCH(1, 1), 100,000 rows", make: dependent.garch, python: ["arch"] },
  hmm: { about: "Hidden Markov, 100,000 rows", make: dependent.hmm, python: ["hmmlearn"] },
  ar1: { about: "5,000 subjects × 8 visits, AR(1)", make: dependent.ar1, r: ["gls"] },
  unstructured: { about: "The same, unstructured", make: dependent.unstructured, r: ["mmrm"] },
  ode: { about: "Differential equations, 200 subjects", make: dependent.ode, python: ["JAX"], r: ["deSolve"] },
  nlme: { about: "The same with 2 random effects, 100", make: dependent.nlme, r: ["nlmixr2"], approximate: true },
};

/** The workloads that are also timed as whole commands, from starting the program to printed estimates. */
export const commands: Record<string, Pick<Comparison, "python" | "r">> = {
  logistic: { python: ["polars + glum"], r: ["fread + feglm"] },
  ols: { r: ["fread + feols"] },
  lmm: { r: ["fread + lmer"] },
};
