import { abs, div, ifElse, log, lt, mul, neg, positive, reals, sub } from "@thetahat/autodiff";
import { expect, test } from "vitest";
import { templateOf } from "./define.ts";
import { builtInDistribution, builtInNames, distribution } from "./index.ts";
import { rolesByTrial } from "./roles.ts";

const nameOf = (subject, role) => subject.slots[subject.slotOf(role)]?.name;
const stated = (subject) => ({ location: nameOf(subject, "location"), scale: nameOf(subject, "scale") });

test.each(builtInNames)("%s states the location and the scale that a trial finds", (name) => {
  const subject = builtInDistribution(name);
  expect(stated(subject)).toEqual(rolesByTrial(templateOf(subject)));
});

test.each(
  Object.entries({
    student_t: "loc",
    weibull: "scale",
    lognormal: "meanlog",
    binomial: "p",
    inverse_gaussian: "mean",
    beta: undefined,
  }),
)("a regression's predictor enters %s at %s", (name, slot) => {
  expect(nameOf(builtInDistribution(name), "predictor")).toBe(slot);
});

const laplace = (s, m, y) => sub(neg(div(abs(sub(y, m)), s)), log(mul(2, s)));

test("a user's roles are found whatever their names and order", () => {
  const own = distribution({
    slots: { s: positive, m: reals },
    law: ({ s, m }) => ({ logpdf: (y) => laplace(s, m, y) }),
  });
  expect([own.slotOf("location"), own.slotOf("scale"), own.slotOf("predictor")]).toEqual([1, 0, 1]);
});

test("an argument that shifts the density only near 0 is no location", () => {
  const own = distribution({
    slots: { m: reals },
    law: ({ m }) => ({ logpdf: (y) => laplace(1, ifElse(lt(m, 10), m, 10), y) }),
  });
  expect(own.slotOf("location")).toBeUndefined();
});

test("a role must name a slot", () => {
  const definition = { slots: { m: reals }, law: ({ m }) => ({ logpdf: (y) => laplace(1, m, y) }) };
  expect(() => distribution({ ...definition, roles: JSON.parse('{ "scale": "s" }') })).toThrow(
    "the scale `s` is not a slot",
  );
});
