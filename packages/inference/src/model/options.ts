import { type Rules, recordRule } from "../base/options.ts";
import type { Extensions } from "./callables.ts";

export interface ModelOptions extends Extensions {
  /** Numbers for names: constants that the text leaves open, or parameters to hold fixed. */
  set?: Readonly<Record<string, number>>;
}

export const modelRules: Rules<ModelOptions> = {
  set: recordRule("numbers", (entry) => typeof entry === "number" && !Number.isNaN(entry)),
  distributions: recordRule("distributions made by distribution()", (entry) => "slots" in Object(entry)),
  functions: recordRule("functions made by primitive()", (entry) => "op" in Object(entry)),
  files: ["an object of texts, or a function", (value) => ["object", "function"].includes(typeof value)],
};
