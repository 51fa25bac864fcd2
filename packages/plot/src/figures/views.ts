/** The ways to lay a fit over one response's data. */
import { type Covariate, counted, type Grid, refuseUsage } from "@thetahat/inference";
import { extent, min, pairs, range, sort } from "d3-array";
import type { Layer, Panel, Point } from "../figure.ts";
import { domainOf, MOST_DOTS } from "./common.ts";
import { againstTime } from "./courses.ts";
import { histogram, kaplanMeier } from "./empirical.ts";
import { bandLayers, barLayers, type Fitted, type Fitter, panelAround } from "./fit-layers.ts";
import type { Response } from "./response.ts";
import { axisOf, cellOf, dataLayers, isBinned, type Scene, sceneOf } from "./scene.ts";

/** A column's name that no file has, since a reader trims its names. */
const OUTCOME = " outcome ";
const MOST_LABELLED_GROUPS = 8;
const MOST_ROWS_IN_SERIES = 500;

export interface View {
  panel: Panel;
  caption: (string | false | undefined)[];
  remark?: string;
}

export const remarkOn = (what: string, held?: string): string | undefined =>
  held && `${what} at ${held.length > 60 ? "typical values of the other columns" : held}`;

const aboutHeld = (held?: string): string | undefined =>
  held && `The fit is shown at ${held}, and the data at their own values.`;

const aboutDots = (response: Response, apart = false): View["caption"] => [
  isBinned(response, apart)
    ? `A small dot is the observed share ${apart ? "there" : "among neighbouring rows"}.`
    : response.heights.length > MOST_DOTS && `About ${counted(MOST_DOTS, "row")} are drawn, at random.`,
  response.censored.includes(1) && "Censored rows are hollow.",
];

/** Each row's residual added to the curve that is drawn for it, so that the other columns' effects are out of the dots too. */
function partialResiduals(
  estimates: Required<Fitter>["estimates"],
  response: Response,
  { groups }: Scene,
  along: Covariate,
): Response {
  const own = estimates(response.centre);
  const heights = response.heights.map((y, i) => y - own[response.rows[i]]);
  for (const { members, grid } of groups) {
    const cells = members.map((i) => cellOf(along, along.values[i]));
    const drawn = estimates(response.centre, { ...grid, [along.name]: cells });
    for (const [at, i] of members.entries()) heights[i] += drawn[at];
  }
  return { ...response, heights };
}

function againstColumn(fitter: Fitter, raw: Response, scene: Scene, along: Covariate): View {
  const { groups, held } = scene;
  const adjusts = held !== undefined && raw.isShift && !raw.isTypical && fitter.estimates;
  const response = adjusts ? partialResiduals(adjusts, raw, scene, along) : raw;
  const { x, places, apart } = axisOf(along, response, 61);
  const isCrowded = !apart && groups.length > MOST_LABELLED_GROUPS;
  const slot = (0.7 * (min(pairs(places, (a, b) => b - a)) ?? 0.1)) / groups.length;
  const parts = groups.map(({ label, members, grid }, tone) => {
    const fitted = fitter.at(response.centre, { ...grid, [along.name]: places.map((place) => cellOf(along, place)) });
    const dots = { tone: groups.length > 1 ? tone : ("ink" as const) };
    const curves = isCrowded ? bandLayers(places, fitted, tone).slice(1) : bandLayers(places, fitted, tone, label);
    if (!apart) return [curves, dataLayers(response, members, along.values, dots)];
    const shift = slot * (tone - (groups.length - 1) / 2);
    const beside = places.map((place) => place + shift);
    return [
      dataLayers(response, members, along.values, { ...dots, shift: shift - 0.25 * slot, jitter: 0.2 * slot }),
      barLayers(beside, fitted, tone, label),
    ];
  });
  const layers = [0, 1].flatMap((depth) => parts.flatMap((part) => part[depth]));
  return {
    panel: panelAround(x, response.label, layers),
    caption: [
      `${adjusts ? "Partial residuals" : "The data"}, and ${fitter.describe(response.centreName)}.`,
      adjusts ? `Both are shown at ${held}.` : aboutHeld(held),
      ...aboutDots(response, apart),
      isCrowded && "There are too many groups for a legend or for bands.",
    ],
    remark: remarkOn(adjusts ? "Partial residuals and fit" : "Fit", held),
  };
}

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
const overOutcomes = (fitter: Fitter, form: string, { distribution }: Response, grid: Grid, xs: number[]): Fitted =>
  fitter.at(`exp(${form}(${distribution}, \`${OUTCOME}\`))`, { ...grid, [OUTCOME]: xs });

function density(fitter: Fitter, response: Response): View {
  const { discrete, label } = response;
  const { boxes, outliers } = histogram(response);
  const [low = 0, high = 1] = extent(boxes.flatMap(([from, , to]) => [from, to]));
  const step = Math.ceil((high - low) / 60);
  const xs = discrete
    ? range(Math.round(low), high, step)
    : range(121).map((i) => low + ((high - low) * (i + 0.01)) / 120.02);
  const fitted = overOutcomes(fitter, "logpdf", response, {}, xs);
  const layers: Layer[] = [
    { mark: "boxes", boxes, tone: "grey", opacity: 0.3 },
    ...(discrete && step === 1 ? barLayers : bandLayers)(xs, fitted, 0),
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
  const xs = range(81).map((i) => start + (end - start) * Math.max(1e-4, i / 80));
  const turned = (points: Point[]): Point[] => (isSurvival ? points : points.map(([x, y]) => [x, 1 - y]));
  const layers = groups.flatMap(({ label, members, grid }, tone): Layer[] => {
    const { steps, lost } = kaplanMeier(response, members, start);
    const own = groups.length > 1 ? tone : "ink";
    return [
      ...bandLayers(xs, overOutcomes(fitter, isSurvival ? "logsf" : "logcdf", response, grid, xs), tone, label),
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
export function viewOf(fitter: Fitter, response: Response, of: readonly string[]): View {
  const { lagged, covariates, statement, censored, trials } = response;
  if (response.solution) return againstTime(fitter, response, response.solution, of);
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
  if (scene.along) return againstColumn(fitter, response, scene, scene.along);
  const isConstant = response.heights.every((y) => y === response.heights[0]);
  if (trials || clauses.length || covariates.length || isConstant) return againstRows(fitter, response);
  return fitter.estimates ? density(fitter, response) : tail(fitter, response, scene, false);
}
