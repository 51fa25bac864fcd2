/** The local canonical parameter φ(θ) that r* is made from, with its Jacobian. */
import {
  cutAtPredictors,
  derivative,
  derivatives,
  type Expr,
  hasParameter,
  mul,
  mulOrZero,
  newColumn,
  ONE,
  Point,
  perExpression,
  predictorValues,
  ROW,
  reals,
  scoresByGroup,
  substitute,
  variable,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Solution } from "../../likelihood/solution.ts";
import type { Dataset } from "../../model/dataset.ts";
import { variableOf } from "../../model/parameter-layout.ts";
import { responsesOf, sourceRows, unlagged } from "../../model/responses.ts";
import { type DirectedJet, DirectedSum } from "./directed-sum.ts";
import { eventPieces, type Piece, pivotalPieces, pivotOf, rowPieces } from "./pieces.ts";

/**
 * `pivotal` is Fraser, Reid and Wu's, and `recursive` the same where observations read one another's outcomes.
 * `rows` and `events` are Severini's, with those as the independent units.
 */
export type Form = "pivotal" | "recursive" | "rows" | "events";

type Canonical = (theta: Float64Array) => DirectedJet;

const columnVariable = (): Expr => variable("direction", reals, ROW);

/** What is built once for a model, and gives φ for each of its fits. */
type Plan = (solution: Solution, fitted: Point) => Canonical;

/** The graphs that a plan is compiled from. */
interface Recipe {
  graphs: Expr[][];
  build(graphs: Expr[][]): Plan;
}

function piecewiseRecipe(all: readonly Piece[]): Recipe {
  const pieces = all.filter(({ pivot }) => hasParameter(pivot));
  const build: Recipe["build"] = (graphs) =>
    piecewisePlan(graphs.map(([amount, pivot, factor], i) => ({ ...pieces[i], amount, pivot, factor })));
  return { graphs: pieces.map(({ amount, pivot, factor }) => [amount, pivot, factor]), build };
}

function piecewisePlan(pieces: readonly Piece[]): Plan {
  const sizes = new Map<Expr, Expr>();
  const parts = pieces
    .filter(({ perRow }) => perRow)
    .map(({ amount, pivot, factor, active }) => {
      const { roots, predictors } = cutAtPredictors([pivot]);
      const inputs = predictors.map((predictor) => predictor.variable);
      const slopes = substitute(derivatives(roots[0], inputs, 1).first, predictorValues(predictors));
      const directions = predictors.map(({ terms }, k) => {
        const size = columnVariable();
        sizes.set(size, mulOrZero(active, mul(factor, slopes[k])));
        return { size, terms };
      });
      return { amount, directions };
    });
  const sum = new DirectedSum(parts);
  return (_, fitted) => {
    const columns = sizes.size ? fitted.columns([...sizes.values()]) : [];
    const frame = fitted.frame.with(new Map([...sizes.keys()].map((size, k) => [size, columns[k]])));
    const overRows = sum.from(fitted);
    const once = pieces
      .filter(({ perRow }) => !perRow)
      .map(({ amount, pivot, factor }) => ({
        amount,
        direction: fitted.jet(pivot, 1).gradient.map((slope) => slope * fitted.value(factor)),
      }));
    return (theta) => {
      const point = new Point(frame, fitted.space, theta);
      const jet = overRows(point);
      for (const { amount, direction } of once) {
        const own = point.jet(amount, 1);
        direction.forEach((size, i) => {
          jet.addSlope(theta.length + i, size * own.value);
          jet.addCurvature(theta.length + i, own, size);
        });
      }
      return jet;
    };
  };
}

/** An outcome moves ℓ wherever it is read, and each place has a direction with a column for every parameter. */
function recursiveRecipe({ model, layout }: Dataset): Recipe {
  const { ordered, fedBack } = responsesOf(model);
  const moving = [...new Set([...ordered.map(({ subject }) => subject as Expr), ...fedBack])];
  const pivots = ordered.map(({ term, observation, outcome }) => {
    const [pivot] = substitute([pivotOf(observation, outcome)], new Map([[outcome, observation.response]]));
    return mulOrZero(term.active, pivot);
  });
  const inputs = layout.coordinates.toSorted((a, b) => a.position - b.position).map(variableOf);
  const graphs = [[model.rowTerm], pivots];
  return { graphs, build: ([[rowTerm], own]) => recursivePlan(rowTerm, own, moving, inputs) };
}

function recursivePlan(rowTerm: Expr, pivots: Expr[], moving: Expr[], inputs: Expr[]): Plan {
  const designs = moving.map(() => inputs.map((input) => ({ input, coefficient: columnVariable() })));
  const sum = new DirectedSum(
    moving.map((read, m) => ({ amount: derivative(rowTerm, read), directions: [{ size: ONE, terms: designs[m] }] })),
  );
  return ({ likelihood }, fitted) => {
    const columns = outcomeDirections(likelihood.data, fitted, pivots, moving).flat();
    const frame = fitted.frame.with(new Map(designs.flat().map(({ coefficient }, k) => [coefficient, columns[k]])));
    const overRows = sum.from(fitted);
    return (theta) => overRows(new Point(frame, fitted.space, theta));
  };
}

/**
 * dx/dθ for each variable x that holds outcomes, as a column for each position in θ, with every observation's pivot held fixed.
 * An outcome moves with θ and with the outcomes that it reads: ∇pivot + Σ (∂pivot/∂x) dx/dθ = 0, row after row.
 */
function outcomeDirections(data: Dataset, fitted: Point, pivots: Expr[], moving: Expr[]): Float64Array[][] {
  const { rows } = data.frame;
  const { size } = data.layout;
  const { ordered } = responsesOf(data.model);
  const moves = new Map(ordered.map(({ subject }) => [subject, new Float64Array(rows * size)]));
  const directions = moving.map((read) => {
    const [from, move] = [sourceRows(read, data), moves.get(unlagged(read)) as Float64Array];
    return (row: number, position: number): number => (from[row] >= 0 ? move[from[row] * size + position] : 0);
  });
  const steps = ordered.map(({ subject, term }, t) => ({
    own: moving.indexOf(subject as Expr),
    move: moves.get(subject) as Float64Array,
    active: data.frame.column(term.active),
    gradients: scoresByGroup(fitted, pivots[t], rows),
    slopes: fitted.columns(moving.map((read) => derivative(pivots[t], read))),
  }));
  for (let row = 0; row < rows; row++) {
    for (const { own, move, active, gradients, slopes } of steps) {
      if (!active[row]) continue;
      for (let k = 0; k < size; k++) {
        let total = gradients[row * size + k];
        for (let m = 0; m < moving.length; m++) if (m !== own) total += slopes[m][row] * directions[m](row, k);
        move[row * size + k] = -total / slopes[own][row];
      }
    }
  }
  return directions.map((at) =>
    Array.from({ length: size }, (_, k) => {
      const column = newColumn(rows);
      for (let row = 0; row < rows; row++) column[row] = at(row, k);
      return column;
    }),
  );
}

const piecesOf = { pivotal: pivotalPieces, rows: rowPieces, events: eventPieces };
const recipesOf = perExpression(() => new Map<string, Recipe>());

export function canonicalOf(solution: Solution, form: Form): Canonical {
  const { data, compile, at } = solution.likelihood;
  const key = form === "recursive" ? JSON.stringify(data.layout.coordinates.map(({ name }) => name)) : form;
  const recipe = cached(recipesOf(data.model.objective), key, () =>
    form === "recursive" ? recursiveRecipe(data) : piecewiseRecipe(piecesOf[form](data.model)),
  );
  return compile(recipe.graphs, recipe.build)(solution, at(solution.maximum.theta).inputs);
}
