import { max } from "d3-array";
import type { Figure, Panel } from "../figure.ts";
import { fitted, fittedLabels, lineCount, widest } from "./labels.ts";
import type { Box } from "./panel.ts";
import { LINE_HEIGHT } from "./style.ts";
import { numberTicks, textsOf, xTicks } from "./ticks.ts";

const ROW_GAP = 8;
const LEAST_PANEL_WIDTH = 210;

function stacked(panels: readonly Panel[], width: number, start: number): Box[] {
  const names = fittedLabels(
    panels.flatMap(({ y }) => y.names ?? []),
    0.38 * width,
    2,
  );
  const marginLeft = Math.ceil(widest(names)) + 18;
  const forNotes = Math.ceil(widest(panels.flatMap(({ notes = [] }) => notes))) + 22;
  const showsNotes = panels.some(({ notes }) => notes) && width - marginLeft - forNotes >= 200;
  const marginBottom = 26 + (panels.some(({ x }) => x.label) ? LINE_HEIGHT + 4 : 0);
  const margins = { marginLeft, marginRight: showsNotes ? forNotes : 20, marginTop: 6, marginBottom };
  const across = width - marginLeft - margins.marginRight;
  let top = start;
  return panels.map(({ x, y }) => {
    const own = names.splice(0, y.names?.length ?? 0);
    const rowHeight = (max(own, lineCount) ?? 1) * LINE_HEIGHT + ROW_GAP;
    const height = own.length * rowHeight + margins.marginTop + margins.marginBottom;
    top += height;
    return {
      left: 0,
      top: top - height,
      width,
      height,
      margins,
      xTicks: xTicks(x, across),
      yTicks: own.map((text, at) => ({ at, text })),
      xLabel: x.label && fitted(x.label, across),
      showsNotes,
    };
  });
}

function gridded(panels: readonly Panel[], whole: number, start: number): Box[] {
  const most = Math.max(1, Math.min(3, Math.floor(whole / LEAST_PANEL_WIDTH)));
  const columns = Math.ceil(panels.length / Math.ceil(panels.length / most));
  const width = Math.floor(whole / columns);
  const down = Math.round(Math.min(Math.max(0.62 * width, panels.length > 2 ? 210 : 270), 420)) - 54;
  const labelsOf = (axis: "x" | "y", room: number): string[] =>
    fittedLabels(
      panels.map((panel) => panel[axis].label ?? ""),
      room,
      2,
    );
  const heightOf = (labels: string[]): number => (max(labels, lineCount) ?? 1) * LINE_HEIGHT;
  const yTicks = panels.map(({ y }) =>
    y.names
      ? fittedLabels(y.names, 0.3 * width).map((text, at) => ({ at, text }))
      : numberTicks(y, Math.max(4, down / 55)),
  );
  const yLabels = labelsOf("y", down + 20);
  const [marginTop, marginRight] = [10, 16];
  const marginLeft = Math.ceil(widest(textsOf(yTicks.flat()))) + heightOf(yLabels) + 18;
  const across = width - marginLeft - marginRight;
  const under = panels.map(({ x }) => xTicks(x, across));
  const xLabels = labelsOf("x", across + marginRight);
  const marginBottom = (max(under, ({ height }) => height) ?? 0) + heightOf(xLabels) + 16;
  const height = marginTop + down + marginBottom;
  return panels.map((_, i) => ({
    left: (i % columns) * width,
    top: start + Math.floor(i / columns) * height,
    width,
    height,
    margins: { marginLeft, marginRight, marginTop, marginBottom },
    xTicks: under[i],
    yTicks: yTicks[i],
    xLabel: xLabels[i],
    yLabel: yLabels[i],
  }));
}

/** A box for each panel, from `top` down. */
export const boxesOf = ({ layout, panels }: Figure, width: number, top: number): Box[] =>
  (layout === "rows" ? stacked : gridded)(panels, width, top);
