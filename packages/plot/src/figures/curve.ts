import {
  type CredalResult,
  type FitResult,
  type Grid,
  isCoxFit,
  modelText,
  observed,
  percent,
  predict,
  refuseUsage,
} from "@thetahat/inference";
import { parse } from "@thetahat/parser";
import type { Figure, XScale } from "../figure.ts";
import { sentences } from "./common.ts";
import { withInterval } from "./credal.ts";
import type { Fitter } from "./fit-layers.ts";
import { isCheap } from "./profile.ts";
import { responsesOf } from "./response.ts";
import { survivalFigure } from "./survival.ts";
import { viewOf } from "./views.ts";

const MOST_PANELS = 9;

function overData(
  result: FitResult | CredalResult,
  fitter: Fitter,
  of: readonly string[],
  xScale: XScale,
): Omit<Figure, "title"> {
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
  const views = responses.map((response) => viewOf(fitter, response, of, xScale));
  const scale = views.find((view) => view.xScale)?.xScale;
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
    ...(scale && { xScale: scale }),
  };
}

export function curveFigure(result: FitResult, of: readonly string[], xScale: XScale): Figure {
  if (isCoxFit(result)) return survivalFigure(result, of);
  const diverges = result.diagnostics.some(({ code }) => code === "no-maximum");
  const estimates = (target: string, grid?: Grid): Float64Array =>
    predict(result, target, { grid, method: "delta" }).estimate;
  let hasGaps = false;
  const fitter: Fitter = {
    at(target, grid) {
      // Any other method costs several fits at each place.
      const prediction = predict(result, target, { grid, method: grid && isCheap(result) ? undefined : "auto" });
      const { lower, upper } = prediction;
      if ([prediction.estimate, lower, upper].every((values) => values.every(Number.isNaN)))
        refuseUsage("there is no fitted curve, since the fit does not estimate it");
      // Under separation a profile's estimate is a limit, 0 or 1, which no parameters reach. The delta method gives none.
      const estimate = diverges ? estimates(target, grid) : prediction.estimate;
      hasGaps ||= diverges && estimate.some(Number.isNaN);
      return { estimate, lower, upper };
    },
    describe: (quantity) => `the fitted ${quantity} with its pointwise ${percent(result.level)} interval`,
    estimates,
  };
  const shown = { title: "Fitted curve", ...overData(result, fitter, of, xScale) };
  if (!hasGaps) return shown;
  return {
    ...shown,
    caption: `${shown.caption} The likelihood has no maximum, as under separation. Where the fit rests on a parameter that runs to infinity, only its interval is drawn.`,
    remark: [shown.remark, "No finite estimate where only an interval is drawn"].filter(Boolean).join(". "),
  };
}

export function bandFigure(given: CredalResult, of: readonly string[], xScale: XScale): Figure {
  const { result, setting } = withInterval(given);
  const numbers = (bounds: readonly (number | null)[]): number[] => bounds.map((bound) => bound ?? Number.NaN);
  const fitter: Fitter = {
    at(target, grid) {
      const { lower, upper } = result.band(target, { grid });
      return { lower: numbers(lower), upper: numbers(upper) };
    },
    describe: (quantity) => `the least and the greatest ${quantity} over the credal set ${setting}`,
  };
  const { caption, ...rest } = overData(result, fitter, of, xScale);
  return { title: "Credal band", caption: `${caption} It is not a confidence band.`, ...rest };
}
