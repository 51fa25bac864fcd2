import { axisX, axisY, frame, type Markish, plot, text } from "@observablehq/plot";
import type { Axis, Panel } from "../figure.ts";
import { shareAt } from "../scale.ts";
import { widest } from "./labels.ts";
import { markOf } from "./marks.ts";
import { FONT_SIZE, LINE_HEIGHT } from "./style.ts";
import type { Tick, XTicks } from "./ticks.ts";
import { brokenRule, withZeroPlaced } from "./zero.ts";

/** Where a panel stands in its figure, in pixels. */
export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
  margins: { marginLeft: number; marginRight: number; marginTop: number; marginBottom: number };
  xTicks: XTicks;
  yTicks: Tick[];
  xLabel?: string;
  yLabel?: string;
  showsNotes?: boolean;
}

const scaleOf = ({ domain, log }: Axis) => ({ type: log ? "log" : "linear", domain, axis: null }) as const;
const lineHeight = LINE_HEIGHT / FONT_SIZE;
const ticked = (ticks: readonly Tick[]) => ({
  ticks: ticks.map(({ at }) => at),
  text: (_: number, i: number): string => ticks[i].text,
  tickSize: 4,
  label: null,
  lineHeight,
});

/** The marks of one panel, as the elements of an SVG group. */
export function drawPanel({ x, y, layers, notes }: Panel, box: Box, document: Document): Element[] {
  const { width, height, margins, xTicks, xLabel, yLabel } = box;
  const across = width - margins.marginLeft - margins.marginRight;
  // A long label at either end could run off the figure.
  const shown = xTicks.ticks.filter(({ at, text }) => {
    const place = across * shareAt(x, at);
    return (
      xTicks.isUpright ||
      widest([text]) / 2 <= Math.min(margins.marginLeft + place, across - place + margins.marginRight)
    );
  });
  const upright = { rotate: -90, textAnchor: "end", lineAnchor: "middle" } as const;
  const sideways = { frameAnchor: "left", textAnchor: "middle", lineAnchor: "top", rotate: -90, lineHeight } as const;
  const rule = { strokeOpacity: 0.7 };
  const bottom = x.zero ? brokenRule(x, x.zero, y.domain[0]) : frame({ anchor: "bottom", ...rule });
  const marks: Markish[] = [
    x.names?.length === 0 ? null : bottom,
    axisX({ ...ticked(shown), ...rule, ...(xTicks.isUpright && upright) }),
    notes ? null : frame({ anchor: "left", ...rule }),
    axisY({ ...ticked(box.yTicks), ...rule, ...(notes && { tickSize: 0, tickPadding: 12 }) }),
    xLabel ? text([xLabel], { frameAnchor: "bottom", dy: margins.marginBottom - 8, lineHeight }) : null,
    yLabel ? text([yLabel], { ...sideways, dx: 5 - margins.marginLeft }) : null,
    notes && box.showsNotes
      ? text(notes, { y: (_, i) => i, frameAnchor: "right", textAnchor: "start", dx: 14, fillOpacity: 0.8 })
      : null,
    ...layers.map((layer) => markOf(withZeroPlaced(layer, x))),
  ];
  const drawn = plot({ document, width, height, ...margins, x: scaleOf(x), y: scaleOf(y), marks });
  // Plot's style sheet is for a plot that stands alone in a page.
  return [...drawn.children].filter(({ localName }) => localName !== "style");
}
