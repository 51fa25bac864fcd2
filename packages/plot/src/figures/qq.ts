import {
  betaQuantile,
  type FitResult,
  normalQuantile,
  observed,
  observedCox,
  percent,
  refuseUsage,
  residuals,
} from "@thetahat/inference";
import { range } from "d3-array";
import type { Figure, Layer, Panel, Point, Span } from "../figure.ts";
import { clamp, domainOf, dotLook, MOST_DOTS, sentences } from "./common.ts";

const WHOLE_TAIL = 200;

/** Every rank in the two tails, where a misfit shows, and evenly spaced ones between. */
function shownRanks(count: number): number[] {
  if (count <= MOST_DOTS) return range(count);
  const step = (count - 2 * WHOLE_TAIL) / (MOST_DOTS - 2 * WHOLE_TAIL);
  const middle = range(MOST_DOTS - 2 * WHOLE_TAIL).map((i) => WHOLE_TAIL + Math.floor(i * step));
  return [...range(WHOLE_TAIL), ...middle, ...range(count - WHOLE_TAIL, count)];
}

/** The normal deviate of a quantile of the i-th of n uniform order statistics, which is Beta(i, n + 1 − i). */
const orderQuantile = (rank: number, count: number, p: number): number =>
  2 * rank > count + 1
    ? -orderQuantile(count + 1 - rank, count, 1 - p)
    : normalQuantile(betaQuantile(p, rank, count + 1 - rank));

const BAND_LEVEL = 0.95;

function panelOf(name: string, values: Float64Array): Panel {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  const count = sorted.length;
  const ranks = shownRanks(count);
  // Blom's plotting positions.
  const expected = (rank: number): number => normalQuantile((rank + 0.625) / (count + 0.25));
  const tail = (1 - BAND_LEVEL) / 2;
  const spans = ranks
    .filter((rank, i) => Math.min(rank, count - 1 - rank) < 12 || i % Math.ceil(ranks.length / 100) === 0)
    .map(
      (rank): Span => [expected(rank), orderQuantile(rank + 1, count, tail), orderQuantile(rank + 1, count, 1 - tail)],
    );
  const x = { label: "Normal quantile", domain: domainOf([expected(0), expected(count - 1)]) };
  const y = {
    label: `Quantile residual of ${name}`,
    domain: domainOf([...ranks.map((rank) => sorted[rank]), ...spans.flat()], 0.03),
  };
  const points = ranks.map((rank): Point => [expected(rank), clamp(sorted[rank], y.domain)]);
  const layers: Layer[] = [
    { mark: "band", spans, tone: "grey" },
    { mark: "line", points: x.domain.map((end) => [end, end]), tone: "grey", size: 1 },
    { mark: "dots", points, tone: 0, ...dotLook(count) },
  ];
  return { x, y, layers };
}

export function qqFigure(result: FitResult): Figure {
  // The last two columns for each `cox` are not normal.
  const all = Object.entries(residuals(result));
  const columns = all.slice(0, all.length - 2 * observedCox(result).length);
  if (!columns.length) refuseUsage("a quantile residual needs a distribution for each row, and `cox` has none");
  const statements = observed(result);
  return {
    title: "Residual Q–Q plot",
    caption: sentences(
      `If the model is right, quantile residuals are standard normal, and each lies within the band ${percent(BAND_LEVEL)} of the time.`,
      statements.some(({ discrete, censored }) => discrete || censored.includes(1)) &&
        "That of a count or a censored row is drawn at random within its step, from a fixed seed.",
      result.random &&
        (result.random.summed
          ? "Discrete effects are drawn from their distribution given the data."
          : "Random effects stand at their conditional modes."),
      statements.some(({ weight }) => weight.some((value) => value !== 1)) &&
        "Each row counts once, whatever its weight.",
      statements.some(({ rows }) => rows.length > MOST_DOTS) && "The middle is thinned.",
    ),
    layout: "grid",
    panels: columns.map(([name, values]) => panelOf(name, values)),
  };
}
