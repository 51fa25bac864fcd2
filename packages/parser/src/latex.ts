import { level, levelOf, operandLevels } from "./precedence.ts";
import { printOne } from "./print.ts";
import { printable } from "./render-error.ts";
import type { Expression } from "./tree.ts";
import { fold, type Node } from "./walk.ts";

// In the order of Unicode from α, with a gap for omicron, which LaTeX lacks.
const greek =
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi  pi rho varsigma sigma tau upsilon phi chi psi omega";

const signs: Record<string, string> = {
  "*": "\\cdot",
  "==": "=",
  "!=": "\\ne",
  "<=": "\\le",
  ">=": "\\ge",
  "~": "\\sim",
  "d/dt": "\\frac{d}{dt}",
  and: "\\land",
  or: "\\lor",
  not: "\\lnot",
};

/** The functions of one argument that are written as a pair of brackets. */
const fences = new Map([
  ["abs", ["|", "|"]],
  ["floor", ["\\lfloor ", "\\rfloor "]],
  ["ceil", ["\\lceil ", "\\rceil "]],
]);

/** The functions that mathematics spells otherwise. */
const operatorNames = new Map([
  ["asin", "arcsin"],
  ["acos", "arccos"],
  ["atan", "arctan"],
  ["sign", "sgn"],
]);

function escaped(text: string): string {
  const words: Record<string, string> = { "\\": "backslash", "^": "asciicircum", "~": "asciitilde" };
  return printable(text).replace(/[\\^~#$%&_{}]/g, (mark) => (words[mark] ? `\\text${words[mark]}{}` : `\\${mark}`));
}

/** `sigma` and `σ` are the Greek letter; `b1` and `b_age` have a subscript. */
function symbol(name: string): string {
  if (name === "inf") return "\\infty";
  const [, stem, subscript] = /^([a-z]+|[α-ω])(\d+|_\w+)?$/i.exec(name) ?? [];
  const letters = greek.split(" ");
  const letter = stem && (letters.includes(stem) ? stem : letters[stem.charCodeAt(0) - 0x3b1]);
  if (!letter && !/^[a-z]$/i.test(stem)) return `\\textit{${escaped(name)}}`;
  const head = letter ? `\\${letter}` : stem;
  return subscript ? `${head}_{\\text{${escaped(subscript.replace(/^_/, ""))}}}` : head;
}

/** A part whose text is longer than this may be broken between lines. That is about the width of a phone. */
const LONGEST_UNBROKEN = 24;
const BREAK = "\\allowbreak ";

/** `isLong` parts may break, so they are set with nothing around them that cannot: no \left, \frac or script. */
function latexOne(node: Node, latex: (child: Node) => string, isLong: (part: Node) => boolean): string {
  const gap = isLong(node) ? `{}${BREAK}` : "";
  const comma = isLong(node) ? `,\\,${BREAK}` : ", ";
  const fenced = (open: string, inner: string, close: string): string =>
    inner.includes(BREAK) ? `\\big${open}${inner}\\big${close}` : `\\left${open}${inner}\\right${close}`;
  const round = (inner: string): string => fenced("(", inner, ")");
  const atLeast = (least: number, child: Expression): string =>
    levelOf(child) < least ? round(latex(child)) : latex(child);
  switch (node.type) {
    case "number":
      return String(node.value)
        .replace(/(.*)e\+?(.*)/, round("$1 \\times 10^{$2}"))
        .replace("Infinity", "\\infty");
    case "text":
      return `\\texttt{"${escaped(node.value)}"}`;
    case "name":
      return symbol(node.name);
    case "index":
      if (node.indices.some(isLong)) return latex(node.target) + fenced("[", node.indices.map(latex).join(comma), "]");
      return `{${latex(node.target)}}_{${node.indices.map(latex).join(", ")}}`;
    case "call": {
      const { name } = node.callee;
      const args = node.args.map(latex).join(comma);
      if (name === "sqrt" && !args.includes(BREAK)) return `\\sqrt{${args}}`;
      const fence = fences.get(name);
      if (fence) return fenced(fence[0], args, fence[1]);
      if (name === "mod" && node.args.length === 2)
        return round(node.args.map((arg) => atLeast(level.atom, arg)).join(" \\bmod "));
      return `${isLong(node) ? BREAK : ""}\\mathop{\\text{${operatorNames.get(name) ?? escaped(name)}}}\\mathopen{}${round(args)}`;
    }
    case "unary":
      return `${signs[node.operator] ?? node.operator} ${atLeast(level.product, node.operand)}`;
    case "binary": {
      const { operator, left, right } = node;
      const [leftLevel, rightLevel] = operandLevels(node);
      const hasLongPart = isLong(left) || isLong(right);
      if (operator === "/" && !hasLongPart) return `\\frac{${latex(left)}}{${latex(right)}}`;
      if (operator === "^" && isLong(right))
        return `${atLeast(leftLevel, left)}\\text{\\textasciicircum}${round(latex(right))}`;
      if (operator === "^" && isLong(left)) return `${round(latex(left))}^{${latex(right)}}`;
      if (operator === "^") return `{${atLeast(leftLevel, left)}}^{${latex(right)}}`;
      const isSigned = rightLevel > level.sum && levelOf(right) === level.sign;
      return `${atLeast(leftLevel, left)} ${signs[operator] ?? operator} ${gap}${atLeast(isSigned ? level.atom : rightLevel, right)}`;
    }
    case "comment":
      return "";
    case "model":
      return `\\begin{aligned}\n${node.statements.map((line) => `& ${latex(line)}`).join(" \\\\\n")}\n\\end{aligned}`;
    default: {
      // The rest is laid out as it is printed, with a number standing for each child.
      const parts: string[] = [];
      const layout = printOne(node, (child) => String(parts.push(latex(child)) - 1));
      return layout.replace(/( ?)(\d+)|[<>]=|~|d\/dt| ?[a-z][a-z ]*/g, (piece, space, part) => {
        if (!part) return piece === " in " ? " \\in " : (signs[piece] ?? `\\text{${piece}}`);
        // Maths mode ignores a space, so the one before a clause moves inside its keyword.
        const placed = (space + parts[part]).replace(/^ \\text\{/, "\\text{ ");
        return space ? gap + placed : placed;
      });
    }
  }
}

/**
 * LaTeX for maths mode. A model becomes an `aligned` block (amsmath), without its comments. With `breaks`, a long
 * statement has `\allowbreak` wherever a line may end, and never inside a group.
 */
export function toLatex(node: Node, { breaks = false }: { breaks?: boolean } = {}): string {
  const isLong = ({ span }: Node): boolean => breaks && span.end - span.start > LONGEST_UNBROKEN;
  return fold(node, (part, latex) => latexOne(part, latex, isLong));
}
