/**
 * The implicit Radau IIA rule, for stiff equations (Hairer and Wanner 1996, IV.5 and IV.8). The changes Zᵢ at its stages
 * solve Zᵢ = h Σⱼ aᵢⱼ f(y + Zⱼ), by Newton's method. Those of a derivative are linear, with the same matrix.
 */
import { lazy } from "../graph/walk.ts";
import { LuFactor } from "../matrix/lu.ts";
import { legendre } from "../special/quadrature.ts";
import { type Attempt, growthFor } from "./attempt.ts";
import type { Machine } from "./machine.ts";

/** The order is 13. */
const STAGES = 7;
const NEWTON = {
  correction: 0.01, // It ends at a squared correction of this share of the error allowed,
  iterations: 12, // or gives up after these,
  growthAfterFailure: 0.4, // and the step is then shortened.
  fall: 1e-4, // The matrix is kept while each squared correction is below this share of the last.
};
/** The weight of the defect in the estimate of the error: about the real eigenvalue of A. */
const GAMMA = 0.8 / STAGES;
const FILTER_WEIGHTS = Float64Array.of(GAMMA);

interface Tableau {
  nodes: number[];
  /** Row by row. */
  a: Float64Array[];
  columns: Float64Array[];
  /** The slope of the collocation polynomial at the step's start is Σ these · Z / h. */
  startSlope: Float64Array;
}

const tableau = lazy((): Tableau => {
  // The nodes are the zeros of Pₛ − Pₛ₋₁, carried to (0, 1]. Each is found by the secant method from a cosine.
  const radau = (x: number): number => legendre(x)[STAGES] - legendre(x)[STAGES - 1];
  const nodes = Array.from({ length: STAGES }, (_, i) => {
    let x = Math.cos((2 * Math.PI * (STAGES - 1 - i)) / (2 * STAGES - 1));
    for (let step = 0; step < 12; step++) x -= (1e-7 * radau(x)) / (radau(x + 1e-7) - radau(x));
    return (1 + x) / 2;
  });
  const powers = new LuFactor(STAGES);
  powers.entries.set(nodes.flatMap((_, k) => nodes.map((c) => c ** k)));
  powers.factorise();
  const weightsFor = (moment: (k: number) => number): Float64Array => {
    const weights = Float64Array.from(nodes, (_, k) => moment(k));
    powers.solve(weights);
    return weights;
  };
  const a = nodes.map((c) => weightsFor((k) => c ** (k + 1) / (k + 1)));
  const columns = nodes.map((_, j) => Float64Array.from(a, (row) => row[j]));
  return { nodes, a, columns, startSlope: weightsFor((k) => +(k === 0)).map((weight, j) => weight / nodes[j]) };
});

export class Radau {
  private readonly tableau = tableau();
  private readonly matrix: LuFactor;
  private readonly filter: LuFactor;
  /** For each stage, by component: Z, and dy/ds there. */
  private readonly changes: Float64Array[];
  private readonly rates: Float64Array[];
  private readonly residual: Float64Array;
  /** The error allowed in each state. */
  private readonly allowed: Float64Array;

  constructor(private readonly machine: Machine) {
    const { stateCount, componentCount } = machine.layout;
    this.matrix = new LuFactor(STAGES * stateCount);
    this.filter = new LuFactor(stateCount);
    [this.changes, this.rates] = [0, 1].map(() => tableau().nodes.map(() => new Float64Array(componentCount)));
    this.allowed = new Float64Array(stateCount);
    this.residual = new Float64Array(STAGES * stateCount);
  }

  attempt(attempt: Attempt): void {
    const { machine, changes } = this;
    const { heap, layout, procedures } = machine;
    const { lane, step } = attempt;
    for (let j = 0; j < STAGES; j++) {
      for (let i = 0; i < layout.componentCount; i++) changes[j][i] = 0;
      for (const i of layout.clock) changes[j][i] = this.tableau.nodes[j] * step * heap[2 * (layout.slope + i) + lane];
    }
    for (let k = 0; k < layout.stateCount; k++) this.allowed[k] = 1 / this.share(1, k, lane);
    procedures.jacobianAtState();
    this.fill(this.filter, 0, FILTER_WEIGHTS, attempt, true);
    this.filter.factorise(this.allowed);
    const isSolved = this.solveStages(attempt);
    attempt.error = isSolved ? this.error(attempt) : Number.NaN;
    attempt.growth = isSolved ? growthFor(STAGES + 1, attempt.error) : NEWTON.growthAfterFailure;
    attempt.outcome = attempt.passes ? "accepted" : "rejected";
    if (!attempt.passes) return;
    for (let i = 0; i < layout.componentCount; i++)
      heap[2 * (layout.estimate + i) + lane] = heap[2 * (layout.state + i) + lane] + changes[STAGES - 1][i];
    machine.inLane(lane, machine.procedures.accept);
  }

  /** Column `stage` of the blocks δᵢⱼ I − h `weights`ᵢ J, from the Jacobian that the machine holds. */
  private fill(
    { entries, size }: LuFactor,
    stage: number,
    weights: Float64Array,
    { lane, step }: Attempt,
    clears: boolean,
  ): void {
    const { heap, layout } = this.machine;
    const n = layout.stateCount;
    if (clears) entries.fill(0);
    for (const { row, column, slot } of layout.jacobian) {
      const entry = step * heap[2 * layout.span + lane] * heap[2 * slot + lane];
      for (let i = 0; i < weights.length; i++) entries[(i * n + row) * size + stage * n + column] = -weights[i] * entry;
    }
    for (let k = stage * n; k < (stage + 1) * n; k++) entries[k * size + k] += 1;
  }

  /** The rates at each stage; and with `withMatrix`, the factors of Newton's matrix. */
  private evaluate(attempt: Attempt, withMatrix: boolean): void {
    const { heap, layout, procedures } = this.machine;
    const [later, state] = [2 * layout.later + attempt.lane, 2 * layout.state + attempt.lane];
    for (let j = 0; j < STAGES; j++) {
      const changes = this.changes[j];
      const rates = this.rates[j];
      for (let i = 0; i < changes.length; i++) heap[later + 2 * i] = heap[state + 2 * i] + changes[i];
      if (withMatrix) {
        procedures.jacobian();
        this.fill(this.matrix, j, this.tableau.columns[j], attempt, !j);
      }
      procedures.rates();
      for (let i = 0; i < rates.length; i++) rates[i] = heap[later + 2 * i];
    }
    if (withMatrix) this.matrix.factorise(this.allowed);
  }

  /** One step of Newton's method for the states, or for one derivative of them. The correction stays in `residual`. */
  private correct(places: readonly number[], step: number): void {
    const { changes, rates, residual } = this;
    const { a } = this.tableau;
    const n = places.length;
    for (let i = 0; i < STAGES; i++) {
      for (let k = 0; k < n; k++) {
        const place = places[k];
        let sum = 0;
        for (let j = 0; place >= 0 && j < STAGES; j++) sum += a[i][j] * rates[j][place];
        residual[i * n + k] = place < 0 ? 0 : step * sum - changes[i][place];
      }
    }
    this.matrix.solve(residual);
    for (let i = 0; i < STAGES; i++)
      for (let k = 0; k < n; k++) if (places[k] >= 0) changes[i][places[k]] += residual[i * n + k];
  }

  /** An error in a component, as a share of what is allowed. */
  private share(error: number, place: number, lane: number): number {
    const { heap, layout } = this.machine;
    const value = heap[2 * (layout.state + place) + lane] + this.changes[STAGES - 1][place];
    return (
      error /
      (heap[2 * (layout.absolute + place) + lane] + heap[2 * (layout.relative + place) + lane] * Math.abs(value))
    );
  }

  private solveStages(attempt: Attempt): boolean {
    const { blocks, orders, stateCount } = this.machine.layout;
    for (let iteration = 0, size = Infinity, before = Infinity; size > NEWTON.correction; iteration++) {
      this.evaluate(attempt, !iteration || size > NEWTON.fall * before);
      this.correct(blocks[0], attempt.step);
      before = size;
      size = 0;
      for (let i = 0; i < this.residual.length; i++)
        size += this.share(this.residual[i], i % stateCount, attempt.lane) ** 2 / STAGES;
      if (!(size < Infinity) || iteration === NEWTON.iterations) return false;
    }
    for (let b = 1; b < blocks.length; b++) {
      if (orders[b] > orders[b - 1]) this.evaluate(attempt, b === 1);
      this.correct(blocks[b], attempt.step);
    }
    return true;
  }

  /**
   * The defect of the collocation polynomial at the step's start, damped by (I − γhJ)⁻¹. That leaves whole the error
   * which explicit steps have left in a fast state, though this step removes it, so after those it is damped again.
   */
  private error({ lane, step, isTrial }: Attempt): number {
    const { heap, layout } = this.machine;
    const { changes, residual } = this;
    const { startSlope } = this.tableau;
    let squares = 0;
    for (const places of layout.blocks) {
      for (let k = 0; k < places.length; k++) {
        let defect = places[k] < 0 ? 0 : step * heap[2 * (layout.slope + places[k]) + lane];
        for (let j = 0; places[k] >= 0 && j < STAGES; j++) defect -= startSlope[j] * changes[j][places[k]];
        residual[k] = GAMMA * defect;
      }
      for (let times = isTrial ? 3 : 1; times > 0; times--) this.filter.solve(residual);
      for (let k = 0; k < places.length; k++)
        if (places[k] >= 0) squares += this.share(residual[k], places[k], lane) ** 2;
    }
    return squares;
  }
}
