import { type FitResult, listed, percent, refuseUsage } from "@thetahat/inference";
import { InputError } from "@thetahat/parser";
import { range } from "d3-array";
import type { Figure, Layer, Panel, Point, Segment } from "../figure.ts";
import { across, clamp, domainOf, orRefusal, sentences } from "./common.ts";
import { piecesOf, type Row, rowsNamed } from "./intervals.ts";

const USUAL_PANELS = 6;

/** Each point costs a fit. */
export const isCheap = ({ nobs, roles, estimates }: FitResult): boolean =>
  nobs * estimates.length * (roles.random.length ? 100 : 1) < 200_000;

function panelOf(result: FitResult, row: Row): Panel {
  const curve = result.profile(row.name, { points: isCheap(result) ? 41 : 9 });
  const { name, estimate, se, cutoff, lower, upper } = curve;
  const points = curve.points.map(({ value, deviance }): Point => [value, deviance]);
  const x = { label: name, domain: domainOf([...points.map(([value]) => value), row.lower, row.upper], 0.03) };
  const y = { label: "Deviance", domain: [-0.14 * cutoff, 1.6 * cutoff] as const };
  const [left, right] = x.domain;
  const quadratic = range(se ? 101 : 0).map((i): Point => {
    const value = left + ((right - left) * i) / 100;
    return [value, ((value - estimate) / (se as number)) ** 2];
  });
  const drops = [lower, upper].flatMap((limit): Segment[] =>
    limit === null || !Number.isFinite(limit) ? [] : [[limit, y.domain[0], limit, cutoff]],
  );
  const bar = piecesOf(row).map((piece): Segment => {
    const [from, to] = piece.map((end) => clamp(end ?? estimate, x.domain));
    return [from, -0.07 * cutoff, to, -0.07 * cutoff];
  });
  const layers: Layer[] = [
    across(x, cutoff),
    { mark: "segments", segments: drops, tone: "grey", size: 1 },
    { mark: "text", at: [estimate, cutoff], text: percent(result.level), anchor: "start", dy: -8, tone: "grey" },
    { mark: "line", points, curve: "monotone-x", tone: 0, size: 2, label: "Profile likelihood" },
    { mark: "line", points: quadratic, tone: 1, dashed: true, label: "Quadratic approximation" },
    { mark: "segments", segments: bar, tone: "ink", size: 3, label: "Reported interval" },
  ];
  return { x, y, layers };
}

export function profileFigure(result: FitResult, of: readonly string[]): Figure {
  const { estimates, roles } = result;
  const isReport = ({ name }: Row): number => Number(roles.reports.includes(name));
  const usual = estimates
    .filter(({ estimate, se }) => Number.isFinite(estimate) && se !== 0)
    .sort((a, b) => isReport(b) - isReport(a))
    .slice(0, isCheap(result) ? USUAL_PANELS : 2);
  const skipped: { name: string; error: InputError }[] = [];
  const panels = (of.length ? of.flatMap((name) => rowsNamed(result, name)) : usual).flatMap((row) => {
    const panel = of.length ? panelOf(result, row) : orRefusal(() => panelOf(result, row));
    if (!(panel instanceof InputError)) return panel;
    skipped.push({ name: row.name, error: panel });
    return [];
  });
  if (!panels.length) refuseUsage(skipped[0]?.error.message ?? "there is no profile, since the fit estimates nothing");
  return {
    title: "Profile likelihood",
    caption: sentences(
      "The deviance is twice the fall in the log-likelihood, maximised over everything else.",
      result.vcov === "robust" && "It is rescaled to the robust variance.",
      `The ${percent(result.level)} profile interval ends where the solid curve meets the level line, and the plain delta interval where the dashed one does.`,
      skipped.length > 0 && `There is no profile of ${listed(skipped.map(({ name }) => name))}.`,
    ),
    layout: "grid",
    panels,
  };
}
