import {
  cutAtPredictors,
  dot,
  type Expr,
  fold,
  hasParameter,
  isConstant,
  type LinearTerm,
  mul,
  Point,
  perExpression,
  sumOf,
  withArgs,
  zeros,
} from "@thetahat/autodiff";
import type { Dataset } from "../model/dataset.ts";
import { type Parameter, referenceOf } from "../model/parameter.ts";
import { RowSample } from "../model/row-sample.ts";
import { parametersIn } from "../model/structure.ts";
import { needRows } from "../table/outline.ts";
import { atSameLevel, type LevelOrigin, levelOriginsOf } from "./level-origins.ts";
import { recentredArguments } from "./recentred-arguments.ts";
import {
  type CentredEffect,
  compatible,
  composed,
  isFree,
  multipliedOut,
  type Recentring,
  recentredForms,
} from "./recentring.ts";
import { refuseRemotePowers } from "./remote-powers.ts";

/** Forming XᵀWX squares a column's relative residual, so one of 3e-3 still leaves eleven digits. */
const WELL_CONDITIONED = 3e-3;
/** Shifting a factor's intercepts makes each of their intervals dearer, so nine digits will do, as calendar years leave. */
const WELL_CONDITIONED_LEVELS = 3e-4;
/** A column with less than this left is the others' combination, and must stay so for aliasing to show. */
const DEPENDENT = 1e-12;
/** Past this many columns they are only centred, since the full factorisation costs p³. */
const MOST_ORTHOGONALISED = 60;

type Mix = [other: Parameter, share: number][];
type Column = LinearTerm & { parameter: Parameter };

/** The columns of each linear predictor whose coefficients can be recombined, with the intercept first. */
const designsOf = perExpression((term): Column[][] => {
  const taken = new Set<Parameter>();
  const predictors = cutAtPredictors([term]).predictors.toSorted((a, b) => b.terms.length - a.terms.length);
  return predictors
    .map(({ terms }) => {
      const columns = terms.flatMap(({ input, coefficient }) => {
        const { parameter, factor, level } = referenceOf(input) ?? {};
        if (!parameter || level || parameter.random || taken.has(parameter)) return [];
        // The levels of a factor with no base serve together as an intercept.
        if (factor && (parameter.hasPinnedLevel || !isConstant(coefficient))) return [];
        const isRepeated = (other: LinearTerm): boolean =>
          other.input !== input && referenceOf(other.input)?.parameter === parameter;
        if (terms.some(isRepeated)) return [];
        taken.add(parameter);
        return [{ input, coefficient, parameter }];
      });
      const [intercept] = columns.filter(({ coefficient }) => isConstant(coefficient));
      const slopes = columns.filter((column) => column !== intercept && !column.input.index);
      return intercept ? [intercept, ...slopes] : slopes;
    })
    .filter((columns) => columns.length > 1);
});

/** Gram–Schmidt: the unit upper triangular R with X = X̃ R, by columns, or `undefined` if X is good as it is. */
function triangle(columns: readonly Column[], preview: RowSample): number[][] | undefined {
  const basis: { at: number; vector: Float64Array; size: number }[] = [];
  let worst = 1;
  const r = columns.map(({ coefficient, parameter }, at) => {
    const values = preview.values(coefficient);
    const vector = values.length === preview.rows.length ? values : zeros(preview.rows.length).fill(values[0]);
    for (let i = 0; i < vector.length; i++) if (!Number.isFinite(vector[i])) vector[i] = 0;
    const original = dot(vector, vector);
    const shares: number[] = [];
    let size = original;
    for (const earlier of basis) {
      const share = dot(earlier.vector, vector) / earlier.size;
      for (let i = 0; i < vector.length; i++) vector[i] -= share * earlier.vector[i];
      size = dot(vector, vector);
      if (!(size > DEPENDENT ** 2 * original)) return earlier === basis[0] ? [] : shares.slice(0, basis[0].at + 1);
      shares[earlier.at] = share;
    }
    if (size > 0) worst = Math.min(worst, size / original);
    if (size > 0 && isFree(parameter) && (columns.length <= MOST_ORTHOGONALISED || !basis.length))
      basis.push({ at, vector, size });
    return shares;
  });
  return worst < WELL_CONDITIONED ** 2 ? r : undefined;
}

/** All that is chosen from the rows, by the parameters' names, so that a saved fit keeps its θ whatever a later version would choose. */
interface Plan {
  /** The parameters whose entries of θ a recentring fills. */
  recentred: string[];
  /** θ holds intercept + multiple · slope for each level. */
  origins: { intercept: string; slope: string; multiple: number }[];
  triangles: { names: string[]; r: number[][] }[];
}

function planFor(data: Dataset, recentrings: readonly Recentring[], varied: readonly Parameter[]): Plan {
  const { model, frame } = data;
  // Over evenly spread values, the lower powers take up to half of what that estimate leaves.
  refuseRemotePowers(data, 2 * DEPENDENT);
  const entries = recentrings.flatMap((one) => one.entries);
  const kept = entries.flatMap(([, entry]) => parametersIn(entry));
  const term = model.random.length ? multipliedOut(model.rowTerm) : model.rowTerm;
  const origins = levelOriginsOf(data, term).flatMap(({ intercept, slope, multiple, centre, spread }) =>
    spread < WELL_CONDITIONED_LEVELS * Math.abs(centre) && ![intercept, slope].some((one) => varied.includes(one))
      ? { intercept: intercept.name, slope: slope.name, multiple }
      : [],
  );
  const triangles = designsOf(term).flatMap((design) => {
    const columns = design.filter(
      ({ parameter, coefficient }, i) =>
        !kept.includes(parameter) && (!varied.includes(parameter) || (i === 0 && isConstant(coefficient))),
    );
    const rows = 40 + 2 * Math.min(columns.length, MOST_ORTHOGONALISED);
    const r = triangle(columns, new RowSample(frame, model.included, rows));
    return r ? { names: columns.map(({ parameter }) => parameter.name), r } : [];
  });
  return { recentred: entries.map(([{ name }]) => name), origins, triangles };
}

type Origin = Pick<LevelOrigin, "intercept" | "slope" | "multiple">;

/**
 * Recombines nearly collinear coefficients, such as those of a quadratic in calendar years, before XᵀWX is formed.
 * Inside, θ holds z = R·(the user's coefficients), and any recentred parameters; `rewrite` puts any expression in those terms, so results never show it.
 */
export class Conditioning {
  /** The user's parameter is its own z plus these multiples of others. */
  private readonly mixes = new Map<Parameter, Mix>();
  private readonly triangles: { columns: Parameter[]; r: number[][] }[] = [];
  private readonly origins: Origin[];
  /** The entries of θ that recentring fills, in terms of the user's parameters. */
  private readonly entries: Map<Parameter, Expr>;
  readonly isIdentity: boolean;
  readonly centredEffects: CentredEffect[];
  readonly rewrite: (expr: Expr) => Expr = (expr) => expr;

  constructor(
    private readonly data: Dataset,
    /** Parameters that differ between units. An intercept may be shifted by the others, and the rest are left as they are. */
    varied: readonly Parameter[] = [],
  ) {
    const { model } = data;
    const possible = compatible([...recentredForms(data), ...recentredArguments(data)], model, varied);
    const plan = data.learnt("conditioning", [], () => planFor(data, possible, varied));
    const named = (name: string): Parameter => model.parameters.find((one) => one.name === name) ?? needRows();
    const recentrings = possible.filter(({ entries }) => entries.every(([{ name }]) => plan.recentred.includes(name)));
    this.entries = new Map(recentrings.flatMap(({ entries }) => entries));
    if (this.entries.size < plan.recentred.length) needRows();
    this.centredEffects = recentrings.flatMap(({ effect }) => effect ?? []);
    this.origins = plan.origins.map((one) => ({ ...one, intercept: named(one.intercept), slope: named(one.slope) }));
    for (const { names, r } of plan.triangles) this.add(names.map(named), r);
    this.isIdentity = this.mixes.size + this.origins.length + recentrings.length === 0;
    if (this.isIdentity) return;
    const rebuild = (node: Expr, args: readonly Expr[]): Expr => {
      const parameter = referenceOf(node)?.parameter as Parameter;
      const shifts = [
        ...(this.mixes.get(parameter) ?? []).map(([other, share]) => mul(share, other.variable)),
        ...this.originsOf(parameter).map(({ slope, multiple }) => mul(-multiple, atSameLevel(node, slope))),
      ];
      return shifts.length ? sumOf([node, ...shifts]) : withArgs(node, args);
    };
    const recentred = composed(recentrings);
    this.rewrite = perExpression((expr) => fold<Expr>([recentred(expr)], rebuild, (node) => !hasParameter(node))[0]);
  }

  private add(columns: Parameter[], r: number[][]): void {
    this.triangles.push({ columns, r });
    // Row a of R⁻¹, from R⁻¹R = I.
    columns.forEach((parameter, a) => {
      if (!r.some((shares) => shares[a])) return;
      const row: number[] = columns.map((_, b) => +(a === b));
      for (let b = a + 1; b < columns.length; b++) row[b] = -r[b].reduce((sum, share, k) => sum + row[k] * share, 0);
      const mix = columns.flatMap((other, b): Mix => (b > a && row[b] ? [[other, row[b]]] : []));
      this.mixes.set(parameter, mix);
    });
  }

  private originsOf(parameter: Parameter): Origin[] {
    return this.origins.filter(({ intercept }) => intercept === parameter);
  }

  /** Whether the parameter's place in θ holds something other than its own value. */
  alters(parameter: Parameter): boolean {
    return this.mixes.has(parameter) || this.entries.has(parameter) || this.originsOf(parameter).length > 0;
  }

  /** Turns the user's values into z, in place. */
  internal(theta: Float64Array): Float64Array {
    const { frame, layout } = this.data;
    const written = new Point(frame, layout, theta.slice());
    for (const [{ variable }, entry] of this.entries) theta[layout.positionOf(variable)] = written.value(entry);
    return this.shifted(theta, (x) => x);
  }

  /** For each z, the size of the terms that cancel in it. */
  magnitudes(z: Float64Array): Float64Array {
    return this.shifted(z.map(Math.abs), Math.abs);
  }

  private shifted(theta: Float64Array, sized: (x: number) => number): Float64Array {
    const { layout } = this.data;
    for (const { columns, r } of this.triangles) {
      columns.forEach((parameter, a) => {
        const shift = columns.reduce(
          (sum, other, b) => (r[b][a] ? sum + sized(r[b][a]) * theta[layout.positionOf(other.variable)] : sum),
          0,
        );
        for (const coordinate of layout.coordinates)
          if (coordinate.parameter === parameter) theta[coordinate.position] += shift;
      });
    }
    for (const { parameter, label = "", position } of this.origins.length ? layout.coordinates : [])
      for (const { slope, multiple } of this.originsOf(parameter))
        theta[position] += sized(multiple) * (theta[layout.positionOfLevel(slope, label) as number] ?? 0);
    return theta;
  }
}
