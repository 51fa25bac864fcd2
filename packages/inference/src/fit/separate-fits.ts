/** `by`: a separate fit to the rows of each level of a column, and one summary of them all. */
import { InputError } from "@thetahat/parser";
import { cached } from "../base/cached.ts";
import type { Diagnostic } from "../base/diagnostic.ts";
import { finiteOrNull } from "../base/finite.ts";
import type { Watch } from "../base/watch.ts";
import { counted, grouped, listed } from "../base/wording.ts";
import { blank } from "../intervals/answer.ts";
import { Estimate } from "../intervals/estimate.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Model } from "../model/model.ts";
import { rolesOf } from "../model/roles.ts";
import { type Columns, readerNotes } from "../table/columns.ts";
import { partOf, rowsByLevel } from "../table/parts.ts";
import type { Table } from "../table/table.ts";
import { mapLevels, type SeparateFits } from "./level-threads.ts";
import type { FitOptions, PipelineOptions } from "./options.ts";
import type { FitSummary } from "./result.ts";

/** One level's part of a fit with `by`. */
export interface LevelSummary {
  label: string;
  nobs: number;
  logLik: number | null;
}

type LevelFit = Pick<FitSummary, "logLik" | "logEvidence" | "nobs" | "censored" | "vcov" | "estimates" | "diagnostics">;

/** It reads nothing of the other levels and keeps nothing, so the levels may be fitted in any order or place. */
export type LevelFitter = (rows: Table, options: PipelineOptions, watch: Watch) => LevelFit;

interface Outcome {
  label: string;
  /** Absent if the level was refused, or the time ran out before its turn. */
  summary?: LevelFit;
  diagnostics: readonly Diagnostic[];
}

const inLevel = (name: string, label: string): string => `${name}[${label}]`;

/** What the names in an option mean in one level. `ec50` means every level's row, and `ec50[A]` only that of A. */
function namesInLevel(
  { parameters, reports }: Model,
  labels: readonly string[],
): (name: string, label: string) => string[] {
  const plain = new Set([...parameters.filter(({ factor }) => !factor), ...reports].map(({ name }) => name));
  const isRow = (stem: string): boolean => plain.has(stem) || stem.endsWith("]");
  const owners = new Map<string, string[]>();
  return (name, label) => {
    const stemIn = (own: string): string => name.slice(0, -inLevel("", own).length);
    const [owner] = cached(owners, name, () =>
      labels.filter((own) => name.endsWith(inLevel("", own)) && isRow(stemIn(own))),
    );
    return owner === undefined ? [name] : owner === label ? [stemIn(label)] : [];
  };
}

function optionsByLevel(options: FitOptions, model: Model, labels: readonly string[]): PipelineOptions[] {
  const local = namesInLevel(model, labels);
  // A level's own number comes last, so that it wins over one for every level.
  const numbersIn = (label: string, numbers: Readonly<Record<string, number>>): Record<string, number> => {
    const found = Object.keys(numbers).flatMap((name) => local(name, label).map((key) => ({ name, key })));
    found.sort((a, b) => Number(a.key !== a.name) - Number(b.key !== b.name));
    return Object.fromEntries(found.map(({ name, key }) => [key, numbers[name]]));
  };
  const each = labels.map(
    (label): PipelineOptions => ({
      jointFits: 1,
      ...options,
      isEager: true,
      by: undefined,
      only: options.only?.flatMap((name) => local(name, label)),
      null: typeof options.null === "object" ? numbersIn(label, options.null) : options.null,
      start: options.start && numbersIn(label, options.start),
    }),
  );
  const jointFits = each.filter(({ only }) => only?.length !== 0).length;
  return each.map((own) => ({ ...own, jointFits }));
}

/** Each note once, with the levels that have it. Each of `outcomes`' own notes is mapped to the one that stands for it. */
function sharedNotes(outcomes: readonly Outcome[], by: string): Map<Diagnostic, Diagnostic> {
  const alike = new Map<string, { note: Diagnostic; label: string }[]>();
  for (const { label, diagnostics } of outcomes)
    for (const note of diagnostics)
      cached(alike, `${note.code} ${note.message}`, (): { note: Diagnostic; label: string }[] => []).push({
        note,
        label,
      });
  const rowNames = new Set(
    outcomes.flatMap(({ label, summary }) => summary?.estimates.map(({ name }) => inLevel(name, label)) ?? []),
  );
  const shared = new Map<Diagnostic, Diagnostic>();
  for (const found of alike.values()) {
    const labels = [...new Set(found.map(({ label }) => `"${label}"`))];
    const where =
      labels.length > 1 && labels.length === outcomes.length
        ? "every level"
        : `level${labels.length > 1 ? "s" : ""} ${listed(labels)}`;
    const names = found.flatMap(({ note: { names = [] }, label }) =>
      names.map((name) => (rowNames.has(inLevel(name, label)) ? inLevel(name, label) : name)),
    );
    const { code, message } = found[0].note;
    const whole = {
      code,
      message: `In ${where} of \`${by}\`: ${message}`,
      ...(names.length > 0 && { names: [...new Set(names)] }),
    };
    for (const { note } of found) shared.set(note, whole);
  }
  return shared;
}

/** Each quantity's rows together. A level with no fit has a blank row for each quantity that all the others have. */
function mergedRows(outcomes: readonly Outcome[], notes: ReadonlyMap<Diagnostic, Diagnostic>): Estimate[] {
  const byName = new Map<string, Map<number, Estimate>>();
  for (const [at, { summary, label }] of outcomes.entries())
    for (const row of summary?.estimates ?? []) {
      const limits = row.diagnostics
        ? { ...row, diagnostics: row.diagnostics.map((note) => notes.get(note) ?? note) }
        : row;
      cached(byName, row.name, () => new Map()).set(
        at,
        new Estimate(inLevel(row.name, label), row.estimate, row.se, limits),
      );
    }
  const fitted = outcomes.filter(({ summary }) => summary).length;
  return [...byName].flatMap(([name, rows]) =>
    rows.size < fitted
      ? [...rows.values()]
      : outcomes.map(({ label }, at) => rows.get(at) ?? blank(inLevel(name, label))),
  );
}

function merged(
  outcomes: readonly Outcome[],
  { model, columns }: Dataset,
  by: string,
  options: FitOptions,
): FitSummary {
  const summaries = outcomes.flatMap(({ summary }) => summary ?? []);
  const has = (field: keyof LevelFit): boolean => summaries.some((summary) => summary[field] !== undefined);
  const count = (field: "nobs" | "censored"): number =>
    summaries.reduce((sum, summary) => sum + (summary[field] ?? 0), 0);
  // A sum that left a level out would pass for that of all the rows.
  const total = (field: "logLik" | "logEvidence"): number | null =>
    finiteOrNull(outcomes.reduce((sum, { summary }) => sum + (summary?.[field] ?? Number.NaN), 0));
  const notes = sharedNotes(outcomes, by);
  const { level = 0.95, cluster, reml } = options;
  const roles = rolesOf(model);
  return {
    logLik: total("logLik"),
    ...(reml && { reml }),
    ...(has("logEvidence") && { logEvidence: total("logEvidence") }),
    nobs: count("nobs"),
    ...(has("censored") && { censored: count("censored") }),
    level,
    vcov: summaries.some(({ vcov }) => vcov === "robust") ? "robust" : (options.vcov ?? "observed"),
    ...(cluster !== undefined && { cluster }),
    by,
    levels: outcomes.map(({ label, summary }) => ({
      label,
      nobs: summary?.nobs ?? 0,
      logLik: summary?.logLik ?? null,
    })),
    estimates: mergedRows(outcomes, notes),
    diagnostics: [...readerNotes(columns), ...unlabelledFindings(columns, by), ...new Set(notes.values())],
    roles: { ...roles, columns: [...new Set([...roles.columns, by])] },
  };
}

function unlabelledFindings(columns: Columns, by: string): Diagnostic[] {
  const { codes } = columns.labels(by);
  const count = columns.count((row) => Number.isNaN(codes[row]));
  const message = `${grouped(count)} of ${counted(columns.count(), "row")} ${count === 1 ? "is" : "are"} left out because \`${by}\` is missing.`;
  return count ? [{ code: "rows-dropped", message, names: [by] }] : [];
}

/** A fault of every level is one of the model or of the options, so it is refused as in any fit. */
function refuseAll(refusals: readonly InputError[], label: string, by: string): never {
  const [first] = refusals;
  if (refusals.every(({ message }) => message === first.message) && !first.refusal.cell) throw first;
  const reason = `no level of \`${by}\` can be fitted, and in "${label}" ${first.refusal.reason}`;
  throw new InputError({ ...first.refusal, reason });
}

/** The levels that have rows, in order. Each is fitted as a part of the call that `watch` keeps. */
export function levelsOf(
  { columns, model }: Dataset,
  by: string,
  options: FitOptions,
  fitLevel: LevelFitter,
): { label: string; fit(watch: Watch): LevelFit }[] {
  columns.require(by, "`by`");
  const parts = rowsByLevel(columns.labels(by)).filter(([, rows]) => rows.length);
  if (!parts.length)
    throw new InputError({ code: "data", cell: { column: by }, reason: "no row has a value to fit by" });
  const labels = parts.map(([label]) => label);
  const settings = optionsByLevel(options, model, labels);
  return parts.map(([label, rows], at) => ({
    label,
    fit(watch) {
      watch.poll();
      return fitLevel(partOf(columns, rows), settings[at], watch.ofPart());
    },
  }));
}

function refusalNote({ message }: InputError): Diagnostic {
  const stop = /[.?]$/.test(message) ? "" : ".";
  return { code: "level-refused", message: `${message[0].toUpperCase()}${message.slice(1)}${stop}` };
}

export function fitSeparately(call: SeparateFits, by: string, fitLevel: LevelFitter): FitSummary {
  const { whole, options, watch } = call;
  const levels = levelsOf(whole, by, options, fitLevel);
  const attempt = (at: number): { summary?: LevelFit; refusal?: InputError } => {
    try {
      return { summary: watch.attempt("fitting the levels", () => levels[at].fit(watch), at / levels.length) };
    } catch (error) {
      if (error instanceof InputError) return { refusal: error };
      throw error;
    }
  };
  const attempts = mapLevels(levels.length, attempt, call);
  const refusals = attempts.flatMap(({ refusal }) => refusal ?? []);
  if (refusals.length === levels.length) refuseAll(refusals, levels[0].label, by);
  const outcomes = attempts.map(({ summary, refusal }, at): Outcome => {
    const diagnostics = summary?.diagnostics ?? [refusal ? refusalNote(refusal) : watch.expiry("before the fit began")];
    return { label: levels[at].label, summary, diagnostics };
  });
  return merged(outcomes, whole, by, options);
}
