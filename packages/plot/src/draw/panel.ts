import { axisX, axisY, frame, type Markish, plot, text } from "@observablehq/plot";
import type { Axis, Panel } from "../figure.ts";
import { markOf } from "./marks.ts";
import { fitted, textWidth } from "./style.ts";
import { type Tick, xTicks } from "./ticks.ts";

/** Where a panel stands in its figure, in pixels. */
export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
  margins: { marginLeft: number; marginRight: number; marginTop: number; marginBottom: number };
  yTicks: Tick[];
  showsNotes?: boolean;
}

const scaleOf = ({ domain, log }: Axis) => ({ type: log ? "log" : "linear", domain, axis: null }) as const;
const ticked = (ticks: readonly Tick[]) => ({
  ticks: ticks.map(({ at }) => at),
  text: (_: number, i: number): string => ticks[i].text,
  tickSize: 4,
  label: null,
});

/** The marks of one panel, as the elements of an SVG group. */
export function drawPanel({ x, y, layers, notes }: Panel, box: Box, document: Document): Element[] {
  const { width, height, margins } = box;
  const across = width - margins.marginLeft - margins.marginRight;
  const down = height - margins.marginTop - margins.marginBottom;
  const [low, high] = x.domain;
  // A long label at either end could run off the figure.
  const shown = xTicks(x, across).filter(({ at, text }) => {
    const place = across * (x.log ? Math.log(at / low) / Math.log(high / low) : (at - low) / (high - low));
    return textWidth(text) / 2 <= Math.min(margins.marginLeft + place, across - place + margins.marginRight);
  });
  const sideways = { frameAnchor: "left", textAnchor: "middle", rotate: -90 } as const;
  const rule = { strokeOpacity: 0.7 };
  const marks: Markish[] = [
    x.names?.length === 0 ? null : frame({ anchor: "bottom", ...rule }),
    axisX({ ...ticked(shown), ...rule }),
    notes ? null : frame({ anchor: "left", ...rule }),
    axisY({ ...ticked(box.yTicks), ...rule, ...(notes && { tickSize: 0, tickPadding: 12 }) }),
    x.label ? text([fitted(x.label, across)], { frameAnchor: "bottom", dy: margins.marginBottom - 8 }) : null,
    y.label ? text([fitted(y.label, down + 20)], { ...sideways, dx: 10 - margins.marginLeft }) : null,
    notes && box.showsNotes
      ? text(notes, { y: (_, i) => i, frameAnchor: "right", textAnchor: "start", dx: 14, fillOpacity: 0.8 })
      : null,
    ...layers.map(markOf),
  ];
  const drawn = plot({ document, width, height, ...margins, x: scaleOf(x), y: scaleOf(y), marks });
  // Plot's style sheet is for a plot that stands alone in a page.
  return [...drawn.children].filter(({ localName }) => localName !== "style");
}
