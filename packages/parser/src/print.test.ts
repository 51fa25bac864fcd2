import fc from "fast-check";
import { expect, test } from "vitest";
import { expression, models, withoutSpans } from "../test/random-trees.ts";
import { format, parse, parseExpression, print, printExpression, toLatex } from "./index.ts";

test("parse(print(tree)) is the tree, and formatting that text changes no statement", () => {
  fc.assert(
    fc.property(models, (model) => {
      const text = print(model);
      expect(withoutSpans(parse(text))).toEqual(withoutSpans(model));
      const formatted = format(text);
      expect(withoutSpans(parse(formatted).statements)).toEqual(withoutSpans(model.statements));
      expect(format(formatted)).toBe(formatted);
    }),
    { seed: 3, numRuns: 700 },
  );
});

test("a printed expression reads back as itself", () => {
  fc.assert(
    fc.property(expression, (tree) => {
      expect(withoutSpans(parseExpression(printExpression(tree)))).toEqual(withoutSpans(tree));
    }),
    { seed: 4, numRuns: 1000 },
  );
});

test.each([
  ["((a) + (b * c))", "a + b * c"],
  ["(a - b) - (c - d)", "a - b - (c - d)"],
  ["(a^b)^(c^d)", "(a^b)^c^d"],
  ["(-a)^(-b) * (-(c^2))", "(-a)^-b * -c^2"],
  ["(a < b) == (not c)", "(a < b) == (not c)"],
  ["`x` + `a b` + `not`", "x + `a b` + `not`"],
])("%s prints as %s", (text, printed) => expect(printExpression(parseExpression(text))).toBe(printed));

test("a computed tree needs no spans, and its numbers may be negative or infinite", () => {
  const [left, right] = [-2, -Infinity].map((value) => ({ type: "number", value }));
  expect(printExpression({ type: "binary", operator: "^", left, right })).toBe("(-2)^-inf");
});

const untidy = "# Title\n\n\n\nmu=(a*x)+ # slope\n# more\n-b [g]**1e-3;y~f( mu,s )truncated[0,inf) # end \n# last";

test("print keeps every comment, in order", () => {
  expect(print(parse(untidy))).toBe(
    "# Title\n# slope\n# more\nmu = a * x + -b[g]^0.001\ny ~ f(mu, s) truncated [0, inf)  # end \n# last\n",
  );
});

test("format changes the spacing and keeps the author's layout", () => {
  expect(format(untidy)).toBe(
    "# Title\n\nmu = (a * x) +  # slope\n# more\n  -b[g]^1e-3\ny ~ f(mu, s) truncated [0, inf)  # end\n# last\n",
  );
});

const latex = String.raw;

test.each([
  ["loglik -(a + b1) / σ^2", latex`\text{loglik }\frac{- \left(a + b_{\text{1}}\right)}{{\sigma}^{2}}`],
  ["z = sqrt(abs(beta[g])) * -x", latex`z = \sqrt{\left|{\beta}_{g}\right|} \cdot \left(- x\right)`],
  ["param p in (0, inf], s >= 0", latex`\text{param }p \in (0, \infty], s \ge 0`],
  ["y ~ f(1) where a != 2", latex`y \sim \mathop{\text{f}}\mathopen{}\left(1\right)\text{ where }a \ne 2`],
  ["z = 2e-9^x", latex`z = {\left(2 \times 10^{-9}\right)}^{x}`],
  ["`\\input{a}%` = '$&_^'", latex`\textit{\textbackslash{}input\{a\}\%} = \texttt{"\$\&\_\textasciicircum{}"}`],
  ["y = ceil(x)", String.raw`y = \left\lceil x\right\rceil `],
  ["y = mod(x + 1, 24)", String.raw`y = \left(\left(x + 1\right) \bmod 24\right)`],
  ["y = asin(x)", String.raw`y = \mathop{\text{arcsin}}\mathopen{}\left(x\right)`],
])("%s has its LaTeX", (text, expected) => expect(toLatex(parse(text).statements[0])).toBe(expected));

test("a model's LaTeX has a line for each statement", () => {
  expect(toLatex(parse("a = 1 # note\nb = 2"))).toBe("\\begin{aligned}\n& a = 1 \\\\\n& b = 2\n\\end{aligned}");
});

test("a long statement's LaTeX may break, and never inside a group", () => {
  const [statement] = parse(
    "y = sqrt(first_long_name + second_long_name) / (a / b)^(third_long_name - fourth_long_name)",
  ).statements;
  const pieces = toLatex(statement, { breaks: true }).split("\\allowbreak ");
  expect(pieces.filter((piece) => piece.includes("long"))).toHaveLength(4);
  for (const piece of pieces) expect(piece.match(/\{|\\left/g)?.length).toBe(piece.match(/\}|\\right/g)?.length);
  expect(pieces.join("")).toContain("\\frac{a}{b}");
  expect(toLatex(statement)).not.toContain("allowbreak");
});
