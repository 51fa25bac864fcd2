/** Small regressions on whole numbers, with their directions of recession found exactly (Albert and Anderson 1984). */

const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0n);
const gcd = (a, b) => (b ? gcd(b, a % b) : a < 0n ? -a : a);

/** The combination of u and v, with a positive share of v, that the row is 0 at. */
function eliminated(row, u, v) {
  const mixed = v.map((x, i) => dot(row, u) * x - dot(row, v) * u[i]);
  const divisor = mixed.reduce(gcd, 0n) || 1n;
  return mixed.map((x) => x / divisor);
}

/** The lines and the extreme rays of { d : row · d ≥ 0 for each row }, by the double description method. */
function generators(rows, size) {
  let lines = Array.from({ length: size }, (_, i) => Array.from({ length: size }, (_, j) => BigInt(i === j)));
  let rays = [];
  const seen = [];
  for (const row of rows.map((entries) => entries.map(BigInt))) {
    const line = lines.find((other) => dot(row, other) !== 0n);
    if (line) {
      const ray = line.map((x) => (dot(row, line) > 0n ? x : -x));
      lines = lines.filter((other) => other !== line).map((other) => eliminated(row, ray, other));
      rays = [...rays.map((other) => eliminated(row, ray, other)), ray];
    } else {
      const isAdjacent = (u, v) => {
        const shared = seen.filter((earlier) => !dot(earlier, u) && !dot(earlier, v));
        return rays.every((w) => w === u || w === v || shared.some((earlier) => dot(earlier, w)));
      };
      const [above, below] = [1n, -1n].map((sign) => rays.filter((ray) => sign * dot(row, ray) > 0n));
      const crossings = above.flatMap((u) => below.filter((v) => isAdjacent(u, v)).map((v) => eliminated(row, u, v)));
      rays = [...rays.filter((ray) => !below.includes(ray)), ...crossings];
    }
    seen.push(row);
  }
  return { lines, rays };
}

const negated = (row) => row.map((x) => -x);
const both = (row) => [row, negated(row)];
const linear = (stem, count) => Array.from({ length: count }, (_, j) => `${stem}${j} * x${j}`).join(" + ");
const numbered = (stem, count) => Array.from({ length: count }, (_, j) => `${stem}${j}`);
const logit = (u) => Math.log(u / (1 - u));

/** `rising` gives the forms in a direction d that must not be negative if a row's likelihood is never to fall along d. */
const regression = (text, draw, rising) => ({
  names: (p) => ["a", ...numbered("b", p)],
  model: (p) => text(`a + ${linear("b", p)}`),
  draw,
  rising: (x, y) => rising([1, ...x], y),
});
const binary = (link) =>
  regression(
    (eta) => `y ~ bernoulli(${link(eta)})`,
    (eta, u) => +(eta > logit(u)),
    (x, y) => [y ? x : negated(x)],
  );
const FOLLOW_UP = 1;
const lifetime = (law) =>
  regression(
    (eta) => `y ~ ${law(eta)} censored right when y >= ${FOLLOW_UP}`,
    (eta, u) => Math.min(FOLLOW_UP, -Math.log(u) * Math.exp(Math.max(eta, -1))),
    (x, y) => (y < FOLLOW_UP ? both(x) : [x]),
  );
const threeWays = (eta, u) => 1 + (eta - 1 > logit(u)) + (eta + 1 > logit(u));

export const families = {
  logistic: binary((eta) => `invlogit(${eta})`),
  probit: binary((eta) => `pnorm(${eta})`),
  cloglog: binary((eta) => `1 - exp(-exp(${eta}))`),
  binomial: regression(
    (eta) => `y ~ binomial(2, invlogit(${eta}))`,
    (eta, u) => threeWays(eta, u) - 1,
    (x, y) => (y === 1 ? both(x) : [y ? x : negated(x)]),
  ),
  poisson: regression(
    (eta) => `y ~ poisson(exp(${eta}))`,
    (eta, u) => Math.floor(-Math.log(u) * Math.exp(Math.min(eta, 1))),
    (x, y) => (y ? both(x) : [negated(x)]),
  ),
  exponential: lifetime((eta) => `exponential(exp(-(${eta})))`),
  lognormal: lifetime((eta) => `lognormal(${eta}, 1)`),
  ordinal: {
    names: (p) => ["c1", "c2", ...numbered("b", p)],
    model: (p) => `y ~ ordinal(${linear("b", p)}, c1, c2)`,
    draw: threeWays,
    rising(x, y) {
      const below = (k) => [+(k === 1), +(k === 2), ...negated(x)];
      return [[-1, 1, ...x.map(() => 0)], ...(y < 3 ? [below(y)] : []), ...(y > 1 ? [negated(below(y - 1))] : [])];
    },
  },
  multinomial: {
    names: (p) => ["a", ...numbered("b", p), "c", ...numbered("d", p)],
    model: (p) => `y ~ categorical(0, a + ${linear("b", p)}, c + ${linear("d", p)})`,
    draw: threeWays,
    rising(x, y) {
      const against = (k) => [2, 3].flatMap((j) => [1, ...x].map((entry) => entry * ((j === y) - (j === k))));
      return [1, 2, 3].map(against);
    },
  },
};

/** A model and its data, with each coefficient's verdict: `finite`, `aliased`, or the sides on which it has no limit. */
export function separableDesign(family, uniform, { origin = 0, unit = 1 } = {}) {
  const whole = (count) => Math.floor(uniform() * count);
  const [p, n] = [1 + whole(3), 6 + whole(20)];
  const columns = [];
  for (let j = 0; j < p; j++) {
    const [spread, isAliased] = [[2, 2, 4, 30][whole(4)], j > 0 && uniform() < 0.1];
    columns.push(
      Array.from({ length: n }, (_, i) => (isAliased ? columns[0][i] - (columns[1]?.[i] ?? 1) : whole(spread))),
    );
  }
  const slopes = columns.map((column) => (12 * (uniform() - 0.5)) / (Math.max(...column.map(Math.abs)) || 1));
  const rows = columns[0].map((_, i) => columns.map((column) => column[i]));
  const predictors = rows.map((x) => x.reduce((sum, entry, j) => sum + entry * slopes[j], 0));
  const y = predictors.map((eta) => family.draw(eta - predictors[0], uniform()));
  const names = family.names(p);
  const forms = rows.flatMap((x, i) => family.rising(x.with(0, x[0] + origin), y[i]));
  const { lines, rays } = generators(forms, names.length);
  const verdictAt = (j) => {
    if (lines.some((line) => line[j])) return "aliased";
    const [down, up] = [rays.some((ray) => ray[j] < 0n), rays.some((ray) => ray[j] > 0n)];
    return down && up ? "either" : down ? "down" : up ? "up" : "finite";
  };
  const named = columns.map((column, j) => [`x${j}`, column.map((x) => unit * (j ? x : x + origin))]);
  return {
    model: family.model(p),
    data: { y, ...Object.fromEntries(named) },
    verdicts: Object.fromEntries(names.map((name, j) => [name, verdictAt(j)])),
  };
}
