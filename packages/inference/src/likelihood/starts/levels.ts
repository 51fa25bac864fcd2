/**
 * Starts for the levels of large factors, each from its own rows. Newton's method gains only about 1 a step on a level whose
 * rate is far too high, and with thousands of levels some always are.
 */
import {
  derivative,
  type Expr,
  hasParameter,
  inputsOf,
  isAggregate,
  type ParameterSpace,
  RowProgram,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import { referenceOf } from "../../model/parameter.ts";
import { sampleOf } from "../../model/row-sample.ts";
import { isStrictMaximum, maximise } from "../../optimise/maximise.ts";
import { isBounded } from "../../optimise/objective.ts";
import type { Likelihood } from "../likelihood.ts";

/** With fewer levels or rows than these, the steps that are saved cost less than a kernel of its own. */
const LEAST = { levels: 200, rows: 20_000 };
/** The most that a start changes the log of a level's curvature. One with no events would otherwise start at infinity. */
const MOST_CHANGE = 2;
const SAMPLE = { rows: 16_000, perParameter: 50, maxSteps: 8 };

/** For each gathered parameter, the first three derivatives of a row's term in it, summed by level. */
function programsOf(term: Expr): { gather: Expr; program: RowProgram }[] {
  const inputs = inputsOf([term]).filter(hasParameter);
  return (inputs.some(isAggregate) ? [] : inputs.filter(({ index }) => index)).map((gather) => {
    const first = derivative(term, gather);
    const second = derivative(first, gather);
    const values = [first, second, derivative(second, gather)];
    return { gather, program: new RowProgram({ scatters: [{ index: gather.index as Expr, values }] }) };
  });
}

/** The root of g − c (eᵏᵗ − 1) / k, which has the same three derivatives. It is the maximum itself for a log or identity link. */
function stepFor(first: number, second: number, third: number): number {
  const [newton, rate] = [-first / second, third / second];
  if (!(second < 0 && Number.isFinite(newton + rate))) return 0;
  const change = Math.log(Math.max(0, 1 + rate * newton));
  return Math.abs(change) < 1e-6 ? newton : Math.max(-MOST_CHANGE, Math.min(MOST_CHANGE, change)) / rate;
}

/** Moves the levels of one parameter after another. A base level's step is taken from all the others, for a later parameter to make up. */
function sweep(theta: Float64Array, { data, objective, at, compile }: Likelihood): void {
  // A database's sample has rows of every level, and costs no scan.
  const frame = data.frame.remote?.sample(data.frame.rows) ?? data.frame;
  const hasBase = ({ gather }: { gather: Expr }): number => +data.layout.tableOf(gather).subarray(0, -1).includes(-1);
  for (const { gather, program } of compile(data.model.rowTerm, programsOf).toSorted(
    (a, b) => hasBase(b) - hasBase(a),
  )) {
    const table = data.layout.tableOf(gather);
    const { totals } = frame.run(program, at(theta).inputs, [table.length]);
    const stepAt = (level: number): number => {
      const from = program.scattersAt + 3 * level;
      return stepFor(totals[from], totals[from + 1], totals[from + 2]);
    };
    const ofBase = referenceOf(gather)?.parameter.base ? stepAt(table.indexOf(-1)) : 0;
    for (const [level, position] of table.entries())
      if (position >= 0 && !isBounded(objective, position)) theta[position] += stepAt(level) - ofBase;
  }
}

/** Moves the parameters outside the large factors to their best on a sample, with the levels as they are. Gives whether there are any. */
function fitOthers(theta: Float64Array, { data, objective, at, target }: Likelihood): boolean {
  const { model, layout, frame } = data;
  const first = layout.pattern?.size ?? layout.lead;
  if (first === layout.size) return false;
  const [tables, place] = [new Map<Expr, Int32Array>(), (position: number): number => Math.max(-1, position - first)];
  const space: ParameterSpace = {
    size: layout.size - first,
    lead: 0,
    frozen: at(theta.slice()).inputs,
    positionOf: (parameter) => place(layout.positionOf(parameter)),
    tableOf: (gather) => cached(tables, gather, () => layout.tableOf(gather).map(place)),
  };
  const rows = Math.max(SAMPLE.rows, SAMPLE.perParameter * space.size);
  const evaluate = target(model.objective, rows < frame.rows ? sampleOf(frame, rows) : frame, space);
  const others = { lower: objective.lower.subarray(first), upper: objective.upper.subarray(first), evaluate };
  const ascent = maximise(others, theta.slice(first), { maxSteps: SAMPLE.maxSteps, tolerance: space.size });
  // A sample can be separated where the whole is not.
  if (!ascent || !isStrictMaximum(ascent)) return false;
  theta.set(ascent.theta, first);
  return true;
}

/** For a likelihood with a single maximum, which any start leads to. */
export function withLevelStarts(start: Float64Array, likelihood: Likelihood): Float64Array {
  const { model, layout, frame } = likelihood.data;
  if (layout.lead < LEAST.levels || frame.rows < LEAST.rows || model.dependence || model.random.length) return start;
  const theta = start.slice();
  sweep(theta, likelihood);
  if (fitOthers(theta, likelihood)) sweep(theta, likelihood);
  return theta;
}
