/** The grids on which frequencies and locations are scanned. */

import {
  derivative,
  dot,
  type Expr,
  type Frame,
  hasParameter,
  mul,
  ONE,
  PARAMETER,
  postOrder,
  ROW,
  reals,
  replacing,
  squareOp,
  sub,
  variable,
  ZERO,
} from "@thetahat/autodiff";
import { withoutEffects } from "../../model/effects/statement.ts";
import { hasStart } from "../../model/given-starts.ts";
import { isWave, lineIn, type Transition, transitionsIn, type Wave, wavesIn } from "../../model/multimodal.ts";
import type { Parameter } from "../../model/parameter.ts";
import { RowSample, sampleOf } from "../../model/row-sample.ts";
import { parametersIn } from "../../model/structure.ts";
import { strongestFrequencies } from "../../numerics/periodogram.ts";
import type { Grid, Scan } from "../../optimise/scan.ts";
import type { Likelihood } from "../likelihood.ts";
import { flagsOf } from "../plain.ts";
import { isFree } from "../recentring.ts";
import { Guesser } from "./guesser.ts";

/** Where the rows are few the periodogram ranks frequencies only roughly, and can merge two maxima, so this many are fitted. */
const FREQUENCIES = 24;
/** The share by which an expression may miss a value that was solved for, through rounding. */
const SOLVED = 1e-9;
const TURN = 2 * Math.PI;

/** θ with one parameter moved so that an expression has a value, if its range allows that. */
function solvedFor(
  { data, objective, at, valuesAt, thetaFor }: Likelihood,
  theta: Float64Array,
  unknown: Parameter,
  [expr, target]: [Expr, number],
): Float64Array | undefined {
  const values = valuesAt(theta);
  const guesser = new Guesser().on(new RowSample(data.frame, ONE, 1));
  for (const { parameter, position } of data.layout.coordinates)
    if (parameter !== unknown) guesser.values.set(parameter, values[position]);
  guesser.match(expr, target);
  const position = data.layout.positionOf(unknown.variable);
  values[position] = guesser.values.get(unknown) ?? Number.NaN;
  const moved = thetaFor(values);
  const isInside = moved[position] > objective.lower[position] && moved[position] < objective.upper[position];
  return isInside && Math.abs(at(moved).value(expr) - target) <= SOLVED * (1 + Math.abs(target)) ? moved : undefined;
}

/** The fitted rows' values of some expressions, in the rows where all are finite. */
function fittedColumns(
  { data, at }: Likelihood,
  theta: Float64Array,
  exprs: readonly Expr[],
  rows: Frame = data.frame.inMemory,
): Float64Array[] {
  const [included, ...columns] = at(theta, rows).columns([data.model.included, ...exprs]);
  const isKept = (row: number): boolean => included[row] !== 0 && columns.every((one) => Number.isFinite(one[row]));
  return columns.map((column) => column.filter((_, row) => isKept(row)));
}

/** Each row's score for adding the wave to a model that has none of its frequency: for a normal mean, the residual. */
function scoreOf(rowTerm: Expr, { node, frequency }: Wave): Expr {
  const alike = postOrder([rowTerm]).filter(
    (other) => other === node || (isWave(other) && parametersIn(other).includes(frequency)),
  );
  const height = variable("wave", reals, ROW | PARAMETER);
  const term = replacing(
    rowTerm,
    alike,
    alike.map((other) => (other === node ? height : ZERO)),
  );
  return replacing(derivative(term, height), [height], [ZERO]);
}

/** The maxima of the scores' periodogram, each with its own phase. */
function frequencyGrid(likelihood: Likelihood, wave: Wave, score: Expr, theta: Float64Array): Grid {
  const { column, slope, offset, frequency, phase } = wave;
  const [times, scores] = fittedColumns(likelihood, theta, [column, score]);
  const mean = scores.reduce((sum, x) => sum + x, 0) / scores.length;
  const centred = scores.map((x) => x - mean);
  const { valuesAt, thetaFor } = likelihood;
  const start = likelihood.search.start(0);
  const withPhase = (point: Float64Array, omega: number): Float64Array => {
    if (!phase) return point;
    const [cosine, sine] = [Math.cos, Math.sin].map((f) =>
      dot(
        centred,
        times.map((time) => f(omega * time)),
      ),
    );
    // Of the angles that are whole turns apart, the one that leaves the phase nearest 0, or the start that the user gave.
    const position = likelihood.data.layout.positionOf(phase.variable);
    const values = valuesAt(point).with(position, hasStart(phase, likelihood.data) ? valuesAt(start)[position] : 0);
    const atStart = likelihood.at(thetaFor(values)).value(offset);
    const best = Math.atan2(cosine, sine);
    const angle = best + TURN * Math.round((atStart - best) / TURN);
    // The phase's range may hold the angle only after a whole turn, or a half with the amplitude's sign changed.
    let phased: Float64Array | undefined;
    for (const turns of [0, 1, -1, 0.5, -0.5])
      phased ??= solvedFor(likelihood, point, phase, [offset, angle + TURN * turns]);
    return phased ?? point;
  };
  const points: Float64Array[] = [];
  const sign = Math.sign(likelihood.at(start).value(slope)) || 1;
  for (const size of strongestFrequencies(times, centred, FREQUENCIES)) {
    const point = solvedFor(likelihood, theta, frequency, [slope, sign * size]);
    if (point && points.push(withPhase(point, sign * size)) === FREQUENCIES) break;
  }
  // An ascent that an end of the phase's range has stopped goes on from the other end.
  const own = likelihood.at(theta).value(slope);
  if (phase && !isFree(phase)) points.push(withPhase(theta, own));
  return { size: points.length, pointAt: (index) => points[index] };
}

/** Each value of the column, and the middle of each gap. */
function locationGrid(likelihood: Likelihood, transition: Transition, theta: Float64Array): Grid {
  const { column, slope, offset, location } = transition;
  const [values] = fittedColumns(likelihood, theta, [column]);
  const distinct = values.sort().filter((x, i) => x !== values[i - 1]);
  const steepness = likelihood.at(theta).value(slope);
  return {
    size: 2 * distinct.length - 1,
    pointAt(index, widths = 0) {
      const place = (distinct[index >> 1] + distinct[(index + 1) >> 1]) / 2;
      return solvedFor(likelihood, theta, location, [offset, widths - steepness * place]);
    },
  };
}

/** θ with the sign of the transition's line changed. */
function mirrored(
  likelihood: Likelihood,
  { slope, offset, location }: Transition,
  theta: Float64Array,
): Float64Array | undefined {
  const [steepness] = parametersIn(slope);
  if (!steepness || steepness.factor) return undefined;
  const at = likelihood.at(theta);
  const [newSlope, newOffset] = [-at.value(slope), -at.value(offset)];
  const turned = solvedFor(likelihood, theta, steepness, [slope, newSlope]);
  return turned && solvedFor(likelihood, turned, location, [offset, newOffset]);
}

/** Residuals are looked at in about this many rows, and run in streaks if neighbours are correlated by this many standard errors. */
const STREAKS = { rows: 1000, errors: 2 };

/** Whether the residuals run in streaks along the column, as they do over a bump that the curve has missed. True if there are none to look at. */
function hasStreaks(likelihood: Likelihood, { column, location }: Transition, theta: Float64Array): boolean {
  const { model, frame } = likelihood.data;
  const [residual, ...others] = model.terms.flatMap(
    ({ observation: own }) =>
      own?.applied.args.filter((arg) => parametersIn(arg).includes(location)).map((arg) => sub(own.response, arg)) ??
      [],
  );
  if (!residual || others.length) return true;
  const rows = frame.rows > STREAKS.rows && !model.dependence ? sampleOf(frame, STREAKS.rows) : undefined;
  const [places, values] = fittedColumns(likelihood, theta, [column, withoutEffects(residual)], rows);
  const sorted = Float64Array.from(
    [...places.keys()].sort((a, b) => places[a] - places[b]),
    (row) => values[row],
  );
  const correlation = dot(sorted.subarray(1), sorted.subarray(0, -1)) / dot(sorted, sorted);
  return correlation * Math.sqrt(sorted.length) > STREAKS.errors;
}

function spanOf(likelihood: Likelihood, theta: Float64Array, expr: Expr): number {
  const [values] = fittedColumns(likelihood, theta, [expr]);
  return values.reduce((a, b) => Math.max(a, b), -Infinity) - values.reduce((a, b) => Math.min(a, b), Infinity);
}

/** A step or a bend acts as a kink does if the column spans more than this many of its widths. */
const SHARP = 20;

/** Whether the location alone places a sharp change among the rows. */
function isKnot(likelihood: Likelihood, { kind, column, slope, offset }: Transition): boolean {
  if (hasParameter(slope) || parametersIn(offset).length > 1) return false;
  if (kind === "abrupt") return true;
  // A square has no width of its own.
  const isSquared = ({ op, args }: Expr): boolean => op === squareOp && lineIn(args[0])?.offset === offset;
  if (postOrder([likelihood.data.model.rowTerm]).some(isSquared)) return false;
  return spanOf(likelihood, likelihood.search.start(0), mul(slope, column)) > SHARP;
}

/** A bump is also scanned at a width of which the column spans this many. A narrow one shows a broad one too, but not the reverse. */
const NARROW = 30;

function transitionScans(likelihood: Likelihood, transition: Transition, held: Uint8Array): Scan[] {
  const { kind, column, slope, location } = transition;
  const scan: Scan = {
    held,
    kind: kind === "abrupt" ? kind : "smooth",
    mayHaveRival: kind === "bump" ? (theta) => hasStreaks(likelihood, transition, theta) : undefined,
    mirrored: kind === "smooth" ? (theta) => mirrored(likelihood, transition, theta) : undefined,
    knot: isKnot(likelihood, transition) ? likelihood.data.layout.positionOf(location.variable) : undefined,
    through: (theta) => locationGrid(likelihood, transition, theta),
  };
  const width = kind === "bump" && parametersIn(slope).find(({ factor }) => !factor);
  if (!width) return [scan];
  const narrowed = (theta: Float64Array): Float64Array =>
    solvedFor(likelihood, theta, width, [slope, NARROW / spanOf(likelihood, theta, column)]) ?? theta;
  return [scan, { ...scan, through: (theta) => scan.through(narrowed(theta)) }];
}

/** Any random effects are taken to be 0. */
export function scansOf(likelihood: Likelihood): Scan[] {
  const { data } = likelihood;
  const rowTerm = withoutEffects(data.model.rowTerm);
  const [waves, transitions] = [wavesIn(rowTerm), transitionsIn(data.model)];
  const scanned = [
    ...waves.map(({ frequency }) => frequency),
    ...transitions.flatMap(({ location, slope }) => [location, ...parametersIn(slope)]),
  ];
  if (!scanned.length) return [];
  const held = flagsOf(data, (parameter) => scanned.includes(parameter));
  return [
    ...waves.map(
      (wave): Scan => ({
        held,
        kind: "frequency",
        through: (theta) => frequencyGrid(likelihood, wave, scoreOf(rowTerm, wave), theta),
      }),
    ),
    ...transitions.flatMap((transition) => transitionScans(likelihood, transition, held)),
  ];
}
