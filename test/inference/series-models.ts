/** Models with recursions and group sums, and their data, for the tests of what comes after the fit. */
import { fit } from "thetahat";
import { loadData } from "../support.ts";

async function columnsOf(name) {
  const table = await loadData(name);
  return Object.fromEntries(table.names.map((column) => [column, Array.from(table.column(column))]));
}

export const [lake, dax, arms, geyser, infert] = await Promise.all(
  ["lakehuron", "dax", "two-arms", "faithful", "infert"].map(columnsOf),
);

export const quickFit = (text, data, options = {}) => fit(text, data, { method: "delta", ...options });
export const valuesOf = ({ estimates }) => Object.fromEntries(estimates.map(({ name, estimate }) => [name, estimate]));

export const arma = `m = mu + phi * (lag(level) - mu) + theta * lag(level - m) start level
  level ~ normal(m, sigma) where row() > 1`;

export const garch = `param mu, omega > 0, alpha in (0, 1), beta in (0, 1)
  h = omega + alpha * lag(r - mu)^2 + beta * lag(h) start mean((r - mu)^2)
  r ~ normal(mu, sqrt(h))`;

/** The variance in each row, and in the one after the last. */
export function variances({ mu, omega, alpha, beta }, r, fitted = r) {
  const h = [fitted.reduce((sum, x) => sum + (x - mu) ** 2, 0) / fitted.length];
  for (const x of r) h.push(omega + alpha * (x - mu) ** 2 + beta * h.at(-1));
  return h;
}

export const learning = `param rate in (0, 1), sharpness
  q = lag(q + right * rate * (reward - q), subject) start 0.5
  right ~ bernoulli(invlogit(sharpness * (q - 0.5)))`;

export const hiddenMarkov = `param m1 start 55, m2 start 80, s > 0 start 6, p12 in (0, 1), p21 in (0, 1)
  ahead = lag(now) * (1 - p12) + (1 - lag(now)) * p21 start p21 / (p12 + p21)
  f1 = ahead * exp(logpdf(normal(m1, s), waiting))
  now = f1 / (f1 + (1 - ahead) * exp(logpdf(normal(m2, s), waiting)))
  waiting ~ mixture(ahead, normal(m1, s), normal(m2, s))`;

/** Twelve interleaved series of 6 rows, whose levels differ. */
export const panel = {
  g: Array.from({ length: 72 }, (_, i) => i % 12),
  x: Array.from({ length: 72 }, (_, i) => Math.cos(i * i)),
  y: Array.from({ length: 72 }, (_, i) => Math.sin(7 * i * i) + Math.sin(i % 12) * Math.floor(i / 12)),
};
