/** Runs of a system's solvers, one for each set of derivatives. */
import type { ColumnSource } from "../across/operator.ts";
import type { RunControl } from "../kernel/program.ts";
import { addPartials, complete, planJob, SHARED_ROWS } from "../kernel/tasks.ts";
import { type Assignment, callNamesOf, helpers } from "../kernel/threads.ts";
import { giveBack, spareColumn } from "../rows/spare-columns.ts";
import type { Chronology } from "./chronology.ts";
import { compileSolver } from "./compile.ts";
import type { Failure } from "./lane.ts";
import { Solver } from "./solver.ts";
import { type Partial, Sensitivities, type System } from "./system.ts";
import { TOLERANCE } from "./tolerance.ts";

/** One derivative of one state. */
export interface Wanted {
  state: number;
  partial: Partial;
}

export interface Inputs extends Chronology {
  formals: readonly Float64Array[];
  columns: readonly Float64Array[];
  tolerance: number;
}

/** What is known of a data set's solution at the last inputs. */
interface Known {
  inputs: Inputs;
  values: Map<string, Float64Array>;
  /** What holds them. */
  memory: Float64Array[];
}

/** A solver, and the derivatives that it gives of the states that were asked for. */
interface Plan {
  solver: Solver;
  keys: string[];
  components: number[];
}

const keyOf = ({ state, partial }: Wanted): string => `${state}:${partial}`;

function areEqual(a: Float64Array, b: Float64Array): boolean {
  for (let row = 0; a !== b && row < a.length; row++) if (!Object.is(a[row], b[row])) return false;
  return true;
}

const isSame = (a: Inputs, b: Inputs): boolean =>
  a.order === b.order &&
  a.formals.every((formal, j) => areEqual(formal, b.formals[j])) &&
  a.columns.every((column, j) => areEqual(column, b.columns[j]));

function copyOf(column: Float64Array): Float64Array {
  const copy = spareColumn(column.length);
  copy.set(column);
  return copy;
}

/** A task has this many series. A pass is shared from this many rows times components, which take a quarter of a millisecond. */
const SHARING = { series: 6, work: 2500 };

/** A column for each of the `components`, in memory that is added to `taken`. */
function solveAll(
  solver: Solver,
  inputs: Inputs,
  components: readonly number[],
  { threads, poll }: RunControl,
  taken: Float64Array[],
): Float64Array[] {
  const { module, layout, calls } = solver.compiled;
  const [rows, series] = [inputs.order.length, inputs.starts.length - 1];
  const isLong = series > SHARING.series && rows * layout.componentCount >= SHARING.work;
  const all = spareColumn(Math.max(rows * components.length, isLong ? SHARED_ROWS : 0));
  taken.push(all);
  const stores = components.map((_, j) => all.subarray(j * rows, (j + 1) * rows));
  const pass = { ...inputs, stores, components, rows: series };
  solver.poll = poll;
  if (!isLong) {
    solver.solve(pass, 0, series);
    return stores;
  }
  const [job, callNames] = [planJob(pass, 1, SHARING.series), callNamesOf(calls)];
  if (callNames)
    for (const worker of helpers(threads))
      worker.postMessage({ module, solverLayout: layout, callNames, job } satisfies Assignment);
  // A task that failed on another thread has left its total NaN.
  if (Number.isNaN(addPartials(complete(solver, job, poll))[0])) all.fill(Number.NaN);
  return stores;
}

export class Solutions {
  private readonly solvers = new Map<string, Solver>();
  private readonly plans = new WeakMap<readonly Wanted[], Plan>();
  private readonly known = new WeakMap<ColumnSource, Known>();

  constructor(private readonly system: System) {}

  private planFor(wanted: readonly Wanted[]): Plan {
    const planned = this.plans.get(wanted);
    if (planned) return planned;
    const jets = new Sensitivities(
      this.system,
      wanted.map(({ partial }) => partial),
    );
    const name = jets.partials.join(" ");
    const solver = this.solvers.get(name) ?? new Solver(compileSolver(jets));
    this.solvers.set(name, solver);
    const plan: Plan = { solver, keys: [], components: [] };
    for (const state of new Set(wanted.map((one) => one.state))) {
      for (const [i, partial] of jets.partials.entries()) {
        const component = solver.compiled.layout.blocks[i][state];
        if (component < 0) continue;
        plan.keys.push(keyOf({ state, partial }));
        plan.components.push(component);
      }
    }
    this.plans.set(wanted, plan);
    return plan;
  }

  /** A column for each. Several passes at one point share a run, as do a value and the derivatives before it. */
  inRows(wanted: readonly Wanted[], inputs: Inputs, data: ColumnSource): Float64Array[] {
    let known = this.known.get(data);
    if (!known || !isSame(known.inputs, inputs)) {
      known?.memory.forEach(giveBack);
      const formals = inputs.formals.map(copyOf);
      known = { inputs: { ...inputs, formals }, values: new Map(), memory: [...formals] };
      this.known.set(data, known);
    }
    const { values } = known;
    if (!wanted.every((one) => values.has(keyOf(one)))) {
      const { solver, keys, components } = this.planFor(wanted);
      const stores = solveAll(solver, inputs, components, data.control, known.memory);
      for (const [j, key] of keys.entries()) values.set(key, stores[j]);
    }
    return wanted.map((one) => copyOf(values.get(keyOf(one)) as Float64Array));
  }

  /** `args` are the formals and then the columns. */
  atOneTime(wanted: readonly Wanted[], args: readonly number[]): number[] {
    const { solver, keys, components } = this.planFor(wanted);
    const cells = args.map((value) => [value]);
    const formals = cells.splice(0, this.system.formals.length);
    const stores = components.map(() => new Float64Array(1));
    solver.poll = undefined;
    solver.solve(
      { order: [0], starts: [0, 1], formals, columns: cells, stores, components, tolerance: TOLERANCE },
      0,
      1,
    );
    return wanted.map((one) => stores[keys.indexOf(keyOf(one))][0]);
  }

  failure(inputs: Inputs, { control }: ColumnSource): Failure | undefined {
    const { solver } = this.planFor([]);
    solver.poll = control.poll;
    return solver.solve({ ...inputs, stores: [], components: [] }, 0, inputs.starts.length - 1);
  }
}
