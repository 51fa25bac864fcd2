import { contains, isConstant, type Signature } from "@thetahat/autodiff";
import { type Call, type Expression, InputError, printExpression } from "@thetahat/parser";
import { brief, rangeText } from "../base/wording.ts";
import {
  type Applied,
  builtInDistribution,
  builtInNames,
  categorical,
  type Distribution,
  mixture,
  ordinal,
  zeroInflated,
} from "../distributions/index.ts";
import { asCount } from "./counts.ts";
import { foreignAdvice, foreignDistribution } from "./foreign-names.ts";
import type { Scope } from "./scope.ts";

/** What the user called each distribution, for messages. */
const names = new WeakMap<Distribution, string>();
export const nameOf = ({ distribution }: Applied): string => names.get(distribution) ?? "the distribution";

export const hasCategories = (applied: Applied): boolean => ["ordinal", "categorical"].includes(nameOf(applied));

/** Labels have no order of their own, and a wrong guess at it would give a wrong fit in silence. */
export function refuseUnnumberedLabels(response: Expression, applied: Applied, scope: Scope): void {
  if (!hasCategories(applied) || response.type !== "name" || !scope.isTextColumn(response.name)) return;
  const { name } = response;
  const labels = scope.data.ask((columns) => columns.labels(name).levels).map((label) => `"${label}"`);
  scope.refuse(
    response,
    `\`${name}\` holds text, and the outcomes of \`${nameOf(applied)}\` are numbered from 1`,
    `list its labels in their order, as in level(${[name, ...labels.slice(0, 12)].join(", ")})`,
  );
}

/** A weight stands before each distribution but the last. */
export const isMixturePart = ({ args }: Call, at: number): boolean => at % 2 === 1 || at === args.length - 1;

function readMixture(node: Call, scope: Scope): Applied {
  if (node.args.length < 3 || node.args.length % 2 === 0) {
    scope.refuse(
      node,
      "`mixture` takes a weight before each distribution but the last, which has the rest",
      "write mixture(w, normal(m1, s1), normal(m2, s2))",
    );
  }
  const weights = node.args.filter((_, i) => !isMixturePart(node, i)).map((arg) => scope.number(arg));
  const parts = node.args.filter((_, i) => isMixturePart(node, i)).map((arg) => scope.distribution(arg));
  try {
    return mixture(weights, parts);
  } catch (error) {
    throw error instanceof InputError ? new InputError({ ...error.refusal, place: scope.placeOf(node) }) : error;
  }
}

/** The distributions whose arguments are other distributions, or any number of values. */
const combinators = new Map(
  Object.entries<Signature & { read(node: Call, scope: Scope): Applied }>({
    mixture: {
      parameters: ["w1", "D1"],
      optional: ["w2", "D2"],
      variadic: true,
      description:
        "A mixture: D1 with probability w1, and so on. The last distribution has no weight, and takes the rest.",
      read: readMixture,
    },
    zero_inflated: {
      parameters: ["p", "distribution"],
      description: "0 with probability p, and otherwise the distribution",
      read: ({ args }, scope) => zeroInflated(scope.number(args[0]), scope.distribution(args[1])),
    },
    categorical: {
      parameters: ["eta1", "eta2"],
      variadic: true,
      description: "Multinomial logit: outcome k, from 1, has a probability in proportion to exp(etak)",
      read: ({ args }, scope) => categorical(args.map((arg) => scope.number(arg))),
    },
    ordinal: {
      parameters: ["eta", "cut1"],
      variadic: true,
      description: "Proportional odds, for ordered outcomes from 1: logit P(Y ≤ k) = cutk − eta",
      read(node, scope) {
        const [eta, ...cuts] = node.args.map((arg) => scope.number(arg));
        return ordinal(eta, cuts);
      },
    },
  }),
);

export const distributionNames: readonly string[] = [...builtInNames, ...combinators.keys()];

export const signatureOf = ({ slots, description }: Distribution): Signature => ({
  parameters: slots.map(({ name }) => name),
  description,
});

export const distributionSignatures = (): [string, Signature][] => [
  ...builtInNames.map((name): [string, Signature] => [name, signatureOf(builtInDistribution(name) as Distribution)]),
  ...combinators,
];

export function namesDistribution(node: Expression, { callables }: Scope): node is Call {
  if (node.type !== "call" || callables.hasFunction(node.callee.name)) return false;
  return callables.hasDistribution(node.callee.name) || distributionNames.includes(node.callee.name);
}

export function distributionCall(node: Call, scope: Scope): Applied {
  const { name } = node.callee;
  const combinator = scope.callables.hasDistribution(name) ? undefined : combinators.get(name);
  if (combinator) scope.checkArity(node, combinator);
  const applied = combinator ? combinator.read(node, scope) : plainCall(node, scope);
  names.set(applied.distribution, name);
  applied.distribution.slots.forEach(({ name: slot, range }, i) => {
    const arg = applied.args[i];
    if (!isConstant(arg) || contains(range, arg.value)) return;
    const needs = Number.isFinite(arg.value) ? rangeText(range) : "a finite number";
    const reason = `the ${slot} of \`${name}\` must be ${needs}, not ${brief(arg.value)}`;
    scope.refuse(combinator ? node : node.args[i], reason);
  });
  return applied;
}

/** What to write for a name that another language gives to one of our distributions, or to a function of one. */
export function adviceOnForeign(name: string, isValue: boolean): string | undefined {
  const foreign = foreignDistribution(name, builtInNames);
  if (!foreign || (isValue && !foreign.affix)) return undefined;
  const { parameters } = signatureOf(builtInDistribution(foreign.distribution) as Distribution);
  return foreignAdvice(foreign, parameters, isValue);
}

function refuseUnknownDistribution(node: Call, scope: Scope): never {
  const { name } = node.callee;
  const foreign = adviceOnForeign(name, false);
  if (scope.hasFunction(name)) {
    const call = printExpression(node);
    const mean = node.args.every(({ type }) => type === "name") ? `a + b * ${call}` : call;
    const hint = `to make it the mean, write \`~ normal(${mean}, sigma)\``;
    const reason = `\`${name}\` is a function, and a distribution belongs here`;
    scope.refuse(node.callee, reason, foreign ? `${foreign}, or ${hint}` : hint);
  }
  if (foreign) scope.refuse(node.callee, `no distribution is called \`${name}\``, foreign);
  const known = [...distributionNames, ...scope.callables.distributionNames()];
  return scope.refuseUnknown(node.callee, "distribution", known, `define it: distribution ${name}(y; ...) = ...`);
}

function plainCall(node: Call, scope: Scope): Applied {
  const { name } = node.callee;
  const distribution = scope.callables.distribution(name, scope) ?? builtInDistribution(name);
  if (!distribution) refuseUnknownDistribution(node, scope);
  scope.checkArity(node, signatureOf(distribution));
  const args = node.args.map((arg) => scope.number(arg));
  return { distribution, args: args.map((arg, i) => (distribution.slots[i].integer ? asCount(arg, scope) : arg)) };
}
