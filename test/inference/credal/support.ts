import { readFileSync } from "node:fs";
import { credal } from "thetahat";
import { loadData, root, rowOf } from "../../support.ts";

export const [cars, cbpp, dyestuff, sleep] = await Promise.all(
  ["cars", "cbpp", "dyestuff", "sleepstudy"].map(loadData),
);
export const herds = readFileSync(`${root}examples/credal.model`, "utf8");
export const four = { y: [1, 2, 3, 14] };
export const mean = (options, data = four) => credal("y ~ normal(a, 1)", data, { vary: "a", ...options });
export const ends = (result, name = "a") => [rowOf(result, name).lower, rowOf(result, name).upper];
