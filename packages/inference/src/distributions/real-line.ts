import { add, div, ge, log, mul, neg, positive, reals, square, sub } from "@thetahat/autodiff";
import { distribution } from "./define.ts";
import type { Distribution } from "./distribution.ts";
import { medians, moments, positiveOr } from "./sample.ts";
import { locationScale, standardCauchy, standardLogistic, standardNormal, standardStudent } from "./standard.ts";

export const normal: Distribution = distribution({
  description: "Normal: f(y) = exp(−z² / 2) / (sd √(2π)), z = (y − mean) / sd",
  slots: { mean: reals, sd: positive },
  roles: { location: "mean", scale: "sd" },
  law: ({ mean, sd }) => locationScale(standardNormal, mean, sd),
  start: ({ y, known }) => moments(y, known[0]),
  singlePeak: { slot: "mean", links: ["identity"] },
});

export const logistic: Distribution = distribution({
  description: "Logistic: F(y) = 1 / (1 + e^(−z)), z = (y − loc) / scale",
  slots: { loc: reals, scale: positive },
  roles: { location: "loc", scale: "scale" },
  law: ({ loc, scale }) => locationScale(standardLogistic, loc, scale),
  start({ y, known }) {
    const [mean, sd] = moments(y, known[0]);
    return [mean, (sd * Math.sqrt(3)) / Math.PI];
  },
  singlePeak: { slot: "loc", links: ["identity"] },
});

export const cauchy: Distribution = distribution({
  description: "Cauchy: f(y) = 1 / (π scale (1 + z²)), z = (y − loc) / scale",
  slots: { loc: reals, scale: positive },
  roles: { location: "loc", scale: "scale" },
  law: ({ loc, scale }) => locationScale(standardCauchy, loc, scale),
  start: ({ y, known }) => medians(y, known[0]),
});

export const studentT: Distribution = distribution({
  description:
    "Student's t, for heavy tails: f(y) = (1 + z² / df)^(−(df + 1) / 2) / (scale √df B(df / 2, 1 / 2)), z = (y − loc) / scale",
  slots: { df: positive, loc: reals, scale: positive },
  roles: { location: "loc", scale: "scale" },
  law: ({ df, loc, scale }) => locationScale(standardStudent(df), loc, scale),
  start({ y, known }) {
    // The upper quartile on 5 degrees of freedom is 0.727.
    const [centre, spread] = medians(y, known[1]);
    return [5, centre, spread / 0.727];
  },
});

export const uniform: Distribution = distribution({
  description: "Uniform: f(y) = 1 / (hi − lo) on [lo, hi]",
  slots: { lo: reals, hi: reals },
  roles: {},
  law({ lo, hi }) {
    const width = sub(hi, lo);
    return {
      support: { lo, hi },
      clash: ge(lo, hi),
      logpdf: () => neg(log(width)),
      logcdf: (y) => log(div(sub(y, lo), width)),
      logsf: (y) => log(div(sub(hi, y), width)),
      quantile: (p) => add(mul(sub(1, p), lo), mul(p, hi)),
      mean: () => mul(0.5, add(lo, hi)),
      variance: () => div(square(width), 12),
    };
  },
  start({ y }) {
    // Wide, since the rows that are not in the sample must lie inside too.
    const [least, most] = [Math.min(...y), Math.max(...y)];
    const margin = positiveOr((most - least) / 4);
    return [least - margin, most + margin];
  },
});
