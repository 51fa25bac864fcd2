/** What the page asks of its worker. Each job says all that it needs, so a fresh worker can take over from a stopped one. */
import type { ColumnSummary, Roles, Word } from "@thetahat/inference";
import type { PlotKind, XScale } from "@thetahat/plot";
import type { Known } from "@thetahat/service";

// The options as their fields hold them, by the library's names. Empty text leaves one at its default.
export const defaultReading = { sheet: "", delimiter: "", decimal: "", missing: "", keepSummaryRows: "" };
export type Reading = typeof defaultReading;

export interface Source {
  /** Differs for each file or pasted text. */
  id: string;
  name: string;
  content: Blob | string;
  reading: Reading;
}

/** For `JSON.stringify`. A source's id stands for its content. */
export const withoutContent = (key: string, value: unknown): unknown => (key === "content" ? undefined : value);
export const keyOf = (value: unknown): string => JSON.stringify(value, withoutContent);

export const defaultSettings = {
  method: "auto",
  level: "0.95",
  vcov: "",
  reml: "",
  covariates: "",
  vary: "",
  by: "",
  width: "elbow",
};
export type Settings = typeof defaultSettings;

export interface Question extends Settings {
  model: string;
  source?: Source;
}

export interface Shown {
  plot: PlotKind;
  of: string;
  xScale: XScale;
}

export type Format = "svg" | "html" | "csv" | "md";

export interface Asks {
  words: object;
  data: { source: Source };
  /** A file that becomes the data if it can be read. */
  offer: { source: Source };
  analysis: Pick<Question, "model" | "source">;
  result: { question: Question };
  plot: { question: Question; shown: Shown; pixels: number };
  file: { question: Question; shown: Shown; format: Format; number: number };
}

export interface ColumnPreview extends Omit<ColumnSummary, "badCell"> {
  name: string;
  head: string[];
  badCell?: Problem;
}

export interface Preview {
  names: string[];
  rows: number;
  sheet?: string;
  /** The first of `names`. */
  columns: ColumnPreview[];
}

export interface Answers {
  words: Word[];
  /** A workbook's sheets are known even if it is refused. */
  data: { sheets: string[]; preview?: Preview; problem?: Problem };
  offer: Answers["data"];
  analysis: { roles?: Roles; known: Known; problems: Problem[] };
  result: {
    html: string;
    findings: Problem[];
    kinds: PlotKind[];
    milliseconds: number;
    width?: number;
    elbow?: number;
  };
  plot: { svg: string; caption: string; xScale?: XScale };
  file: string;
}

export type Kind = keyof Asks;
export type Job = { [K in Kind]: { kind: K } & Asks[K] }[Kind];

/** A refusal or a diagnostic, with its place if that is in the model's text. */
export interface Problem {
  message: string;
  code?: string;
  isNote?: boolean;
  from?: number;
  to?: number;
}

export type Outcome<K extends Kind = Kind> = { answer: Answers[K] } | { problem: Problem };
