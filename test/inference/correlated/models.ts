// The models of test/reference/correlated.R.
import { cellsOf } from "../../../packages/inference/src/model/prediction/grid.ts";
import { loadData } from "../../support.ts";

async function columnsOf(name) {
  const table = await loadData(name);
  return Object.fromEntries(table.names.map((column) => [column, [...cellsOf(table.column(column))]]));
}

export const [jaw, sleep, theoph, topo, oats, lake] = await Promise.all(
  ["orthodont", "sleepstudy", "theoph", "topo", "oats", "lakehuron"].map(columnsOf),
);
const { level } = lake;
export const changes = { year: lake.year.slice(2), y: level.slice(2).map((x, i) => x - 2 * level[i + 1] + level[i]) };

/** The same rows in a fixed, irregular order. */
export function reordered(data) {
  const order = [...Object.values(data)[0].keys()].sort((a, b) => Math.sin(a) - Math.sin(b));
  return Object.fromEntries(Object.entries(data).map(([name, cells]) => [name, order.map((row) => cells[row])]));
}

export const MISSED = " where floor(floor(distance * 2 + age) / 7) * 7 != floor(distance * 2 + age)";
export const growth = (sd) => `distance ~ normal(a + b * age + c * (Sex == "Male"), ${sd})`;
export const VISITS = "correlated rho^(abs(age - other(age)) / 2) within Subject";
export const DAYS = "correlated rho^abs(Days - other(Days)) within Subject";
const HOURS = "correlated rho^abs(Time - other(Time)) within Subject where Time > 0";

/** `names` are the parameters in the order of the expected values. */
export const models = {
  gaps: { text: `${growth("s")} ${VISITS}${MISSED}`, data: jaw, names: "a b c s rho" },
  negative: { text: "y ~ normal(a, s) correlated rho^abs(year - other(year))", data: changes, names: "a s rho" },
  continuous: {
    text: `log(conc) ~ normal(a + b * Time + c * log(Time), s) ${HOURS}`,
    data: theoph,
    names: "a b c s rho",
  },
  exchangeable: { text: `${growth("s")} correlated rho within Subject${MISSED}`, data: jaw, names: "a b c s rho" },
  unstructured: {
    text: `param a, b, c, s[age]; ${growth("s[age]")} correlated r[age, other(age)] within Subject${MISSED}`,
    data: jaw,
    names: "a b c s[8] s[10] s[12] s[14] r[8,10] r[8,12] r[8,14] r[10,12] r[10,14] r[12,14]",
  },
  toeplitz: {
    text: `${growth("s")} correlated r[abs(age / 10 - other(age) / 10)] within Subject`,
    data: jaw,
    names: "a b c s r[0.2] r[0.4] r[0.6]",
  },
  spatial: {
    text: "z ~ normal(a + b * x + c * y, s) correlated (1 - nugget) * exp(-((x - other(x))^2 + (y - other(y))^2) / range^2); param a, b, c, s, range > 0, nugget in (0, 1)",
    data: topo,
    names: "a b c s range nugget",
  },
  heteroscedastic: {
    text: `Reaction ~ normal(a + b * Days, s * exp(k * Days)) ${DAYS}`,
    data: sleep,
    names: "a b s k rho",
  },
  slopes: {
    text: `random u[Subject], v[Subject] ~ correlated(su, sv, r)
      distance ~ normal(a + u[Subject] + (b + v[Subject]) * age, s) ${VISITS}`,
    data: jaw,
    names: "a b s rho su sv r",
  },
  nested: {
    text: `random u[Block] ~ normal(0, tau)
      yield ~ normal(a + b * nitro + u[Block], s) correlated exp(-abs(nitro - other(nitro)) / range) within plot`,
    data: { ...oats, plot: oats.yield.map((_, row) => row >> 2) },
    names: "a b s range tau",
  },
  independent: { text: growth("s[Sex]"), data: jaw, names: "a b c s[Female] s[Male]" },
  nonlinear: { text: `conc ~ normal(a * Time * exp(-k * sqrt(Time)), s) ${HOURS}`, data: theoph, names: "a k s rho" },
};
