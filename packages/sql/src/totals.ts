/** A row program's totals, from one query. */
import {
  crossedParts,
  type Expr,
  Frame,
  inputsOf,
  mul,
  nonNegative,
  ONE,
  type ParameterValues,
  ROW,
  RowProgram,
  variable,
} from "@thetahat/autodiff";
import { cached, isRowData } from "@thetahat/inference";
import type { Crossing } from "./crossings.ts";
import type { Row, Scanner } from "./scanner.ts";
import type { Term } from "./select.ts";
import { type Computed, type Writer, withAll } from "./writer.ts";

export interface Pass {
  program: RowProgram;
  values: ParameterValues;
  scatterLevels: readonly number[];
  /** How many positions a column of positions has. */
  positionsOf(index: Expr): number;
  /** Its cells, if it crosses two others. */
  cellsOf(index: Expr): Crossing | undefined;
  /** Each value of this gets totals of its own. */
  by?: Term;
}

/** The totals of each group, laid out as the kernel lays them out. With no groups, the one key is null. */
export type Totals = Map<unknown, Float64Array>;

/** Up to this many combinations of levels, one GROUP BY serves all the scatters. Grouping sets each repeat the work. */
export const MOST_JOINT = 100_000;

/** Everything that a program reads from a row. */
export function exprsOf({ plan: { sums = [], grams = [], scatters = [] } }: RowProgram): Expr[] {
  return [
    ...sums,
    ...grams.flatMap(({ weight = ONE, left, right }) => [weight, ...left, ...right]),
    ...scatters.flatMap(({ index, values }) => [...(crossedParts(index) ?? [index]), ...values]),
  ];
}

function emptyTotals({ program, scatterLevels }: Pass): Float64Array {
  const { scatters = [] } = program.plan;
  return new Float64Array(
    scatters.reduce((sum, { values }, s) => sum + values.length * scatterLevels[s], program.scattersAt),
  );
}

/** A sum, and where it goes: at `at`, or for a scatter that far past `width` times the level that `indices` give. */
interface Output {
  expr: Expr;
  at: number;
  indices: readonly Expr[];
  width: number;
  cells?: Crossing;
}

function outputsOf({ program, scatterLevels, cellsOf }: Pass): Output[] {
  const { sums = [], grams = [], scatters = [] } = program.plan;
  const plain = (expr: Expr, at: number): Output => ({ expr, at, indices: [], width: 0 });
  const products = grams.flatMap(({ weight = ONE, left, right, lower }, g) =>
    left.flatMap((x, i) =>
      right
        .slice(0, lower ? i + 1 : undefined)
        .map((y, j) => plain(mul(mul(weight, x), y), program.productAt(g, i, j))),
    ),
  );
  let next = program.scattersAt;
  const scattered = scatters.flatMap(({ index, values }, s) => {
    const [start, indices] = [next, crossedParts(index) ?? [index]];
    next += values.length * scatterLevels[s];
    return values.map((expr, v) => ({ expr, at: start + v, indices, width: values.length, cells: cellsOf(index) }));
  });
  return [...sums.map(plain), ...products, ...scattered];
}

/** A scatter becomes a GROUP BY. */
export function summed(pass: Pass, scanner: Scanner, writer: Writer): Totals {
  const { values, positionsOf, by } = pass;
  const outputs = outputsOf(pass);
  const lists = [...new Set(outputs.map(({ indices }) => indices))];
  const all = [...new Set(lists.flat())];
  const holds = (set: readonly Expr[], indices: readonly Expr[]): boolean =>
    indices.every((index) => set.includes(index));
  const isJoint = all.reduce((product, index) => product * positionsOf(index), 1) <= MOST_JOINT;
  const sets = isJoint ? [all] : [];
  for (const list of lists.sort((a, b) => b.length - a.length))
    if (!sets.some((set) => holds(set, list))) sets.push([...list]);
  const exprs = [...new Set(outputs.map(({ expr }) => expr))];
  const placeOf = new Map(exprs.map((expr, at) => [expr, at]));
  const keys = [...writer.terms(all), ...(by ? [by] : [])];
  const places = sets.map((set) => [...set.map((index) => all.indexOf(index)), ...(by ? [all.length] : [])]);
  const ofSet = sets.map((set) => outputs.filter(({ indices }) => sets.find((each) => holds(each, indices)) === set));
  const totals: Totals = new Map();
  for (const group of scanner.sums(writer, writer.terms(exprs, values), keys, places)) {
    const own = cached(totals, by ? group.keys[all.length] : null, () => emptyTotals(pass));
    const present = all.filter((_, k) => group.keys[k] !== null);
    const position = (index?: Expr): number => (index ? Number(group.keys[all.indexOf(index)]) : 0);
    const set = sets.findIndex((each) => each.length === present.length && holds(each, present));
    for (const { expr, at, indices, width, cells } of ofSet[set]) {
      const level = cells ? cells.cellAt(position(indices[0]), position(indices[1])) : position(indices[0]);
      own[at + width * level] += group.sums[placeOf.get(expr) as number];
    }
  }
  return totals;
}

/** A page would number its own cells, so each crossing gives way to a variable that has the whole's numbers. */
function withWholeCells({ program: { plan } }: Pass): { program: RowProgram; crossings: Map<Expr, Expr> } {
  const crossings = new Map<Expr, Expr>();
  const scatters = plan.scatters?.map(({ index, values }) => {
    if (!crossedParts(index)) return { index, values };
    const cell = variable("cell", nonNegative, ROW);
    crossings.set(cell, index);
    return { index: cell, values };
  });
  return { program: new RowProgram({ ...plan, once: true, scatters }), crossings };
}

/** For a program that SQL cannot express: its variables are fetched a page at a time, and the kernel runs on each. */
export function streamed(
  pass: Pass,
  scanner: Scanner,
  writer: Writer,
  computed: readonly Computed[],
  whole: Frame,
): Totals {
  const { values, scatterLevels, by } = pass;
  const { program, crossings } = withWholeCells(pass);
  const read = inputsOf([...exprsOf(pass.program), ...computed.flatMap(({ formulas }) => [...formulas.values()])]);
  const isFetched = (input: Expr): boolean => isRowData(input) && !computed.some(({ formulas }) => formulas.has(input));
  const variables = [...new Set(read.map((input) => input.index ?? input).filter(isFetched))];
  const totals: Totals = new Map();
  for (const page of scanner.stream(writer, [...writer.terms(variables), ...(by ? [by] : [])])) {
    const groups = new Map<unknown, Row[]>();
    for (const row of page) cached(groups, by ? row[variables.length] : null, () => []).push(row);
    for (const [key, rows] of groups) {
      const own = cached(totals, key, () => emptyTotals(pass));
      const source = (input: Expr): Float64Array => {
        const crossing = crossings.get(input);
        const at = variables.indexOf(input);
        if (!crossing) return Float64Array.from(rows, (row) => Number(row[at]));
        const [outer, inner] = frame.columns(crossedParts(crossing) ?? []);
        const { cellAt } = pass.cellsOf(crossing) as Crossing;
        return outer.map((position, row) => cellAt(position, inner[row]));
      };
      const frame: Frame = withAll(computed, new Frame(rows.length, source, whole.control, whole));
      for (const [at, total] of frame.run(program, values, scatterLevels).totals.entries()) own[at] += total;
    }
  }
  return totals;
}
