/** The derivatives of the reduced log-likelihood when rows are the units and one parameter varies, in one pass. */
import {
  and,
  cutAtPredictors,
  derivatives,
  div,
  type Expr,
  eq,
  ifElse,
  isZero,
  Jet,
  lt,
  mul,
  mulOrZero,
  type Point,
  type Predictor,
  RowSum,
  type SymmetricMatrix,
  sub,
  sumOf,
  ZERO,
} from "@thetahat/autodiff";
import type { CredalProblem } from "../problem/problem.ts";
import { UnitPoint, type UnitSet } from "../problem/unit-set.ts";
import { AT_LOWER, AT_UPPER, INSIDE } from "../problem/unit-term.ts";

export class RowJets {
  private readonly predictors: Predictor[];
  private readonly first: Expr[];
  private readonly sum: RowSum;

  constructor(private readonly problem: CredalProblem) {
    const { counted, side, values, lowers, uppers } = problem.term;
    const [own] = values;
    const { roots, predictors } = cutAtPredictors([counted]);
    const moving = predictors.filter(({ variable }) => variable !== problem.term.copies);
    const variables = moving.map(({ variable }) => variable);
    const { first, second } = derivatives(roots[0], variables, 2);
    const loadings = moving.map(({ terms }) => terms.find(({ input }) => input === own)?.coefficient ?? ZERO);
    const alongOwn = (entries: readonly Expr[]): Expr => sumOf(entries.map((x, j) => mulOrZero(loadings[j], x)));
    const cross = moving.map((_, j) => alongOwn(moving.map((_, k) => second[Math.max(j, k)][Math.min(j, k)])));
    const ownCurvature = alongOwn(cross);
    const inside = eq(side, INSIDE);
    // An inside row's value undoes any change in the only predictor that holds it: exactly, and at a kink too.
    const holders = loadings.filter((loading) => !isZero(loading)).length;
    const isUndone = (j: number): boolean => holders === 1 && !isZero(loadings[j]);
    this.first = first.map((slope, j) => (isUndone(j) ? ifElse(inside, 0, slope) : slope));
    const reduced = second.map((row, j) =>
      row.map((entry, k) =>
        isUndone(j) || isUndone(k)
          ? ifElse(inside, 0, entry)
          : sub(entry, ifElse(and(inside, lt(ownCurvature, 0)), div(mul(cross[j], cross[k]), ownCurvature), 0)),
      ),
    );
    const atEnds = (coefficient: Expr): Predictor["terms"] => [
      { input: lowers[0], coefficient: ifElse(eq(side, AT_LOWER), coefficient, 0) },
      { input: uppers[0], coefficient: ifElse(eq(side, AT_UPPER), coefficient, 0) },
    ];
    this.predictors = moving.map((predictor) => ({
      ...predictor,
      terms: predictor.terms.flatMap((term) => (term.input === own ? atEnds(term.coefficient) : [term])),
    }));
    this.sum = new RowSum(this.predictors, roots[0], { first: this.first, second: reduced });
  }

  /** In the vector of ends, with the units placed. An inside unit adds ℓψψ − ℓψθ ℓθψ / ℓθθ. */
  jet(set: UnitSet, point: Point): Jet {
    return this.added(this.sum, set, point);
  }

  /** Σ s sᵀ over the units, in the vector of ends. */
  scoreProducts(set: UnitSet, point: Point): SymmetricMatrix {
    const { first } = this;
    const { copies = 1 } = this.problem.term;
    const second = first.map((a, j) => first.slice(0, j + 1).map((b) => div(mul(a, b), copies)));
    return this.added(new RowSum(this.predictors, ZERO, { first: [], second }), set, point).hessian;
  }

  private added(sum: RowSum, set: UnitSet, point: Point): Jet {
    const jet = new Jet(point.space, 2);
    sum.addTo(jet, new UnitPoint(set, point), point.sources(sum.inputs, 2));
    return jet;
  }
}
