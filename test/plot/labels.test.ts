import fc from "fast-check";
import { delta, fit } from "thetahat";
import { draw, figure } from "thetahat/plot";
import { expect, test } from "vitest";

/** The texts in each group of an SVG with that `aria-label`, with their lines joined. */
const textsIn = (svg, label) =>
  [...svg.matchAll(new RegExp(`aria-label="${label}".*?</g>`, "g"))]
    .flatMap(([group]) => group.match(/<text.*?<\/text>/g) ?? [])
    .map((text) => text.replaceAll("</tspan><tspan", "</tspan> <tspan").replace(/<[^>]+>/g, ""));

const ward = (i) => `Regional hospital trust of the northern district, ward ${i}, general medicine and surgery`;
const wards = (count) => Array.from({ length: 4 * count }, (_, i) => ward(i % count));
const data = (count) => ({
  g: wards(count),
  x: wards(count).map((_, i) => i),
  y: wards(count).map((_, i) => Math.sin(i)),
});

test.each([358, 720])("labels that differ only in their middles keep the middles, at %i pixels", async (width) => {
  const wardsIn = (texts) => texts.map((text) => +/\d+/.exec(text));
  const many = await draw(figure(fit("y ~ normal(m[g], 1)", data(60))), { width });
  expect(wardsIn(textsIn(many, "y-axis tick label")).sort((a, b) => a - b)).toEqual([...Array(60).keys()]);
  const few = fit("y ~ normal(m[g] + b * x, 1)", data(4));
  const levels = await draw(figure(few, "curve", "g"), { width });
  expect(wardsIn(textsIn(levels, "x-axis tick label"))).toEqual([0, 1, 2, 3]);
  const legend = await draw(figure(few, "curve", "x"), { width });
  expect(wardsIn(legend.match(/>g [^<]+/g))).toEqual([0, 1, 2, 3]);
  const panels = await draw(figure(few, "profile", "m"), { width });
  expect(wardsIn(textsIn(panels, "text").filter((text) => text.startsWith("m[")))).toEqual([0, 1, 2, 3]);
});

test("no two names are shortened to the same text", async () => {
  const result = delta({ estimates: { a: 1 }, vcov: [[1]] }, ["a"]);
  const part = fc.constantFrom("a", "b", "a".repeat(40), "long words that repeat, ", "W".repeat(9));
  const name = fc.array(part, { minLength: 1, maxLength: 8 }).map((parts) => `${parts.join("")}.`);
  const property = fc.asyncProperty(fc.uniqueArray(name, { minLength: 2, maxLength: 25 }), async (names) => {
    const estimates = names.map((each) => ({ ...result.estimates[0], name: each }));
    const svg = await draw(figure({ ...result, estimates }), { width: 240 });
    expect(new Set(textsIn(svg, "y-axis tick label")).size).toBe(names.length);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test.each([358, 720])(
  "a curve at each of 60 levels names them all, each beside its mean, at %i pixels",
  async (width) => {
    const levels = Array.from({ length: 120 }, (_, i) => i % 60);
    const result = fit("y ~ normal(m[g], 1)", { g: levels.map(ward), y: levels.map((level) => (level * 7) % 60) });
    const svg = await draw(figure(result, "curve"), { width });
    const named = textsIn(svg, "y-axis tick label").map((text) => +/\d+/.exec(text));
    expect(named.toSorted((a, b) => a - b)).toEqual([...Array(60).keys()]);
    const places = [...svg.matchAll(/<circle[^>]* r="4"[^>]*>/g)].map(([dot]) => +/cx="(.*?)"/.exec(dot)[1]);
    const [least, most] = [Math.min(...places), Math.max(...places)];
    const means = places.map((place) => Math.round((59 * (place - least)) / (most - least)));
    expect(means).toEqual(named.map((level) => (level * 7) % 60));
  },
);

test("an x axis has at least two numbers, however long they are", async () => {
  for (const centre of [-0.0037, -0.001, 0.0004, 0.0011, 0.0021, 0.0123, 1.5, 123.456])
    for (const width of [630, 720]) {
      const panel = { x: { domain: [centre - 0.0031, centre + 0.0033] }, y: { domain: [0, 1] }, layers: [] };
      const svg = await draw({ title: "", caption: "", layout: "grid", panels: [panel, panel, panel] }, { width });
      expect(new Set(textsIn(svg, "x-axis tick label")).size, `${centre} at ${width}`).toBeGreaterThan(1);
    }
});

test("a log axis writes all of its numbers one way", async () => {
  const panel = { x: { domain: [9e-7, 1.1e-3], log: true }, y: { domain: [0, 1] }, layers: [] };
  const svg = await draw({ title: "", caption: "", layout: "grid", panels: [panel] }, { width: 300 });
  expect(textsIn(svg, "x-axis tick label")).toEqual(["1e−6", "1e−5", "1e−4", "1e−3"]);
});
