/** Advice for a call of one of R's fitting functions, such as `lm(y ~ x)`. It gives an example, and does not translate. */
import { effectHint } from "./habits.ts";
import { type Line, openBrackets } from "./lines.ts";
import { Mistake } from "./mistake.ts";

/** The right of `~`, by the name of the function or of its family. `#` stands for a covariate's term. */
const counterparts: [RegExp, string][] = [
  [/binomial/, "bernoulli(invlogit(a + #))"],
  [/poisson/, "poisson(exp(a + #))"],
  [/glm\.nb/, "negbinomial(exp(a + #), size)"],
  [/coxph/, "cox(#) censored right when status == 0"],
  [/survreg/, "weibull(shape, exp(a + #)) censored right when status == 0"],
];

function adviceFor(line: Line, tilde: number): string {
  const text = line.map(({ value }) => value).join(" ");
  const loneName = (at: number, otherwise: string): string =>
    line[at].type === "name" && /^[~,)]/.test(line[at + 1].value) ? line[at].value : otherwise;
  const form = counterparts.find(([pattern]) => pattern.test(text))?.[1] ?? "normal(a + #, sigma)";
  const example = `${loneName(tilde - 1, "y")} ~ ${form.split("#").join(`b * ${loneName(tilde + 1, "x")}`)}`;
  return `name the distribution and each coefficient, as in \`${example}\`${text.includes("|") ? `, and ${effectHint}` : ""}`;
}

/** A statement whose first `~` stands inside a call that is closed. */
export function fittingCall(line: Line): Mistake | undefined {
  const tilde = line.findIndex(({ value }) => value === "~");
  const opener = tilde > 0 ? openBrackets(line.slice(0, tilde)).at(-1) : undefined;
  if (opener?.value !== "(" || openBrackets(line).includes(opener)) return undefined;
  const callee = line[line.indexOf(opener) - 1];
  if (callee?.type !== "name") return undefined;
  const reason = `a model is not written inside \`${callee.value}(...)\``;
  return new Mistake(callee, reason, adviceFor(line, tilde));
}
