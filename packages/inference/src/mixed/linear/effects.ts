/**
 * Integrates the effects out of a linear mixed model. With A = Σ λ Z for the relative scales λ, V = I + A Aᵀ and the
 * columns X that are left, it gives log det V = log det(I + AᵀA) and Xᵀ V⁻¹ X as functions of λ (Bates et al., 2015).
 */
import { type Expr, zeroVectors } from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Pattern } from "../../numerics/sparse/pattern.ts";
import type { Grouping, Levels } from "../grouping.ts";
import { withAlikeMerged } from "./alike-groups.ts";
import { type Cells, type Design, gram } from "./design.ts";
import {
  type Bordered,
  type Derivatives,
  denseElimination,
  type Eliminated,
  eliminate,
  remembered,
  type Traces,
} from "./elimination.ts";
import { addMultiple, combination } from "./entries.ts";
import type { Product } from "./form.ts";
import { type SparseSums, sparseSums } from "./sparse-sums.ts";

/** What may be left inexact where it is costly. */
export interface Accuracy {
  /** The Hessian in λ need only be good enough for an ascent. */
  isRough?: boolean;
  /** The value need only be good enough for a profile, and so may come from a Taylor series in the large factors' λ. */
  isForProfile?: boolean;
}

/** From this many columns in the factor's dense tail, factoring is most of the cost of a fit. */
const COSTLY_TAIL = 200;
/** Then small factors, whose variances get profiled, are eliminated after the others, while they have this share of its width. */
const LATE_SHARE = 1 / 16;
/** From this many entries in the factor, a Taylor series about an earlier λ may stand in for it. */
const MANY_ENTRIES = 10_000;
/** How far that series reaches. A relative step in λ changes the Hessian by about as much. */
const SERIES = {
  exactStep: 1e-6, // It leaves the value and the gradient exact.
  profileStep: 1e-3, // It leaves degrees of freedom good to two or three digits.
  remainder: 5e-4, // What the ascents along a profile may leave out of the log-likelihood. Their tolerance is wider.
};

/** A λ that is worked out from other parameters may differ by this share, through rounding. */
const SAME_SCALE = 4 * Number.EPSILON;
/** Traces are found anew once their stand-ins have changed by the square of this factor. */
const MOST_GROWTH = 2;

const isCostly = ({ size, fullFrom }: Pattern): boolean => size - fullFrom >= COSTLY_TAIL;

/** The derivative of λₛ λₜ. An index of −1 stands for a factor of 1. */
function productDerivative(scales: ArrayLike<number>, s: number, t: number, [a, b]: readonly number[]): number {
  const [first, second] = [scales[s] ?? 1, scales[t] ?? 1];
  if (a === undefined) return first * second;
  if (b === undefined) return (s === a ? second : 0) + (t === a ? first : 0);
  return +(s === a && t === b) + +(s === b && t === a);
}

/** The effects of small factors that have a column and a scale each. */
function lateProducts({ pattern, levels }: Grouping, products: readonly Required<Product>[]): Map<Product, number[]> {
  const late = new Map<Product, number[]>();
  let room = isCostly(pattern) ? LATE_SHARE * (pattern.size - pattern.fullFrom) : 0;
  for (const { first, labels, groupingFactor } of levels.toSorted((a, b) => a.labels.length - b.labels.length)) {
    const [{ standardised }, ...others] = groupingFactor.memberships;
    for (const [member, z] of others.length ? [] : standardised.entries()) {
      const own = products.filter(({ gathered }) => gathered === z);
      if (own.length !== 1 || labels.length > room) continue;
      room -= labels.length;
      late.set(
        own[0],
        labels.map((_, level) => first + level * standardised.length + member),
      );
    }
  }
  return late;
}

/** The function's quadratic about the point that its derivatives are at, a `step` from there. */
function continued<T>(known: Derivatives<T>, step: Float64Array, combine: (terms: [number, T][]) => T): Derivatives<T> {
  const from = (by: number[], order: number, weight: number): [number, T][] => [
    [weight, known(...by.toSorted((a, b) => b - a))],
    ...(by.length < 2 ? [...step].flatMap((length, a) => from([...by, a], order + 1, (weight * length) / order)) : []),
  ];
  return remembered((...by) => combine(from(by, 1, 1)));
}

interface Anchor {
  scales: Float64Array;
  eliminated: ReturnType<typeof eliminate>;
  /** Whether the whole complement's second derivatives have been found, which the series needs. */
  isCurved: boolean;
}

export class IntegratedEffects {
  /** The λ, as functions of θ. Those of the sparse factor come first. */
  readonly scales: Expr[];
  private readonly early: number;
  /** Their other columns are the late effects' and then X, whose products with each other are `outer`. */
  private readonly sums: SparseSums;
  private readonly outer: Float64Array;
  /** The λ of each late effect. */
  private readonly lateScales: number[];
  private readonly width: number;
  private readonly eliminateLate: ReturnType<typeof denseElimination> | undefined;
  /** How many effects each early λ scales. */
  private readonly counts: number[];
  /** The last two points at which H was factored, the latest first. */
  private anchors: Anchor[] = [];
  /** The last exact traces, with their diagonal stand-ins. */
  private calibration: { exact: Float64Array; diagonal: Float64Array } | undefined;

  /** `squares` is XᵀX. */
  constructor(grouping: Grouping, products: readonly Required<Product>[], x: Design, squares: readonly Float64Array[]) {
    const late = lateProducts(grouping, products);
    const early = products.filter((product) => !late.has(product));
    const lateCoordinates = [...late.values()].flat();
    const { pattern, numbers } = grouping.pattern.without(lateCoordinates);
    const scales = [...new Set(early.map(({ scalar }) => scalar))];
    const lateCount = lateCoordinates.length;
    this.early = scales.length;
    this.scales = [...scales, ...[...late.keys()].map(({ scalar }) => scalar)];
    this.lateScales = [...late.values()].flatMap((own, k) => own.map(() => scales.length + k));
    this.width = lateCount + x.width;
    this.eliminateLate = lateCount ? denseElimination(lateCount, this.width) : undefined;

    const renumbered = new Map<Expr, Int32Array>();
    const cellsOf = ({ column, gathered }: Product, places?: Int32Array): Cells & { at: Int32Array } => {
      const own = grouping.coordinates.get(gathered as Expr) as Int32Array;
      const at = cached(renumbered, gathered as Expr, () => (places ? own.map((i) => places[i]) : own));
      return { values: grouping.data.frame.column(column), at };
    };
    const latePlaces = new Int32Array(lateCount && grouping.size + 1).fill(this.width);
    for (const [k, i] of lateCoordinates.entries()) latePlaces[i] = k;
    const lateCells = [...late.keys()].map((product) => cellsOf(product, latePlaces));
    const shifted = ({ values, at }: Cells): Cells => ({
      values,
      at: typeof at === "number" ? lateCount + at : at.map((column) => lateCount + column),
    });
    const rest = lateCount ? { width: this.width, cells: [...lateCells, ...x.cells.map(shifted)] } : x;
    this.outer = Float64Array.from((lateCount ? gram(rest, rest) : squares).flatMap((row) => [...row]));

    const cells = early.map((product) => ({ ...cellsOf(product, numbers), scale: scales.indexOf(product.scalar) }));
    const sums = sparseSums(pattern, cells, scales.length, rest);
    this.sums = grouping.isGrouped ? withAlikeMerged(sums, grouping.size / grouping.components) : sums;
    const levelsOf = ({ gathered }: Required<Product>): Levels[] =>
      grouping.levels.filter(({ groupingFactor }) =>
        groupingFactor.memberships.some(({ standardised }) => standardised.includes(gathered)),
      );
    this.counts = scales.map((scale) =>
      early
        .filter(({ scalar }) => scalar === scale)
        .flatMap(levelsOf)
        .reduce((count, { labels }) => count + labels.length, 0),
    );
  }

  at(scales: Float64Array, accuracy: Accuracy): Eliminated {
    const { early, lateScales, width, eliminateLate } = this;
    const first = this.afterEarly(scales.slice(0, early), accuracy);
    if (!eliminateLate) return first;
    const scaled: Derivatives<Float64Array> = (...by) => {
      const own = by.filter((a) => a >= early);
      const square = first.complement(...by.filter((a) => a < early)).slice();
      for (let i = 0; i < width; i++) {
        for (let j = 0; j < width; j++)
          square[i * width + j] *= productDerivative(scales, lateScales[i] ?? -1, lateScales[j] ?? -1, own);
        if (!by.length && i < lateScales.length) square[i * width + i] += 1;
      }
      return square;
    };
    const { logDeterminant, complement } = eliminateLate(scaled, scales.length);
    return {
      complement,
      logDeterminant: (...by) => logDeterminant(...by) + (by.every((a) => a < early) ? first.logDeterminant(...by) : 0),
    };
  }

  private afterEarly(scales: Float64Array, accuracy: Accuracy): Eliminated {
    const { anchors, sums, counts } = this;
    const { pattern } = sums;
    const tracesFrom = (traces: Traces): Float64Array => this.tracesFrom(traces, accuracy);
    const reach = (a: number): number => {
      if (!accuracy.isForProfile) return SERIES.exactStep;
      // Each effect adds at most about δ³ to the remainder, for a relative step δ.
      return accuracy.isRough ? Math.cbrt(SERIES.remainder / counts[a]) : SERIES.profileStep;
    };
    const exactlyAt = (anchor: Anchor): Eliminated => {
      const known = anchor.eliminated(tracesFrom);
      const complement: Derivatives<Float64Array> = (...by) => {
        anchor.isCurved ||= by.length === 2;
        return known.complement(...by);
      };
      return { ...known, complement };
    };
    const isWithin = (anchor: Anchor, share: (a: number) => number): boolean =>
      scales.every((x, a) => Math.abs(x - anchor.scales[a]) <= share(a) * Math.abs(x));
    const same = anchors.find((anchor) => isWithin(anchor, () => SAME_SCALE));
    if (same) return exactlyAt(same);
    const near = anchors.find((anchor) => (anchor.isCurved || isCostly(pattern)) && isWithin(anchor, reach));
    if (near && pattern.entries >= MANY_ENTRIES) {
      const [known, steps] = [exactlyAt(near), scales.map((x, a) => x - near.scales[a])];
      return {
        logDeterminant: continued(known.logDeterminant, steps, (terms) =>
          terms.reduce((sum, [w, x]) => sum + w * x, 0),
        ),
        complement: continued(known.complement, steps, combination),
      };
    }
    const eliminated = eliminate(sums, (...by) => this.matrixAt(scales, by), scales.length);
    this.anchors = [{ scales, eliminated, isCurved: false }, ...anchors.slice(0, 1)];
    return exactlyAt(this.anchors[0]);
  }

  /** Rough traces are the last exact ones, scaled by how their stand-ins have changed since. */
  private tracesFrom({ exact, diagonal }: Traces, { isRough }: Accuracy): Float64Array {
    const { calibration, early } = this;
    const { pattern } = this.sums;
    if (pattern.fullFrom === pattern.size) return exact();
    if (isRough && !calibration && isCostly(pattern)) return diagonal();
    if (isRough && calibration) {
      const growth = (a: number): number =>
        Math.sqrt(diagonal()[a * (early + 1)] / calibration.diagonal[a * (early + 1)]);
      const growths = Array.from({ length: early }, (_, a) => growth(a));
      if (growths.every((x) => Math.abs(Math.log(x)) < Math.log(MOST_GROWTH)))
        return calibration.exact.map((trace, at) => trace * growths[Math.floor(at / early)] * growths[at % early]);
    }
    this.calibration = { exact: exact(), diagonal: diagonal() };
    return exact();
  }

  private matrixAt(scales: Float64Array, by: readonly number[]): Bordered {
    const { pairs, cross } = this.sums;
    const inner = pairs
      .map(({ s, t, entries }) => [productDerivative(scales, s, t, by), entries] as const)
      .filter(([scale]) => scale !== 0);
    if (by.length) return { inner, cross: by.length === 1 ? cross[by[0]] : undefined };
    const columns = zeroVectors(this.width, this.sums.pattern.size);
    for (const [a, own] of cross.entries())
      for (const [j, column] of columns.entries()) addMultiple(column, scales[a], own[j]);
    return { inner, outer: this.outer, cross: columns };
  }
}
