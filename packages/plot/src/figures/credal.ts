/** How a credal interval depends on its width: the path, and the fuzzy reading. */
import { brief, type CredalResult, listed, type PathPoint, refuseUsage } from "@thetahat/inference";
import type { Axis, Figure, Layer, Panel, Point, Span } from "../figure.ts";
import { domainOf, sentences, upright } from "./common.ts";

const MOST_PATH_POINTS = 400;
const ELBOW_LEVEL = 0.1;

/** "at δ = 0.5 (the elbow)" */
export function settingOf({ width, vary, rule }: CredalResult): string {
  const widths = [width ?? []].flat().map((each, a) => brief(each) + (vary.length > 1 ? ` for ${vary[a]}` : ""));
  return `at δ = ${listed(widths)}${rule === "elbow" ? " (the elbow)" : rule.endsWith("cv") ? " (by cross-validation)" : ""}`;
}

/** A result that was given no width is shown at its elbow. `setting` says at what width, for a caption. */
export function withInterval(given: CredalResult): { result: CredalResult; setting: string } {
  const result = given.rule === "none" ? given.refit({ width: "elbow" }) : given;
  if (result.logLik === null) refuseUsage("there is no credal interval to draw, since the fit has no maximum");
  return { result, setting: settingOf(result) };
}

/** The result's own point on the path, unless that is the elbow. */
function chosenPoint({ rule, width, logLik, estimates, vary }: CredalResult): PathPoint | undefined {
  const row = estimates.find(({ name }) => name === vary[0]);
  if (!row || rule === "elbow" || logLik === null) return undefined;
  return { width: [width ?? 0].flat()[0], lower: row.lower, upper: row.upper, logLik, penalty: null };
}

export function pathFigure(result: CredalResult): Figure {
  const { path, elbow, vary } = result;
  const chosen = chosenPoint(result);
  const stride = Math.ceil(path.points.length / MOST_PATH_POINTS);
  const thinned = path.points.filter((_, i) => i % stride === 0 || i === path.points.length - 1);
  const points = thinned.concat(elbow ?? [], chosen ?? []).filter(({ logLik }) => logLik !== null);
  if (points.length < 2) refuseUsage("there is no path, since the fit has no maximum at any width above 0");
  // Between an exact path's knots the log-likelihood is curved, so a few knots are not enough to draw it by.
  const last = Math.max(...points.map(({ width }) => width));
  const between =
    path.exact && points.length < 30 ? result.along(Array.from({ length: 39 }, (_, i) => (last * (i + 1)) / 40)) : [];
  const all = [...points, ...between].sort((a, b) => a.width - b.width);
  const x: Axis = { label: "Width δ", domain: [0, 1.02 * last || 1] };
  const panelOf = (label: string, keys: readonly ("lower" | "upper" | "logLik")[], under: Layer[]): Panel => {
    const at = (point: PathPoint, key: (typeof keys)[number]): Point => [point.width, point[key] ?? Number.NaN];
    const y = { label, domain: domainOf(all.flatMap((point) => keys.map((key) => point[key]))) };
    const marked = (point: PathPoint | null | undefined, tone: Layer["tone"], name: string): Layer[] => {
      if (!point) return [];
      const label = `${name}, δ = ${brief(point.width, 3)}`;
      const dots: Layer = { mark: "dots", points: keys.map((key) => at(point, key)), tone, size: 4, label };
      return [{ ...upright(y, point.width), dashed: true }, dots];
    };
    const lines = keys.map(
      (key): Layer => ({ mark: "line", points: all.map((point) => at(point, key)), tone: 0, size: 2 }),
    );
    return { x, y, layers: [...under, ...lines, ...marked(elbow, 1, "Elbow"), ...marked(chosen, "ink", "This fit")] };
  };
  const spans = all.map(({ width, lower, upper }): Span => [width, lower ?? Number.NaN, upper ?? Number.NaN]);
  return {
    title: "Credal path",
    caption: sentences(
      `The credal interval for ${vary[0]}, and the log-likelihood, as the width δ grows from the ordinary fit at 0.`,
      elbow !== null &&
        "The elbow is the least width that takes nine tenths of the possible gain, with the shared parameters held.",
    ),
    layout: "grid",
    panels: [
      panelOf(vary[0], ["lower", "upper"], [{ mark: "band", spans, tone: 0 }]),
      panelOf("Log-likelihood", ["logLik"], []),
    ],
  };
}

export function membershipFigure(result: CredalResult): Figure {
  const { cuts, points: known } = result.fuzzy;
  if (known.length < 2) refuseUsage("there is no membership function, since no width improves the fit");
  const points = known.map(({ value, membership }): Point => [value, membership]);
  const x = { label: result.vary[0], domain: domainOf(points.map(([value]) => value)) };
  const cut = cuts.find(({ level }) => level <= ELBOW_LEVEL * (1 + 1e-6));
  const layers: Layer[] = [
    { mark: "band", spans: points.map(([value, membership]) => [value, 0, membership]), tone: 0 },
    { mark: "line", points, tone: 0, size: 2 },
  ];
  if (cut) {
    const label = `Elbow, δ = ${brief(cut.width, 3)}`;
    layers.push({
      mark: "segments",
      segments: [[cut.lower, cut.level, cut.upper, cut.level]],
      tone: 1,
      size: 2.5,
      label,
    });
  }
  return {
    title: "Membership function",
    caption: `The membership of a value of ${result.vary[0]} is the share of the possible gain in log-likelihood that is left when the interval first reaches it. It is 1 at the ordinary estimate, and the elbow is its cut at ${ELBOW_LEVEL}.`,
    layout: "grid",
    panels: [{ x, y: { label: "Membership", domain: [0, 1.04] }, layers }],
  };
}
