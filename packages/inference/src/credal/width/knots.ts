export interface Knot {
  width: number;
  lower: number;
  upper: number;
  penalty: number;
  /** The log-likelihood lost against the unconstrained fit. */
  loss: number;
}

/** Relative to their size, penalties or widths this close are equal. */
const ROUNDING = 1e-12;

/**
 * The exact path when unit i has the log-likelihood −wᵢ(θ − mᵢ)²/2. The ends solve Σ wᵢ(L − mᵢ)₊ = λ = Σ wᵢ(mᵢ − U)₊,
 * and both sums are piecewise linear, so the ends move linearly between the values of λ at which one meets a mode.
 */
export function knotsOf(modes: readonly number[], weights: readonly number[]): Knot[] {
  const order = [...modes.keys()].sort((a, b) => modes[a] - modes[b]);
  const [m, w] = [order.map((i) => modes[i]), order.map((i) => weights[i])];
  let [below, above] = [0, m.length - 1];
  let [lower, upper, lowerWeight, upperWeight] = [m[below], m[above], w[below], w[above]];
  const knots: Knot[] = [{ width: upper - lower, lower, upper, penalty: 0, loss: 0 }];
  for (let last = knots[0]; lower < upper; last = knots[knots.length - 1]) {
    const toLower = lowerWeight * (m[below + 1] - lower);
    const toUpper = upperWeight * (upper - m[above - 1]);
    const toMeet = (upper - lower) / (1 / lowerWeight + 1 / upperWeight);
    const rise = Math.min(toLower, toUpper, toMeet);
    lower = rise === toLower ? m[below + 1] : lower + rise / lowerWeight;
    upper = rise === toUpper ? m[above - 1] : upper - rise / upperWeight;
    if (rise >= toMeet * (1 - ROUNDING)) upper = lower;
    if (rise === toLower) lowerWeight += w[++below];
    if (rise === toUpper) upperWeight += w[--above];
    const [width, penalty] = [upper - lower, last.penalty + rise];
    const loss = last.loss + ((last.width - width) * (penalty + last.penalty)) / 2;
    const knot = { width, lower, upper, penalty, loss };
    // Equal modes make one knot.
    if (last.width - width > ROUNDING * knots[0].width) knots.push(knot);
    else if (width === 0) knots[knots.length - 1] = knot;
  }
  return knots.reverse();
}
