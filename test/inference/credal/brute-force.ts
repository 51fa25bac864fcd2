/** A search that shares no code with the library: every point that it tries is feasible, so none may beat an answer. */

export const grid = (from, to, steps) => Array.from({ length: steps + 1 }, (_, j) => from + ((to - from) * j) / steps);

/** The greatest Σ ℓᵢ(θᵢ, ψ) with the θᵢ on a grid and within `width` of each other, and ψ among `shared`. */
export function bruteForce(units, width, [from, to], shared = [undefined], steps = 40) {
  const values = grid(from, to, Math.ceil(((to - from) / width) * steps));
  const span = Math.floor(width / (values[1] - values[0]));
  let best = -Infinity;
  for (const psi of shared) {
    const heights = units.map((logLik) => values.map((theta) => logLik(theta, psi)));
    for (let first = 0; first + span < values.length; first++) {
      let sum = 0;
      for (const row of heights) {
        let top = -Infinity;
        for (let j = first; j <= first + span; j++) if (row[j] > top) top = row[j];
        sum += top;
      }
      best = Math.max(best, sum);
    }
  }
  return best;
}

export const normal = (y, mean, sd) => -0.5 * ((y - mean) / sd) ** 2 - Math.log(sd * Math.sqrt(2 * Math.PI));
export const cauchy = (y, loc, scale) => -Math.log(Math.PI * scale * (1 + ((y - loc) / scale) ** 2));
const logFactorial = (k) => (k < 2 ? 0 : Math.log(k) + logFactorial(k - 1));
export const poisson = (y, mean) => (y ? y * Math.log(mean) : 0) - mean - logFactorial(y);
const huber = (r) => (Math.abs(r) <= 1 ? (r * r) / 2 : Math.abs(r) - 0.5);

/** Small models: the text, a row's log-likelihood at its unit's `a` and the shared `b`, and a row's outcome. */
export const families = {
  "a normal intercept": {
    text: "y ~ normal(a + b * x, 1)",
    row: (y, x, a, b) => normal(y, a + b * x, 1),
    draw: (d) => 2 * d.normal(),
    shared: grid(-4, 4, 40),
  },
  "a slope with flat rows": {
    text: "y ~ normal(b + a * x, 1)",
    row: (y, x, a, b) => normal(y, b + a * x, 1),
    draw: (d) => 2 * d.normal(),
    shared: grid(-4, 4, 40),
  },
  "counts with zeros": {
    text: "y ~ poisson(exp(a + b * x))",
    row: (y, x, a, b) => poisson(y, Math.exp(a + b * x)),
    draw: (d) => d.poisson(Math.exp(0.7 + 0.7 * d.normal())),
    shared: grid(-2, 2, 40),
  },
  "Cauchy modes": { text: "y ~ cauchy(a, 0.2)", row: (y, _, a) => cauchy(y, a, 0.2), draw: (d) => 3 * d.normal() },
  "Cauchy modes with a slope": {
    text: "y ~ cauchy(a + b * x, 0.3)",
    row: (y, x, a, b) => cauchy(y, a + b * x, 0.3),
    draw: (d) => 2 * d.normal(),
    shared: grid(-4, 4, 80),
  },
  "a mixture, with two modes a row": {
    text: "y ~ mixture(0.7, normal(a, 0.4), normal(a + 3, 0.4))",
    row: (y, _, a) => Math.log(0.7 * Math.exp(normal(y, a, 0.4)) + 0.3 * Math.exp(normal(y, a + 3, 0.4))),
    draw: (d) => 2 * d.normal(),
  },
  "Huber's loss": {
    text: "loglik -huber(y - a - b * x, 1)",
    row: (y, x, a, b) => -huber(y - a - b * x),
    draw: (d) => 3 * d.normal(),
    shared: grid(-4, 4, 40),
  },
  "a trimmed loss": {
    text: "loglik -min((y - a)^2, 1)",
    row: (y, _, a) => -Math.min((y - a) ** 2, 1),
    draw: (d) => 3 * d.normal(),
  },
  "absolute deviations": {
    text: "loglik -abs(y - a - b * x)",
    row: (y, x, a, b) => -Math.abs(y - a - b * x),
    draw: (d) => 2 * d.normal(),
    shared: grid(-4, 4, 40),
  },
};

/** Twelve rows, as units or in four groups, with each unit's log-likelihood as a function. */
export function smallProblem({ row, draw }, draws, grouped) {
  const g = grid(0, 11, 11).map((i) => (grouped ? i % 4 : i));
  const x = g.map((_, i) => (i % 5 ? Math.round(100 * draws.normal()) / 100 : 0));
  const y = g.map(() => draw(draws));
  const units = [...new Set(g)].map(
    (unit) => (a, b) => g.reduce((sum, own, i) => (own === unit ? sum + row(y[i], x[i], a, b) : sum), 0),
  );
  return { data: { y, x, g }, units };
}
