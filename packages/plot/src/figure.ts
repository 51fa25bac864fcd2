/** A plot as plain data: what is shown, and not how. It can be stored, tested, or sent from a worker. */

export type Point = readonly [x: number, y: number];
export type Span = readonly [x: number, from: number, to: number];
export type Segment = readonly [x1: number, y1: number, x2: number, y2: number];

export interface Look {
  /** A colour by its number, the text's own colour, or a grey. */
  tone: number | "ink" | "grey";
  /** Its entry in the legend. */
  label?: string;
  dashed?: boolean;
  /** The width of a line, or the radius of a dot, in pixels. */
  size?: number;
  opacity?: number;
}

/** NaN breaks a line or a band. `caps` are strokes across the ends of a segment, which show it even if it has no length. */
export type Shape =
  | { mark: "line"; points: Point[]; curve?: "monotone-x" | "catmull-rom-closed"; filled?: boolean }
  | { mark: "band"; spans: Span[] }
  | { mark: "dots"; points: Point[]; hollow?: boolean }
  | { mark: "segments"; segments: Segment[]; arrow?: boolean; caps?: "upright" | "level" }
  | { mark: "boxes"; boxes: Segment[] }
  | { mark: "text"; at: Point; text: string; anchor: "start" | "middle" | "end"; dy?: number };

export type Layer = Look & Shape;

export interface Axis {
  label?: string;
  domain: readonly [number, number];
  log?: boolean;
  /** On a log x axis: the place `at` which an x of 0 is drawn, and where the axis `resumes` after its break. */
  zero?: { at: number; resumes: number };
  /** Whether the numbers are days since 1970-01-01. */
  dates?: boolean;
  /** Ticks only at whole numbers. */
  whole?: boolean;
  /** Names for the positions 0, 1, 2 and so on, in place of numbers. */
  names?: string[];
}

/** The scale of a curve's x axis. `auto` chooses it from the data. */
export type XScale = "auto" | "log" | "linear";

export interface Panel {
  x: Axis;
  y: Axis;
  layers: Layer[];
  /** In a figure of `rows`, the text at the right of each. */
  notes?: string[];
}

export interface Figure {
  title: string;
  /** Whole sentences that say how to read it. */
  caption: string;
  /** What the plot cannot be read without. It is drawn with the legend. */
  remark?: string;
  /** Panels side by side, or stacked with a line for each position on their y axes. */
  layout: "grid" | "rows";
  panels: Panel[];
  /** The scale of a curve's x axis. It is present only if the other scale can be asked for. */
  xScale?: Exclude<XScale, "auto">;
}
