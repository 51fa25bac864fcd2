/**
 * Whether an objective is a loss: a `loglik` whose multiple is arbitrary, so that its curvature measures no variance.
 * A term is a log density if exp(term) has mass 1 over its response, and one but for a constant if its mass is free of θ
 * while that of no other multiple is. Where masses cannot tell, as for censored or joint responses, its form does.
 * A composite likelihood counts as a loss too.
 */

import {
  constant,
  div,
  divOp,
  type Expr,
  fold,
  hasParameter,
  inputsOf,
  isAggregate,
  isZero,
  linearForm,
  mul,
  type Point,
  replacing,
  sumOf,
  variable,
  variesByRow,
  withArgs,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { standInFor } from "../model/across/held.ts";
import { acrossIn } from "../model/across/reads.ts";
import type { Dataset } from "../model/dataset.ts";
import { Density, DIVERGENT_MASS } from "../model/density.ts";
import type { Model, Term } from "../model/model.ts";
import { addsLogDensity, addsNormaliser, possibleResponses, rowTermsOf } from "../model/raw-terms.ts";
import { RowSample, spreadRows } from "../model/row-sample.ts";
import { incommensurate, type Maximum } from "../optimise/diagnose/maximum.ts";
import { afterStep } from "../optimise/objective.ts";
import { whyComposite } from "./composite.ts";
import { type Likelihood, tiesOf } from "./likelihood.ts";

/** Log masses that differ by less than this are equal, but for the quadrature's error. */
const LOG_MASS_TOLERANCE = 1e-5;
/** Masses are compared this many of one row's standard errors from the estimates. */
const STEP = 0.3;
const ROWS = { sampled: 48, integrated: 2 };
const OTHER_MULTIPLES = [2, 0.5];

type Verdict = "density" | "loss" | undefined;

/** The estimates and a point near them. */
function comparedPoints(likelihood: Likelihood, { theta, held, factor }: Maximum): Point[] {
  const direction = factor.backward(theta.map((_, i) => (held[i] ? 0 : incommensurate(i))));
  const share = STEP * Math.sqrt(likelihood.data.frame.rows / theta.length);
  const points = [theta, afterStep(likelihood.objective, theta, direction, share)];
  return points.map((at) => likelihood.at(at, likelihood.data.frame.inMemory).inputs);
}

/** What the masses over one column say, in a few rows. */
function verdictsOver(response: Expr, term: Expr, sample: RowSample, points: readonly Point[]): Verdict[] {
  const [y, multiple] = [variable("y"), variable("multiple")];
  // What a row reads from other rows is given.
  const nodes = acrossIn([term]);
  const standIns = nodes.map(standInFor);
  const density = new Density(mul(multiple, replacing(term, [response, ...nodes], [y, ...standIns])), y, []);
  const inputs = density.inputs.map((input) => nodes[standIns.indexOf(input)] ?? input);
  // Without one, a mass of 1 is chance, as that of −2|e| is.
  const hasConstant = !isZero(linearForm(term).offset) || addsNormaliser(term);
  const outcomes = sample.values(response);
  const discrete = outcomes.every((outcome) => outcome === 0 || outcome === 1);
  const starts = discrete ? [0] : outcomes.every((outcome) => outcome >= 0) ? [-Infinity, 0] : [-Infinity];
  return starts.flatMap((from) =>
    Array.from(spreadRows(outcomes.length, ROWS.integrated), (i): Verdict => {
      const logMass = (times: number, point: Point): number => {
        const row = sample.rows[i];
        const values = inputs.map((input) => {
          if (input === multiple) return times;
          if (!variesByRow(input)) return point.scalar(input);
          return hasParameter(input) ? point.columns([input])[0][row] : point.frame.column(input)[row];
        });
        if (discrete) return Math.log(density.mass(values, true, 0, 1));
        // The cut at the outcome shows the quadrature where the mode is.
        return Math.log(
          density.mass(values, false, from, outcomes[i]) + density.mass(values, false, outcomes[i], Infinity),
        );
      };
      const fixedLogMass = (times: number): number | undefined => {
        const here = logMass(times, points[0]);
        const converges = Math.abs(here) < Math.log(DIVERGENT_MASS);
        return converges && Math.abs(here - logMass(times, points[1])) < LOG_MASS_TOLERANCE ? here : undefined;
      };
      const own = fixedLogMass(1);
      if (own !== undefined && Math.abs(own) < LOG_MASS_TOLERANCE && hasConstant) return "density";
      if (OTHER_MULTIPLES.some((times) => fixedLogMass(times) !== undefined)) return "loss";
      return own === undefined ? undefined : "density";
    }),
  );
}

const readsRows = ({ kind, perRow, value }: Term): boolean =>
  kind === "likelihood" && (perRow || inputsOf([value]).some(isAggregate));

/** A `loglik` that holds parameters and reads no rows. */
export const isPenalty = (term: Term): boolean =>
  term.kind === "likelihood" && !readsRows(term) && hasParameter(term.value);

/** The term and its one sum, if the data enter only by a function of that sum, as in −log(sum(r²)). It has the sum's optimum. */
export function transformedSum(model: Model): { term: Term; sum: Expr } | undefined {
  const [term, ...others] = model.terms.filter((each) => readsRows(each) && hasParameter(each.value));
  if (!term || others.length || rowTermsOf(model).some(({ value }) => hasParameter(value))) return undefined;
  const [sum, ...rest] = inputsOf([term.value]).filter(hasParameter);
  return !rest.length && isAggregate(sum) ? { term, sum } : undefined;
}

/**
 * A term with its summaries of the data as numbers. Outside a row's term only a divisor is one, since a factor there
 * stands for a sum over the rows, as in count() · log(s).
 */
function withKnownMultiples({ value, perRow }: Term, { frame }: Dataset): Expr {
  const known = (expr: Expr): Expr => (hasParameter(expr) || variesByRow(expr) ? expr : constant(frame.scalar(expr)));
  return fold<Expr>([value], (node, args) => {
    if (perRow && isAggregate(node)) return known(node);
    return node.op === divOp ? div(args[0], known(args[1])) : withArgs(node, args);
  })[0];
}

function judge(likelihood: Likelihood, maximum: Maximum): boolean {
  const { model, frame } = likelihood.data;
  if (whyComposite(likelihood)) return true;
  const isObserved = model.terms.some(({ kind, observation, cox }) => kind === "likelihood" && (observation || cox));
  const terms = model.terms.filter(readsRows);
  const ties = tiesOf(likelihood);
  if ((model.dependence && !ties) || isObserved || !terms.length) return false;
  if (transformedSum(model)) return true;
  const rowTerms = rowTermsOf(model).filter(({ weight }) => !inputsOf([weight]).some(isAggregate));
  if (rowTerms.some(({ value }) => addsLogDensity(value, model))) return false;
  const points = comparedPoints(likelihood, maximum);
  // A row's outcome is not free while its group's sums are held.
  const integrated = ties && !ties.isSequential ? [] : rowTerms;
  const verdicts = [...new Set(integrated.map(({ active }) => active))].flatMap((active) => {
    const sum = sumOf(rowTerms.filter((term) => term.active === active).map(({ value }) => value));
    const sample = new RowSample(frame, active, ROWS.sampled);
    return likelihood.compile(sum, (term) =>
      possibleResponses(term).flatMap((response) => verdictsOver(response, term, sample, points)),
    );
  });
  if (verdicts.includes("density")) return false;
  return (
    verdicts.includes("loss") || !addsNormaliser(sumOf(terms.map((term) => withKnownMultiples(term, likelihood.data))))
  );
}

const known = new WeakMap<Dataset, boolean>();

export const isLoss = (likelihood: Likelihood, maximum: Maximum): boolean =>
  maximum.converged && cached(known, likelihood.data, () => judge(likelihood, maximum));
