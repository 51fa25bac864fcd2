import {
  constant,
  type Expr,
  Frame,
  hasParameter,
  intersect,
  lift,
  ROW,
  reals,
  substitute,
  variable,
  variablesOf,
  variesByRow,
} from "@thetahat/autodiff";
import type { DistributionDefinition, Expression, Piece } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import { type Distribution, distribution, type Formulas, type Limits, type Sample } from "../distributions/index.ts";
import type { Origin } from "./callables.ts";
import { limitsOf } from "./clauses.ts";
import { Density } from "./density.ts";
import { inferSupport } from "./infer-support.ts";
import type { Scope } from "./scope.ts";

const OF_OUTCOME = ["cdf", "logcdf", "logsf"];
const PIECES = [...OF_OUTCOME, "quantile", "mean", "variance"];

const undeclared = new WeakMap<Distribution, "inferred" | "open">();
/** A support is `open` if the text declares none and none could be inferred, so that the whole line stands in for it. */
export const supportSource = (subject: Distribution): "declared" | "inferred" | "open" =>
  undeclared.get(subject) ?? "declared";

/** A model may be read twice, with one map of constants. A distribution that reads nothing of the model serves both times. */
const selfContained = new WeakMap<object, Map<string, Distribution>>();

/** A distribution from a `distribution` statement. It is made by `distribution`, as the built-in ones are. */
export function textDistribution(node: DistributionDefinition, origin: Origin, scope: Scope): Distribution {
  const { constants } = scope.names.settings;
  const known = cached(selfContained, constants, () => new Map<string, Distribution>());
  const earlier = known.get(node.name.name);
  if (earlier) return earlier;

  const inFile = <T>(read: () => T, locals: [string, Expr][] = []): T =>
    scope.callables.expanding(node.name, scope, () => scope.within(new Map(locals), origin, read));
  const refuse: Scope["refuse"] = (...fault) => inFile(() => scope.refuse(...fault));
  const args = node.slots.map(({ name, range, by, base }) => {
    if (by.length || base) refuse(name, "a distribution's argument cannot have levels");
    const declared = inFile(() => scope.fixedRange(range));
    return variable(name.name, declared);
  });
  for (const [i, piece] of node.pieces.entries()) inFile(() => checkPiece(piece, node.pieces.slice(0, i), scope));

  // Each formula is read once, in variables that stand for the arguments and the outcome.
  const x = variable(node.outcome.name);
  const locals = args.map((arg): [string, Expr] => [arg.name, arg]);
  const met = scope.uses.length;
  const read = (body: Expression, argument = node.outcome): Expr =>
    inFile(() => scope.number(body), [...locals, [argument.name, x]]);
  const logpdf = read(node.body);
  const inner = scope.uses.slice(met);
  const formulas = new Map([["logpdf", logpdf]]);
  for (const { name, argument, body } of node.pieces) {
    const isMoment = name.name === "mean" || name.name === "variance";
    formulas.set(name.name, isMoment ? inFile(() => scope.number(body), locals) : read(body, argument));
  }
  const { support: range } = node;
  const declared = range && inFile(() => limitsOf(range, (end) => scope.number(end)), locals);
  scope.uses.length = met;

  // An argument that stands bare in a restricted slot of another distribution takes that range.
  const slots = args.map((arg) => {
    const taken = inner.flatMap(({ applied }) => applied.distribution.slots.filter((_, i) => applied.args[i] === arg));
    return { name: arg.name, range: taken.reduce((so, slot) => intersect(so, slot.range), arg.range) };
  });
  const ranged = slots.map(({ name, range }) => variable(name, range));
  const bind = (expr: Expr, values: readonly Expr[], outcome = x): Expr =>
    substitute([expr], new Map([[x, outcome], ...args.map((arg, i): [Expr, Expr] => [arg, values[i]])]))[0];
  const inferred = declared ? undefined : inferSupport(new Density(bind(logpdf, ranged), x, ranged), node.discrete);
  const candidate = typeof inferred === "object" ? inferred : undefined;

  function supportAt(values: readonly Expr[]): Limits | undefined {
    if (declared) return { ...declared, lo: bind(lift(declared.lo), values), hi: bind(lift(declared.hi), values) };
    if (!candidate) return undefined;
    const [lo, hi] = substitute([candidate.lo, candidate.hi], new Map(ranged.map((arg, i) => [arg, values[i]])));
    return { lo, hi };
  }
  const needsSupport = (): never =>
    refuse(
      node.name,
      `the tails, quantiles and moments of \`${node.name.name}\` need its support, and none was found over which its density integrates to 1`,
      `give the log density with all its constants, and declare the support, as in (${x.name} > 0; ...) or (${x.name} in [0, 2 * pi); ...)`,
    );
  const unknowable =
    inferred === "divergent" ? ["logProbability", "mean", "variance"].map((name) => [name, needsSupport]) : [];

  const law = (_: unknown, values: readonly Expr[]): Formulas => ({
    ...Object.fromEntries(unknowable),
    ...Object.fromEntries([...formulas].map(([name, body]) => [name, (at?: Expr) => bind(body, values, at)])),
    support: supportAt(values),
  });

  const y = variable(node.outcome.name, reals, ROW);
  const starts = node.slots.map(({ start }) => {
    const value = start ? inFile(() => scope.number(start), [[node.outcome.name, y]]) : constant(Number.NaN);
    if (start && (hasParameter(value) || variesByRow(value)))
      refuse(start, "a start must be one number", `it may use the outcome, as in mean(${y.name})`);
    return value;
  });
  const start = (sample: Sample): number[] => {
    // The only other variable that a start can hold is the weight of a row in an aggregate.
    const ones = new Float64Array(sample.y.length).fill(1);
    const frame = new Frame(ones.length, (column) => (column === y ? sample.y : ones));
    return starts.map((value) => frame.scalar(value));
  };

  const made = distribution({ slots, discrete: candidate?.discrete ?? node.discrete, start, law });
  if (!declared) undeclared.set(made, candidate ? "inferred" : "open");
  const everything = [...formulas.values(), ...starts, lift(declared?.lo ?? 0), lift(declared?.hi ?? 0)];
  if (variablesOf(everything).every((used) => used === x || args.includes(used))) known.set(node.name.name, made);
  return made;
}

function checkPiece({ name, argument }: Piece, earlier: readonly Piece[], scope: Scope): void {
  if (!PIECES.includes(name.name))
    scope.refuseUnknown(name, "part of a distribution", PIECES, `the parts are ${PIECES.join(", ")}`);
  if (earlier.some((piece) => piece.name.name === name.name)) scope.refuse(name, `\`${name.name}\` is given twice`);
  if (name.name === "quantile" && !argument)
    scope.refuse(name, "a quantile needs a name for its probability", "write quantile(p) = ...");
  if (argument && name.name !== "quantile" && !OF_OUTCOME.includes(name.name))
    scope.refuse(argument, `\`${name.name}\` takes no argument`);
}
