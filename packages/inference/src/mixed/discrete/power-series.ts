/**
 * In a Poisson N-mixture a group's log term is c(N) + α + β N, where only α and β depend on θ, and c reads little more
 * than the counts. The sum is then a power series in e^β whose coefficients serve every θ. Since h_θ is linear in N, two
 * nodes with the terms' mass, mean and variance have its derivatives (Gauss–Radau). N = 0 stays apart, as it may be inflated.
 */
import {
  dependents,
  derivative,
  type Expr,
  hasParameter,
  ifOp,
  inputsOf,
  isConstant,
  isZero,
  postOrder,
  replacing,
  Tape,
  variable,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { GroupedSum } from "../grouped-sum.ts";

/** A series that needs a higher power than this is left to the general sum. */
const MOST_POWER = 1500;
/** What is left of a series is lost in rounding below this share. */
const NEGLIGIBLE = 1e-17;
/** Sums are divided by this before they can overflow. */
const RESCALE = 1e150;

/** c, in z and the data. `undefined` if the term is not of that form. */
function coefficientOf(term: Expr, z: Expr): Expr | undefined {
  const reading = dependents(term, z);
  const others = postOrder([term], (node) => !reading.has(node)).filter(
    (node) => !reading.has(node) && hasParameter(node),
  );
  const standIns = others.map(() => variable("coefficient"));
  const general = replacing(term, others, standIns);
  // A test of θ may rule a term out, but may not choose its formula.
  const chooses = ({ op, args }: Expr): boolean =>
    op === ifOp && !isConstant(args[1]) && inputsOf([args[0]]).some((input) => standIns.includes(input));
  const nodes = [...dependents(general, z)];
  if (nodes.some((node) => node.op?.role || chooses(node))) return undefined;
  const curvature = derivative(derivative(general, z), z);
  if (standIns.some((standIn) => !isZero(derivative(curvature, standIn)))) return undefined;
  return replacing(
    general,
    standIns,
    standIns.map(() => ZERO),
  );
}

/** exp(c(k + 1) − c(k)) for the rows that have the same data. */
class Ratios {
  /** The least k above 0 that is possible. */
  readonly least: number;
  private readonly known: number[] = [];

  constructor(private readonly logAt: (k: number) => number) {
    const isPossible = (k: number): boolean => k >= MOST_POWER || logAt(k) > -Infinity;
    let [below, least] = [0, 1];
    while (!isPossible(least)) [below, least] = [least, Math.min(2 * least, MOST_POWER)];
    while (least - below > 1) {
      const middle = (below + least) >> 1;
      if (isPossible(middle)) least = middle;
      else below = middle;
    }
    this.least = least;
  }

  at(k: number): number {
    const { known, least, logAt } = this;
    for (let next = least + known.length; next <= k; next++) known.push(Math.exp(logAt(next + 1) - logAt(next)) || 0);
    return known[k - least];
  }
}

/** Adds each row's ratios to its group's. */
function addRatios(byGroup: Ratios[][], c: Expr, z: Expr, { frame, components: { ofRow } }: GroupedSum): void {
  const reading = dependents(c, z);
  if (!reading.has(c)) return;
  const data = postOrder([c], (node) => !reading.has(node)).filter((node) => !reading.has(node) && !isConstant(node));
  const inputs = data.map(() => variable("cell"));
  const tape = new Tape([replacing(c, data, inputs)], [z, ...inputs]);
  const columns = frame.columns(data);
  type Branch = { next?: Map<number, Branch>; ratios?: Ratios };
  const root: Branch = {};
  const ratiosOf = (cells: readonly number[]): Ratios => new Ratios((k) => tape.run([k, ...cells])[0]);
  for (let row = 0; row < ofRow.length; row++) {
    let branch = root;
    for (const column of columns) {
      branch.next ??= new Map();
      branch = cached(branch.next, column[row], () => ({}));
    }
    branch.ratios ??= ratiosOf(columns.map((column) => column[row]));
    byGroup[ofRow[row]]?.push(branch.ratios);
  }
}

/** By group, a value and the log of its term. */
export interface SeriesNode {
  values: Float64Array;
  logs: Float64Array;
}

export class PowerSeries {
  private readonly least: Float64Array;

  private constructor(private readonly ratios: readonly (readonly Ratios[])[]) {
    this.least = new Float64Array(ratios.map((own) => own.reduce((most, { least }) => Math.max(most, least), 1)));
  }

  /** For terms that have one mode in a count z from 0. `undefined` if they are no such series. */
  static of(terms: readonly GroupedSum[], z: Expr): PowerSeries | undefined {
    const coefficients = terms.map(({ plan }) => coefficientOf(plan.term, z));
    if (coefficients.includes(undefined)) return undefined;
    const ratios = Array.from({ length: terms[0].components.count }, (): Ratios[] => []);
    for (const [i, term] of terms.entries()) addRatios(ratios, coefficients[i] as Expr, z, term);
    const series = new PowerSeries(ratios);
    return series.least.includes(MOST_POWER) ? undefined : series;
  }

  /** The three nodes, and the most terms that a group has. `undefined` if a series does not end in time. */
  sum(logsAt: (values: Float64Array) => Float64Array): { nodes: SeriesNode[]; length: number } | undefined {
    const { least, ratios } = this;
    const [zero, first, second] = [new Float64Array(least.length), least, least.map((k) => k + 1)].map((values) => ({
      values,
      logs: logsAt(values),
    }));
    let length = 0;
    for (let g = 0; g < least.length; g++) {
      const own = ratios[g];
      let log = first.logs[g];
      let term = 1;
      let mass = 1;
      let sum = 0;
      let squares = 0;
      let excess = 0;
      // The first ratio of the terms themselves gives e^β.
      let ratio = Math.exp(second.logs[g] - log);
      const x = ratio / productAt(own, least[g]);
      while (log > -Infinity && ratio > 0 && (ratio >= 1 || term > NEGLIGIBLE * mass)) {
        if (least[g] + ++excess > MOST_POWER || ratio > RESCALE) return undefined;
        term *= ratio;
        mass += term;
        sum += term * excess;
        squares += term * excess * excess;
        ratio = x * productAt(own, least[g] + excess);
        if (mass < RESCALE) continue;
        term /= RESCALE;
        mass /= RESCALE;
        sum /= RESCALE;
        squares /= RESCALE;
        log += Math.log(RESCALE);
      }
      // The terms can vanish at the least value alone, as where the chance of detection is 0.
      if (!(log > -Infinity) && second.logs[g] > -Infinity) return undefined;
      const further = sum ? squares / sum : 1;
      second.values[g] = least[g] + further;
      second.logs[g] = log + Math.log(sum / further);
      first.logs[g] = log + Math.log(mass - sum / further);
      length = Math.max(length, excess + 2);
    }
    return { nodes: [zero, first, second], length };
  }
}

function productAt(ratios: readonly Ratios[], k: number): number {
  let product = 1;
  for (let i = 0; i < ratios.length; i++) product *= ratios[i].at(k);
  return product;
}
