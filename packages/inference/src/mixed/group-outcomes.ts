/** What each group's outcomes show by themselves about the sd of a random intercept, when they are categories. */
import {
  cutAtPredictors,
  derivative,
  type Expr,
  eq,
  exp,
  gt,
  hasParameter,
  isZero,
  type LinearForm,
  linearForm,
  mul,
  not,
  ONE,
  or,
  replacing,
  stabilise,
  Tape,
  total,
  variablesOf,
  variesByRow,
  ZERO,
} from "@thetahat/autodiff";
import { isDiscrete } from "../distributions/index.ts";
import type { Evaluator } from "../likelihood/parameterisation.ts";
import { isRowData } from "../model/data-variables.ts";
import type { Dataset } from "../model/dataset.ts";
import { hasCategories, nameOf } from "../model/distribution-calls.ts";
import { withoutEffects } from "../model/effects/statement.ts";
import { kinksIn } from "../model/kinks.ts";
import type { Observation, Term } from "../model/model.ts";
import { referenceOf } from "../model/parameter.ts";
import { underLink } from "../model/structure.ts";
import type { Flatness } from "../optimise/diagnose/maximum.ts";

/** A model whose outcomes are categories, with linear predictors whose scale only the link fixes. */
export interface Categories {
  predictors: Expr[];
  /** Whether one predictor orders the outcomes. */
  isOrdered: boolean;
  /** In each row, how many trials there are, and the lowest and highest outcome among them. */
  trials: Expr;
  lowest: Expr;
  highest: Expr;
}

function observedCategories(observation: Observation, weight: Expr): Categories | undefined {
  const { response, applied, truncation, censoredLeft, censoredRight, interval } = observation;
  if (truncation || interval || !isZero(censoredLeft) || !isZero(censoredRight)) return undefined;
  const [name, { args }] = [nameOf(applied), applied];
  if (name !== "bernoulli" && name !== "binomial") {
    const found = {
      predictors: [...args],
      isOrdered: name === "ordinal",
      trials: weight,
      lowest: response,
      highest: response,
    };
    return hasCategories(applied) ? found : undefined;
  }
  const { link, predictor } = underLink(stabilise(args[args.length - 1]));
  if (link === "identity" || link === "log") return undefined;
  const size = args.length > 1 ? args[0] : ONE;
  return {
    predictors: [predictor],
    isOrdered: true,
    trials: mul(weight, size),
    lowest: eq(response, size),
    highest: gt(response, 0),
  };
}

/** Values of a predictor at which two probabilities must sum to 1, but for this rounding error. */
const BINARY = { predictors: [-3, 0.3, 2], rounding: 1e-12 };

/** A raw term that is the log probability of a column of 0s and 1s, given one linear predictor. */
function rawCategories({ value, weight, active }: Term, { frame }: Dataset): Categories | undefined {
  for (const y of variablesOf([value]).filter(isRowData)) {
    const { roots, predictors } = cutAtPredictors([ZERO, ONE].map((outcome) => replacing(value, [y], [outcome])));
    if (predictors.length !== 1 || variablesOf(roots).length !== 1) continue;
    const tape = new Tape(roots.map(exp), [predictors[0].variable]);
    const chances = BINARY.predictors.map((eta) => [...tape.run([eta])]);
    if (!chances.every(([no, yes]) => Math.abs(no + yes - 1) < BINARY.rounding)) continue;
    if (frame.scalar(total(not(or(eq(y, 0), eq(y, 1))), active))) continue;
    const outcome = chances[0][1] < chances[1][1] ? y : not(y);
    return { predictors: [predictors[0].value], isOrdered: true, trials: weight, lowest: outcome, highest: outcome };
  }
  return undefined;
}

export function categoriesOf(data: Dataset): Categories | undefined {
  const { terms, dependence, rowTerm } = data.model;
  const [term] = terms;
  if (terms.length > 1 || !dependence?.throughEffects || kinksIn(rowTerm).length) return undefined;
  const found = term.observation ? observedCategories(term.observation, term.weight) : rawCategories(term, data);
  // An offset that varies fixes the predictor's scale. Among unordered outcomes, so do covariates that set them apart.
  const fixesScale = ({ offset, terms: parts }: LinearForm): boolean =>
    variesByRow(offset) || (!found?.isOrdered && parts.some(({ coefficient }) => variesByRow(coefficient)));
  return found?.predictors.some((predictor) => fixesScale(linearForm(predictor))) ? undefined : found;
}

/** An effect that shifts all its group's rows alike, by an sd that is estimated. */
export interface Intercept {
  sd: Expr;
  /** Each row's group, or −1. */
  groups: ArrayLike<number>;
}

export function interceptsIn(data: Dataset, { predictors }: Categories): Intercept[] {
  return data.model.random.flatMap(({ parameter, scale, applied }) => {
    const [effect, ...others] = variablesOf(predictors).filter((node) => referenceOf(node)?.parameter === parameter);
    const factor = effect && referenceOf(effect)?.factor;
    if (!factor || others.length || isDiscrete(applied)) return [];
    const slopes = predictors.map((predictor) => derivative(predictor, effect)).filter((slope) => !isZero(slope));
    const sd = mul(slopes[0] ?? 0, scale);
    return hasParameter(sd) && !slopes.some(variesByRow) ? [{ sd, groups: data.labels(factor).codes }] : [];
  });
}

/**
 * With one trial a group, the coefficients can grow with the sd and leave each row's probability as it was. If no group has
 * two outcomes, the likelihood rises all along that way, as far as the sd may go.
 */
export function causeOf(
  { sd, groups }: Intercept,
  categories: Categories,
  { frame }: Dataset,
): Flatness["cause"] | undefined {
  const [trials, lowest, highest] = [categories.trials, categories.lowest, categories.highest].map((expr) =>
    frame.column(expr),
  );
  const outcomes = new Map<number, number>();
  let isRepeated = false;
  for (let row = 0; row < groups.length; row++) {
    if (!(trials[row] > 0)) continue;
    const known = outcomes.get(groups[row]);
    if (lowest[row] !== highest[row] || (known ?? lowest[row]) !== lowest[row]) return undefined;
    isRepeated ||= known !== undefined || trials[row] > 1;
    outcomes.set(groups[row], lowest[row]);
  }
  if (!isRepeated) return "aliased";
  return categories.isOrdered && sd.range.hi === Infinity ? "divergent" : undefined;
}

/** Whether in each group the outcomes rise with the fitted predictor, as they must for the sd to diverge. */
export function isSeparatedWithin(
  { groups }: Intercept,
  { predictors, trials, lowest, highest }: Categories,
  here: Evaluator,
): boolean {
  const [eta, counts, low, high] = here.columns([withoutEffects(predictors[0]), trials, lowest, highest]);
  const reached = new Map<number, number>();
  const rows = [...counts.keys()].filter((row) => counts[row] > 0).sort((a, b) => eta[a] - eta[b] || low[b] - low[a]);
  return rows.every((row) => {
    const isInOrder = low[row] === high[row] && low[row] >= (reached.get(groups[row]) ?? 0);
    reached.set(groups[row], low[row]);
    return isInOrder;
  });
}
