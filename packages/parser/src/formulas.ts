/** Advice for a call of one of R's fitting functions, such as `lm(y ~ x)`. */
import type { Lexeme } from "./lexer.ts";
import { type Line, openBrackets } from "./lines.ts";
import { Mistake } from "./mistake.ts";

/** The right of `~` for a linear predictor, by the name of the function or of its family. */
const counterparts = new Map<string, (predictor: string) => string>(
  Object.entries({
    binomial: (predictor: string) => `bernoulli(invlogit(${predictor}))`,
    poisson: (predictor: string) => `poisson(exp(${predictor}))`,
    "glm.nb": (predictor: string) => `negbinomial(exp(${predictor}), size)`,
    coxph: (predictor: string) => `cox(${predictor.replace(/^a \+ /, "")}) censored right when status == 0`,
    survreg: (predictor: string) => `weibull(shape, exp(${predictor})) censored right when status == 0`,
  }),
);
const normal = (mean: string): string => `normal(${mean}, sigma)`;

const textOf = (lexemes: readonly Lexeme[]): string =>
  lexemes.map(({ value, span }, i) => (i && lexemes[i - 1].span.end < span.start ? ` ${value}` : value)).join("");

/** The lexemes up to the end of the argument that they open. */
function argumentAt(rest: readonly Lexeme[]): readonly Lexeme[] {
  const ends = ({ type, value }: Lexeme, i: number): boolean =>
    (value === "," || type === "close" || type === "end") && !openBrackets(rest.slice(0, i)).length;
  return rest.slice(0, rest.findIndex(ends));
}

/** A sum of columns, or of functions of one, with a coefficient for each. R's other terms have no such reading. */
function predictorOf(right: string): string {
  if (right === "1") return "a";
  const terms = right.split(/\s*\+\s*/);
  if (!terms.every((term) => /^(\p{L}[\w.\p{L}]*|`[^`]+`|(log|log2|log10|sqrt|exp)\([\w.]+\))$/u.test(term)))
    return "a + b * x";
  return ["a", ...terms.map((term, i) => `b${terms.length > 1 ? i + 1 : ""} * ${term}`)].join(" + ");
}

/** What to write for the call whose bracket is at `open` and whose `~` is at `tilde`. */
function adviceFor(line: Line, open: number, tilde: number): string {
  const callee = line[open - 1].value;
  const left = line.slice(line[open + 2].value === "=" ? open + 3 : open + 1, tilde);
  const right = argumentAt(line.slice(tilde + 1));
  const response = left.length === 1 ? left[0].value : "y";
  if (callee === "nls") return `write \`${response} ~ ${normal(textOf(right))}\``;
  const names = [callee, ...line.slice(tilde + 1 + right.length).map(({ value }) => value.replace(/["']/g, ""))];
  const distribution = names.map((name) => counterparts.get(name)).find(Boolean) ?? normal;
  const [, fixed = "", group] = /^(?:(.*?)\s*\+\s*)?\(1\s*\|\s*([\w.]+)\)$/.exec(textOf(right)) ?? [];
  const predictor = group ? `${predictorOf(fixed || "1")} + u[${group}]` : predictorOf(textOf(right));
  const effect = group ? ` and, on a line of its own, \`random u[${group}] ~ normal(0, tau)\`` : "";
  return `name the distribution and each coefficient, as in \`${response} ~ ${distribution(predictor)}\`${effect}`;
}

/** A statement whose first `~` stands inside a call that is closed. */
export function fittingCall(line: Line): Mistake | undefined {
  const tilde = line.findIndex(({ value }) => value === "~");
  const opener = tilde > 0 ? openBrackets(line.slice(0, tilde)).at(-1) : undefined;
  if (opener?.value !== "(" || openBrackets(line).includes(opener)) return undefined;
  const open = line.indexOf(opener);
  const callee = line[open - 1];
  if (callee?.type !== "name") return undefined;
  const reason = `a model stands by itself, and not as a formula inside \`${callee.value}(...)\``;
  return new Mistake(callee, reason, adviceFor(line, open, tilde));
}
