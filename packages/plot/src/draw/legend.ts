import type { Figure, Layer } from "../figure.ts";
import { fitted, fittedLabels, linesOf, safeText } from "./labels.ts";
import { colourOf, DASHES, textWidth } from "./style.ts";

type Attributes = Record<string, string | number>;
export type MakeElement = (name: string, attributes: Attributes, ...children: (Element | string)[]) => Element;

const LINE_HEIGHT = 20;
const KEY_WIDTH = 22;
const INDENT = 10;

function keyOf(layer: Layer, make: MakeElement): Element {
  const colour = colourOf(layer.tone);
  if (layer.mark === "dots") {
    const paint: Attributes = layer.hollow ? { fill: "none", stroke: colour } : { fill: colour };
    return make("circle", { cx: KEY_WIDTH - 6, r: 3.5, ...paint });
  }
  if (layer.mark === "band" || layer.mark === "boxes")
    return make("rect", { y: -6, width: KEY_WIDTH, height: 12, fill: colour, "fill-opacity": layer.opacity ?? 0.2 });
  const dashes = layer.dashed ? DASHES : "none";
  return make("line", { x2: KEY_WIDTH, stroke: colour, "stroke-width": layer.size ?? 1.5, "stroke-dasharray": dashes });
}

/** One entry for each label, in lines across the top. Plot's own legends are HTML, which an SVG file cannot hold. */
export function drawLegend(
  { panels, remark }: Figure,
  width: number,
  make: MakeElement,
): { entries: Element[]; height: number } {
  const labelled = new Map(
    panels.flatMap(({ layers }) => layers.flatMap((layer) => (layer.label ? [[layer.label, layer]] : []))),
  );
  let [left, lines] = [Infinity, 0];
  const texts = fittedLabels([...labelled.keys()], width - KEY_WIDTH - 2 * INDENT - 6);
  const entries = [...labelled.values()].map((layer, i) => {
    const text = texts[i];
    const length = KEY_WIDTH + 6 + textWidth(text);
    if (left + length > width) [left, lines] = [INDENT, lines + 1];
    const transform = `translate(${Math.round(left)},${(lines - 0.4) * LINE_HEIGHT})`;
    left += length + 14;
    const name = make("text", { x: KEY_WIDTH + 6, y: 4, "text-anchor": "start" }, text);
    return make("g", { transform }, keyOf(layer, make), name);
  });
  for (const line of remark ? linesOf(safeText(remark), width - INDENT) : []) {
    const place = { x: INDENT, y: ++lines * LINE_HEIGHT - 4, "text-anchor": "start", "fill-opacity": 0.7 };
    entries.push(make("text", place, fitted(line, width - INDENT)));
  }
  return { entries, height: lines * LINE_HEIGHT + 4 };
}
