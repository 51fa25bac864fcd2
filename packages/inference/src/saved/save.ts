import { mentionedIn } from "../base/wording.ts";
import { readAllRows } from "../fit/level-rows.ts";
import type { FitOptions } from "../fit/options.ts";
import { type FitResult, type FitSummary, optionsFor, solutionOf } from "../fit/result.ts";
import type { Dataset } from "../model/dataset.ts";
import { hashOfColumn } from "../table/hash.ts";
import { checksOf } from "./checks.ts";
import { pointsIn, savedCorrections } from "./corrections.ts";
import { savedEffects } from "./effects.ts";
import { fromText, type SavedFit, toText } from "./format.ts";
import { learntBy, Notes } from "./learnt.ts";
import { loadedFrom, modelFromOutline, resultWithoutRows } from "./load.ts";
import { unlessRefused } from "./refusals.ts";
import { savedSolution } from "./solution.ts";

function columnsOf({ model, columns }: Dataset, { cluster }: FitOptions): SavedFit["columns"] {
  const used = new Set([...model.scope.data.used(), cluster]);
  return columns.names
    .filter((name) => used.has(name))
    .map((name) => ({
      name,
      isText: columns.isText(name),
      hasGaps: columns.hasGaps(name),
      hash: hashOfColumn(columns, name),
    }));
}

/** JSON text from which `load` makes the result again. It holds the model and what was learnt from the rows, and no row. */
export function save(result: FitResult): string {
  const loaded = loadedFrom(result);
  if (loaded) return toText(loaded);
  const solution = solutionOf(result);
  readAllRows(result);
  const { likelihood, maximum } = solution;
  const { data } = likelihood;
  const { source } = data.model.terms[0].place;
  const { callables } = data.model.scope;
  const given: FitOptions = optionsFor(result);
  const { distributions, functions, files: _, threads, timeLimit, onProgress, signal, ...plain } = given;
  const files = Object.fromEntries(callables.included);
  const extensions = Object.keys({ ...distributions, ...functions }).filter(
    mentionedIn([source, ...Object.values(files)].join("\n")),
  );
  const head = {
    model: source,
    options: { ...plain, files },
    extensions,
    rows: data.columns.rows,
    columns: columnsOf(data, given),
  };

  const answers = new Notes();
  modelFromOutline(head, { distributions, functions }, (key, question) => {
    const answer = question(data.columns);
    answers.add(key, answer);
    return answer;
  });
  const corrections = savedCorrections(solution, given, result.estimates);
  solution.watch.restart();
  const points = [
    maximum.theta,
    ...maximum.flats.flatMap(({ elsewhere }) => elsewhere?.theta ?? []),
    ...pointsIn(corrections),
  ];
  // A row's own JSON would write an infinite limit as text.
  const summary = { ...result, estimates: result.estimates.map((row) => ({ ...row })) } as FitSummary;
  const text = toText({
    ...head,
    result: summary,
    answers: answers.learnt,
    learnt: learntBy(solution),
    solution: savedSolution(solution),
    effects: maximum.converged ? savedEffects(likelihood, points) : undefined,
    corrections,
  });
  const saved = fromText(text);
  const checks = unlessRefused(() => checksOf(resultWithoutRows(saved, { distributions, functions }), data));
  return toText({ ...saved, checks });
}
