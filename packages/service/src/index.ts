/**
 * The language service, for any editor. `analyse` needs the statistics, and may run in a worker. The rest need only the
 * parser and what `analyse` last knew, so they answer at once. Offsets count UTF-16 code units, and all text is plain.
 */
export { type Analysis, analyse } from "./analyse.ts";
export { type Completion, type Completions, completionsAt } from "./complete.ts";
export { formatted } from "./format.ts";
export { type Hover, hoverAt } from "./hover.ts";
export { type Entry, entryOf, type Known } from "./known.ts";
export { searchReference } from "./reference.ts";
export { type SignatureHelp, signatureAt } from "./signature.ts";
