import { checkOptions, columnRule, flagRule, type Rules, refuseUsage } from "../base/options.ts";
import { splitNames } from "../base/split-list.ts";
import { type RunOptions, runRules } from "../base/watch.ts";
import { counted } from "../base/wording.ts";
import { intervalRules } from "../intervals/options.ts";
import { type ModelOptions, modelRules } from "../model/options.ts";

/** How the width is set. With neither, the result is the path and what each rule would choose. */
export interface WidthOptions {
  /** One for each varied parameter, on the scale on which it is written; or the rule that chooses it. */
  width?: number | readonly number[] | "elbow" | "cv";
  /** Maximise the log-likelihood less this times the width. */
  penalty?: number | "cv";
}

export interface CredalOptions extends WidthOptions, RunOptions, ModelOptions {
  /** The parameters of which each unit has its own value. */
  vary: string | readonly string[];
  /** The column whose levels are the units. By default each row is one. */
  by?: string;
  /** Also fit the model with a normal random effect in place of each interval. It needs `by`. */
  compare?: boolean;
  /** Of the confidence limits of the ends and of the shared quantities. By default 0.95. */
  level?: number;
}

export const isWidth = (value: unknown): boolean => typeof value === "number" && value >= 0 && value < Infinity;
const isText = (value: unknown): boolean => typeof value === "string";
const oneOrMore = (value: unknown, accepts: (item: unknown) => boolean): boolean =>
  Array.isArray(value) ? value.length > 0 && value.every(accepts) : accepts(value);

export const widthRules: Rules<WidthOptions> = {
  width: [
    'a finite number, 0 or more, for each varied parameter, or "elbow" or "cv"',
    (value) => value === "elbow" || value === "cv" || oneOrMore(value, isWidth),
  ],
  penalty: ['a finite number, 0 or more, or "cv"', (value) => value === "cv" || isWidth(value)],
};

const rules: Rules<CredalOptions> = {
  ...widthRules,
  ...runRules,
  ...modelRules,
  vary: ["the name of a parameter, or a list of names", (value) => oneOrMore(value, isText)],
  by: columnRule,
  compare: flagRule,
  level: intervalRules.level,
};

export function checkWidths({ width, penalty }: WidthOptions, varied: number): void {
  if (width !== undefined && penalty !== undefined) refuseUsage("give `width` or `penalty`, not both");
  const hint = "give one width for each varied parameter";
  if (width !== undefined && typeof width !== "string") {
    const given = [width].flat().length;
    if (given !== varied)
      refuseUsage(`\`width\` gives ${counted(given, "width")} for ${counted(varied, "varied parameter")}`, hint);
  } else if (varied > 1) {
    const what = width ? `\`${width}\`` : penalty === undefined ? "the path" : "`penalty`";
    refuseUsage(`${what} takes one varied parameter, and \`vary\` names ${varied}`, hint);
  }
}

/** Refuses bad options, and gives the names of the varied parameters. */
export function variedNames(options: CredalOptions): string[] {
  checkOptions(options ?? {}, rules);
  const { vary, by, compare } = options ?? {};
  if (vary === undefined) refuseUsage("`vary` must name the parameter that differs between units");
  const names = typeof vary === "string" ? splitNames(vary) : [...vary];
  checkWidths(options, names.length);
  if (compare && by === undefined) refuseUsage("`compare` needs `by`, the column that the random effects belong to");
  return names;
}
