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
import { isJump, isKink } from "../model/kinks.ts";
import { indexVariable } from "./joint.ts";

/** What a row's value is added to: the coordinate of a z, an entry of their Hessian, or the row's component. */
export type Slot = { z: Expr } | { pair: readonly [Expr, Expr] } | "component";

export interface Output {
  value: Expr;
  slot: Slot;
}

/** Expressions that one kernel keeps row by row. */
export interface Stores {
  exprs: Expr[];
  /** Absent if there is nothing to keep. */
  program?: RowProgram;
}

function storesOf(outputs: readonly Output[]): Stores {
  const exprs = [...new Set(outputs.map(({ value }) => value))];
  return { exprs, program: exprs.length ? new RowProgram({ stores: exprs }) : undefined };
}

export interface SumPlan {
  outputs: Output[];
  stores: Stores;
}

/** The derivatives of some outputs: in each predictor of θ, with its design, and in each z. */
export interface SlopePlan {
  inTheta: (Output & { design: DesignColumn[] })[];
  inEffects: (Output & { z: Expr })[];
  stores: Stores;
}

export type Weighting = "weighted" | "surrogate";

function lazily<Key, T>(make: (key: Key) => T): (key: Key) => T {
  const made = new Map<Key, T>();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key) as T;
  };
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
  readonly sums: (kind: "value" | "newton" | "leverage" | "weighted") => SumPlan;
  readonly slopes: (
    kind: "gradient" | "curvature" | "diagonal" | `${Weighting} ${"value" | "gradient"}` | "score",
  ) => SlopePlan;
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
    this.held = new Set([
      this.share,
      ...standardised,
      ...this.adjoints,
      ...this.pairs.map(({ multiplier }) => multiplier),
    ]);
    // The second derivative does not show a kink or a jump.
    const breaks = postOrder([term]).filter((node) => isKink(node) || isJump(node));
    this.isQuadratic = !inputsOf([...halves, ...breaks]).some((input) => standardised.includes(input));

    const diagonal = gradient.map(({ value, slot }, a) => ({ value: neg(by[a](value)), slot }));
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
    this.sums = lazily((kind) => {
      const outputs = present(summed[kind]());
      return { outputs, stores: storesOf(outputs) };
    });
    this.slopes = lazily((kind) => {
      if (kind === "gradient") return this.slopePlan(gradient, false);
      if (kind === "curvature") return this.slopePlan(this.pairs, true);
      if (kind === "diagonal") return this.slopePlan(diagonal, true);
      if (kind === "score") return this.slopePlan(whole(terms.surrogate), false);
      const [weighting, part] = kind.split(" ") as [Weighting, string];
      return this.slopePlan((part === "value" ? whole : gradientOf)(terms[weighting]), true);
    });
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

  private slopePlan(outputs: readonly Output[], withEffects: boolean): SlopePlan {
    const { roots, predictors, values } = this.cut(outputs.map(({ value }) => value));
    const inTheta = present(
      predictors.flatMap((predictor) => {
        const slopes = substitute(roots.map(differentiator(predictor.variable)), values);
        const design = designOf(predictor);
        return outputs.map(({ slot }, i) => ({ value: slopes[i], slot, design }));
      }),
    );
    const inEffects = present(
      (withEffects ? this.standardised : []).flatMap((z) => {
        const d = differentiator(z);
        return outputs.map(({ value, slot }) => ({ value: d(value), slot, z }));
      }),
    );
    return { inTheta, inEffects, stores: storesOf([...inTheta, ...inEffects]) };
  }
}
