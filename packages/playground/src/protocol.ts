/** What the page asks of its worker. Each job says all that it needs, so a fresh worker can take over from a stopped one. */
import type { ReadOptions } from "@thetahat/data";
import type { Roles, Word } from "@thetahat/inference";
import type { PlotKind } from "@thetahat/plot";
import type { Known } from "@thetahat/service";

export interface Source {
  /** Differs for each file or pasted text. */
  id: number;
  name: string;
  blob: Blob;
  /** `missing` is a list as the command takes it. */
  reading: Pick<ReadOptions, "sheet" | "delimiter" | "decimal"> & { missing?: string };
}

/** The options as their fields hold them. Empty text leaves one at its default. */
export const defaultSettings = { method: "auto", level: "0.95", vcov: "", vary: "", by: "", width: "elbow" };
export type Settings = typeof defaultSettings;

export interface Question extends Settings {
  model: string;
  source?: Source;
}

export interface Shown {
  plot: PlotKind;
  of: string;
}

export type Format = "svg" | "html" | "csv" | "md";

export interface Asks {
  words: object;
  data: { source: Source };
  analysis: Pick<Question, "model" | "source">;
  result: { question: Question };
  plot: { question: Question; shown: Shown; pixels: number };
  file: { question: Question; shown: Shown; format: Format };
}

export interface Answers {
  words: Word[];
  data: { names: string[]; rows: number; head: string[][]; numeric: boolean[] };
  analysis: { roles?: Roles; known: Known; problems: Problem[] };
  result: { html: string; kinds: PlotKind[]; milliseconds: number; width?: number; elbow?: number };
  plot: { svg: string; caption: string };
  file: string;
}

export type Kind = keyof Asks;
export type Job = { [K in Kind]: { kind: K } & Asks[K] }[Kind];

/** A refusal, with its place if that is in the model's text. */
export interface Problem {
  message: string;
  from?: number;
  to?: number;
}

export type Outcome<K extends Kind = Kind> = { answer: Answers[K] } | { problem: Problem };
