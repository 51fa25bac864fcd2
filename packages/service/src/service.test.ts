import { readdirSync, readFileSync } from "node:fs";
import { vocabulary } from "@thetahat/inference";
import { clauseKeywords, statementKeywords } from "@thetahat/parser";
import { analyse, completionsAt, formatted, hoverAt, searchReference, signatureAt } from "@thetahat/service";
import fc from "fast-check";
import { expect, test } from "vitest";
import { root } from "../../../test/support.ts";
import { keywords } from "./keywords.ts";

const known = { words: vocabulary(), columns: ["dose", "body mass"], parameters: ["sigma"] };
/** The cursor is at the bar, or else at the end. */
const asked = (ask, marked, names = known) =>
  ask(marked.replace("|", ""), marked.includes("|") ? marked.indexOf("|") : marked.length, names);
const offered = (text) => asked(completionsAt, text)?.options.map(({ label }) => label);

test("every built-in name and keyword has one line of description", () => {
  const lines = [
    ...vocabulary().map(({ name, description }) => [name, description]),
    ...[...statementKeywords, ...clauseKeywords].map((word) => [word, keywords.get(word)]),
  ];
  expect(lines.filter(([, line]) => !/^.{5,130}$/.test(line ?? ""))).toEqual([]);
});

test("the manual's page on the language names every built-in name", () => {
  const page = readFileSync(`${root}docs/language.md`, "utf8");
  expect(vocabulary().filter(({ name }) => !new RegExp(`\\b${name}\\b`).test(page))).toEqual([]);
});

test.each([
  ["y ~ no", ["normal", "mixture", "cox"], ["exp", "dose"]],
  ["y ~ ", ["normal"], ["exp"]],
  ["h = if(m", ["missing", "row", "lag", "count", "mod"], ["start"]],
  ["h = a * lag(h) st", ["start"], ["sqrt"]],
  ["slope = 2\ny ~ normal(s", ["slope", "dose", "`body mass`", "sqrt", "pi"], ["s", "report"]],
  ["y ~ normal(`bo", ["`body mass`"], []],
  ["y ~ normal(a, # the mean\n  s", ["sqrt", "pi", "a"], ["report"]],
  ["re", ["report", "param", "dose", "time", "d/dt"], ["where"]],
  ["d/dt(gut) = -k * gut j", ["jump", "start"], ["dose"]],
  ["time hours w", ["within"], ["dose"]],
  ["a = 1; re", ["report"], ["where"]],
  ["y ~ weibull(k, s) ce", ["censored", "where"], ["dose"]],
  ["y ~ weibull(k, s) censored r", ["left", "right"], ["where"]],
  ["y ~ weibull(k, s) censored right w", ["when"], ["where"]],
  ["distribution mine(y; a) = -a * y\ny ~ m", ["mine"], ["a"]],
  ["y ~ normal(tw|, 1)\nfunction twice(x) = 2 * x", ["twice"], ["tw"]],
])("in %j it offers %j and not %j", (text, present, absent) => {
  expect(offered(text)).toEqual(expect.arrayContaining(present));
  expect(offered(text).filter((label) => absent.includes(label))).toEqual([]);
});

test("nothing is offered in a comment, a number or quoted text", () => {
  expect(["# no", "x = 1", 'x = g == "no"', 'x = g == "no'].map(offered)).toEqual(new Array(4).fill(undefined));
});

test("a completion has its signature, and a user's function hides a built-in one", () => {
  const { from, options } = asked(completionsAt, "function exp(t, k) = t^k  # a power\nbeta = 1\nz = beta + ex");
  expect(from).toBe(56);
  expect(options.filter(({ label }) => label === "exp" || label === "beta")).toMatchObject([
    { kind: "definition", heading: "beta = 1" },
    { kind: "function", heading: "exp(t, k)", description: "a power" },
    { kind: "distribution", heading: "beta(a, b)" },
  ]);
});

test.each([
  ["y ~ normal(", "normal(mean, sd)", "mean"],
  ["y ~ normal(max(a, b) + c[g, h], |s)", "normal(mean, sd)", "sd"],
  ["y ~ normal(c[g, ", "normal(mean, sd)", "mean"],
  ["y ~ normal(a, (1 + lag(x, ", "lag(x, g?, steps?)", "g?"],
  ['y ~ ordinal(g == "a, b",\n  c1, c2, c3', "ordinal(eta, cut1, ...)", "..."],
  ["y ~ normal(a, b, ", "normal(mean, sd)", undefined],
  ["distribution mine(y; a, `b c`) = -a * y\ny ~ mine(1, ", "mine(a, `b c`)", "`b c`"],
])("in %j the call is %s, at %s", (text, label, argument) => {
  const { heading, parameters, active } = asked(signatureAt, text);
  expect([heading, parameters[active] && heading.slice(...parameters[active])]).toEqual([label, argument]);
});

test.each(["y ~ normal(a, s) ", "y ~ norml(", "a = exp(\nb = 2 + ", "y ~ normal(a, s) truncated (0, "])(
  "%j has no signature",
  (text) => expect(asked(signatureAt, text)).toBeUndefined(),
);

test.each([
  [
    "y ~ wei|bull(k, s)",
    { heading: "weibull(shape, scale)", description: expect.stringContaining("(y / scale)^shape"), from: 4, to: 11 },
  ],
  ["y ~ normal(|dose, sigma)", { kind: "column" }],
  ["y ~ normal(`body| mass`, sigma)", { kind: "column", heading: "`body mass`" }],
  ["y ~ normal(dose, sigma|)", { kind: "parameter" }],
  ["param dose>0 # wins\ny ~ normal(do|se, 1)", { kind: "parameter", heading: "param dose > 0", description: "wins" }],
  [
    "a = 1 # not this\n# The mean,\n# a line.\nmu=a+b\ny ~ normal(m|u, 1)",
    { heading: "mu = a + b", description: "The mean, a line." },
  ],
  ["function f(dose) = 2 * do|se", { description: "An argument of f" }],
  ["y ~ normal(a, 1) wh|ere x > 0", { kind: "keyword", heading: "where" }],
  ["d/d|t(gut) = -k * gut", { kind: "keyword", heading: "d/dt" }],
  ["d/dt(gut) = -k * g|ut start dose", { kind: "definition", heading: "d/dt(gut) = -k * gut start dose" }],
  ["a = p|i", { kind: "constant", description: String(Math.PI) }],
])("hovering in %j shows %j", (text, shown) => expect(asked(hoverAt, text)).toMatchObject(shown));

test("the reference is searched by name first, and then by kind and description", () => {
  const found = (query) => searchReference(query, known.words).map(({ heading }) => heading.split("(")[0]);
  expect(found("")).toHaveLength(known.words.length + keywords.size);
  expect(found("Poisson")[0]).toBe("poisson");
  expect(found("distribution successes")).toContain("binomial");
  expect(found("survey")).toEqual(["sampling"]);
  expect(found("(.*")).toEqual([]);
});

test("formatting keeps comments and line endings, and leaves a text with a syntax error alone", () => {
  expect(formatted("# top\r\ny~normal( m,s ) # kept\r\n")).toBe("# top\r\ny ~ normal(m, s)  # kept\r\n");
  expect(formatted("y~normal(")).toBe("y~normal(");
});

test("the functions of a shared file are known, though the model has errors", () => {
  const files = { "a.model": 'use "b.model"', "b.model": "# Hill's curve\nfunction hill(x, k) = x / (x + k)" };
  const text = 'use "a.model"\ny ~ normal(hill(';
  const { errors, known: names } = analyse(text, undefined, { files });
  expect(errors).toHaveLength(1);
  expect(asked(signatureAt, text, names)).toMatchObject({ heading: "hill(x, k)", description: "Hill's curve" });
});

test("any edit of a model is answered, with places inside the text", () => {
  const models = readdirSync(`${root}examples`)
    .filter((name) => name.endsWith(".model"))
    .map((name) => readFileSync(`${root}examples/${name}`, "utf8"));
  const insertion = fc.constantFrom("", "(", ")", ",", "`", '"', "\n", "~", " = ", "x", "[", ";", "constructor", "😀");
  const answers = (model, share, cut, inserted) => {
    const offset = Math.floor((model.length * share) / 1000);
    const text = model.slice(0, offset) + inserted + model.slice(offset + cut);
    for (const { refusal } of analyse(text).errors) {
      expect(refusal.place.source).toBe(text);
      expect(refusal.place.span.end).toBeLessThanOrEqual(text.length);
    }
    expect(completionsAt(text, offset, known)?.from ?? 0).toBeLessThanOrEqual(offset);
    expect(hoverAt(text, offset, known)?.to ?? offset).toBeGreaterThanOrEqual(offset);
    expect(signatureAt(text, offset, known)?.heading ?? "()").toMatch(/\(.*\)$/);
    expect(formatted(formatted(text))).toBe(formatted(text));
  };
  const edits = fc.property(fc.constantFrom(...models), fc.nat(1000), fc.nat(8), insertion, answers);
  fc.assert(edits, { seed: Number(process.env.SEED ?? 5), numRuns: Number(process.env.RUNS ?? 300) });
});
