/** A figure with too many levels for its x axis is turned, so that each level has a line and a name. */
import { range } from "d3-array";
import type { Figure, Layer, Panel, Point, Segment } from "../figure.ts";
import { boxesOf } from "./layout.ts";

const MOST_LEVELS = 100;
/** A panel then fits a sheet of paper, even if each name takes two lines. */
const MOST_IN_PANEL = 20;

/** The part of a layer at the places from `first` up to `end`, with the axes swapped and `first` at 0. */
function turnedLayer(layer: Layer, first: number, end: number): Layer {
  const isOwn = ([place]: Point | Segment): boolean => Math.round(place) >= first && Math.round(place) < end;
  const point = ([x, y]: Point): Point => [y, x - first];
  const segment = ([x1, y1, x2, y2]: Segment): Segment => [y1, x1 - first, y2, x2 - first];
  switch (layer.mark) {
    case "dots":
      return { ...layer, points: layer.points.filter(isOwn).map(point) };
    case "segments":
      return { ...layer, segments: layer.segments.filter(isOwn).map(segment), caps: layer.caps && "upright" };
    // These two run across all the levels, and are clipped when they are drawn.
    case "line":
      return { ...layer, points: layer.points.map(point) };
    case "boxes":
      return { ...layer, boxes: layer.boxes.map(segment) };
    default:
      return layer;
  }
}

function turnedPanels({ x: { names = [] }, y, layers }: Panel): Panel[] {
  const size = Math.ceil(names.length / Math.ceil(names.length / MOST_IN_PANEL));
  return range(0, names.length, size).map((first) => {
    const own = names.slice(first, first + size);
    return {
      x: y,
      y: { domain: [own.length - 0.5, -0.5], names: own },
      layers: layers.map((layer) => turnedLayer(layer, first, first + own.length)),
    };
  });
}

const canTurn = ({ x: { names = [] }, layers }: Panel): boolean =>
  names.length > 0 && names.length <= MOST_LEVELS && layers.every(({ mark }) => mark !== "band" && mark !== "text");

export function turnedIfCrowded(figure: Figure, width: number): Figure {
  const { panels } = figure;
  const isCrowded =
    panels.every(canTurn) &&
    boxesOf(figure, width, 0).some(({ xTicks }, i) => xTicks.ticks.length < (panels[i].x.names?.length ?? 0));
  return isCrowded ? { ...figure, layout: "rows", panels: panels.flatMap(turnedPanels) } : figure;
}
