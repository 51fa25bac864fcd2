import type { Figure, Panel } from "../figure.ts";
import type { Box } from "./panel.ts";
import { widest, yTicks } from "./ticks.ts";

const ROW_HEIGHT = 22;
const LEAST_PANEL_WIDTH = 210;

function stacked(panels: readonly Panel[], width: number, start: number): Box[] {
  const ticks = panels.map(({ y }) => yTicks(y, 0, 0.33 * width));
  const marginLeft = Math.ceil(widest(ticks.flat())) + 18;
  const forNotes = Math.ceil(widest(panels.flatMap(({ notes = [] }) => notes.map((text) => ({ text }))))) + 22;
  const showsNotes = width - marginLeft - forNotes >= 200;
  const margins = { marginLeft, marginRight: showsNotes ? forNotes : 20, marginTop: 6, marginBottom: 26 };
  let top = start;
  return ticks.map((names) => {
    const height = names.length * ROW_HEIGHT + margins.marginTop + margins.marginBottom;
    top += height;
    return { left: 0, top: top - height, width, height, margins, yTicks: names, showsNotes };
  });
}

function gridded(panels: readonly Panel[], whole: number, start: number): Box[] {
  const most = Math.max(1, Math.min(3, Math.floor(whole / LEAST_PANEL_WIDTH)));
  const columns = Math.ceil(panels.length / Math.ceil(panels.length / most));
  const width = Math.floor(whole / columns);
  const height = Math.round(Math.min(Math.max(0.62 * width, panels.length > 2 ? 210 : 270), 420));
  const ticks = panels.map(({ y }) => yTicks(y, height - 52, 0.3 * width));
  const marginLeft = Math.ceil(widest(ticks.flat())) + 32;
  const margins = { marginLeft, marginRight: 16, marginTop: 10, marginBottom: 44 };
  return ticks.map((own, i) => ({
    left: (i % columns) * width,
    top: start + Math.floor(i / columns) * height,
    width,
    height,
    margins,
    yTicks: own,
  }));
}

/** A box for each panel, from `top` down. */
export const boxesOf = ({ layout, panels }: Figure, width: number, top: number): Box[] =>
  (layout === "rows" ? stacked : gridded)(panels, width, top);
