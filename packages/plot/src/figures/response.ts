/** What to draw of a `~` statement, as text that `predict` reads. */
import type { Observed } from "@thetahat/inference";
import {
  type Call,
  type Expression,
  type Model,
  type Node,
  parseExpression,
  printExpression,
  transform,
  walk,
} from "@thetahat/parser";

/** The expression with its definitions written out, and each random effect at its mean. */
function forTypicalGroup<T extends Expression>(node: T, model: Model): T {
  const { statements } = model;
  const standIn = (part: Expression): Expression | undefined => {
    for (const statement of statements) {
      if (statement.type === "definition" && part.type === "name" && statement.name.name === part.name)
        return statement.value;
      if (statement.type !== "random" || part.type !== "index") continue;
      if (!statement.effects.some(({ name }) => name.name === part.target.name)) continue;
      const { distribution } = statement;
      return parseExpression(
        distribution.callee.name === "correlated" ? "0" : `mean(${printExpression(distribution)})`,
      );
    }
    return undefined;
  };
  const callees = new Set<unknown>();
  walk(node, (part) => part.type !== "call" || callees.add(part.callee.span));
  return transform(node, (part) => {
    const found = callees.has(part.span) ? undefined : standIn(part as Expression);
    return found ? forTypicalGroup(found, model) : part;
  }) as T;
}

export interface Response extends Observed {
  label: string;
  distribution: string;
  /** Whether random effects stand at their means, or if it is `summed`, are averaged over. */
  isTypical: boolean;
  /** Whether the outcome is the centre plus an error. */
  isShift: boolean;
  /** The curve through the data, and what it is called. */
  centre: string;
  centreName: "mean" | "median" | "probability";
  /** The response, or for a binomial its share of the trials. */
  heights: Float64Array;
  /** Whether a column stands only inside logarithms. */
  isLogged(column: string): boolean;
  /** Whether it stands only beside == or !=, so that the model says nothing between its values. */
  isCompared(column: string): boolean;
}

const MAY_LACK_MEAN = ["cauchy", "half_cauchy", "student_t", "loglogistic", "inverse_gamma", "gev", "gpd"];

function centreOf(call: Call, { trials }: Observed): Pick<Response, "centre" | "centreName"> {
  const [first, second, third] = call.args.map((arg) => `(${printExpression(arg)})`);
  const whole = printExpression(call);
  const isOfUnknownSize = call.callee.name.endsWith("binomial") && !trials;
  switch (isOfUnknownSize ? "count" : call.callee.name) {
    case "bernoulli":
      return { centre: first, centreName: "probability" };
    case "binomial":
      return { centre: second, centreName: "probability" };
    case "beta_binomial":
      return { centre: `invlogit(log(${second}) - log(${third}))`, centreName: "probability" };
    default:
      if (MAY_LACK_MEAN.includes(call.callee.name)) return { centre: `quantile(${whole}, 0.5)`, centreName: "median" };
      return { centre: `mean(${whole})`, centreName: "mean" };
  }
}

const overGroups = (centre: string, { summed }: Observed, isTypical: boolean): string =>
  summed && isTypical ? `marginal(${centre})` : centre;

const MOST_GROUPS_ALONG = 40;

/** Random effects stand at their means, unless `of` names their column, or there is nothing but groups to draw against. */
function responseOf(observed: Observed, model: Model, of: readonly string[]): Response {
  const { left, distribution } = observed.statement;
  const { covariates } = observed;
  const groupings = covariates.filter(({ groupsEffects }) => groupsEffects);
  const isOneWay = covariates.length === 1 && (groupings[0]?.levels?.length ?? Infinity) <= MOST_GROUPS_ALONG;
  const showsGroups = observed.joined || isOneWay || groupings.some(({ name }) => of.includes(name));
  const isTypical = !showsGroups && model.statements.some(({ type }) => type === "random");
  const call = isTypical && !observed.summed ? forTypicalGroup(distribution, model) : distribution;
  const contextsOf = (column: string): (Node | undefined)[] => {
    const parents: (Node | undefined)[] = [];
    for (const statement of model.statements.filter(({ type }) => type !== "report"))
      walk(statement, (node, parent) => node.type !== "name" || node.name !== column || parents.push(parent));
    // `linear` reads columns that the text does not name.
    return parents.length ? parents : [undefined];
  };
  const { response, trials } = observed;
  const { centre, centreName } = centreOf(call, observed);
  const shown: Expression = trials
    ? { type: "binary", operator: "/", left, right: distribution.args[0], span: left.span }
    : left;
  return {
    ...observed,
    centre: overGroups(centre, observed, isTypical),
    centreName,
    isTypical,
    covariates: covariates.map((column) => ({ ...column, groupsEffects: column.groupsEffects && isTypical })),
    isShift: ["normal", "student_t", "logistic", "cauchy"].includes(call.callee.name) && !observed.censored.includes(1),
    heights: trials ? response.map((count, i) => count / trials[i]) : response,
    label: shown.type === "name" ? shown.name : printExpression(shown),
    distribution: printExpression(call),
    isLogged: (column) =>
      contextsOf(column).every((node) => node?.type === "call" && /^log(2|10)?$/.test(node.callee.name)),
    isCompared: (column) =>
      contextsOf(column).every((node) => node?.type === "binary" && /^[=!]=$/.test(node.operator)),
  };
}

/** Categories have no mean, so each is a response of its own: 1 in its rows, and 0 in the others. */
export function responsesOf(observed: Observed, model: Model, of: readonly string[]): Response[] {
  const response = responseOf(observed, model, of);
  const { left, distribution } = observed.statement;
  if (!["ordinal", "categorical"].includes(distribution.callee.name) || !observed.covariates.length) return [response];
  const [subject, ...labels] = left.type === "call" && left.callee.name === "level" ? left.args : [left];
  return distribution.args.map((_, k) => ({
    ...response,
    label: `P(${printExpression(subject)} = ${labels[k] ? printExpression(labels[k]) : k + 1})`,
    centre: overGroups(`exp(logpdf(${response.distribution}, ${k + 1}))`, observed, response.isTypical),
    centreName: "probability",
    heights: observed.response.map((category) => Number(category === k + 1)),
  }));
}
