/** The names that mathjs gives a value, and that a model would take for parameters. */
import * as math from "mathjs";

export interface Ambiguity {
  name: string;
  reason: string;
  /** How to write what mathjs means. */
  otherwise: string;
}

const inner = (node: math.MathNode): math.MathNode => (math.isParenthesisNode(node) ? inner(node.content) : node);
const nameOf = (node: math.MathNode): string | undefined => (math.isSymbolNode(node) ? node.name : undefined);
const isNumeral = (node: math.MathNode): boolean => !node.filter(math.isSymbolNode).length;

function operands(node: math.MathNode, ...functions: string[]): math.MathNode[] {
  if (math.isOperatorNode(node) && functions.includes(node.fn)) return node.args.map(inner);
  return math.isFunctionNode(node) && functions.includes(nameOf(node.fn) ?? "") ? node.args.map(inner) : [];
}

const powerOf = (node: math.MathNode): math.MathNode[] => operands(node, "pow", "dotPow");
const lastFactor = (node: math.MathNode): math.MathNode => operands(node, "multiply").at(-1) ?? node;
const isImplicit = (node: math.MathNode): node is math.OperatorNode => math.isOperatorNode(node) && node.implicit;

const namesIn = (node: math.MathNode): string =>
  String([...new Set(node.filter(math.isSymbolNode).map(nameOf))].sort());

/** The `e` of each exponential. In `e^2`, or beside another power in the same names, as in `x^b * e^-b`, it is a base like any other. */
function exponentialBases(nodes: readonly math.MathNode[]): math.MathNode[] {
  const powers = nodes.map(powerOf).filter(({ length }) => length === 2);
  const shared = new Set(powers.filter(([base]) => nameOf(base) !== "e").map(([, exponent]) => namesIn(exponent)));
  return powers
    .filter(([base, exponent]) => nameOf(base) === "e" && !isNumeral(exponent) && !shared.has(namesIn(exponent)))
    .map(([base]) => base);
}

/** The symbols that are written as units: `5 cm`, `90 * deg`, `9.8 m / s^2`, or `x deg` for a variable x. `2 b` and `2 s^2` are algebra. */
function unitSymbols(nodes: readonly math.MathNode[], variables: readonly string[]): math.MathNode[] {
  const unitIn = (node: math.MathNode): math.SymbolNode | undefined => {
    const [base = node] = powerOf(node);
    const isUnit = math.isSymbolNode(base) && !variables.includes(base.name) && math.Unit.isValuelessUnit(base.name);
    return isUnit ? base : undefined;
  };
  return nodes.flatMap((node) => {
    const [numerator = node, divisor] = operands(node, "divide");
    const product = isImplicit(lastFactor(numerator)) ? lastFactor(numerator) : numerator;
    const [left, right] = operands(product, "multiply");
    const unit = right && unitIn(right);
    if (!unit) return [];
    const amount = lastFactor(left);
    if (unit.name.length === 1)
      return isImplicit(product) && isNumeral(amount) && divisor && unitIn(divisor) ? [unit] : [];
    return isNumeral(amount) || (isImplicit(product) && variables.includes(nameOf(amount) ?? "")) ? [unit] : [];
  });
}

/** `variables` are the names that are known to be nothing else. */
export function ambiguities(root: math.MathNode, variables: readonly string[]): Ambiguity[] {
  const nodes = root.filter(() => true);
  const uses = new Map<string, math.MathNode[]>();
  const collect = (node: math.MathNode, known: readonly string[]): void => {
    if (math.isSymbolNode(node) && !known.includes(node.name))
      uses.set(node.name, [...(uses.get(node.name) ?? []), node]);
    const within = math.isFunctionAssignmentNode(node) ? [...known, ...node.params] : known;
    node.forEach((child, path) => {
      if (path !== "fn") collect(child, within);
    });
  };
  collect(root, variables);
  const [bases, units] = [new Set(exponentialBases(nodes)), new Set(unitSymbols(nodes, variables))];
  return [...uses].flatMap(([name, symbols]): Ambiguity[] => {
    if (/^e$/i.test(name) && !symbols.every((symbol) => bases.has(symbol)))
      return [{ name, reason: "is Euler's number in mathjs", otherwise: "write exp(1)" }];
    if (symbols.every((symbol) => units.has(symbol)) || math.isUnit(Reflect.get(math, name)))
      return [{ name, reason: "has a unit in mathjs", otherwise: "write a plain number, since a model has no units" }];
    return [];
  });
}
