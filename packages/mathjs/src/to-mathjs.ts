import { compile } from "@thetahat/autodiff";
import { refuseUsage } from "@thetahat/inference";
import { type Expression, fold, type Node, parseExpression, transform, type Unary } from "@thetahat/parser";
import * as math from "mathjs";
import { applied, binaryNames, checkNode, isGrouped, refuse } from "./formulas.ts";

/** What we have and mathjs lacks, in what both have. */
const formulas = new Map(
  Object.entries({
    "erfc/1": "1 - erf(x)",
    "pnorm/1": "(1 + erf(x / sqrt(2))) / 2",
    "logit/1": "log(x / (1 - x))",
    "invlogit/1": "1 / (1 + exp(-x))",
    "softplus/1": "if(x > 0, x + log1p(exp(-x)), log1p(exp(x)))",
    "logsumexp/2": "if(x > y, x + log1p(exp(y - x)), y + log1p(exp(x - y)))",
    "huber/2": "if(abs(x) <= y, x^2 / 2, y * abs(x) - y^2 / 2)",
    "lbeta/2": "lgamma(x) + lgamma(y) - lgamma(x + y)",
    "lchoose/2": "lgamma(x + 1) - lgamma(y + 1) - lgamma(x - y + 1)",
    "round/1": "if(mod(x, 1) == 0.5, 2 * round(x / 2), round(x))",
    "sechSquared/1": "sech(x)^2",
  }),
);

const unaryNames: Record<Unary["operator"], string> = { "-": "unaryMinus", "+": "unaryPlus", not: "not" };

function spelledOut(node: Node): Expression | undefined {
  if (node.type !== "call") return undefined;
  const { callee, args } = node;
  const arity = callee.name === "logsumexp" ? Math.min(args.length, 2) : args.length;
  const formula = formulas.get(`${callee.name}/${arity}`);
  if (!formula) return undefined;
  return args.slice(2).reduce((so, next) => applied(formula, [so, next]), applied(formula, args.slice(0, 2)));
}

type NodeClass = `${"Accessor" | "Conditional" | "Constant" | "Function" | "Index" | "Operator" | "Symbol"}Node`;
type Instance = Pick<math.MathJsInstance, NodeClass | "numeric" | "config">;

/** An expression as a mathjs node, of the default instance or of your own, whose kind of number it then has. */
export function toMathjs(formula: string | Expression, instance?: Instance): math.MathNode {
  if (typeof formula !== "string" && !formula?.span)
    refuseUsage("the formula must be text, or a tree from `parseExpression`");
  if (instance !== undefined && typeof instance?.config !== "function")
    refuseUsage("the instance must be one that mathjs's `create` made");
  const { AccessorNode, ConditionalNode, ConstantNode, FunctionNode, IndexNode, OperatorNode, SymbolNode } =
    instance ?? math;
  const kind = instance?.config({}).number ?? "number";
  const tree = transform(typeof formula === "string" ? parseExpression(formula) : formula, spelledOut);
  return fold<math.MathNode>(tree, (node, of) => {
    const operator = (sign: string, fn: string, args: Expression[]): math.MathNode =>
      new OperatorNode(sign as "+", fn as "add", args.map(of));
    switch (node.type) {
      case "number":
        return new ConstantNode((instance?.numeric(String(node.value), kind as "number") ?? node.value) as number);
      case "text":
        return new ConstantNode(node.value);
      case "name":
        return new SymbolNode(node.name === "inf" ? "Infinity" : node.name);
      case "index":
        return new AccessorNode(of(node.target), new IndexNode(node.indices.map(of)));
      case "unary":
        return operator(node.operator, unaryNames[node.operator], [node.operand]);
      case "binary":
        return operator(node.operator, binaryNames[node.operator], [node.left, node.right]);
      case "call": {
        if (isGrouped(node.callee.name, node.args))
          refuse(`this \`${node.callee.name}\` reads the rows of a group, and mathjs's has another meaning`);
        const args = node.args.map(of);
        if (node.callee.name === "if" && args.length === 3) return new ConditionalNode(args[0], args[1], args[2]);
        return new FunctionNode(new SymbolNode(node.callee.name), args);
      }
      default:
        return refuse("only an expression can become a mathjs node");
    }
  });
}

/** The functions that these nodes call and mathjs lacks, such as `digamma`, in float64, for a scope or for `math.import`. */
export function functionsOf(...nodes: math.MathNode[]): Record<string, (...args: number[]) => number> {
  nodes.forEach(checkNode);
  const calls = nodes.flatMap((node) => node.filter(math.isFunctionNode) as math.FunctionNode[]);
  const lacking = new Map(calls.filter(({ fn }) => !(fn.name in math)).map(({ fn, args }) => [fn.name, args]));
  const functions: ReturnType<typeof functionsOf> = {};
  for (const [name, args] of lacking) {
    const parameters = args.map((_, i) => `x${i}`);
    const own = compile(`${name}(${parameters})`);
    functions[name] = (...values) => own(Object.fromEntries(values.map((x, i) => [parameters[i], Number(x)])));
  }
  return functions;
}
