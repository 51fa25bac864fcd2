/** The local canonical parameter φ(θ) that r* is made from, with its Jacobian. */
import {
  cutAtPredictors,
  derivatives,
  type Expr,
  type Frame,
  hasParameter,
  ifElse,
  mul,
  mulOrZero,
  ONE,
  Point,
  perExpression,
  predictorValues,
  ROW,
  reals,
  stabilise,
  substitute,
  variable,
} from "@thetahat/autodiff";
import { cached } from "../../base/cached.ts";
import type { Likelihood } from "../../likelihood/likelihood.ts";
import { slopeOfTotal } from "../../model/across/held.ts";
import type { Dataset } from "../../model/dataset.ts";
import type { Term } from "../../model/model.ts";
import { variableOf } from "../../model/parameter-layout.ts";
import { type Response, responsesOf } from "../../model/responses.ts";
import { groupCanonical, linearCanonical, summedCanonical } from "./dependent.ts";
import { type DirectedJet, DirectedSum } from "./directed-sum.ts";
import type { Form, Kind } from "./form.ts";
import { outcomeDirections } from "./outcome-directions.ts";
import { componentGraphs, outcomeRows, outcomeWeight } from "./outcomes.ts";
import { censoredPieces, empiricalPieces, meanPiece, type Piece, pivotalPiece, pivotOf } from "./pieces.ts";

export type Canonical = (theta: Float64Array) => DirectedJet;

const columnVariable = (): Expr => variable("direction", reals, ROW);

/** What is built once for a model, and gives φ for each of its fits, unless the outcomes of some row cannot be summed over. */
type Plan = (data: Dataset, fitted: Point) => Canonical | undefined;

/** The graphs that a plan is compiled from. */
interface Recipe {
  graphs: Expr[][];
  build(graphs: Expr[][]): Plan;
}

function piecewiseRecipe(all: readonly Piece[]): Recipe {
  const pieces = all.filter(({ pivot }) => hasParameter(pivot));
  const build: Recipe["build"] = (graphs) => {
    const plan = piecewisePlan(
      graphs.map(([amount, pivot, factor, active], i) => ({ ...pieces[i], amount, pivot, factor, active })),
    );
    return (_, fitted) => plan(fitted, fitted.frame);
  };
  return { graphs: pieces.map(({ amount, pivot, factor, active }) => [amount, pivot, factor, active]), build };
}

/** The expectation itself: each outcome's log density times its score and its probability at the maximum. */
function summedRecipe(response: Response): Recipe {
  const build: Recipe["build"] = ([[density], ...components]) => {
    const plan = piecewisePlan([
      { amount: density, pivot: density, factor: outcomeWeight, active: outcomeWeight, perRow: true },
    ]);
    return (_, fitted) => {
      const rows = outcomeRows(response, density, components, fitted);
      return rows && plan(fitted, rows);
    };
  };
  return { graphs: [[stabilise(response.density)], ...componentGraphs(response)], build };
}

/** The pieces are summed over `rows`, and any aggregate in them over the fitted rows. */
function piecewisePlan(pieces: readonly Piece[]): (fitted: Point, rows: Frame) => Canonical {
  const sizes = new Map<Expr, Expr>();
  const parts = pieces
    .filter(({ perRow }) => perRow)
    .map(({ amount, pivot, factor, active }) => {
      const { roots, predictors } = cutAtPredictors([pivot]);
      const inputs = predictors.map((predictor) => predictor.variable);
      const slopes = substitute(derivatives(roots[0], inputs, 1).first, predictorValues(predictors));
      const directions = predictors.map(({ terms }, k) => {
        const size = columnVariable();
        sizes.set(size, ifElse(active, mul(factor, slopes[k]), 0));
        return { size, terms };
      });
      return { amount, directions };
    });
  const sum = new DirectedSum(parts);
  return (fitted, rows) => {
    const overRows = sum.from(fitted, rows.withComputed(sizes, fitted));
    const once = pieces
      .filter(({ perRow, active }) => !perRow && fitted.value(active))
      .map(({ amount, pivot, factor }) => ({
        amount,
        direction: fitted.jet(pivot, 1).gradient.map((slope) => slope * fitted.value(factor)),
      }));
    return (theta) => {
      const point = new Point(fitted.frame, fitted.space, theta);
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
    moving.map((read, m) => ({ amount: slopeOfTotal(rowTerm, read), directions: [{ size: ONE, terms: designs[m] }] })),
  );
  return (data, fitted) => {
    const columns = outcomeDirections(data, fitted, pivots, moving).flat();
    const frame = fitted.frame.with(new Map(designs.flat().map(({ coefficient }, k) => [coefficient, columns[k]])));
    const overRows = sum.from(fitted, frame);
    return (theta) => overRows(new Point(fitted.frame, fitted.space, theta));
  };
}

function recipesFor(data: Dataset, form: Exclude<Form, "linear" | "groups">): Recipe[] {
  if (form === "recursive") return [recursiveRecipe(data)];
  const terms = (kind: Kind): Term[] => data.model.terms.filter((_, i) => form[i] === kind);
  const responses = (kind: Kind): Response[] =>
    responsesOf(data.model).ordered.filter(({ term }) => terms(kind).includes(term));
  const pieces = [
    ...responses("pivotal").map((response) => pivotalPiece(response)),
    ...responses("censored").flatMap(censoredPieces),
    ...responses("mean").map(meanPiece),
    ...empiricalPieces(terms("empirical")),
  ];
  return [...(pieces.length ? [piecewiseRecipe(pieces)] : []), ...responses("summed").map(summedRecipe)];
}

const recipesOf = perExpression(() => new Map<string, Recipe[]>());

/** φ of the rows that `fitted` holds, which is at the maximum. */
export function canonicalOf(likelihood: Likelihood, form: Form, fitted: Point): Canonical | undefined {
  const { data, compile } = likelihood;
  if (form === "linear") return linearCanonical(data);
  if (form === "groups") return (likelihood.latent ? summedCanonical : groupCanonical)(likelihood, fitted);
  const key = form === "recursive" ? JSON.stringify(data.layout.coordinates.map(({ name }) => name)) : form.join();
  const recipes = cached(recipesOf(data.model.objective), key, () => recipesFor(data, form));
  const parts = recipes.flatMap(({ graphs, build }) => compile(graphs, build)(data, fitted) ?? []);
  if (!parts.length || parts.length < recipes.length) return undefined;
  return (theta) => parts.map((part) => part(theta)).reduce((sum, jet) => sum.addJet(jet));
}
