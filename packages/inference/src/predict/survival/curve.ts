/** What `predict` gives for a Cox fit with no target: S = exp(−H) at each row's time, stratum and covariates. */

import { type Expr, GAPS, newColumn, ROW, reals, sumOf, ZERO } from "@thetahat/autodiff";
import { refuseUsage } from "../../base/options.ts";
import { isUndetermined } from "../../intervals/answer.ts";
import type { MethodLabel } from "../../intervals/estimate.ts";
import type { Request } from "../../intervals/method.ts";
import { assessFunctions } from "../../intervals/obstacles.ts";
import { correctsByDefault, methodTraits } from "../../intervals/options.ts";
import { student, tailOf } from "../../intervals/reference.ts";
import { countCorrection } from "../../intervals/robust/corrections.ts";
import { isRobust } from "../../likelihood/solution.ts";
import { type CoxTerm, coxTermsOf } from "../../model/across/cox.ts";
import { dataVariable } from "../../model/data-variables.ts";
import type { Dataset } from "../../model/dataset.ts";
import type { Grid } from "../../model/prediction/grid.ts";
import { type Formula, replaced } from "../../model/prediction/restate.ts";
import type { PredictionRows } from "../../model/prediction/rows.ts";
import { columnsIn } from "../../model/validate.ts";
import { findLevel } from "../../table/labels.ts";
import { placeFinder } from "../../table/risk-sets.ts";
import type { Table } from "../../table/table.ts";
import { type RowAnswers, stateCode } from "../row-intervals.ts";
import { logHazards } from "./log-hazard.ts";

export function soleCoxTerm({ model }: Dataset): CoxTerm | undefined {
  const [term, other] = model.terms.filter(({ kind }) => kind === "likelihood");
  return other ? undefined : coxTermsOf(model).find((each) => each === term);
}

/** The curve steps at the event times, so those are the fitted values of its time. */
export function withEventTimes(grid: Grid, term: CoxTerm | undefined, fitted: Dataset): Grid {
  if (!term || grid[term.cox.timeName] !== true) return grid;
  const times = Float64Array.from(new Set(term.cox.riskSets(fitted).times)).filter(Number.isFinite);
  return { ...grid, [term.cox.timeName]: times.sort() };
}

/** For each stratum: the last time at which a row was at risk. */
function lastTimes({ cox, weight }: CoxTerm, fitted: Dataset): Float64Array {
  const [times, weights, strata] = fitted.frame.columns([cox.time, weight, cox.stratum ?? ZERO]);
  const last = new Float64Array(cox.riskSets(fitted).firsts.length).fill(-Infinity);
  for (let row = 0; row < times.length; row++)
    if (weights[row]) last[strata[row]] = Math.max(last[strata[row]], times[row]);
  return last;
}

function requestedLimits(request: Request): { method: MethodLabel; critical: number; df?: number } {
  const { solution, options, critical, reference } = request;
  const { method = "auto" } = options;
  if (!methodTraits[method].fromDelta)
    refuseUsage(
      `a Cox fit's survival has no \`${method}\` limits, since its baseline is no part of the partial likelihood`,
      'set `method` to "auto", "delta-scaled" or "delta"',
    );
  const name = method === "delta" ? "delta" : "delta-loglog";
  if (!correctsByDefault(options) || !isRobust(solution)) return { method: name, critical, df: reference.df };
  const { df } = countCorrection(solution);
  return { method: name, critical: student(df).critical(tailOf(options)), df };
}

export class SurvivalCurve {
  /** Its value is only the sum of all that the curve reads. */
  readonly formula: Formula;
  private readonly predictor: Expr;
  private readonly time: Expr;

  /** New rows with none of the covariates get the baseline, where η is 0. They may give a computed time under its own text. */
  constructor(
    private readonly term: CoxTerm,
    private readonly fitted: Dataset,
    table?: Table,
  ) {
    const { predictor, time, timeName, stratum = ZERO } = term.cox;
    const covariates = columnsIn([predictor]).filter((name) => !columnsIn([stratum]).includes(name));
    const isBaseline = !!table && covariates.length > 0 && !covariates.some((name) => table.names.includes(name));
    this.predictor = isBaseline ? ZERO : predictor;
    const read = ({ columns }: Dataset): Float64Array => columns.numbers(timeName);
    const isGiven = table?.names.includes(timeName) && !fitted.columns.has(timeName);
    this.time = isGiven ? dataVariable(timeName, ROW | GAPS, { columns: [timeName], read }) : time;
    const value = sumOf([this.time, stratum, this.predictor]);
    this.formula = {
      name: isBaseline ? "baseline survival" : "survival",
      value,
      range: reals,
      place: term.place,
      uses: [],
    };
  }

  /** Each row's place among the risk sets. A row that is after its stratum's last time is marked. */
  private placesOf(rows: PredictionRows, state: Uint8Array): Int32Array {
    const { term, fitted } = this;
    const { stratum } = term.cox;
    const [time, own] = replaced([this.time, stratum ?? ZERO], rows.adapt);
    const [times, codes] = rows.frame.columns([time, own]);
    const known = stratum && fitted.labels(stratum).levels;
    const exact = new Map(known?.map((label, k) => [label, k]));
    const strata = known
      ? rows.data.labels(own).levels.map((label) => exact.get(label) ?? findLevel(known, label))
      : [0];
    const [placeAt, last] = [placeFinder(term.cox.riskSets(fitted)), lastTimes(term, fitted)];
    return Int32Array.from(times, (at, row) => {
      if (!(at <= last[strata[codes[row]]])) state[row] ||= stateCode("unobserved");
      return state[row] ? 0 : placeAt(strata[codes[row]], at);
    });
  }

  answer(rows: PredictionRows, request: Request): RowAnswers {
    const { solution, options } = request;
    const { method, critical, df } = requestedLimits(request);
    const [all, predictor] = replaced([this.formula.value, this.predictor], rows.adapt);
    const state = rows.unanswerable(all);
    const places = this.placesOf(rows, state);
    const corrects = correctsByDefault(options);
    const f = logHazards(this.term, predictor, places, rows, solution, corrects && isRobust(solution));
    const { hazard, steps } = f.baseline;
    const form = { expr: this.term.cox.predictor, mayHavePole: false, keepsGradient: true };
    const found = assessFunctions(f, form, solution, (row, obstacle) => {
      if (hazard()[places[row]] > 0 && obstacle !== "boundary")
        state[row] ||= stateCode(isUndetermined(obstacle) ? obstacle : "undefined");
    });
    const [estimate, se, lower, upper] = Array.from({ length: 4 }, () => newColumn(state.length));
    const methods = new Array<MethodLabel>(state.length).fill(method);
    places.forEach((place, row) => {
      if (hazard()[place] > 0) {
        const [h, spread] = [Math.exp(found.estimate[row]), found.se[row]];
        estimate[row] = Math.exp(-h);
        se[row] = estimate[row] * h * spread;
        [lower[row], upper[row]] = [critical, -critical].map((z) =>
          method === "delta" ? estimate[row] - z * se[row] : Math.exp(-h * Math.exp(z * spread)),
        );
        return;
      }
      estimate[row] = lower[row] = upper[row] = 1;
      if (!corrects) return;
      // No event yet: the mid-p limit of a Poisson count of 0, where each event would add what one of the first does.
      const perEvent = steps.hazard[place + 1] / steps.counts[place + 1];
      lower[row] = (2 * tailOf(options)) ** (perEvent * Math.exp(f.predictors[row])) || 0;
      methods[row] = "mid-p";
    });
    return { estimate, se, lower, upper, method: methods, state, ...(df && { df: newColumn(state.length).fill(df) }) };
  }
}
