/** A Cox fit's survival curves, as steps with their bands. */
import { type FitResult, listed, modelText, observedCox, percent, predict, refuseUsage } from "@thetahat/inference";
import { parse } from "@thetahat/parser";
import { range } from "d3-array";
import type { Figure } from "../figure.ts";
import { sentences } from "./common.ts";
import { bandLayers } from "./fit-layers.ts";
import { type Response, responsesOf } from "./response.ts";
import { sceneOf } from "./scene.ts";
import { remarkOn } from "./view.ts";

/** More steps than this are too small to see. */
const MOST_STEPS = 400;

/** The times of a curve's steps, from `start` to the last time of its rows. */
function stepTimes({ response, censored }: Response, rows: readonly number[], start: number): number[] {
  const events = Float64Array.from(new Set(rows.filter((i) => !censored[i]).map((i) => response[i]))).sort();
  const stride = Math.ceil(events.length / MOST_STEPS);
  const last = rows.reduce((most, i) => Math.max(most, response[i]), start);
  return [start, ...events.filter((_, k) => k % stride === 0), last];
}

/** `of` may name the column that gives the curves. By default the strata do, or else a covariate with few values. */
export function survivalFigure(result: FitResult, of: readonly string[]): Figure {
  if (of.length > 1) refuseUsage("a Cox fit's curve takes one column, for its groups");
  const [response] = responsesOf(observedCox(result)[0], parse(modelText(result)), of);
  const { time, strata } = response.cox as Required<Response>["cox"];
  const isStratum = ({ name }: { name: string }): boolean => strata.includes(name);
  const covariates = response.covariates.toSorted((a, b) => +isStratum(b) - +isStratum(a));
  const { groups, held } = sceneOf({ ...response, covariates }, [...of, ...of], false);
  const start = response.response.reduce((least, at) => Math.min(least, at), 0);
  let end = start;
  const absent: string[] = [];
  const layers = groups.flatMap(({ label, grid }, tone) => {
    const inStratum = (i: number): boolean =>
      covariates.filter(isStratum).every(({ name, levels, values }) => levels?.[values[i]] === grid[name]);
    const rows = range(response.rows.length).filter(inStratum);
    if (!rows.length) return [];
    const times = stepTimes(response, rows, start);
    end = Math.max(end, times[times.length - 1]);
    const curve = predict(result, undefined, { grid: { ...grid, [time]: times }, method: "auto", side: "both" });
    if (curve.estimate.slice(1).every(Number.isNaN)) {
      absent.push(label ?? "");
      return [];
    }
    const stepped = (values: Float64Array): number[] => [...values].flatMap((y) => [y, y]).slice(0, -1);
    const [estimate, lower, upper] = [curve.estimate, curve.lower, curve.upper].map(stepped);
    return bandLayers(times.flatMap((at) => [at, at]).slice(1), { estimate, lower, upper }, tone, label);
  });
  if (!layers.length) refuseUsage("there is no survival curve, since the fit does not estimate it");
  const x = { label: response.label, domain: [start, end + 0.02 * (end - start)] as const };
  return {
    title: "Survival curve",
    caption: sentences(
      `The fitted survival curve with its pointwise ${percent(result.level)} interval.`,
      held && `It is shown at ${held}.`,
      absent.length > 0 && `The fit does not estimate it for ${listed(absent)}.`,
    ),
    remark: remarkOn("Fit", held),
    layout: "grid",
    panels: [{ x, y: { label: "Survival", domain: [0, 1.02] }, layers }],
  };
}
