import { flagRule, type Rules, recordRule } from "../base/options.ts";
import type { Extensions } from "./callables.ts";

export interface ModelOptions extends Extensions {
  /** Numbers for names: constants that the text leaves open, or parameters to hold fixed. */
  set?: Readonly<Record<string, number>>;
  /** Where the search begins, by the name of a parameter or of one of its levels. It wins over a `start` in the text. */
  start?: Readonly<Record<string, number>>;
  /** Fits a row that holds the sum or the mean of others, which is otherwise refused. */
  keepSummaryRows?: boolean;
}

export const modelRules: Rules<ModelOptions> = {
  set: recordRule("numbers", (entry) => typeof entry === "number" && !Number.isNaN(entry)),
  start: recordRule("finite numbers", Number.isFinite),
  keepSummaryRows: flagRule,
  distributions: recordRule("distributions made by distribution()", (entry) => "slots" in Object(entry)),
  functions: recordRule("functions made by primitive()", (entry) => "op" in Object(entry)),
  files: ["an object of texts, or a function", (value) => ["object", "function"].includes(typeof value)],
};
