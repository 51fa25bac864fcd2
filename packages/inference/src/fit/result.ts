import { withTemporaryNodes } from "@thetahat/autodiff";
import type { Diagnostic } from "../base/diagnostic.ts";
import { checkOptions, countRule, levelsRule, listRule, refuseUsage } from "../base/options.ts";
import { suggestion } from "../base/wording.ts";
import { Estimate } from "../intervals/estimate.ts";
import { aggregateFindings, answerFindings } from "../intervals/findings.ts";
import { type Request, requestFor } from "../intervals/method.ts";
import { type IntervalOptions, intervalRules } from "../intervals/options.ts";
import { type ProfileContours, type ProfileCurve, profileContours, profileCurve } from "../intervals/profile/curves.ts";
import { quantityFor } from "../intervals/question.ts";
import { answerAll, withRefits } from "../intervals/refit.ts";
import type { RandomSummary } from "../likelihood/latent.ts";
import type { Solution } from "../likelihood/solution.ts";
import type { Roles } from "../model/roles.ts";
import type { FitOptions } from "./options.ts";
import type { LevelSummary } from "./separate-fits.ts";
import { fitText } from "./text.ts";

/** What a result keeps out of its JSON. */
interface Fitted {
  /** A fit that was made elsewhere builds it at the first question. */
  solution(): Solution;
  options: FitOptions;
}

/** A private field holds it, since an entry of a WeakMap would keep a whole fit until the next full collection of garbage. */
let fittedOf: (result: FitResult) => Fitted | undefined;

export const solutionIfAny = (result: FitResult): Solution | undefined => fittedOf(result)?.solution();

/** What a result answers later questions from. Asking starts the time limit afresh. */
export function solutionOf(result: FitResult): Solution {
  if (!(result instanceof FitResult)) refuseUsage("this call takes the result of `fit`");
  if (result.by !== undefined)
    refuseUsage(
      `this result is a table of separate fits by \`${result.by}\`, and the question needs one fit`,
      `fit one level's rows with \`where\`, or give the parameters levels, as in a[${result.by}]`,
    );
  const solution =
    solutionIfAny(result) ?? refuseUsage("the fit ran out of time, so it can answer no further question");
  solution.watch.restart(() => solution.likelihood.data.columns.table.borrowed?.checkUnchanged());
  return solution;
}

/** A later question's options, with the fit's own where it gives none. */
export function optionsFor(result: FitResult, options: IntervalOptions = {}): IntervalOptions {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...fittedOf(result)?.options, ...Object.fromEntries(given) };
}

/** What the JSON of a fit holds. */
export type FitSummary = Omit<FitResult, "get" | "interval" | "profile" | "contours" | "toString" | symbol>;

export class FitResult {
  /** Without the priors. */
  declare readonly logLik: number | null;
  /** Present if the fit is by REML, so that `logLik` compares only between models with the same mean. */
  declare readonly reml?: true;
  /** Present if every parameter has a prior. */
  declare readonly logEvidence?: number | null;
  declare readonly nobs: number;
  /** How many of those rows are censored. Present if the model has censoring. */
  declare readonly censored?: number;
  declare readonly level: number;
  declare readonly vcov: "observed" | "robust";
  declare readonly cluster?: string;
  /** Present if each level of this column has a separate fit. `logLik` and `nobs` are then the sums of the `levels`' own. */
  declare readonly by?: string;
  declare readonly levels?: LevelSummary[];
  /** Every parameter, then every report. */
  declare readonly estimates: Estimate[];
  declare readonly diagnostics: Diagnostic[];
  declare readonly roles: Roles;
  /** Present if the model has random effects. */
  declare readonly random?: RandomSummary;

  readonly #fitted: Fitted | undefined;

  static {
    fittedOf = (result) => (#fitted in Object(result) ? result.#fitted : undefined);
  }

  constructor(summary: FitSummary, state?: Fitted) {
    Object.assign(this, summary);
    this.#fitted = state;
  }

  /** The row of a parameter or a report, by its name in `estimates`. */
  get(name: string): Estimate {
    const row = this.estimates.find((each) => each.name === name);
    if (row) return row;
    if (typeof name !== "string") refuseUsage("a row's name must be text");
    const names = this.estimates.map((each) => each.name);
    return refuseUsage(
      `the result has no row \`${name}\``,
      suggestion(name, names) ?? "`interval` takes any expression",
    );
  }

  /** The table that the command prints. */
  toString(): string {
    return fitText(this);
  }

  /** So that `console.log` prints it under Node. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }

  /** The row for any further g(θ), with no refit. What was found about it is in its own `diagnostics`. */
  interval(target: string, options: IntervalOptions = {}): Estimate {
    checkOptions(options, intervalRules);
    const own = solutionOf(this);
    const settings = optionsFor(this, options);
    return withTemporaryNodes(() => {
      const quantity = quantityFor(target, own.likelihood.data);
      const { solution, answers, moved } = answerAll([quantity], own, settings);
      const diagnostics = [
        ...moved,
        ...answerFindings(answers, solution),
        ...aggregateFindings([quantity], solution, settings),
      ];
      const [{ row }] = answers;
      return new Estimate(row.name, row.estimate, row.se, { ...row, diagnostics });
    });
  }

  /** The profile likelihood of a quantity, at the values `at` or at `points` values round its interval. */
  profile(target: string, options: { level?: number; points?: number; at?: readonly number[] } = {}): ProfileCurve {
    checkOptions(options, { level: intervalRules.level, points: countRule, at: listRule("numbers", Number.isFinite) });
    const { level, points, at } = options;
    return this.profiling({ level }, (request) =>
      profileCurve(quantityFor(target, request.solution.likelihood.data), request, points, at),
    );
  }

  /** The joint confidence regions of two quantities, by their profile likelihood and by the normal approximation. */
  contours(
    first: string,
    second: string,
    options: { levels?: readonly number[]; points?: number } = {},
  ): ProfileContours {
    checkOptions(options, { levels: levelsRule, points: countRule });
    return this.profiling({}, (request) => {
      const [x, y] = [first, second].map((target) => quantityFor(target, request.solution.likelihood.data));
      return profileContours([x, y], request, options.levels ?? [this.level], options.points);
    });
  }

  private profiling<T>(options: IntervalOptions, run: (request: Request) => T): T {
    const ask = (solution: Solution): T => run(requestFor(solution, optionsFor(this, options)));
    return withTemporaryNodes(() => withRefits(solutionOf(this), ask).found);
  }
}
