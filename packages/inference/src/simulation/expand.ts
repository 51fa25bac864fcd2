import { isValue, same } from "@thetahat/autodiff";
import { grouped } from "../base/wording.ts";
import { acrossIn, readsSeries } from "../model/across/reads.ts";
import { sourceOf } from "../model/data-variables.ts";
import { Dataset } from "../model/dataset.ts";
import { isLag, responsesOf, rowReads } from "../model/responses.ts";
import { Columns } from "../table/columns.ts";
import { picked } from "../table/parts.ts";
import { cannotSimulate } from "./obstacles.ts";

const MOST_ROWS = 20_000_000;

/** A row of frequency w stands for w rows, whose outcomes will differ. So it becomes w rows of frequency 1. */
export function withUnitFrequencies(data: Dataset): Dataset {
  const { model, frame, columns } = data;
  const { ordered } = responsesOf(model);
  const term = ordered.find(({ term: { frequency } }) => !isValue(frequency, 1))?.term;
  if (!term) return data;
  const { frequency } = term;
  const plain = frequency.op || !frequency.level ? undefined : sourceOf(frequency).plain;
  const read = ordered.flatMap((response) => [...response.given, ...rowReads([response.term.reads[0]])]);
  const isShared = ordered.every((response) => same(response.term.frequency, frequency));
  if (!plain || !("column" in plain) || !isShared || read.some(isLag))
    cannotSimulate(term, "a weight must be one column that every statement shares, in a model with no `lag`");
  if (ordered.some(({ density }) => acrossIn([density]).length || readsSeries([density])))
    cannotSimulate(term, "a row of weight w becomes w rows, which would change its group or series");
  if (ordered.some(({ given }) => given.includes(frequency)))
    cannotSimulate(term, "its weight is also part of its distribution");
  const [weights, included] = frame.columns([frequency, model.included]);
  const counts = weights.map((weight, row) => (included[row] && weight > 0 ? weight : 1));
  const rows = counts.reduce((sum, count) => sum + count, 0);
  if (rows > MOST_ROWS)
    cannotSimulate(term, `its weights stand for ${grouped(rows)} rows, and the limit is ${grouped(MOST_ROWS)}`);
  const origins = new Int32Array(rows);
  for (let row = 0, at = 0; row < counts.length; at += counts[row++]) origins.fill(row, at, at + counts[row]);
  const ones = weights.map((weight, row) => weight / counts[row]);
  const table = {
    names: [...columns.names],
    rows,
    column: (name: string) => picked(name === plain.column ? ones : columns.raw(name), origins),
    lineOf: (row: number) => columns.table.lineOf(origins[row]),
  };
  return new Dataset(model, new Columns(table), frame.control);
}
