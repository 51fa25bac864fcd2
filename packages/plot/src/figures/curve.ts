import {
  type CredalResult,
  type FitResult,
  isCoxFit,
  modelText,
  observed,
  percent,
  predict,
  refuseUsage,
} from "@thetahat/inference";
import { parse } from "@thetahat/parser";
import type { Figure } from "../figure.ts";
import { sentences } from "./common.ts";
import { withInterval } from "./credal.ts";
import type { Fitter } from "./fit-layers.ts";
import { isCheap } from "./profile.ts";
import { responsesOf } from "./response.ts";
import { survivalFigure } from "./survival.ts";
import { viewOf } from "./views.ts";

const MOST_PANELS = 9;

function overData(result: FitResult | CredalResult, fitter: Fitter, of: readonly string[]): Omit<Figure, "title"> {
  const model = parse(modelText(result));
  const all = observed(result).filter(({ rows }) => rows.length);
  if (!all.length)
    refuseUsage(
      "a fitted curve needs a distribution for each row, and the model has none",
      "write y ~ distribution(...)",
    );
  const reading = all.filter(({ covariates }) => of.every((name) => covariates.some((column) => column.name === name)));
  const responses = (reading.length ? reading : all)
    .flatMap((each) => responsesOf(each, model, of))
    .slice(0, MOST_PANELS);
  const views = responses.map((response) => viewOf(fitter, response, of));
  const isTruncated = responses.some(({ statement }) => statement.clauses.some(({ type }) => type === "truncated"));
  return {
    caption: sentences(
      ...new Set(views.flatMap(({ caption }) => caption)),
      responses.some(({ isTypical }) => isTypical) &&
        (responses.some(({ summed }) => summed)
          ? "The fit is the average over all groups."
          : "The fit is for a group whose random effects are at their means."),
      isTruncated && "The fit is shown before truncation.",
    ),
    remark: sentences(...new Set(views.map(({ remark }) => remark))),
    layout: "grid",
    panels: views.map(({ panel }) => panel),
  };
}

export function curveFigure(result: FitResult, of: readonly string[]): Figure {
  if (isCoxFit(result)) return survivalFigure(result, of);
  const fitter: Fitter = {
    at(target, grid) {
      // Any other method costs several fits at each place.
      const prediction = predict(result, target, { grid, method: grid && isCheap(result) ? undefined : "auto" });
      if (prediction.estimate.every(Number.isNaN))
        refuseUsage("there is no fitted curve, since the fit does not estimate it");
      return prediction;
    },
    describe: (quantity) => `the fitted ${quantity} with its pointwise ${percent(result.level)} interval`,
    estimates: (target, grid) => predict(result, target, { grid, method: "delta" }).estimate,
  };
  return { title: "Fitted curve", ...overData(result, fitter, of) };
}

export function bandFigure(given: CredalResult, of: readonly string[]): Figure {
  const { result, setting } = withInterval(given);
  const numbers = (bounds: readonly (number | null)[]): number[] => bounds.map((bound) => bound ?? Number.NaN);
  const fitter: Fitter = {
    at(target, grid) {
      const { lower, upper } = result.band(target, { grid });
      return { lower: numbers(lower), upper: numbers(upper) };
    },
    describe: (quantity) => `the least and the greatest ${quantity} over the credal set ${setting}`,
  };
  const { caption, ...rest } = overData(result, fitter, of);
  return { title: "Credal band", caption: `${caption} It is not a confidence band.`, ...rest };
}
