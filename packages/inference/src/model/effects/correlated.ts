/** `correlated(sds…, correlations…)`: jointly normal effects of mean 0, through the Cholesky factor of their correlations. */
import {
  add,
  div,
  type Expr,
  gt,
  type Interval,
  ifElse,
  mul,
  ONE,
  open,
  positive,
  type Signature,
  sqrt,
  square,
  sub,
  sumOf,
} from "@thetahat/autodiff";
import type { Call, Expression, Name } from "@thetahat/parser";
import { brief, counted, rangeText } from "../../base/wording.ts";
import type { Scope } from "../scope.ts";

const correlations = open(-1, 1);

export interface Correlated {
  /** The lower triangle L, by rows: the effects are L times independent standard normal variables. */
  loadings: Expr[][];
  /** The ranges that its arguments must keep to. */
  restrictions: [Expr, Interval][];
}

function argument(node: Expression, range: Interval, role: string, scope: Scope): Expr {
  const value = scope.number(node);
  if (value.value < range.lo || value.value > range.hi)
    scope.refuse(node, `${role} of \`correlated\` must be ${rangeText(range)}, not ${brief(value.value)}`);
  return value;
}

/**
 * Three correlations cannot each range freely, but partial correlations can. So a correlation between two later effects,
 * if it is a name that nothing else settles, becomes a report, and its partial correlation the parameter.
 */
function isUnsettled(node: Expression, all: readonly Expression[], { names, data }: Scope): node is Name {
  if (node.type !== "name") return false;
  const { name } = node;
  const { start, range, by = [] } = names.declarations.get(name) ?? {};
  const isPlain =
    !start && !by.length && (!range || [range.lower, range.upper].every((end) => end && isUnit(end.value)));
  return (
    all.filter((other) => other.type === "name" && other.name === name).length === 1 &&
    (names.declarations.has(name) ? isPlain : names.open && !data.column(name)) &&
    ![names.parameters, names.definitions, names.withPriors, names.settings.constants].some((known) => known.has(name))
  );
}

const isUnit = (node: Expression): boolean =>
  node.type === "unary" ? isUnit(node.operand) : node.type === "number" && node.value === 1;

export function readCorrelated(call: Call, effects: readonly string[], scope: Scope): Correlated {
  const size = effects.length;
  const pairs = effects.flatMap((_, j) => effects.slice(j + 1).map((__, k) => ({ i: j + 1 + k, j })));
  if (size < 2) {
    const hint = "write random u[g], v[g] ~ correlated(sd_u, sd_v, rho)";
    scope.refuse(call, "`correlated` needs two effects or more", hint);
  }
  const example = [...effects.map((name) => `sd_${name}`), ...pairs.map(({ i, j }) => `r_${effects[j]}${effects[i]}`)];
  if (call.args.length !== example.length)
    scope.refuse(
      call,
      `\`correlated\` takes an sd for each effect and then a correlation for each pair: ${counted(example.length, "argument")} here, not ${call.args.length}`,
      `write correlated(${example.join(", ")})`,
    );
  const sds = call.args.slice(0, size).map((node) => argument(node, positive, "an sd", scope));
  const restrictions = sds.map((sd): [Expr, Interval] => [sd, positive]);
  const factor: Expr[][] = effects.map(() => []);
  /** The part of each effect's variance that the standardised effects so far leave. */
  const left = effects.map(() => ONE);
  pairs.forEach(({ i, j }, at) => {
    const node = call.args[size + at];
    const explained = sumOf(factor[i].map((entry, k) => mul(entry, factor[j][k])));
    const room = mul(sqrt(left[i]), sqrt(left[j]));
    let partial: Expr;
    if (j > 0 && isUnsettled(node, call.args, scope)) {
      const place = scope.placeOf(node);
      const name = `${node.name}|${effects.slice(0, j).join(",")}`;
      partial = scope.names.add({ name, place, range: correlations, declared: true }, scope).variable;
      const value = add(explained, mul(partial, room));
      scope.names.derived.set(node.name, { name: node.name, value, range: correlations, place });
    } else {
      const correlation = argument(node, correlations, "a correlation", scope);
      restrictions.push([correlation, correlations]);
      partial = div(sub(correlation, explained), room);
    }
    factor[i][j] = mul(partial, sqrt(left[i]));
    left[i] = mul(left[i], sub(1, square(partial)));
  });
  return { loadings: factor.map((row, i) => [...row, sqrt(left[i])].map((entry) => mul(sds[i], entry))), restrictions };
}

/** The mean and sd of each effect given those before it. */
export function conditionals(loadings: readonly Expr[][], effects: readonly Expr[]): [mean: Expr, sd: Expr][] {
  const standardised: Expr[] = [];
  return loadings.map((row, i) => {
    const mean = sumOf(standardised.map((z, j) => mul(row[j], z)));
    standardised.push(ifElse(gt(row[i], 0), div(sub(effects[i], mean), row[i]), 0));
    return [mean, row[i]];
  });
}

export const correlatedSignature: Signature = {
  parameters: ["sd1", "sd2", "rho"],
  optional: [],
  variadic: true,
  description: "Jointly normal random effects of mean 0: an sd for each, and then a correlation for each pair",
};
