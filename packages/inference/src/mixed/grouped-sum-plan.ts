/** The derivatives and kernels that integrating a row-level term over the standardised effects z needs. Each is made on first use. */
import {
  add,
  cutAtPredictors,
  type DesignColumn,
  derivatives,
  designOf,
  differentiator,
  type Expr,
  eq,
  gathered,
  inputsOf,
  isZero,
  mul,
  mulOrZero,
  neg,
  type Order,
  type Predictor,
  postOrder,
  predictorValues,
  RowProgram,
  RowSum,
  sub,
  substitute,
  sumOf,
  ZERO,
} from "@thetahat/autodiff";
import { cached } from "../base/cached.ts";
import { isJump, isKink } from "../model/kinks.ts";
import { indexVariable } from "./joint.ts";

/** What a row's value is added to: the coordinate of a z, an entry of their Hessian, or the row's component. */
export type Slot = { z: Expr } | { pair: readonly [Expr, Expr] } | "component";

interface Output {
  value: Expr;
  slot: Slot;
}

/** Outputs, with the kernel that keeps their distinct expressions row by row, if there are any. */
export interface SumPlan {
  outputs: Output[];
  exprs: Expr[];
  program?: RowProgram;
}

function sumPlan(outputs: Output[]): SumPlan {
  const exprs = [...new Set(outputs.map(({ value }) => value))];
  return { outputs, exprs, program: exprs.length ? new RowProgram({ stores: exprs }) : undefined };
}

/** The derivatives of some outputs: in each predictor of θ, with its design, and in each z. */
interface SlopePlan extends SumPlan {
  inTheta: (Output & { design: DesignColumn[] })[];
  inEffects: (Output & { z: Expr })[];
}

export type Weighting = "weighted" | "surrogate";
export type Sum = "value" | "newton" | "leverage" | "weighted";
/** What is differentiated in θ: h_z, −h_zz or its diagonal, or a weighting of h or of h_z. `held` is the weighted h, with no slope in z. */
export type SlopeKind = "gradient" | "curvature" | "diagonal" | "held" | `${Weighting} ${"value" | "gradient"}`;

function lazily<Key, T>(make: (key: Key) => T): (key: Key) => T {
  const made = new Map<Key, T>();
  return (key) => cached(made, key, () => make(key));
}

const present = <T extends Output>(outputs: readonly T[]): T[] => outputs.filter(({ value }) => !isZero(value));

export class GroupedSumPlan {
  /** The weight of the term in each component. */
  readonly share: Expr = gathered("share", indexVariable());
  /** For each z, the multiplier of the term's slope in it. */
  readonly adjoints: Expr[];
  /** The entries of minus the Hessian in z, each with its multiplier. */
  readonly pairs: (Output & { multiplier: Expr })[];
  /** Whether the term is quadratic in z. */
  readonly isQuadratic: boolean;
  readonly sums: (kind: Sum) => SumPlan;
  readonly slopes: (of: SlopeKind) => SlopePlan;
  readonly rowSum: (kind: `${Weighting} ${Order}`) => RowSum;
  private readonly held: Set<Expr>;

  /** `mayCoincide` says whether two gathered z can be the same coordinate in a row. */
  constructor(
    readonly term: Expr,
    readonly standardised: readonly Expr[],
    mayCoincide: (a: Expr, b: Expr) => boolean,
  ) {
    const by = standardised.map(differentiator);
    const gradientOf = (expr: Expr): Output[] => standardised.map((z, a) => ({ value: by[a](expr), slot: { z } }));
    const gradient = gradientOf(term);
    const halves: Expr[] = [];
    this.pairs = standardised.flatMap((first, a) =>
      standardised.slice(0, a + 1).flatMap((second, b) => {
        const curvature = neg(by[b](gradient[a].value));
        if (isZero(curvature)) return [];
        const multiplier = gathered("multiplier", indexVariable());
        halves.push(mul(a === b ? 0.5 : 1, mul(multiplier, curvature)));
        const twice = a !== b && mayCoincide(first, second) ? add(1, eq(first.index as Expr, second.index as Expr)) : 1;
        return [{ value: mul(twice, curvature), slot: { pair: [first, second] as const }, multiplier }];
      }),
    );
    this.adjoints = standardised.map(({ index }) => gathered("adjoint", index as Expr));
    const multipliers = this.pairs.map(({ multiplier }) => multiplier);
    this.held = new Set([this.share, ...standardised, ...this.adjoints, ...multipliers]);
    // The second derivative does not show a kink or a jump.
    const breaks = postOrder([term]).filter((node) => isKink(node) || isJump(node));
    this.isQuadratic = !inputsOf([...halves, ...breaks]).some((input) => standardised.includes(input));

    const halfTrace = sumOf(halves);
    const weighted = mulOrZero(this.share, term);
    const adjointTerm = sumOf(gradient.map(({ value }, a) => mul(this.adjoints[a], value)));
    const terms = { weighted, surrogate: add(weighted, sub(adjointTerm, halfTrace)) };
    const whole = (value: Expr): Output[] => [{ value, slot: "component" }];
    const summed = {
      value: () => whole(term),
      newton: () => [...whole(term), ...gradient, ...this.pairs],
      leverage: () => gradientOf(neg(halfTrace)),
      weighted: () => gradientOf(weighted),
    };
    this.sums = lazily((kind) => sumPlan(present(summed[kind]())));
    const differentiated = {
      gradient: () => this.slopePlan(gradient, []),
      curvature: () => this.slopePlan(this.pairs),
      diagonal: () => this.slopePlan(gradient.map(({ value, slot }, a) => ({ value: neg(by[a](value)), slot }))),
      held: () => this.slopePlan(whole(weighted), []),
      "weighted value": () => this.slopePlan(whole(weighted)),
      "weighted gradient": () => this.slopePlan(gradientOf(weighted)),
      "surrogate value": () => this.slopePlan(whole(terms.surrogate), []),
      "surrogate gradient": () => this.slopePlan(gradientOf(terms.surrogate)),
    };
    this.slopes = lazily((of) => differentiated[of]());
    this.rowSum = lazily((kind) => {
      const [weighting, order] = kind.split(" ") as [Weighting, string];
      const { roots, predictors, values } = this.cut([terms[weighting]]);
      const variables = predictors.map(({ variable }) => variable);
      const { first, second } = derivatives(roots[0], variables, Number(order) as Order);
      const filled = (exprs: Expr[]): Expr[] => substitute(exprs, values);
      return new RowSum(predictors, ZERO, { first: filled(first), second: second.map(filled) });
    });
  }

  /** The cut at the predictors of θ. The z and multipliers in a predictor count as part of its offset. */
  private cut(exprs: readonly Expr[]): { roots: Expr[]; predictors: Predictor[]; values: Map<Expr, Expr> } {
    const { roots, predictors } = cutAtPredictors(exprs);
    const own = predictors.map((predictor) => ({
      ...predictor,
      terms: predictor.terms.filter(({ input }) => !this.held.has(input)),
    }));
    return { roots, predictors: own.filter(({ terms }) => terms.length), values: predictorValues(predictors) };
  }

  /** `moving` are the z that follow θ. */
  private slopePlan(outputs: readonly Output[], moving = this.standardised): SlopePlan {
    const { roots, predictors, values } = this.cut(outputs.map(({ value }) => value));
    const inTheta = present(
      predictors.flatMap((predictor) => {
        const slopes = substitute(roots.map(differentiator(predictor.variable)), values);
        const design = designOf(predictor);
        return outputs.map(({ slot }, i) => ({ value: slopes[i], slot, design }));
      }),
    );
    const inEffects = present(
      moving.flatMap((z) => {
        const d = differentiator(z);
        return outputs.map(({ value, slot }) => ({ value: d(value), slot, z }));
      }),
    );
    return { inTheta, inEffects, ...sumPlan([...inTheta, ...inEffects]) };
  }
}
