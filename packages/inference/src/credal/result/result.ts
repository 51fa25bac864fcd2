import { finiteOrNull } from "../../base/finite.ts";
import { checkOptions, refuseUsage } from "../../base/options.ts";
import { Estimate, jsonNumber } from "../../intervals/estimate.ts";
import { reportQuantity } from "../../intervals/quantity.ts";
import { quantityFor } from "../../intervals/question.ts";
import { formulaFor, responseMean } from "../../model/prediction/formula.ts";
import type { Formula } from "../../model/prediction/restate.ts";
import type { Analysis } from "../analysis.ts";
import { type Band, bandOf, boundsIn, orNull, type RowOptions, responseCdf, rowsFor } from "../bounds/band.ts";
import { checkWidths, isWidth, type WidthOptions, widthRules } from "../options.ts";
import type { Cut } from "../width/conditional-path.ts";
import type { CrossValidation } from "../width/cross-validation.ts";
import { type CredalPath, type PathPoint, pointAt, pointsAlong } from "../width/path.ts";
import type { Answers } from "./answers.ts";
import { type CredalSummary, SummaryFields, summarise } from "./summary.ts";
import type { CredalUnit, PositionCounts } from "./units.ts";

/** What each rule would choose. `null` where it has no answer. */
export interface Choices {
  elbow: PathPoint | null;
  cv: PathPoint | null;
}

/** The fuzzy reading, with the shared parameters held at the ordinary fit. */
export interface Fuzzy {
  /** In order of width. `level` is D(δ)/D(0), the share of the possible gain that the width leaves. */
  cuts: Cut[];
  /** The membership function at the cuts' ends, in order of value. */
  points: { value: number; membership: number }[];
  /** The width past which nothing changes; `null` if some unit's mode is at infinity. */
  saturation: number | null;
}

export interface CdfBounds extends Pick<Band, "lower" | "upper"> {
  y: number[];
}

/** The JSON lists the units unless there are more than this. */
const MOST_UNITS_IN_JSON = 10_000;

/** Plain data, with each infinite number as text. */
export function plainJson(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(plainJson);
  if (typeof value !== "object" || value === null || value instanceof Estimate) return jsonNumber(value);
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, plainJson(entry)]));
}

type Internals = { analysis: Analysis; answers?: Answers };
const internals = new WeakMap<CredalResult, Internals>();

/** What a result answers later questions from. Asking starts the time limit afresh. */
export function analysisOf(result: CredalResult): Analysis {
  const { analysis } =
    internals.get(result) ?? refuseUsage("the fit ran out of time, so it can answer no further question");
  analysis.problem.watch.restart();
  return analysis;
}

/** `undefined` if there is no interval. */
function answersIfFound(result: CredalResult): Answers | undefined {
  const isFound = result.logLik !== null && result.ends.every(({ estimate }) => estimate !== null);
  return isFound ? answersOf(result) : undefined;
}

function answersOf(result: CredalResult): Answers {
  analysisOf(result);
  const why = result.rule === "none" ? "no width was given" : "the fit has no maximum";
  return internals.get(result)?.answers ?? refuseUsage(`there is no interval to bound anything over, since ${why}`);
}

function checkNumbers(name: string, values: readonly number[], needs: string, accepts: (x: unknown) => boolean): void {
  if (!Array.isArray(values) || !values.every(accepts)) refuseUsage(`\`${name}\` must be a list of ${needs}`);
}

/** The getters do their work when first read, since on large data each costs many fits. */
export class CredalResult extends SummaryFields {
  constructor(summary: CredalSummary, inside?: Internals) {
    super();
    Object.assign(this, summary);
    if (inside) internals.set(this, inside);
  }

  /** Each unit's values and where they sit. Empty if there is no interval. */
  get units(): CredalUnit[] {
    return answersIfFound(this)?.units() ?? [];
  }

  /** For each varied parameter, how many units sit at each end, inside, or have no say. */
  get positions(): PositionCounts {
    return answersIfFound(this)?.positions() ?? {};
  }

  /** The fits from width 0 to well past the elbow: at each knot where they can be found, else at 50 widths. */
  get path(): CredalPath {
    return analysisOf(this).path();
  }

  /** The fit at the elbow. */
  get elbow(): PathPoint | null {
    const { conditionalPath, fitter } = analysisOf(this);
    const { elbow } = conditionalPath();
    return Number.isNaN(elbow) ? null : pointAt(fitter, elbow);
  }

  /** The score of each candidate width, or of each penalty if that is what was cross-validated. */
  get crossValidation(): CrossValidation | null {
    return analysisOf(this).crossValidation(this.rule === "penalty-cv" ? "penalty" : "width") ?? null;
  }

  get choices(): Choices {
    const analysis = analysisOf(this);
    const cv = analysis.crossValidation("width");
    return { elbow: this.elbow, cv: cv ? pointAt(analysis.fitter, cv.candidates[cv.best].width) : null };
  }

  get fuzzy(): Fuzzy {
    const conditional = analysisOf(this).conditionalPath();
    const cuts = conditional.cuts();
    // A value belongs to the first cut that holds it, which matters only where the cuts are not nested.
    const values = [...new Set(cuts.flatMap(({ lower, upper }) => [lower, upper]))].sort((a, b) => a - b);
    const points = values.map((value) => ({
      value,
      membership: cuts.find(({ lower, upper }) => lower <= value && value <= upper)?.level ?? 0,
    }));
    return { cuts, points, saturation: finiteOrNull(conditional.saturation) };
  }

  /** The membership of one value in the fuzzy reading. */
  membership(value: number): number | null {
    if (!Number.isFinite(value)) refuseUsage("a membership is that of a finite number");
    return orNull(analysisOf(this).conditionalPath().membership(value));
  }

  /** The path at any widths. It is quickest if they are in order. */
  along(widths: readonly number[]): PathPoint[] {
    checkNumbers("widths", widths, "finite numbers, 0 or more", isWidth);
    const analysis = analysisOf(this);
    analysis.requireOneVaried();
    return pointsAlong(analysis.fitter, widths);
  }

  /** The same model and data at another width or penalty, with nothing read or compiled again. */
  refit(options: WidthOptions): CredalResult {
    checkOptions(options, widthRules);
    checkWidths(options, this.vary.length);
    return resultOf(analysisOf(this), options);
  }

  /** The row for any further expression: its bounds over the interval or box, or its estimate if it is shared. */
  interval(target: string): Estimate {
    const answers = answersOf(this);
    const found = answers.answer(quantityFor(target, analysisOf(this).problem.data));
    const { row } = found;
    const diagnostics = [...answers.findings([found]), ...(row.diagnostics ?? [])];
    return new Estimate(row.name, row.estimate, row.se, { ...row, diagnostics });
  }

  /** The bounds of an expression in each row, fitted or new. With no `target`, of the mean of the response. */
  band(target?: string, options: RowOptions = {}): Band {
    const { data } = analysisOf(this).problem;
    const table = rowsFor(data, options);
    const formula = target === undefined ? responseMean(data) : formulaFor(target, data, table);
    return bandOf(formula, data, table, (row) => this.answerTo(row));
  }

  /** The lower and the upper cdf of the response: in one new row, or by default averaged over the fitted rows. */
  cdf(y: readonly number[], options: RowOptions = {}): CdfBounds {
    checkNumbers("y", y, "finite numbers", Number.isFinite);
    const { data } = analysisOf(this).problem;
    const table = rowsFor(data, options);
    if (table && table.rows !== 1) refuseUsage(`a cdf is that of one row, and the options give ${table.rows}`);
    const bounds = y.map((at) => {
      const formula = responseCdf(data, at, !table);
      if (!table) return boundsIn(this.answerTo(formula));
      const { lower, upper } = bandOf(formula, data, table, (row) => this.answerTo(row));
      return [lower[0], upper[0]];
    });
    return { y: [...y], lower: bounds.map(([lower]) => lower), upper: bounds.map(([, upper]) => upper) };
  }

  private answerTo(formula: Formula): Estimate {
    return answersOf(this).answer(reportQuantity(formula, formula.uses, analysisOf(this).problem.data)).row;
  }

  toJSON(): unknown {
    if (!internals.has(this)) return plainJson({ ...this });
    const { rule } = this;
    const showsCv = rule === "none" || rule === "cv" || rule === "penalty-cv";
    return plainJson({
      ...this,
      ...(rule === "none" && { path: this.path, choices: this.choices, fuzzy: this.fuzzy }),
      ...(rule !== "none" && { positions: this.positions }),
      ...(rule !== "none" && analysisOf(this).problem.all.count <= MOST_UNITS_IN_JSON && { units: this.units }),
      ...(showsCv && { crossValidation: this.crossValidation }),
    });
  }
}

export function resultOf(analysis: Analysis, options: WidthOptions): CredalResult {
  const { summary, answers } = summarise(analysis, options);
  return new CredalResult(summary, { analysis, answers });
}
