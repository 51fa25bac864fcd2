/** The same model with a normal random effect in place of each credal interval. */

import { constant } from "@thetahat/autodiff";
import { freeNames, print, printExpression, type Span, type Statement, type Model as Tree } from "@thetahat/parser";
import type { Diagnostic } from "../../base/diagnostic.ts";
import { fit } from "../../fit/fit.ts";
import type { FitOptions } from "../../fit/options.ts";
import type { Estimate } from "../../intervals/estimate.ts";
import { criticalValue } from "../../intervals/method.ts";
import { stepInRange, toLine, transformName } from "../../numerics/range-transform.ts";
import type { Axis, CredalProblem } from "../problem/problem.ts";

export interface RandomCounterpart {
  name: string;
  /** The scale on which the effect is normal: the parameter's own, unless its range is restricted. */
  scale: "identity" | "log" | "logit";
  /** On that scale. */
  mean: number | null;
  sd: number | null;
  /** mean ± 1.96 sd, as values of the parameter. */
  lower: number | null;
  upper: number | null;
  /** Each unit's conditional mode, as a value of the parameter. */
  units: { unit: string; value: number | null }[];
}

/** It has no log-likelihood: a credal fit maximises over the units' values and this integrates, so the two do not compare. */
export interface Comparison {
  model: string;
  varied: RandomCounterpart[];
  /** The shared parameters under the random-effects fit. */
  shared: Estimate[];
  diagnostics: Diagnostic[];
}

const nowhere: Span = { start: 0, end: 0, line: 1, column: 1 };
const quoted = (name: string): string => printExpression({ type: "name", name, span: nowhere });

/** From the whole line onto the parameter's range. */
function linked({ range: { lo, hi } }: Axis, x: string): string {
  if (lo === -Infinity) return hi === Infinity ? x : `${hi} - exp(-(${x}))`;
  const above = lo === 0 ? "" : `${lo} + `;
  return hi === Infinity ? `${above}exp(${x})` : `${above}${hi - lo === 1 ? "" : `${hi - lo} * `}invlogit(${x})`;
}

const unlinked = ({ range }: Axis, value: number): number => toLine(range, constant(value)).value;

type Named = Extract<Statement, { type: "report" | "definition" }>;
const isNamed = (node: Statement): node is Named => node.type === "report" || node.type === "definition";
const asDefinition = ({ name, value, span }: Named): Statement => ({ type: "definition", name, value, span });

/** The model less the varied parameters' declarations, and less whatever the likelihood and the priors do not read. */
function keptStatements({ statements }: Tree, varied: readonly string[]): Statement[] {
  const read = new Set(statements.filter((node) => !isNamed(node)).flatMap(freeNames));
  for (const name of read)
    for (const node of statements)
      if (isNamed(node) && node.name.name === name) for (const inner of freeNames(node.value)) read.add(inner);
  return statements.flatMap((node): Statement[] => {
    if (isNamed(node)) return read.has(node.name.name) ? [asDefinition(node)] : [];
    if (node.type !== "param") return [node];
    const declarations = node.declarations.filter(({ name }) => !varied.includes(name.name));
    return declarations.length ? [{ ...node, declarations }] : [];
  });
}

export function compareWithRandom(problem: CredalProblem, tree: Tree, by: string, options: FitOptions): Comparison {
  const { axes, data, vary } = problem;
  const { scope, parameters } = data.model;
  const taken = [...data.columns.names, ...scope.names.definitions.keys(), ...parameters.map(({ name }) => name)];
  const unused = (name: string): string => (taken.includes(name) ? unused(`${name}_`) : name);
  const names = vary.map((name) => ["mean", "sd", "effect"].map((part) => unused(`${name}_${part}`)));
  const declares = tree.statements.some(({ type }) => type === "param");
  const added = axes.flatMap((axis, a) => {
    const [mean, sd, effect] = names[a].map(quoted);
    const gathered = `${effect}[${quoted(by)}]`;
    return [
      ...(declares
        ? [`param ${mean} start ${unlinked(axis, axis.centre + problem.shiftOf(problem.origin, a))}, ${sd} > 0`]
        : []),
      `random ${gathered} ~ normal(0, ${sd})`,
      `${quoted(vary[a])} = ${linked(axis, `${mean} + ${gathered}`)}`,
    ];
  });
  const model = `${[print({ ...tree, statements: keptStatements(tree, vary), comments: [] }).trimEnd(), ...added].join("\n")}\n`;
  const result = fit(model, data.columns.table, { ...options, method: "auto" });
  const estimateOf = (name: string): number | null =>
    result.estimates.find((row) => row.name === name)?.estimate ?? null;
  const varied = axes.map((axis, a): RandomCounterpart => {
    const [mean, sd] = names[a].map(estimateOf);
    const { range, centre } = axis;
    const valueAt = (offset: number | null): number | null =>
      mean === null || offset === null
        ? null
        : stepInRange(range.lo, range.hi, centre, mean + offset - unlinked(axis, centre));
    const [lower, upper] = [-1, 1].map((sign) => valueAt(sd && sign * criticalValue(0.95) * sd));
    const units = (result.random?.effects ?? [])
      .filter(({ effect }) => names[a].includes(effect))
      .map(({ level, estimate }) => ({ unit: level, value: valueAt(estimate) }));
    return { name: vary[a], scale: transformName(range), mean, sd, lower, upper, units };
  });
  const shared = result.estimates.filter(({ name }) => !names.flat().includes(name));
  const diagnostics = result.diagnostics.filter(({ code }) => code !== "rows-dropped" && code !== "data-note");
  return { model, varied, shared, diagnostics };
}
