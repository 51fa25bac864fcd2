import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { History } from "./history.ts";

const start = () => new History([{ value: "start", label: "" }]);

test("undoing every change gives each earlier state in turn, and redoing gives them back", () => {
  const property = fc.property(fc.array(fc.string(), { maxLength: 50 }), (values) => {
    const history = start();
    for (const value of values) history.record(value, "a change");
    const walk = (move) => {
      const seen = [history.present];
      for (; history.labelOf(move); seen.push(history.present)) history.move(move);
      return seen;
    };
    expect(walk(-1).reverse()).toEqual(["start", ...values]);
    expect(walk(1)).toEqual(["start", ...values]);
  });
  fc.assert(property, { seed: 1 });
});

test("keystrokes are one step until a pause, another kind of change or an undo", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const history = start();
  const type = (...values) => values.map((value) => history.record(value, "typing", true));
  type("a", "ab");
  vi.advanceTimersByTime(1000);
  type("abc");
  history.record("level", "the option", true);
  type("abcd");
  history.record("pasted", "typing");
  history.move(-1);
  type("abcde");
  expect(history.steps.map(({ value }) => value)).toEqual(["start", "ab", "abc", "level", "abcd", "abcde"]);
});
