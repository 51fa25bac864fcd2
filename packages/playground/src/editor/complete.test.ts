import { CompletionContext } from "@codemirror/autocomplete";
import { EditorState } from "@codemirror/state";
import { vocabulary } from "@thetahat/inference";
import { expect, test } from "vitest";
import { complete } from "./complete.ts";
import { learn, names } from "./names.ts";

function offered(doc) {
  const effects = learn.of({ words: vocabulary(), columns: ["dose", "body mass"] });
  const { state } = EditorState.create({ doc, extensions: names }).update({ effects });
  return complete(new CompletionContext(state, doc.length, false))?.options.map(({ label }) => label);
}

test.each([
  ["y ~ no", ["normal", "mixture", "cox"], ["exp", "dose"]],
  ["h = if(m", ["missing", "row", "lag", "count"], ["start"]],
  ["h = a * lag(h) st", ["start"], ["sqrt"]],
  ["slope = 2\ny ~ normal(s", ["slope", "dose", "`body mass`", "sqrt", "pi"], ["s", "report"]],
  ["re", ["report", "param", "dose"], ["where"]],
  ["y ~ weibull(k, s) ce", ["censored", "where"], ["dose"]],
  ["y ~ weibull(k, s) censored r", ["left", "right"], ["where"]],
  ["distribution mine(y; a) = -a * y\ny ~ m", ["mine"], ["a"]],
])("after %j it offers %j and not %j", (doc, present, absent) => {
  expect(offered(doc)).toEqual(expect.arrayContaining(present));
  expect(offered(doc).filter((label) => absent.includes(label))).toEqual([]);
});

test("nothing is offered in a comment, a number or quoted text", () => {
  expect(["# no", "x = 1", 'x = g == "no"'].map(offered)).toEqual([undefined, undefined, undefined]);
});
