/** Moves the origin of a column that is far from 0, where a parameter that is no linear coefficient refers to that origin. */

import {
  add,
  constant,
  cos,
  cutAtPredictors,
  div,
  divOp,
  type Expr,
  expOp,
  fold,
  hasParameter,
  isAggregate,
  isConstant,
  isInput,
  isLinearStep,
  isProduct,
  isSum,
  isZero,
  linearForm,
  log,
  mul,
  mulOp,
  ONE,
  PARAMETER,
  perExpression,
  postOrder,
  powOp,
  predictorValues,
  reals,
  replacing,
  sin,
  sinOp,
  sqrt,
  square,
  stabilise,
  sub,
  substitute,
  sumOf,
  variable,
  variesByRow,
  withArgs,
  ZERO,
} from "@thetahat/autodiff";
import type { Dataset } from "../model/dataset.ts";
import { effectOf } from "../model/effects/statement.ts";
import type { Model, RandomEffect } from "../model/model.ts";
import { lineIn } from "../model/multimodal.ts";
import { type Parameter, referenceOf } from "../model/parameter.ts";
import { finiteValues, RowSample } from "../model/row-sample.ts";
import { parametersIn } from "../model/structure.ts";

/** A column's mean and standard deviation, roughly. */
export type ColumnExtent = { centre: number; spread: number };

/** A random intercept taken at a column's centre, where it is `intercept + centre · slope`. */
export interface CentredEffect extends ColumnExtent {
  intercept: RandomEffect;
  slope: RandomEffect;
  /** Whether the statement names the intercept first. */
  isFirst: boolean;
  /** The intercept's and the slope's. */
  sds: Parameter[];
  /** That sum in the standardised effects, free of cancellation once it is put in terms of θ. */
  value: Expr;
}

export interface Recentring {
  /** Nodes of the model as written, each in terms of θ. */
  replacements: [Expr, Expr][];
  /** The entries of θ that hold something else, each in terms of the parameters as written. */
  entries: [Parameter, Expr][];
  effect?: CentredEffect;
}

/**
 * In standard deviations, how far a column's mean must be from 0. Nearer than this, an amplitude at 0 stays within
 * about e¹⁰⁰ of the data, and an intercept's correlation with its slope within 0.999.
 */
const REMOTE = 20;
const PREVIEW_ROWS = 64;

export function columnExtent({ frame, model }: Dataset, column: Expr): ColumnExtent {
  const values = finiteValues(new RowSample(frame, model.included, PREVIEW_ROWS).values(column));
  const mean = values.reduce((sum, x) => sum + x, 0) / values.length;
  const sd = Math.sqrt(values.reduce((sum, x) => sum + (x - mean) ** 2, 0) / values.length);
  return { centre: mean, spread: sd };
}

/** `undefined` unless the column varies, and 0 is remote from it. */
export function remoteExtent(data: Dataset, column: Expr): ColumnExtent | undefined {
  return data.learnt("remote extent", [column], () => {
    const extent = columnExtent(data, column);
    return extent.spread > 0 && Math.abs(extent.centre) > REMOTE * extent.spread ? extent : undefined;
  });
}

/** The parameter that a node is, if it has no levels. */
export function scalarParameter(node: Expr): Parameter | undefined {
  const parameter = referenceOf(node)?.parameter;
  return parameter?.variable === node ? parameter : undefined;
}

export const isFree = ({ range }: Parameter): boolean => range.lo === -Infinity && range.hi === Infinity;

export const isScalable = ({ range }: Parameter): boolean =>
  [range.lo, range.hi].every((end) => !end || !Number.isFinite(end));

/**
 * amplitude · growth^power, or its reciprocal, among the factors of a product. The power is ±1, and growth is
 * exp(rate · column) or base^(rate · column).
 */
type Growth = { product: Expr; amplitude: Parameter; growth: Expr; power: number; column: Expr };

const isFactor = (node: Expr): boolean => !isProduct(node) && node.op !== divOp;

/** Each with its power, which is −1 for a divisor. */
function factorsOf(product: Expr): Map<Expr, number> {
  const powers = new Map([[product, 1]]);
  for (const [node, power] of powers) {
    for (const [i, arg] of isFactor(node) ? [] : node.args.entries()) {
      // A factor that is met twice would be a square.
      if (powers.has(arg)) return new Map();
      powers.set(arg, node.op === divOp && i ? -power : power);
    }
  }
  return new Map([...powers].filter(([node]) => isFactor(node)));
}

const growthsIn = perExpression((rowTerm): Growth[] => {
  const nodes = postOrder([rowTerm]);
  const columns = new Map<Expr, Expr>();
  for (const node of nodes) {
    const isPower = node.op === expOp || (node.op === powOp && !variesByRow(node.args[0]));
    const exponent = node.args[node.args.length - 1];
    const line = isPower && hasParameter(node) ? lineIn(exponent) : undefined;
    if (line && isZero(line.offset) && !variesByRow(replacing(node, [line.column], [ONE])))
      columns.set(node, line.column);
  }
  return (columns.size ? nodes.filter((node) => !isFactor(node)) : []).flatMap((product) => {
    const powers = factorsOf(product);
    const factors = [...powers.keys()];
    const growth = factors.find((factor) => columns.has(factor));
    const isOnce = (parameter: Parameter): boolean =>
      factors.filter((factor) => parametersIn(factor).includes(parameter)).length === 1;
    const amplitude = factors
      .flatMap((factor) => scalarParameter(factor) ?? [])
      .find((one) => isScalable(one) && isOnce(one));
    if (!growth || !amplitude) return [];
    const power = powers.get(growth) === powers.get(amplitude.variable) ? 1 : -1;
    return [{ product, amplitude, growth, power, column: columns.get(growth) as Expr }];
  });
});

/** θ holds the amplitude at the centre. */
function recentredGrowth({ product, amplitude, growth, power, column }: Growth, { centre }: ColumnExtent): Recentring {
  const { variable } = amplitude;
  const atCentre = replacing(growth, [column], [constant(power * centre)]);
  return {
    replacements: [
      [product, replacing(product, [growth], [replacing(growth, [column], [sub(column, centre)])])],
      [variable, mul(variable, replacing(growth, [column], [constant(-power * centre)]))],
      [log(variable), sub(log(variable), stabilise(log(atCentre)))],
    ],
    entries: [[amplitude, mul(variable, atCentre)]],
  };
}

/** A sum that holds a · sin(angle) + b · cos(angle), where the angle is an unknown multiple of a column. */
type Harmonic = { sum: Expr; angle: Expr; column: Expr; amplitudes: Parameter[] };

const harmonicsIn = perExpression((rowTerm): Harmonic[] => {
  const nodes = postOrder([rowTerm]);
  return nodes.flatMap(({ op, args: [angle] }) => {
    const line = op === sinOp && hasParameter(angle) ? lineIn(angle) : undefined;
    if (!line || !isZero(line.offset)) return [];
    const waves = [sin(angle), cos(angle)];
    for (const sum of nodes.filter(isSum)) {
      const { terms } = linearForm(sum, { isFixed: (node) => !variesByRow(node) });
      const amplitudes = waves.flatMap(
        (wave) => scalarParameter(terms.find(({ term }) => term === wave)?.coefficient ?? ONE) ?? [],
      );
      const isOwn = (one: Parameter): boolean =>
        isFree(one) && !parametersIn(replacing(sum, waves, [ZERO, ZERO])).includes(one);
      if (new Set(amplitudes.filter(isOwn)).size === 2) return { sum, angle, column: line.column, amplitudes };
    }
    return [];
  });
});

/** θ holds the amplitudes of the waves that start at the centre, which are those as written turned by the angle there. */
function recentredHarmonic({ sum, angle, column, amplitudes }: Harmonic, { centre }: ColumnExtent): Recentring {
  const [a, b] = amplitudes.map(({ variable }) => variable);
  const turned = (by: number): Expr[] => {
    const turn = replacing(angle, [column], [constant(by)]);
    return [sub(mul(a, cos(turn)), mul(b, sin(turn))), add(mul(a, sin(turn)), mul(b, cos(turn)))];
  };
  const [written, centred, fromCentre] = [
    turned(-centre),
    turned(centre),
    replacing(angle, [column], [sub(column, centre)]),
  ];
  return {
    replacements: [
      [sum, replacing(sum, [sin(angle), cos(angle)], [sin(fromCentre), cos(fromCentre)])],
      [a, written[0]],
      [b, written[1]],
    ],
    entries: amplitudes.map((amplitude, i) => [amplitude, centred[i]]),
  };
}

/** An expression with each (b + v[g]) · x written as b · x + v[g] · x, so that it is read as part of a linear predictor. */
export const multipliedOut: (expr: Expr) => Expr = perExpression((expr) => {
  const combine = (node: Expr, args: Expr[]): Expr => {
    const rebuilt = withArgs(node, args);
    if (rebuilt.op !== mulOp || !isLinearStep(rebuilt) || !args.some(isSum)) return rebuilt;
    const { offset, terms } = linearForm(rebuilt);
    const products = terms.map(({ term, coefficient }) => mul(coefficient, term));
    return terms.every(({ term }) => isInput(term)) ? sumOf([offset, ...products]) : rebuilt;
  };
  return fold([expr], combine, (node) => !hasParameter(node) || isAggregate(node))[0];
});

/** Two `correlated` effects that are an intercept and a slope, and whose sds and correlation are parameters. */
type Pair = { intercept: RandomEffect; slope: RandomEffect; column: Expr };

const pairsIn = perExpression((rowTerm): Pair[] =>
  cutAtPredictors([multipliedOut(rowTerm)]).predictors.flatMap(({ terms }) => {
    const effects = terms.filter(({ input }) => input === effectOf(input)?.effect);
    return effects.flatMap(({ input, coefficient }) => {
      const intercept = effectOf(input);
      const other = effects.find(
        (term) => term.input !== input && effectOf(term.input).restrictions === intercept.restrictions,
      );
      const parameters = new Set(intercept.restrictions.map(([arg]) => scalarParameter(arg)));
      const isUnrestricted = intercept.restrictions.every(
        ([arg, { lo, hi }]) => scalarParameter(arg) && arg.range.lo === lo && arg.range.hi === hi,
      );
      const isPair = other && parameters.size === 3 && intercept.restrictions.length === 3 && isUnrestricted;
      return isPair && isConstant(coefficient)
        ? [{ intercept, slope: effectOf(other.input), column: div(other.coefficient, coefficient) }]
        : [];
    });
  }),
);

/** θ holds the sd of the intercept at the centre, and its correlation with the slope there. */
function recentredPair({ intercept, slope }: Pair, { centre, spread }: ColumnExtent): Recentring {
  const [first, second, rho] = intercept.restrictions.map(([arg]) => arg);
  const isFirst = intercept.scale === first;
  const [sd, slopeSd] = isFirst ? [first, second] : [second, first];
  const unexplained = sub(1, square(rho));
  /** The sd and the correlation of intercept + shift · slope. */
  const shifted = (shift: number): Expr[] => {
    const along = add(mul(rho, sd), mul(shift, slopeSd));
    const size = sqrt(add(square(along), mul(square(sd), unexplained)));
    return [size, div(along, size)];
  };
  const [[writtenSd, writtenRho], [centredSd, centredRho]] = [shifted(-centre), shifted(centre)];
  const share = div(sd, writtenSd);
  // The centred intercept's loadings on the standardised effects, which keep the order of the statement.
  const loadings = isFirst
    ? [sub(sd, mul(mul(centre, rho), slopeSd)), mul(mul(centre, slopeSd), sqrt(unexplained))].map((x) => mul(share, x))
    : [mul(sd, rho), mul(sd, sqrt(unexplained))];
  const standIns = loadings.map(() => variable("loading", reals, PARAMETER));
  const members = isFirst ? [intercept, slope] : [slope, intercept];
  const value = sumOf(members.map(({ standardised }, i) => mul(standIns[i], standardised)));
  return {
    replacements: [
      [sd, writtenSd],
      [rho, writtenRho],
      [stabilise(unexplained), mul(square(share), unexplained)],
      ...standIns.map((standIn, i): [Expr, Expr] => [standIn, loadings[i]]),
    ],
    entries: [
      [scalarParameter(sd) as Parameter, centredSd],
      [scalarParameter(rho) as Parameter, centredRho],
    ],
    effect: { intercept, slope, isFirst, sds: [sd, slopeSd].flatMap(parametersIn), centre, spread, value },
  };
}

export function recentredForms(data: Dataset): Recentring[] {
  const { rowTerm, random } = data.model;
  return [...growthsIn(rowTerm), ...harmonicsIn(rowTerm), ...(random.length > 1 ? pairsIn(rowTerm) : [])].flatMap(
    (form) => {
      const extent = remoteExtent(data, form.column);
      if (!extent) return [];
      if ("angle" in form) return recentredHarmonic(form, extent);
      return "growth" in form ? recentredGrowth(form, extent) : recentredPair(form, extent);
    },
  );
}

/** Those that do not clash. A parameter with a prior is left alone, since its density would need a Jacobian. */
export function compatible(
  recentrings: readonly Recentring[],
  { logPrior }: Model,
  untouched: readonly Parameter[],
): Recentring[] {
  const taken = new Set([...untouched, ...parametersIn(logPrior)]);
  const altered = new Set<Parameter>();
  return recentrings.flatMap((recentring) => {
    const clashes = ([parameter, entry]: [Parameter, Expr]): boolean =>
      taken.has(parameter) || parametersIn(entry).some((other) => altered.has(other));
    if (recentring.entries.some(clashes)) return [];
    for (const parameter of recentring.entries.flatMap(([, entry]) => parametersIn(entry))) taken.add(parameter);
    for (const [parameter] of recentring.entries) altered.add(parameter);
    return [recentring];
  });
}

/** Applies each in turn, since what one puts in place of a node may hold the parameters of another. */
export function composed(recentrings: readonly Recentring[]): (expr: Expr) => Expr {
  return recentrings.reduce(
    (earlier, { replacements }) => {
      const own = new Map(replacements.map(([node, value]) => [earlier(node), earlier(value)]));
      return (expr) => substitute([earlier(expr)], own)[0];
    },
    (expr: Expr) => expr,
  );
}

/** An expression in which each centred effect's variable stands for its value at the centre. */
export function aboutCentres(expr: Expr, effects: readonly CentredEffect[]): Expr {
  if (!effects.length) return expr;
  const atOrigin = effects.map(({ intercept, slope, centre }) => sub(intercept.effect, mul(centre, slope.effect)));
  // Reading the predictors anew gathers each slope's multiples, so that the centre is taken from the column itself.
  const { roots, predictors } = cutAtPredictors([
    replacing(
      expr,
      effects.map(({ intercept }) => intercept.effect),
      atOrigin,
    ),
  ]);
  return substitute(roots, predictorValues(predictors))[0];
}
