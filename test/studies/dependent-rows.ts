// The coverage table of docs/dependent-rows.md. The arguments are the number of samples, which is 2,000 by default, and a
// pattern that picks studies by their titles. The samples are drawn here, and not by `simulate`.
import { compile, InputError, predict } from "thetahat";
import { uniforms } from "../../packages/inference/src/base/random.ts";

const samples = Number(process.argv[2] ?? 2000);
const chosen = new RegExp(process.argv[3] ?? "");
const methods = ["delta-scaled", "auto"];

let uniform = uniforms(1);
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
const exponential = () => -Math.log(uniform());
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function lifetime(logRate, rest) {
  const [death, loss] = [exponential() / Math.exp(logRate), 3 * exponential()];
  return { time: Math.min(death, loss), lost: +(loss < death), ...rest };
}

const patients = (count) =>
  times(count, (i) => {
    const [x, treated, z] = [normal(), i % 2, normal()];
    return lifetime(0.8 * x - 0.7 * treated, { x, treated, z });
  });

/** A treatment that whole centres get. It has no effect, so that the centres' own hazards leave the truth at 0. */
const centres = (count, size) =>
  times(count, (centre) => {
    const frailty = 0.5 * normal();
    return times(size, () => lifetime(frailty, { centre, treated: centre % 2, x: normal() }));
  }).flat();

const frailties = (count, size) =>
  times(count, (centre) => {
    const frailty = 0.5 * normal();
    return times(size, () => {
      const [x, treated] = [normal(), centre % 2];
      return lifetime(0.8 * x - 0.7 * treated + frailty, { centre, treated, x });
    });
  }).flat();

/** The member with the greatest utility, given Gumbel errors, is the case. */
const matchedSets = (count, size) =>
  times(count, (set) => {
    const members = times(size, () => ({ set, x: normal(), z: +(uniform() < 0.4) }));
    const utilities = members.map(({ x, z }) => 0.8 * x + 0.5 * z - Math.log(exponential()));
    return members.map((member, i) => ({ ...member, case: +(utilities[i] === Math.max(...utilities)) }));
  }).flat();

function arma(count, series = 0) {
  let [y, error] = [normal(), 0];
  return times(count, (i) => {
    const before = error;
    if (i) error = normal();
    if (i) y = 0.6 * y + 0.3 * before + error;
    return { y, series };
  });
}

function localLevel(count) {
  let level = 0;
  return times(count, () => {
    level += Math.sqrt(0.5) * normal();
    return { y: level + normal() };
  });
}

function garch(count) {
  let [variance, r] = [1, 0];
  return times(count, (i) => {
    if (i) variance = 0.2 + 0.25 * r * r + 0.55 * variance;
    r = Math.sqrt(variance) * normal();
    return { r };
  });
}

const learners = (count, trials) =>
  times(count, (subject) => {
    const values = [0.5, 0.5];
    return times(trials, () => {
      const right = +(uniform() < 1 / (1 + Math.exp(-4 * (values[1] - values[0]))));
      const reward = +(uniform() < (right ? 0.7 : 0.3));
      values[right] += 0.3 * (reward - values[right]);
      return { subject, right, reward };
    });
  }).flat();

const cox = (predictor) => `time ~ cox(${predictor}) censored right when lost`;
const conditionalLogit = "eta = a * x + b * z; loglik eta - log(sum(exp(eta), set)) where case == 1";
const armaModel = `m = a + phi * lag(y, series) + theta * lag(e, series) start y
  e = y - m
  param a, phi start 0.5, theta in (-1, 1) start 0.1, sigma > 0
  y ~ normal(m, sigma) where row(series) > 1`;
const learning = `param rate in (0, 1), sharpness
  q1 = lag(q1 + right * rate * (reward - q1), subject) start 0.5
  q0 = lag(q0 + (1 - right) * rate * (reward - q0), subject) start 0.5
  right ~ bernoulli(invlogit(sharpness * (q1 - q0)))`;
const survival = Math.exp(-0.5 * Math.exp(0.8 * 0.5 - 0.7));
const robust = { vcov: "robust" };

const studies = [
  {
    title: "Cox, 20 rows",
    model: cox("a * x + b * treated"),
    draw: () => patients(20),
    truths: { a: 0.8, b: -0.7, survival },
  },
  {
    title: "Cox, 30 rows",
    model: cox("a * x + b * treated + c * z"),
    draw: () => patients(30),
    truths: { a: 0.8, b: -0.7 },
  },
  {
    title: "Conditional logit, 15 sets of 4",
    model: conditionalLogit,
    draw: () => matchedSets(15, 4),
    truths: { a: 0.8, b: 0.5 },
  },
  { title: "ARMA(1, 1), 40 rows", model: armaModel, draw: () => arma(40), truths: { phi: 0.6, theta: 0.3, sigma: 1 } },
  {
    title: "Local level, 50 rows",
    model: `param q > 0, h > 0
      ahead = lag(v) + q
      gain = ahead / (ahead + h)
      level = lag(level) + gain * (y - lag(level)) start y
      v = gain * h start h
      y ~ normal(lag(level), sqrt(ahead + h)) where row() > 1`,
    draw: () => localLevel(50),
    truths: { q: 0.5, h: 1 },
  },
  {
    title: "GARCH(1, 1), 300 rows",
    model: `param mu, omega > 0, alpha in (0, 1), beta in (0, 1)
      e = r - mu
      h = omega + alpha * lag(e)^2 + beta * lag(h) start mean(e^2)
      r ~ normal(mu, sqrt(h))`,
    draw: () => garch(300),
    truths: { alpha: 0.25, beta: 0.55 },
  },
  {
    title: "Learning, 5 subjects of 30",
    model: learning,
    draw: () => learners(5, 30),
    truths: { rate: 0.3, sharpness: 4 },
  },
  {
    title: "Sandwich: Cox, 30 rows",
    model: cox("a * x + b * treated"),
    options: robust,
    draw: () => patients(30),
    truths: { a: 0.8, b: -0.7 },
  },
  {
    title: "Sandwich: Cox, 10 centres of 10",
    model: cox("a * x + b * treated"),
    options: { cluster: "centre" },
    draw: () => centres(10, 10),
    truths: { a: 0, b: 0 },
  },
  {
    title: "Sandwich: conditional logit, 30 sets",
    model: conditionalLogit,
    options: robust,
    draw: () => matchedSets(30, 4),
    truths: { a: 0.8, b: 0.5 },
  },
  {
    title: "Sandwich: ARMA(1, 1), 8 series of 30",
    model: armaModel,
    options: robust,
    draw: () => times(8, (k) => arma(30, k)).flat(),
    truths: { phi: 0.6, theta: 0.3 },
  },
  {
    title: "Sandwich: learning, 6 subjects of 60",
    model: learning,
    options: robust,
    draw: () => learners(6, 60),
    truths: { rate: 0.3, sharpness: 4 },
  },
  {
    title: "Shared frailty, 15 centres of 8",
    model: `random u[centre] ~ normal(0, tau); ${cox("a * x + b * treated + u[centre]")}`,
    draw: () => frailties(15, 8),
    truths: { a: 0.8, b: -0.7, tau: 0.5 },
  },
];

/** A sample that is refused gives no interval. */
function fitted(compiled, data) {
  try {
    return compiled.fit(data);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

function limitsOf(result, name, method) {
  if (name !== "survival") return result.interval(name, { method });
  const { lower, upper } = predict(result, undefined, { grid: { time: 0.5, x: 0.5, treated: 1 }, method });
  return Number.isNaN(lower[0]) ? {} : { lower: lower[0], upper: upper[0] };
}

const percent = (count) => ((100 * count) / samples).toFixed(1);
console.log(
  `| Model | Quantity | ${methods.map((method) => `\`${method}\` covers`).join(" | ")} | Below | Above | No interval |`,
);
console.log(`| --- | --- |${" ---: |".repeat(methods.length + 3)}`);
for (const [i, { title, model, options, draw, truths }] of studies.entries()) {
  if (!chosen.test(title)) continue;
  uniform = uniforms(i + 1);
  const compiled = compile(model, { ...options, method: "delta" });
  const names = Object.keys(truths);
  const tallies = names.map(() => methods.map(() => ({ covers: 0, below: 0, above: 0, none: 0 })));
  for (let sample = 0; sample < samples; sample++) {
    const result = fitted(compiled, draw());
    for (const [k, name] of names.entries())
      for (const [m, method] of methods.entries()) {
        const { lower = null, upper = null } = result ? limitsOf(result, name, method) : {};
        const outcome = upper < truths[name] ? "below" : lower > truths[name] ? "above" : "covers";
        tallies[k][m][lower === null || upper === null ? "none" : outcome]++;
      }
  }
  for (const [k, name] of names.entries()) {
    const { covers, below, above, none } = tallies[k][methods.length - 1];
    const counts = [...tallies[k].map((tally) => tally.covers), below, above, none];
    console.log(`| ${[k ? "" : title, `\`${name}\``, ...counts.map(percent)].join(" | ")} |`);
    if (Math.abs(covers / samples - 0.95) <= 0.015 + 2.5 * Math.sqrt((0.95 * 0.05) / samples)) continue;
    console.error(`${title}: the default for ${name} is outside 93.5 to 96.5% by more than Monte Carlo error`);
    process.exitCode = 1;
  }
}
