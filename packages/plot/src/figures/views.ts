/** The ways to lay a fit over one response's data. */
import { counted, type Grid, refuseUsage } from "@thetahat/inference";
import { extent, range, sort } from "d3-array";
import type { Layer, Point, XScale } from "../figure.ts";
import { againstColumn } from "./columns.ts";
import { domainOf } from "./common.ts";
import { againstTime } from "./courses.ts";
import { histogram, kaplanMeier } from "./empirical.ts";
import { bandLayers, barLayers, type Fitter, heightsOf, panelAround } from "./fit-layers.ts";
import { distinctValues, type Stretch } from "./number-axis.ts";
import type { Response } from "./response.ts";
import { placesAlong } from "./sampling.ts";
import { dataLayers, type Group, type Scene, sceneOf } from "./scene.ts";
import { aboutDots, aboutHeld, remarkOn, type View } from "./view.ts";

/** A column's name that no file has, since a reader trims its names. */
const OUTCOME = " outcome ";
const MOST_ROWS_IN_SERIES = 500;

/** The limits between which each outcome should lie, given the rows before it. */
function outcomeLayers({ estimates }: Fitter, response: Response, rows: number[], xs: number[]): Layer[] {
  if (!estimates || !response.joined || response.discrete) return [];
  return [0.025, 0.975].map((p) => {
    const limits = estimates(`quantile(${response.distribution}, ${p})`);
    return { mark: "line", points: rows.map((row, i): Point => [xs[i], limits[row]]), tone: "grey", size: 1 };
  });
}

function againstRows(fitter: Fitter, whole: Response): View {
  const { series } = whole;
  const all = range(whole.rows.length);
  const shown = (series ? sort(all, (i) => series[i]) : all).slice(0, MOST_ROWS_IN_SERIES);
  const own = (values: ArrayLike<number>, places = shown): Float64Array => Float64Array.from(places, (i) => values[i]);
  const rows = shown.map((i) => whole.rows[i]);
  const response = { ...whole, heights: own(whole.heights), weight: own(whole.weight), censored: own(whole.censored) };
  const xs = rows.map((row, place) => (series ? place : row) + 1);
  const { estimate, lower, upper } = fitter.at(response.centre);
  const fitted = { estimate: estimate && own(estimate, rows), lower: own(lower, rows), upper: own(upper, rows) };
  const limits = outcomeLayers(fitter, response, rows, xs);
  const layers = [
    ...limits,
    ...bandLayers(xs, fitted, 0),
    ...dataLayers(response, range(rows.length), xs, { tone: "ink" }),
  ];
  const part = rows.length < all.length ? `The first ${counted(rows.length, "row")}` : "The data";
  const [label, order] = series
    ? ["Row, series by series", "one series after another"]
    : ["Row", "in the order of the file"];
  return {
    panel: panelAround({ label, domain: domainOf(xs, 0.02), whole: true }, response.label, layers),
    caption: [
      `${part} ${order}, and ${fitter.describe(response.centreName)}.`,
      limits.length > 0 && "The grey lines hold 95% of each row's fitted distribution.",
      ...aboutDots(response),
    ],
  };
}

/** A function of the outcome, such as `logpdf`, taken off the log scale. */
const ofOutcome = (form: string, { distribution }: Response): string => `exp(${form}(${distribution}, \`${OUTCOME}\`))`;

/** An expression of the outcome as a curve with its band, over a stretch of the outcomes. */
function overOutcomes(
  fitter: Fitter,
  target: string,
  response: Response,
  stretch: Stretch,
  { grid, label }: Pick<Group, "grid" | "label">,
  tone: number,
): Layer[] {
  const gridAt = (places: number[]): Grid => ({ ...grid, [OUTCOME]: places });
  const xs = placesAlong(stretch, heightsOf(fitter, target, gridAt), distinctValues(response.response));
  return bandLayers(xs, fitter.at(target, gridAt(xs)), tone, label);
}

function density(fitter: Fitter, response: Response): View {
  const { discrete, label } = response;
  const { boxes, outliers } = histogram(response);
  const [low = 0, high = 1] = extent(boxes.flatMap(([from, , to]) => [from, to]));
  const step = Math.ceil((high - low) / 60);
  const target = ofOutcome("logpdf", response);
  const counts = (xs: number[]): Layer[] =>
    (step === 1 ? barLayers : bandLayers)(xs, fitter.at(target, { [OUTCOME]: xs }), 0);
  // A density may be infinite at the end of its support.
  const inset = 1e-4 * (high - low);
  const layers: Layer[] = [
    { mark: "boxes", boxes, tone: "grey", opacity: 0.3 },
    ...(discrete
      ? counts(range(Math.round(low), high, step))
      : overOutcomes(fitter, target, response, { domain: [low + inset, high - inset] }, { grid: {} }, 0)),
  ];
  const x = { label, domain: domainOf([low, high], 0.02), whole: discrete };
  return {
    panel: panelAround(x, discrete ? "Probability" : "Density", layers, 0),
    caption: [
      `A histogram of the data, and ${fitter.describe(discrete ? "probability" : "density")}.`,
      outliers > 0 && `It leaves out ${counted(outliers, "row")} far off the axis.`,
    ],
  };
}

/** The survival curve, or the distribution function, beside the data's own steps. */
function tail(fitter: Fitter, response: Response, { groups, held }: Scene, isSurvival: boolean): View {
  const [first = 0, end = 1] = extent(response.response);
  const start = isSurvival ? Math.min(0, first) : first;
  const stretch = { domain: [start + 1e-4 * (end - start), end] as const };
  const target = ofOutcome(isSurvival ? "logsf" : "logcdf", response);
  const turned = (points: Point[]): Point[] => (isSurvival ? points : points.map(([x, y]) => [x, 1 - y]));
  const layers = groups.flatMap((group, tone): Layer[] => {
    const { steps, lost } = kaplanMeier(response, group.members, start);
    const own = groups.length > 1 ? tone : "ink";
    return [
      ...overOutcomes(fitter, target, response, stretch, group, tone),
      { mark: "line", points: turned(steps), tone: own, size: 1 },
      { mark: "dots", points: turned(lost), hollow: true, tone: own, size: 2.5 },
    ];
  });
  const room = 0.02 * (end - start) || 1;
  const x = { label: response.label, domain: [start - (isSurvival ? 0 : room), end + room] as const };
  const caption = isSurvival
    ? `Kaplan–Meier steps, with censored rows hollow, and ${fitter.describe("survival curve")}.`
    : `The data's own steps, and ${fitter.describe("distribution function")}.`;
  return {
    panel: { x, y: { label: isSurvival ? "Survival" : "Cumulative probability", domain: [0, 1.02] }, layers },
    caption: [caption, aboutHeld(held)],
    remark: remarkOn("Fit", held),
  };
}

/** `of` names the x axis and the groups, where the user has chosen them. */
export function viewOf(fitter: Fitter, response: Response, of: readonly string[], xScale: XScale): View {
  const { lagged, covariates, statement, censored, trials } = response;
  if (response.solution) return againstTime(fitter, response, response.solution, of, xScale);
  if (response.joined && of.length)
    refuseUsage(
      `the fit of ${response.label} depends on other rows, so it is no curve along \`${of[0]}\``,
      "name no column, for the fit in each row",
    );
  if (lagged || response.joined) return againstRows(fitter, response);
  const clauses = statement.clauses.filter(({ type }) => type !== "where" && type !== "weight");
  const isSurvival = censored.includes(1) && clauses.every((each) => each.type === "censored" && each.side === "right");
  const showsSurvival = isSurvival && !of.length && !trials && !response.summed;
  const scene = sceneOf(response, of, !showsSurvival);
  if (showsSurvival) return tail(fitter, response, scene, true);
  if (scene.along) return againstColumn(fitter, response, scene, scene.along, xScale);
  const isConstant = response.heights.every((y) => y === response.heights[0]);
  if (trials || clauses.length || covariates.length || isConstant) return againstRows(fitter, response);
  return fitter.estimates ? density(fitter, response) : tail(fitter, response, scene, false);
}
