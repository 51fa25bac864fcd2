import { lazy } from "@thetahat/autodiff";
import type { Model as Tree } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import type { Diagnostic } from "../base/diagnostic.ts";
import { refuseUsage } from "../base/options.ts";
import type { CredalOptions, WidthOptions } from "./options.ts";
import { Fitter } from "./outer/fitter.ts";
import type { CredalProblem } from "./problem/problem.ts";
import { type Comparison, compareWithRandom } from "./result/compare.ts";
import { type NoMaximumCause, unitCount } from "./result/findings.ts";
import { ConditionalPath } from "./width/conditional-path.ts";
import { type CrossValidation, crossValidate } from "./width/cross-validation.ts";
import { type CredalPath, pathOf } from "./width/path.ts";
import { penalisedWidth } from "./width/penalty.ts";

/** The widths that some options lead to, or why they lead to none. */
export type Choice = { cv?: CrossValidation; penalty?: number } & (
  | { widths: readonly number[] }
  | { failure: NoMaximumCause }
);

/** All that does not depend on the width. Each part is made when first asked for, and then kept. */
export class Analysis {
  readonly fitter: Fitter;
  private readonly crossValidations = new Map<CrossValidation["of"], CrossValidation>();

  constructor(
    readonly problem: CredalProblem,
    private readonly tree: Tree,
    readonly options: CredalOptions,
    readonly checked: { nobs: number; diagnostics: Diagnostic[] },
  ) {
    this.fitter = new Fitter(problem);
  }

  requireOneVaried(): void {
    if (this.problem.axes.length > 1) refuseUsage("a path, and all that is read from it, takes one varied parameter");
  }

  readonly conditionalPath = lazy((): ConditionalPath => {
    this.requireOneVaried();
    return new ConditionalPath(this.problem);
  });

  readonly path = lazy((): CredalPath => pathOf(this.fitter, this.conditionalPath()));

  /** `undefined` if there is no elbow to place the candidates by, or no unit to leave out. */
  crossValidation(of: CrossValidation["of"]): CrossValidation | undefined {
    const { elbow } = this.conditionalPath();
    if (Number.isNaN(elbow) || unitCount(this.problem) < 2) return undefined;
    return cached(this.crossValidations, of, () => crossValidate(this.fitter, elbow, of));
  }

  readonly comparison = lazy((): Comparison => {
    const { vary, by, width, penalty, compare, ...rest } = this.options;
    return compareWithRandom(this.problem, this.tree, by as string, rest);
  });

  /** `undefined` if the options give neither a width nor a penalty. */
  choose({ width, penalty }: WidthOptions): Choice | undefined {
    if (width === "cv" || penalty === "cv") {
      if (unitCount(this.problem) < 2) refuseUsage("cross-validation leaves units out, and there is only one");
      const cv = this.crossValidation(width === "cv" ? "width" : "penalty");
      if (!cv) return { failure: "elbow" };
      const best = cv.candidates[cv.best];
      return width === "cv" ? { cv, widths: [best.width] } : { ...this.penalised(best.penalty ?? 1), cv };
    }
    if (width === "elbow") {
      const { elbow } = this.conditionalPath();
      return Number.isNaN(elbow) ? { failure: "elbow" } : { widths: [elbow] };
    }
    if (penalty !== undefined) return this.penalised(penalty);
    return width === undefined ? undefined : { widths: [width].flat() };
  }

  private penalised(penalty: number): Choice {
    const width = penalisedWidth(this.fitter, penalty);
    if (width !== undefined) return { penalty, widths: [width] };
    return { penalty, failure: penalty > 0 || this.fitter.free().unbounded ? "penalty" : "divergent" };
  }
}
