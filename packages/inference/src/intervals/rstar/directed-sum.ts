/**
 * φ(θ) = Σ aᵢ(θ) vᵢ over the rows, where each vᵢ is a fixed vector as long as θ, and its Jacobian. They are the gradient
 * in θ′, and the mixed Hessian in θ′ and θ, of Σ aᵢ(θ) vᵢ·θ′, so the kernel of a Hessian finds both in one pass.
 */
import {
  cutAtPredictors,
  derivative,
  derivatives,
  type Expr,
  type Frame,
  gathered,
  Jet,
  type LinearTerm,
  mulOrZero,
  PARAMETER,
  type ParameterSpace,
  type Point,
  ROW,
  RowSum,
  reals,
  type Source,
  same,
  siteOf,
  sumOf,
  variable,
  ZERO,
} from "@thetahat/autodiff";
import { SquareMatrix } from "../../numerics/square-matrix.ts";

export interface DirectedPart {
  amount: Expr;
  /** The shares of vᵢ: each the data-only `size` times the gradient of a linear predictor. */
  directions: readonly { size: Expr; terms: readonly LinearTerm[] }[];
}

/** φ is its gradient. A source in θ′ is a position past the end of θ, or one of the `fixed` jets. */
export class DirectedJet extends Jet {
  readonly jacobian: SquareMatrix;

  constructor(
    space: ParameterSpace,
    private readonly fixed: readonly Source[],
  ) {
    super(space, 1);
    this.jacobian = new SquareMatrix(space);
  }

  addJet({ gradient, jacobian }: DirectedJet): this {
    for (let i = 0; i < gradient.length; i++) this.gradient[i] += gradient[i];
    this.jacobian.addMatrix(jacobian);
    return this;
  }

  override addSlope(source: Source, slope: number): void {
    super.addSlope(typeof source === "number" ? source - this.jacobian.size : source, slope);
  }

  override addCurvature(a: Source, b: Source, curvature: number): void {
    const isFixed = typeof a === "number" ? a >= this.jacobian.size : this.fixed.includes(a);
    const [row, column] = isFixed ? [a, b] : [b, a];
    if (typeof row !== "number") {
      for (const [i, slope] of row.gradient.entries()) if (slope) this.addToRow(i, column, curvature * slope);
    } else if (row >= this.jacobian.size) this.addToRow(row - this.jacobian.size, column, curvature);
  }

  private addToRow(i: number, source: Source, amount: number): void {
    if (typeof source !== "number") {
      for (const [j, slope] of source.gradient.entries()) this.jacobian.add(i, j, amount * slope);
    } else if (source >= 0) this.jacobian.add(i, source, amount);
  }
}

const isSameDesign = (a: readonly LinearTerm[], b: readonly LinearTerm[]): boolean =>
  a.length === b.length &&
  a.every(({ input, coefficient }, i) => !input.op && input === b[i].input && same(coefficient, b[i].coefficient));

export class DirectedSum {
  private readonly sum: RowSum;
  /** With one linear predictor, which is also every direction, the Jacobian is symmetric and takes half the work. */
  private readonly symmetric: boolean;
  /** The input of θ that each input of θ′ copies. */
  private readonly originals = new Map<Expr, Expr>();

  constructor(parts: readonly DirectedPart[]) {
    const { roots, predictors } = cutAtPredictors(parts.map(({ amount }) => amount));
    const own = predictors.map((predictor) => predictor.variable);
    this.symmetric =
      own.length === 1 &&
      parts.every(
        ({ directions }) => directions.length === 1 && isSameDesign(directions[0].terms, predictors[0].terms),
      );
    if (this.symmetric) {
      const directed = (of: (root: Expr) => Expr): Expr =>
        sumOf(roots.map((root, i) => mulOrZero(parts[i].directions[0].size, of(root))));
      const second = [[directed((root) => derivative(root, own[0]))]];
      this.sum = new RowSum(predictors, ZERO, { first: [directed((root) => root)], second });
      return;
    }
    const all = [...predictors];
    const first = own.map(() => ZERO);
    const second = own.map((_, j) => first.slice(0, j + 1));
    parts.forEach(({ directions }, i) => {
      const slopes = derivatives(roots[i], own, 1).first;
      for (const { size, terms } of directions) {
        const copies = terms.map(({ input, coefficient }) => ({ input: this.copy(input), coefficient }));
        all.push({ variable: variable("direction", reals, ROW | PARAMETER), value: ZERO, terms: copies });
        first.push(mulOrZero(size, roots[i]));
        second.push(all.map((_, j) => (j < own.length ? mulOrZero(size, slopes[j]) : ZERO)));
      }
    });
    this.sum = new RowSum(all, ZERO, { first, second });
  }

  private symmetricAt(point: Point, frame: Frame): DirectedJet {
    const [plain, jet] = [new Jet(point.space, 2), new DirectedJet(point.space, [])];
    this.sum.addTo(plain, siteOf(point, frame, point.space), point.sources(this.sum.inputs, 1));
    jet.gradient.set(plain.gradient);
    jet.jacobian.addSymmetric(plain.hessian);
    return jet;
  }

  private copy(input: Expr): Expr {
    const copy = input.index ? gathered(input.name, input.index) : variable(input.name);
    this.originals.set(copy, input);
    return copy;
  }

  /** φ over the rows of `frame` as a function of the point, for directions that are gradients at `fitted`. */
  from(fitted: Point, frame: Frame): (point: Point) => DirectedJet {
    const { sum, originals } = this;
    const { space } = fitted;
    if (this.symmetric) return (point) => this.symmetricAt(point, frame);
    const shifted = (position: number): number => (position < 0 ? position : position + space.size);
    const tables = new Map<Expr, Int32Array>();
    const fixed = sum.inputs.map((input): Source | undefined => {
      const original = originals.get(input);
      if (!original) return undefined;
      if (original.index) tables.set(input, space.tableOf(original).map(shifted));
      const [source] = fitted.sources([original], 1);
      return typeof source === "number" ? shifted(source) : source;
    });
    const doubled: ParameterSpace = {
      size: 2 * space.size,
      lead: 0,
      positionOf: (parameter) => space.positionOf(parameter),
      tableOf: (input) => tables.get(input) ?? space.tableOf(input),
    };
    const jets = fixed.filter((source) => source instanceof Jet);
    return (point) => {
      const jet = new DirectedJet(space, jets);
      const sources = sum.inputs.map((input, i) => fixed[i] ?? point.sources([input], 1)[0]);
      sum.addTo(jet, siteOf(point, frame, doubled), sources);
      return jet;
    };
  }
}
