/** A fit against one column: a curve along numbers, or an interval at each level. */
import type { Covariate, Grid } from "@thetahat/inference";
import { min, pairs } from "d3-array";
import type { Axis, Layer, XScale } from "../figure.ts";
import { bandLayers, barLayers, type Fitter, heightsOf, panelAround } from "./fit-layers.ts";
import { distinctValues, isCrowded, type NumberAxis, numberAxis } from "./number-axis.ts";
import type { Response } from "./response.ts";
import { type Heights, isStraight, placesAlong } from "./sampling.ts";
import { cellOf, dataLayers, type Group, type Scene, separatePlaces } from "./scene.ts";
import { aboutDots, aboutHeld, remarkOn, type View } from "./view.ts";

const MOST_LABELLED_GROUPS = 8;
/** A column gets a log axis if half of its values would lie in this share of a linear one. */
const CROWDED = 0.1;
/** Or if the model reads only its logarithm, and its values span more than this factor. */
const LOGGED_SPAN = 8;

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

/** An axis, and for each group the layers behind and those in front. */
type Laid = Pick<NumberAxis, "x" | "xScale" | "note"> & { parts: Layer[][][] };

const gridOf = ({ grid }: Group, along: Covariate, places: number[]): Grid => ({
  ...grid,
  [along.name]: places.map((place) => cellOf(along, place)),
});
const dotTone = (groups: Group[], tone: number): Layer["tone"] => (groups.length > 1 ? tone : "ink");

function atEachPlace(
  fitter: Fitter,
  response: Response,
  groups: Group[],
  along: Covariate,
  { x, places }: { x: Axis; places: number[] },
): Laid {
  const slot = (0.7 * (min(pairs(places, (a, b) => b - a)) ?? (x.domain[1] - x.domain[0]) / 1.2)) / groups.length;
  const parts = groups.map((group, tone) => {
    const shift = slot * (tone - (groups.length - 1) / 2);
    const placing = { tone: dotTone(groups, tone), shift: shift - 0.25 * slot, jitter: 0.2 * slot };
    const beside = places.map((place) => place + shift);
    return [
      dataLayers(response, group.members, along.values, placing),
      barLayers(beside, fitter.at(response.centre, gridOf(group, along, places)), tone, group.label),
    ];
  });
  return { x, parts };
}

function alongNumbers(fitter: Fitter, response: Response, groups: Group[], along: Covariate, wanted: XScale): Laid {
  const { name, dates } = along;
  const values = distinctValues(along.values);
  const [low, high] = [values[0], values[values.length - 1]];
  const heights = (group: Group): Heights =>
    heightsOf(fitter, response.centre, (places) => gridOf(group, along, places));
  // A straight line would look bent on a log axis.
  const suitsLog = (): boolean =>
    (response.isLogged(name) && high > LOGGED_SPAN * low) ||
    (isCrowded(values, CROWDED) && !groups.every((group) => isStraight({ domain: [low, high] }, heights(group))));
  const { stretch, ...axis } = numberAxis({ label: name, dates }, values, wanted, suitsLog);
  const parts = groups.map((group, tone) => {
    const places = [...(axis.x.zero ? [0] : []), ...placesAlong(stretch, heights(group), values)];
    const fitted = fitter.at(response.centre, gridOf(group, along, places));
    return [
      groups.length > MOST_LABELLED_GROUPS
        ? bandLayers(places, fitted, tone).slice(1)
        : bandLayers(places, fitted, tone, group.label),
      dataLayers(response, group.members, along.values, { tone: dotTone(groups, tone), log: axis.x.log }),
    ];
  });
  return { ...axis, parts };
}

export function againstColumn(fitter: Fitter, raw: Response, scene: Scene, along: Covariate, wanted: XScale): View {
  const { groups, held } = scene;
  const adjusts = held !== undefined && raw.isShift && !raw.isTypical && fitter.estimates;
  const response = adjusts ? partialResiduals(adjusts, raw, scene, along) : raw;
  const apart = separatePlaces(along, response);
  const { x, parts, xScale, note } = apart
    ? atEachPlace(fitter, response, groups, along, apart)
    : alongNumbers(fitter, response, groups, along, wanted);
  const layers = [0, 1].flatMap((depth) => parts.flatMap((part) => part[depth]));
  return {
    panel: panelAround(x, response.label, layers),
    caption: [
      `${adjusts ? "Partial residuals" : "The data"}, and ${fitter.describe(response.centreName)}.`,
      adjusts ? `Both are shown at ${held}.` : aboutHeld(held),
      note,
      ...aboutDots(response, !!apart),
      !apart && groups.length > MOST_LABELLED_GROUPS && "There are too many groups for a legend or for bands.",
    ],
    remark: remarkOn(adjusts ? "Partial residuals and fit" : "Fit", held),
    xScale,
  };
}
