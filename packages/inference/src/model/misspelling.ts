/** Tells a misspelt column from a parameter that happens to have a similar name. */
import { editDistance, InputError } from "@thetahat/parser";

import { cached } from "../base/cached.ts";
import type { Model } from "./model.ts";
import { unquotedColumnAt } from "./unquoted-columns.ts";

/** What parameters are usually called. Each is meant, even beside `race`, `site`, `share` or `meal`. */
const USUAL_WORDS = new Set(
  `alpha beta gamma delta zeta eta theta iota kappa lambda rho sigma tau phi chi psi omega epsilon
  mean median mode loc location scale shape rate size prob prop odds risk ratio var variance sdlog meanlog
  intercept int slope coef const effect diff shift trend drift level base baseline offset bias gain
  top bottom floor lower upper low high min max half hill peak asym amp phase period power decay
  cut knot break limit life lag cor corr cov disp skew noise tail mix zero sig init start sens spec prev`.split(/\s+/),
);

/** Below this length, nearly any name is one edit from another. */
const SHORTEST_EDITED = 4;
/** From this length on, a different first letter is a slip, and no longer another word. */
const LONG_WORD = 5;
const TWO_EDITS = 8;

/** `Sepal.Length`, `sepal_length` and `sepalLength` all have the words "sepal" and "length". Digits are a word too. */
const wordsOf = (name: string): string[] =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)/g, " ")
    .toLowerCase()
    .split(/[\s_.-]+/)
    .filter(Boolean);

const undoubled = (word: string): string => word.replace(/(.)\1+/g, "$1");

function isMistyped(word: string, meant: string): boolean {
  if (USUAL_WORDS.has(word) || /\d/.test(word + meant) || Math.min(word.length, meant.length) < 2) return false;
  // `bage` and `aage` are coefficients of `age`.
  if (word.endsWith(meant) && (word !== meant[0] + meant || /^[ab]/.test(word))) return false;
  const longer = Math.max(word.length, meant.length);
  if (longer < 3 || Math.abs(word.length - meant.length) > 2) return false;
  if (undoubled(word) === undoubled(meant)) return true;
  const edits = editDistance(word, meant);
  const isSwap = edits === 1 && [...word].sort().join() === [...meant].sort().join();
  if (isSwap || longer < SHORTEST_EDITED) return isSwap;
  if (word[0] !== meant[0]) return edits === 1 && longer >= LONG_WORD && !/^[ab]/.test(word);
  return edits <= (longer < TWO_EDITS ? 1 : 2);
}

/** The words are the same but for how they are joined, or but for a slip in one of them. */
function isSlipFor(words: readonly string[], meant: readonly string[]): boolean {
  const [joined, meantJoined] = [words.join(""), meant.join("")];
  // `b_wt` is a coefficient of `wt`, even beside `bwt`.
  if (joined === meantJoined) return words[0] === meant[0] || !/^[ab]$/.test(words[0]);
  if (words.length !== meant.length) return false;
  const differing = words.flatMap((word, i) => (word === meant[i] ? [] : [i]));
  return differing.length === 1 && isMistyped(words[differing[0]], meant[differing[0]]);
}

/** Refuses an undeclared parameter whose name is near that of a column which the model does not use. */
export function refuseMisspeltColumns({ scope, parameters }: Pick<Model, "scope" | "parameters">): void {
  // Brackets or a prior show that a name is meant as a parameter.
  const suspects = parameters
    .filter(({ name, declared, factor }) => !declared && !factor && !scope.names.withPriors.has(name))
    .map((parameter) => ({ parameter, words: wordsOf(parameter.name) }));
  if (!suspects.length) return;
  const used = new Set(scope.data.used());
  function refusalFor(column: string): InputError | null {
    // Beside a column `IL-6`, that text would read as a parameter less 6.
    const unquoted = suspects.map(({ parameter }) => unquotedColumnAt(parameter.place, [column])).find(Boolean);
    if (unquoted) return unquoted;
    const meant = wordsOf(column);
    const slip = suspects.find(({ words }) => isSlipFor(words, meant))?.parameter;
    if (!slip) return null;
    return new InputError({
      code: "model",
      place: slip.place,
      reason: `\`${slip.name}\` is not a column, and is close to \`${column}\`, which the model does not use`,
      hint: `write \`${column}\`, or declare the parameters with \`param\` if it is one`,
    });
  }
  // Every refit asks again, and mostly about the same names.
  const answers = new Map<string, InputError | null>();
  const isSuspect = (name: string): boolean => !used.has(name) && !!cached(answers, name, () => refusalFor(name));
  const column = scope.data.ask(({ names }) => names.find(isSuspect));
  if (column !== undefined) throw answers.get(column);
}
