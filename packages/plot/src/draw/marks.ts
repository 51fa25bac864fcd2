import { areaY, dot, line, link, type Markish, rect, text } from "@observablehq/plot";
import type { Layer, Segment } from "../figure.ts";
import { fitted } from "./labels.ts";
import { colourOf, DASHES } from "./style.ts";

const part =
  (index: number) =>
  (numbers: readonly number[]): number =>
    numbers[index];
const ends = { x1: part(0), y1: part(1), x2: part(2), y2: part(3) };

const HALF_CAP = 8;

function capsOf(segments: Segment[], direction: "upright" | "level", stroke: string): Markish {
  const [dx, dy] = direction === "level" ? [HALF_CAP, 0] : [0, HALF_CAP];
  const draw = (path: CanvasPath): void => {
    path.moveTo(-dx, -dy);
    path.lineTo(dx, dy);
  };
  const points = segments.flatMap((segment) => [segment.slice(0, 2), segment.slice(2)]);
  return dot(points, { symbol: { draw }, stroke, strokeWidth: 2 });
}

export function markOf(layer: Layer): Markish {
  const colour = colourOf(layer.tone);
  const { size, opacity, dashed } = layer;
  const stroked = {
    stroke: colour,
    strokeWidth: size ?? 1.5,
    strokeOpacity: opacity,
    strokeDasharray: dashed ? DASHES : undefined,
  };
  const shaded = { fill: colour, fillOpacity: opacity ?? 0.2, clip: true };
  switch (layer.mark) {
    case "line":
      return line(layer.points, {
        ...stroked,
        ...(layer.filled && { fill: colour, fillOpacity: 0.1 }),
        curve: layer.curve,
        strokeLinecap: "butt",
        clip: true,
      });
    case "band":
      return areaY(layer.spans, { x: part(0), y1: part(1), y2: part(2), ...shaded });
    case "dots":
      return dot(layer.points, {
        r: size ?? 3,
        ...(layer.hollow ? { ...stroked, strokeWidth: 1.2 } : { fill: colour, fillOpacity: opacity }),
      });
    case "segments":
      return [
        link(layer.segments, { ...ends, ...stroked, markerEnd: layer.arrow && "arrow" }),
        layer.caps && capsOf(layer.segments, layer.caps, colour),
      ];
    case "boxes":
      return rect(layer.boxes, { ...ends, ...shaded });
    case "text":
      return text([layer.at], {
        text: () => fitted(layer.text, 240),
        textAnchor: layer.anchor,
        dx: { start: 4, middle: 0, end: -4 }[layer.anchor],
        dy: layer.dy,
        fill: colour,
        fontSize: 11,
      });
  }
}
