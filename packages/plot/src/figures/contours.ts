import { type Contour, type FitResult, listed, percent, refuseUsage } from "@thetahat/inference";
import { greatest } from "d3-array";
import type { Figure, Layer, Point } from "../figure.ts";
import { domainOf, sentences } from "./common.ts";
import { isCheap } from "./profile.ts";

const GAP: Point = [Number.NaN, Number.NaN];

/** A point of the profile contour lies on the ray through a point of the ellipse. A ray with none is a gap. */
function withGaps({ points, ellipse }: Contour, [x0, y0]: Point): Point[] {
  if (points.length === ellipse.length) return points;
  const [width, height] = [0, 1].map((j) => Math.max(...ellipse.map((point) => point[j] - [x0, y0][j])));
  const angle = ([x, y]: Point): number => Math.atan2((y - y0) / height, (x - x0) / width);
  return ellipse.map((ray) => points.find((point) => Math.cos(angle(point) - angle(ray)) > 1 - 1e-10) ?? GAP);
}

/** A smooth loop, or else the pieces of one. */
const loop = (points: Point[]) =>
  points.includes(GAP) ? { points: [...points, points[0]] } : ({ points, curve: "catmull-rom-closed" } as const);

export function contoursFigure(result: FitResult, of: readonly string[]): Figure {
  const { estimates, roles, level } = result;
  const usual = estimates.filter(({ name, se }) => se && !roles.reports.includes(name)).slice(0, 2);
  const [first, second, third] = of.length ? of : usual.map(({ name }) => name);
  if (second === undefined || third !== undefined)
    refuseUsage(of.length ? "contours are of two quantities" : "contours need two parameters with standard errors");
  const cheap = isCheap(result);
  const levels = cheap && level > 0.6 ? [0.5, level] : [level];
  const { names, estimate, contours } = result.contours(first, second, { levels, points: cheap ? 96 : 16 });
  const all = contours.flatMap(({ points, ellipse }) => [...points, ...ellipse]);
  const isOpen = contours.some(({ points, ellipse }) => points.length < ellipse.length);
  const [x, y] = [0, 1].map((j) => {
    // An open region has points that run far off, and would leave the rest too small to see.
    const radius = 4 * Math.max(...(contours.at(-1) as Contour).ellipse.map((point) => point[j] - estimate[j]));
    const values = all.map((point) => point[j]).filter((value) => !isOpen || Math.abs(value - estimate[j]) < radius);
    return { label: names[j], domain: domainOf(values, 0.08) };
  });
  const layers = contours.flatMap((contour): Layer[] => {
    const points = withGaps(contour, estimate);
    const top = greatest(contour.points, ([, height]) => height) ?? estimate;
    return [
      { mark: "line", ...loop(points), filled: !points.includes(GAP), tone: 0, size: 2, label: "Profile likelihood" },
      { mark: "line", ...loop(contour.ellipse), tone: 1, dashed: true, label: "Laplace ellipse" },
      { mark: "text", at: top, text: percent(contour.level), anchor: "middle", dy: -9, tone: "ink" },
    ];
  });
  return {
    title: "Joint confidence regions",
    caption: sentences(
      `Joint regions for ${listed(names)} at ${listed(levels.map(percent))}, from the profile likelihood and from the normal approximation.`,
      isOpen && "A gap is a direction in which the region has no end.",
    ),
    layout: "grid",
    panels: [{ x, y, layers: [...layers, { mark: "dots", points: [estimate], tone: "ink", label: "Estimate" }] }],
  };
}
